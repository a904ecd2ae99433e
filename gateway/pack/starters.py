"""The languages that have a starter bot, and the files that make up each one."""

import re
import shlex
from dataclasses import dataclass
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePath

from ..errors import UsageError

BUILD_LOG = "last-build.log"
_TEMPLATES = resources.files("turnwire.examples.starters")
_BUILD_STEP = "-P -m turnwire.gateway.commands.build_bot"
_BUILD_COMMENT = f"Builds the bot if one of these files has changed. Errors go to {BUILD_LOG}."


@dataclass(frozen=True)
class Language:
    """A starter bot's files, and the commands that build and run it."""

    name: str
    source: str
    command: str
    aliases: tuple[str, ...] = ()
    other_files: tuple[str, ...] = ()
    build: str = ""
    windows_build: str = ""
    built: str = "bot"
    sources: str = ""
    """Patterns for the files that go into the build."""


LANGUAGES = (
    Language("python", "bot.py", "python bot.py", ("py",)),
    Language("javascript", "bot.js", "node bot.js", ("js", "node")),
    Language(
        "c",
        "bot.c",
        "./bot",
        other_files=("gateway.h",),
        build="cc -O2 -o bot bot.c -lm",
        windows_build="gcc -O2 -o bot.exe bot.c -lws2_32",
        sources="*.c *.h *.inc",
    ),
    Language(
        "cpp",
        "bot.cpp",
        "./bot",
        ("c++", "cxx"),
        other_files=("gateway.h",),
        build="c++ -std=c++17 -O2 -o bot bot.cpp",
        windows_build="g++ -std=c++17 -O2 -static -o bot.exe bot.cpp -lws2_32",
        sources="*.c *.cc *.cpp *.cxx *.h *.hh *.hpp *.hxx *.inc *.inl *.ipp *.tpp",
    ),
    Language(
        "java",
        "Bot.java",
        "java Bot",
        # Without the option, javac misses a changed class that Bot uses only through another.
        build="javac -Xprefer:source Bot.java",
        built="Bot.class",
        sources="*.java",
    ),
    Language(
        "rust",
        "bot.rs",
        "./bot",
        ("rs",),
        build="rustc --edition 2021 -O -o bot bot.rs",
        sources="*.rs",
    ),
    Language(
        "csharp",
        "Bot.cs",
        "dotnet bin/bot.dll",
        ("c#", "cs", "dotnet"),
        other_files=("bot.csproj",),
        build="dotnet build -c Release -o bin",
        built="bin/bot.dll",
        sources="*.cs *.csproj",
    ),
    Language("ruby", "bot.rb", "ruby bot.rb", ("rb",)),
    Language("shell", "bot.sh", "sh bot.sh", ("sh", "bash", "posix")),
)


def language_named(name: str) -> Language:
    for language in LANGUAGES:
        if name.strip().casefold() in (language.name, *language.aliases):
            return language
    choices = ", ".join(language.name for language in LANGUAGES)
    raise UsageError(f"there is no starter bot for '{name}'; choose from {choices}")


def games_with_starters() -> list[str]:
    """Each has a folder, with bots that know its rules."""
    return sorted(entry.name for entry in _TEMPLATES.iterdir() if _templates_of(entry))


def build_command(language: Language, on_windows: bool) -> str:
    if not on_windows:
        return language.build
    return language.windows_build or language.build.replace("-o bot ", "-o bot.exe ")


def starter_files(language: Language, python: str, game: str | None = None) -> dict[str, str]:
    """The files' texts by name. `python` is the interpreter that has turnwire installed."""
    files = {name: _template(name) for name in (language.source, *language.other_files)}
    if game is not None:
        files |= _game_files(language, game)
    files["start.sh"] = _start_sh(language, python)
    files["start.bat"] = _start_bat(language, python)
    return files


def _game_files(language: Language, game: str) -> dict[str, str]:
    """The bot and its rules file, which is named after the game."""
    if game not in games_with_starters():
        raise UsageError(
            f"there are starters with the rules of {', '.join(games_with_starters())}, but not of "
            f"'{game}'. Without --game you get one that plays every game"
        )
    templates = _templates_of(_TEMPLATES / game)
    if language.source not in templates:
        choices = ", ".join(other.name for other in LANGUAGES if other.source in templates)
        raise UsageError(
            f"there is no {game} starter for {language.name}; choose from {choices}, "
            "or leave out --game"
        )
    suffixes = [PurePath(name).suffix for name in (language.source, *language.other_files)]
    rules = [name for name in templates if name.lower() in (game + suffix for suffix in suffixes)]
    return {name: _template(f"{game}/{name}") for name in (language.source, *rules)}


def _templates_of(folder: Traversable) -> list[str]:
    names = [entry.name for entry in folder.iterdir()] if folder.is_dir() else []
    return names if any(language.source in names for language in LANGUAGES) else []


def _start_sh(language: Language, python: str) -> str:
    build = ""
    if command := build_command(language, on_windows=False):
        step = f'{_BUILD_STEP} {language.built} "{language.sources} start.sh"'
        build = f'\n# {_BUILD_COMMENT}\n"$python" {step} \\\n    {command} || exit\n'
    bot = language.command.replace("python", '"$python"')
    return _filled("start.sh.in", BUILD=build, PYTHON=shlex.quote(python), BOT=bot)


def _start_bat(language: Language, python: str) -> str:
    build = ""
    if command := build_command(language, on_windows=True):
        built = "bot.exe" if language.built == "bot" else language.built
        step = f'{_BUILD_STEP} {built} "{language.sources} start.bat"'
        build = f'\nrem {_BUILD_COMMENT}\n"%python%" {step} {command}\nif errorlevel 1 goto end\n'
    bot = language.command.replace("python", '"%python%"').replace("./bot", r".\bot.exe")
    script = _filled("start.bat.in", BUILD=build, PYTHON=python.replace("%", "%%"), BOT=bot)
    return script.replace("\n", "\r\n")


def _filled(name: str, **values: str) -> str:
    return re.sub(r"@([A-Z]+)@", lambda mark: values[mark[1]], _template(name))


def _template(name: str) -> str:
    return _TEMPLATES.joinpath(name).read_text("utf-8")
