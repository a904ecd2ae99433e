@echo off
rem Joins a contest server with this bot. Choose this file in the contest's GUI, or run
rem     .\start.bat -h HOST -p PORT
rem It takes every flag of xml_proxy. For the upload, use: turnwire pack

setlocal
chcp 65001 >nul
cd /d "%~dp0"
for /f %%f in ('dir /b /o:d bot.c bot.exe 2^>nul') do set newest=%%f
if /i not "%newest%"=="bot.exe" (
    gcc -O2 -o bot.exe bot.c -lws2_32
    if errorlevel 1 exit /b 1
)

rem The GUI does not know where turnwire is installed, so that is written down here.
set "python=@PYTHON@"
if not exist "%python%" set "python=python"
"%python%" -P -m turnwire.gateway.commands.xml_proxy %* -- .\bot.exe
exit /b %errorlevel%
