"""Decides how the bot is started in the contest, and refuses what cannot run there."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..errors import Failure
from ..log import Say
from . import Files, compilers, python_source
from .archive import PYTHON
from .folder import (
    foreign_system,
    interpreter_of,
    is_executable,
    name_inside,
    needs_shared_libraries,
    read_folder,
)
from .parameters import CONTEST_FLAGS
from .starters import LANGUAGES

_INTERPRETERS = {".py": "python", ".sh": "sh", ".js": "node", ".mjs": "node", ".rb": "ruby"}
_IS_PYTHON = re.compile(r"(py|python[0-9.]*)(\.exe)?", re.IGNORECASE)
_LAUNCH = ("-P", "-m", "turnwire.gateway.commands.packed")


@dataclass
class Plan:
    """The bot's files, and the parts of the command that starts it."""

    files: Files
    left_out: list[str]
    gateway: Sequence[str]
    """The command that takes the contest's flags."""

    bot: Sequence[str] = ()
    """A line bot's command; empty for a bot class."""

    parameters: Sequence[str] = ()
    """A bot class's arguments, passed as if the team had entered them in the contest."""


@dataclass
class _PythonCall:
    """A parsed command: `python OPTIONS FILE ARGUMENTS`, or with `-m MODULE` for FILE."""

    options: Sequence[str]
    file: str
    module: str | None
    arguments: Sequence[str]


def plan_for_class(folder: Path, logic_class: str) -> Plan:
    where, _, name = (part.strip() for part in logic_class.rpartition(":"))
    module = where.replace(".", "/")
    guesses = (where, f"{module}.py", f"{module}/__init__.py")
    file = next(filter(None, (name_inside(folder, guess) for guess in guesses)), None)
    if not (file and name.isidentifier()):
        raise Failure(
            f"--logic_class needs module:Class with a module in {folder}, not '{logic_class}'"
        )
    files, left_out = read_folder(folder, [file])
    if not re.search(rb"\b%b\b" % name.encode(), files[file]):
        raise Failure(f"there is no class {name} in {file}")
    _check_import(file, python_source.Program(file, files))
    where = file if where.endswith(".py") or "/" in where.replace("\\", "/") else where
    return Plan(files, left_out, [PYTHON, *_LAUNCH, "--logic_class", f"{where}:{name}"])


def plan_for_command(
    folder: Path, command: Sequence[str] | None, image_has: Collection[str], say: Say
) -> Plan:
    program, *arguments = command or [_starter_in(folder)]
    if _IS_PYTHON.fullmatch(PureWindowsPath(program).name):
        own_file, program = None, "python"
        arguments = [word for word in arguments if not re.fullmatch(r"-3(\.\d+)?", word)]
    else:
        own_file = name_inside(folder, program) or name_inside(folder, f"{program}.exe")
        bare = PureWindowsPath(program).name.removesuffix(".exe")
        if not own_file and bare in (*_INTERPRETERS.values(), "bash", "java", *image_has):
            program = bare  # its path in the image will differ
    inside = {word: name for word in arguments if (name := name_inside(folder, word))}
    arguments = [inside.get(word, word) for word in arguments]
    for word in arguments:
        is_file = PurePosixPath(word).suffix in _INTERPRETERS or os.path.isfile(word)
        if is_file and word not in inside.values():
            raise Failure(f"{word} is not in {folder}, and only that folder is packed")
    files, left_out = read_folder(folder, {*inside.values(), *filter(None, [own_file])})
    words = _command_for(own_file, folder, files, say) if own_file else [program]
    if not (own_file and words[0].startswith("./")):
        _check_image(words[0], folder, image_has)
    if own_file and own_file.endswith(".java"):
        files |= compilers.build_classes(folder, own_file, say)
    plan = Plan(files, left_out, [PYTHON, *_LAUNCH], [*words, *arguments])
    return _python_plan(plan, say) if words[0] == "python" else plan


def _starter_in(folder: Path) -> str:
    sources = [language.source for language in LANGUAGES]
    found = [source for source in sources if (folder / source).is_file()]
    found = found or [name for name in ("bot", "bot.exe") if (folder / name).is_file()][:1]
    if len(found) != 1:
        problem = f"several bots ({', '.join(found)})" if found else f"none of {', '.join(sources)}"
        example = found[0] if found else "my_bot.py"
        raise Failure(f"{folder} holds {problem}; name yours, as in: turnwire pack -- {example}")
    return found[0]


def _command_for(name: str, folder: Path, files: Files, say: Say) -> list[str]:
    """The command for one of the bot's files. A program built from it is added to `files`."""
    path = PurePosixPath(name)
    if path.suffix in compilers.NATIVE_SUFFIXES:
        built = f"{path.with_suffix('')}-linux"
        files[built] = compilers.build_program(folder, name, files, say)
        return [f"./{built}"]
    if path.suffix == ".java":
        return ["java", path.stem]
    if b"commands.xml_proxy" in files[name] and path.stem == "start":
        raise Failure(f"{name} starts a gateway, and the ZIP gets one of its own; name the bot")
    interpreter = interpreter_of(files[name])
    if path.suffix == ".py" or _IS_PYTHON.fullmatch(interpreter or ""):
        return ["python", name]
    if interpreter or path.suffix in _INTERPRETERS:
        return [interpreter or _INTERPRETERS[path.suffix], name]
    if system := foreign_system(files[name]):
        raise Failure(
            f"{name} is a program for {system}, and the contest runs Linux on x86-64. "
            "Name its source instead, as in: turnwire pack -- bot.c"
        )
    if path.suffix.lower() in (".bat", ".cmd", ".ps1"):
        raise Failure(f"{name} is a script for Windows, and the contest runs Linux; name the bot")
    if not is_executable(files[name]):
        raise Failure(f"{name} is not a Linux program and has no #! line; name its interpreter")
    if needs_shared_libraries(files[name]):
        say(
            f"warning: {name} needs shared libraries, which the image may lack or have in older "
            "versions. If you built it, link it with -static, or name its source instead"
        )
    return [f"./{name}"]


def _check_image(program: str, folder: Path, image_has: Collection[str]) -> None:
    if program in ("python", "sh", "bash", *image_has):
        return
    if PureWindowsPath(program).name != program or PureWindowsPath(program).suffix:
        raise Failure(f"{program} is not in {folder}, and only that folder is packed")
    raise Failure(
        f"the bot needs {program} and turnwire needs Python, but the contest's Python image is "
        f"not known to have {program}. Put {program} for Linux into the folder and start the bot "
        f"with it (-- ./{program} ...), or, if an image has both, add: --image-has {program}"
    )


def _python_plan(plan: Plan, say: Say) -> Plan:
    """Start a bot of the Python API as a class, which is loaded before the clock starts."""
    plan.bot = [PYTHON, *plan.bot[1:]]
    call = _python_call(plan.bot[1:], plan.files)
    if call is None:
        return plan
    program = python_source.Program(call.file, plan.files)
    if not program.uses_api:
        if not program.reads_stdin:
            say(
                f"warning: {call.file} does not seem to read stdin, where the game's lines arrive. "
                "If a class of the Python API plays, name it: --logic_class FILE:CLASS"
            )
        return plan
    parameters = [word for word in call.arguments if word != "--stdio"]
    if flag := next((word for word in parameters if word.partition("=")[0] in CONTEST_FLAGS), None):
        raise Failure(f"the contest sets host, port and reservation itself; leave out {flag}")
    if program.starts_itself:
        bot = ["--module", call.module] if call.module else ["--script", call.file]
    else:
        _check_import(call.file, program)
        bot = ["--logic_class", _only_class(call, program.bot_classes)]
        say(f"{bot[1]} plays; code under `if __name__ == '__main__'` is not run")
    return Plan(plan.files, plan.left_out, [PYTHON, *call.options, *_LAUNCH, *bot], (), parameters)


def _python_call(words: Sequence[str], files: Files) -> _PythonCall | None:
    for at, word in enumerate(words):
        if word in files:
            return _PythonCall(words[:at], word, None, words[at + 1 :])
        if word == "-m" and words[at + 1 :]:
            module = words[at + 1]
            path = module.replace(".", "/")
            file = next((f for f in (f"{path}/__main__.py", f"{path}.py") if f in files), None)
            return _PythonCall(words[:at], file, module, words[at + 2 :]) if file else None
    return None


def _only_class(call: _PythonCall, classes: list[str]) -> str:
    module = call.file.removesuffix(".py").replace("/", ".")
    where = module if call.module else call.file
    if len(classes) != 1:
        found = f"may be {' or '.join(classes)}" if classes else "was not found"
        raise Failure(
            f"{call.file} uses the Python API, and the class that plays {found}; "
            "name the class with --logic_class FILE:CLASS, and give no command after --"
        )
    stem = PurePosixPath(call.file).stem
    if not call.module and (not call.file.endswith(".py") or "." in stem or stem == "__main__"):
        raise Failure(f"Python cannot import {classes[0]} from {call.file}; rename it to bot.py")
    return f"{where}:{classes[0]}"


def _check_import(file: str, program: python_source.Program) -> None:
    if line := program.line_that_plays_on_import:
        raise Failure(
            f"{file}, line {line}, starts a game of its own as soon as the class is loaded; "
            "put that under: if __name__ == '__main__'"
        )
