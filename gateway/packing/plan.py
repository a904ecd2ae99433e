"""Deciding how the bot is started in the contest, and whether it can be."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..errors import Failure
from ..log import Say
from ..starters import LANGUAGES
from . import Files, compilers, programs, python_source
from .archive import PYTHON
from .folder import name_inside, read_folder

_INTERPRETERS = {".py": "python", ".sh": "sh", ".js": "node", ".mjs": "node", ".rb": "ruby"}
_IS_PYTHON = re.compile(r"(py|python[0-9.]*)(\.exe)?", re.IGNORECASE)
_XML_PROXY = (PYTHON, "-P", "-m", "turnwire.gateway.commands.xml_proxy")
_LAUNCH = (PYTHON, "-P", "-m", "turnwire.gateway.packing.launch")


@dataclass
class Plan:
    files: Files
    left_out: list[str]
    gateway: Sequence[str]
    """The command that takes the contest's flags."""

    bot: Sequence[str] = ()
    """The command that the gateway starts, unless the bot lives inside it."""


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
    where = file if where.endswith(".py") or "/" in where.replace("\\", "/") else where
    return Plan(files, left_out, [*_XML_PROXY, "--logic_class", f"{where}:{name}"])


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
            program = bare  # the image has it in a place of its own
    inside = {word: name for word in arguments if (name := name_inside(folder, word))}
    arguments = [inside.get(word, word) for word in arguments]
    for word in arguments:
        is_file = PurePosixPath(word).suffix in _INTERPRETERS or os.path.isfile(word)
        if is_file and word not in inside.values():
            raise Failure(f"{word} is not in {folder}, and only what is in there gets packed")
    files, left_out = read_folder(folder, {*inside.values(), *filter(None, [own_file])})
    words = _start_of(own_file, folder, files, say) if own_file else [program]
    if not (own_file and words[0].startswith("./")):
        _check_image(words[0], folder, image_has)
    if own_file and own_file.endswith(".java"):
        files |= compilers.build_classes(folder, own_file, say)
    plan = Plan(files, left_out, _LAUNCH, [*words, *arguments])
    return _python_plan(plan) if words[0] == "python" else plan


def _starter_in(folder: Path) -> str:
    sources = [language.source for language in LANGUAGES]
    found = [source for source in sources if (folder / source).is_file()]
    found = found or [name for name in ("bot", "bot.exe") if (folder / name).is_file()][:1]
    if len(found) != 1:
        problem = f"several bots ({', '.join(found)})" if found else f"none of {', '.join(sources)}"
        example = found[0] if found else "my_bot.py"
        raise Failure(f"{folder} holds {problem}; name yours, as in: turnwire pack -- {example}")
    return found[0]


def _start_of(name: str, folder: Path, files: Files, say: Say) -> list[str]:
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
    interpreter = programs.interpreter_of(files[name])
    if path.suffix == ".py" or _IS_PYTHON.fullmatch(interpreter or ""):
        return ["python", name]
    if interpreter or path.suffix in _INTERPRETERS:
        return [interpreter or _INTERPRETERS[path.suffix], name]
    if system := programs.foreign_system(files[name]):
        raise Failure(
            f"{name} is a program for {system}, and the contest runs Linux on x86-64. "
            "Name its source instead, as in: turnwire pack -- bot.c"
        )
    if path.suffix.lower() in (".bat", ".cmd", ".ps1"):
        raise Failure(f"{name} is a script for Windows, and the contest runs Linux; name the bot")
    if not programs.is_executable(files[name]):
        raise Failure(f"{name} is no Linux program and has no #! line; name its interpreter first")
    if programs.needs_shared_libraries(files[name]):
        say(
            f"warning: {name} needs shared libraries, which the image may lack or have in older "
            "versions. If you built it, link it with -static, or name its source instead"
        )
    return [f"./{name}"]


def _check_image(program: str, folder: Path, image_has: Collection[str]) -> None:
    if program in ("python", "sh", "bash", *image_has):
        return
    if PureWindowsPath(program).name != program or PureWindowsPath(program).suffix:
        raise Failure(f"{program} is not in {folder}, and only what is in there gets packed")
    raise Failure(
        f"the bot needs {program} and turnwire needs Python, but the contest's Python image is "
        f"not known to have {program}. Put {program} for Linux into the folder and start the bot "
        f"with it (-- ./{program} ...), or, if an image has both, add: --image-has {program}"
    )


def _python_plan(plan: Plan) -> Plan:
    """A bot of the Python API has the gateway inside, and is ready before the clock starts."""
    plan.bot = [PYTHON, *plan.bot[1:]]
    script = next((word for word in plan.bot if word in plan.files), None)
    if script is None or not python_source.uses_bot_api(plan.files[script]):
        return plan
    if python_source.starts_itself(plan.files[script]):
        return Plan(plan.files, plan.left_out, [word for word in plan.bot if word != "--stdio"])
    classes = python_source.bot_classes(plan.files[script])
    if len(classes) != 1:
        raise Failure(f"name the class in {script} that plays: --logic_class {script}:CLASS")
    return Plan(plan.files, plan.left_out, [*_XML_PROXY, "--logic_class", f"{script}:{classes[0]}"])
