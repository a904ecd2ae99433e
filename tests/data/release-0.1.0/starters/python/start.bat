@echo off
rem Joins a contest server with this bot. Choose this file in the contest's GUI, or run
rem     .\start.bat -h HOST -p PORT
rem It takes every flag of xml_proxy. For the upload, use: turnwire pack

setlocal
chcp 65001 >nul
cd /d "%~dp0"

rem The GUI does not know where turnwire is installed, so that is written down here.
set "python=@PYTHON@"
if not exist "%python%" set "python=python"
"%python%" -P -m turnwire.gateway.commands.xml_proxy %* -- "%python%" bot.py
exit /b %errorlevel%
