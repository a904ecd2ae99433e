"""Decides how the bot is started in the contest, and refuses what cannot run there."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..errors import Failure
from ..log import Say
from . import Files, compilers, java, projects, python_source
from .archive import PYTHON
from .elf import needs_shared_libraries
from .folder import (
    DOTNET_PROJECTS,
    dotnet_projects_in,
    foreign_system,
    interpreter_of,
    is_executable,
    name_inside,
    read_folder,
)
from .image import RUNTIMES, Runtime
from .parameters import CONTEST_FLAGS
from .starters import LANGUAGES

_INTERPRETERS = {
    ".py": "python",
    ".sh": "sh",
    ".js": "node",
    ".mjs": "node",
    ".cjs": "node",
    ".rb": "ruby",
}
_IS_PYTHON = re.compile(r"(py|python[0-9.]*)(\.exe)?", re.IGNORECASE)
_BUILD_FLAGS = {"-c", "--configuration", "Release", "-r", "--release", "-q", "--quiet", "--silent"}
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

    runtime: Runtime | None = None
    """What a line bot needs in the image besides Python and sh."""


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
    command = command or [_main_file_in(folder)]
    program, *arguments = command if command[0] in image_has else _as_main_file(folder, command)
    if _IS_PYTHON.fullmatch(PureWindowsPath(program).name):
        own_file, program = None, "python"
        arguments = [word for word in arguments if not re.fullmatch(r"-3(\.\d+)?", word)]
    else:
        own_file = name_inside(folder, program) or name_inside(folder, f"{program}.exe")
        bare = PureWindowsPath(program).name.removesuffix(".exe")
        if not own_file and bare in (*_INTERPRETERS.values(), "bash", *RUNTIMES, *image_has):
            program = bare  # its path in the image will differ
    inside = {word: name for word in arguments if (name := name_inside(folder, word))}
    arguments = [inside.get(word, word) for word in arguments]
    for word in arguments:
        is_file = PurePosixPath(word).suffix in _INTERPRETERS or os.path.isfile(word)
        if is_file and word not in inside.values():
            raise Failure(f"{word} is not in {folder}, and only that folder is packed")
    wanted = {*inside.values(), *filter(None, [own_file])}
    files, left_out = read_folder(folder, wanted | _assemblies_beside(folder, wanted))
    program, *words = _command_for(own_file, folder, files, say) if own_file else [program]
    words += arguments
    if program == "python":
        return _python_plan(Plan(files, left_out, [PYTHON, *_LAUNCH], [program, *words]), say)
    runtime = None
    if program != "sh" and not (own_file and program.startswith("./")):
        runtime, words = _with_runtime(program, words, folder, files, image_has)
    return Plan(files, left_out, [PYTHON, *_LAUNCH], [program, *words], runtime=runtime)


def _main_file_in(folder: Path) -> str:
    sources = [language.source for language in LANGUAGES]
    kinds = (
        sources,
        ["bot"],
        [projects.CARGO, projects.NPM, *dotnet_projects_in(folder)],
        sorted(path.name for path in folder.glob("*.jar")),
        ["bot.exe"],
    )
    present = ([name for name in names if (folder / name).is_file()] for names in kinds)
    found = next(filter(None, present), [])
    if len(found) != 1:
        problem = f"none of {', '.join(sources)}, and no project file or JAR"
        problem = f"several bots ({', '.join(found)})" if found else problem
        example = found[0] if found else "my_bot.py"
        raise Failure(f"{folder} holds {problem}; name yours, as in: turnwire pack -- {example}")
    return found[0]


def _as_main_file(folder: Path, command: Sequence[str]) -> Sequence[str]:
    """A command such as `cargo run` or `java Bot`, with the file to build in its place."""
    end = command.index("--") if "--" in command else len(command)
    match [word for word in command[:end] if word not in _BUILD_FLAGS]:
        case ["java", main, *_] if main == command[1]:
            source = main if main.endswith(".java") else f"{main.replace('.', '/')}.java"
            return [source, *command[2:]] if name_inside(folder, source) else command
        case ["cargo", "run"]:
            return [projects.CARGO, *command[end + 1 :]]
        case ["npm", "start"]:
            return [projects.NPM, *command[end + 1 :]]
        case ["dotnet", "run"] if len(found := dotnet_projects_in(folder)) == 1:
            return [found[0], *command[end + 1 :]]
        case ["cargo" | "dotnet" | "npm" as tool, "run" | "start", *_]:
            raise Failure(
                f"pack cannot follow this command of {tool}; name the project's file or the bot's "
                "main file, and then the bot's arguments"
            )
    return command


def _assemblies_beside(folder: Path, names: Collection[str]) -> set[str]:
    """The files that a .NET program needs. They look like programs for Windows."""
    programs = [folder / name for name in names if name.endswith(".dll")]
    return {
        path.relative_to(folder).as_posix()
        for program in programs
        if program.with_suffix(".runtimeconfig.json").exists()
        for path in program.parent.rglob("*")
        if path.suffix in (".dll", ".json", ".so") and path.is_file()
    }


def _command_for(name: str, folder: Path, files: Files, say: Say) -> list[str]:
    """The command for one of the bot's files. A program built from it is added to `files`."""
    path = PurePosixPath(name)
    is_rust = path.suffix == ".rs" or path.name == projects.CARGO
    if is_rust and (manifest := projects.cargo_manifest_of(name, files)):
        name = projects.build_cargo(folder, manifest, name, files, say)
        return _command_for(name, folder, files, say)
    if path.suffix in compilers.NATIVE_SUFFIXES:
        built = f"{path.with_suffix('')}-linux"
        files[built] = compilers.build_program(folder, name, files, say)
        return [f"./{built}"]
    if path.suffix == ".java":
        return java.build(name, files, say)
    if path.suffix == ".jar":
        return ["java", "-jar", name]
    if path.suffix == ".cs":
        if len(found := dotnet_projects_in((folder / name).parent)) != 1:
            raise Failure(f"{name} needs one .csproj file beside it; or name the project's file")
        return projects.build_dotnet(folder, str(path.with_name(found[0])), files, say)
    if path.suffix in DOTNET_PROJECTS:
        return projects.build_dotnet(folder, name, files, say)
    if path.suffix == ".dll":
        return ["dotnet", name]
    if path.name == projects.NPM:
        return projects.node_command(name, files)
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


def _with_runtime(
    program: str, arguments: list[str], folder: Path, files: Files, image_has: Collection[str]
) -> tuple[Runtime, list[str]]:
    """The image's program that starts the bot, and the arguments that it gets there."""
    is_path = PureWindowsPath(program).name != program or PureWindowsPath(program).suffix
    if is_path and program not in image_has:
        raise Failure(f"{program} is not in {folder}, and only that folder is packed")
    version = None
    main = next((word for word in arguments if word in files), None)
    if program == "java":
        arguments = java.for_linux(arguments)
        version = java.version_for(arguments, files)
    elif program == "dotnet" and arguments and arguments[0].endswith(".dll"):
        version = projects.dotnet_version_for(arguments[0], files)
        arguments = ["--roll-forward", "Major", *arguments]  # or a newer .NET refuses it
    elif program == "node" and main and program not in image_has:
        projects.check_node_modules(main, files)
    return Runtime(program, version), arguments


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
