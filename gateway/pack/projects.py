"""Bots that a project file describes: those of Cargo, .NET and npm.

A function that builds adds its result to `files`.
"""

import json
import posixpath
import re
import tempfile
import tomllib
from pathlib import Path, PurePosixPath
from typing import Any

from turnwire.codecs.text import to_text

from ..errors import Failure
from ..log import Say
from . import Files
from .compilers import run_compiler, rust_target
from .folder import files_in

CARGO, NPM = "Cargo.toml", "package.json"
_DOTNET_OUTPUT = "dotnet-linux"
_RUNTIME_CONFIG = ".runtimeconfig.json"


def cargo_manifest_of(name: str, files: Files) -> str | None:
    """The project that a Rust file belongs to."""
    manifests = (str(parent / CARGO) for parent in PurePosixPath(name).parents)
    return next((manifest for manifest in manifests if manifest in files), None)


def build_cargo(folder: Path, manifest: str, main: str, files: Files, say: Say) -> str:
    """The built file's name. `main` is the manifest, or the source of one of its programs."""
    target, flags, advice = rust_target()
    # With --target, the flags do not apply to build scripts and macros, which run here.
    command = ["cargo", "build", "--release", "--bins", "--target", target]
    command += ["--config", f"target.{target}.rustflags={json.dumps(flags)}"]
    command += ["--message-format=json-render-diagnostics"]
    say(f"building {manifest} with cargo")
    output = run_compiler(command, (folder / manifest).parent, manifest, advice, capture=True)
    messages = (json.loads(line) for line in output.splitlines() if line.startswith(b'{"reason"'))
    programs = [message for message in messages if message.get("executable")]
    sources = {Path(program["target"]["src_path"]).resolve(): program for program in programs}
    if main != manifest:
        chosen = [sources[path] for path in sources if path == (folder / main).resolve()]
    else:
        default = tomllib.loads(to_text(files[manifest])).get("package", {}).get("default-run")
        chosen = [program for program in programs if default in (None, program["target"]["name"])]
    if len(chosen) != 1:
        root = folder.resolve()
        names = sorted(p.relative_to(root).as_posix() for p in sources if p.is_relative_to(root))
        if not names:
            raise Failure(f"{manifest} describes no program, only libraries")
        raise Failure(
            f"{manifest} builds {', '.join(names)}; name the bot's, as in: "
            f"turnwire pack -- {names[0]}"
        )
    built = f"{chosen[0]['target']['name']}-linux"
    files[built] = Path(chosen[0]["executable"]).read_bytes()
    return built


def build_dotnet(folder: Path, project: str, files: Files, say: Say) -> list[str]:
    """The command that starts the built program."""
    say(f"building {project} with dotnet")
    with tempfile.TemporaryDirectory() as scratch:
        command = ["dotnet", "build", f"./{project}", "-c", "Release", "-o", scratch, "-nologo"]
        command += ["-r", "linux-x64", "--no-self-contained", "-p:UseAppHost=false"]
        command += ["-p:UseSharedCompilation=false", "-nodeReuse:false"]  # leave no server running
        run_compiler(command, folder, project)
        built = files_in(Path(scratch))
    programs = [n.removesuffix(_RUNTIME_CONFIG) for n in built if n.endswith(_RUNTIME_CONFIG)]
    if (stem := PurePosixPath(project).stem) in programs:
        programs = [stem]
    if len(programs) != 1:
        raise Failure(
            f"{project} must build one program for .NET 5 or newer, with "
            f"<OutputType>Exe</OutputType>, but it builds {' and '.join(programs) or 'none'}"
        )
    files |= {f"{_DOTNET_OUTPUT}/{name}": content for name, content in built.items()}
    return ["dotnet", f"{_DOTNET_OUTPUT}/{programs[0]}.dll"]


def dotnet_version_for(assembly: str, files: Files) -> int | None:
    name = assembly.removesuffix(".dll") + _RUNTIME_CONFIG
    if name not in files:
        raise Failure(f"dotnet cannot start {assembly} without {name}; name the project's file")
    found = re.search(rb'"Microsoft\.NETCore\.App",\s*"version":\s*"(\d+)', files[name])
    return int(found[1]) if found else None


def node_command(manifest: str, files: Files) -> list[str]:
    """What `npm start` runs, if that is a plain call of node, or else the package's main file."""
    package = _package(manifest, files)
    scripts = package.get("scripts")
    start = str(scripts.get("start")) if isinstance(scripts, dict) else ""
    base = posixpath.dirname(manifest)
    main = str(package.get("main", "index.js"))
    commands = [start.split()[1:]] if re.fullmatch(r"node( +[\w./=:@-]+)+ *", start) else []
    for words in [*commands, [main], [f"{main}.js"]]:
        paths = [posixpath.normpath(posixpath.join(base, word)) for word in words]
        if any(path in files for path in paths):
            return ["node", *(p if p in files else w for p, w in zip(paths, words, strict=True))]
    raise Failure(
        f"{manifest} names no main file that exists. Build the bot if it needs that, "
        "and name its file, as in: turnwire pack -- dist/bot.js"
    )


def check_node_modules(script: str, files: Files) -> None:
    """Refuse a bot whose package depends on one that is not packed."""
    parents = PurePosixPath(script).parents
    manifest = next((name for p in parents if (name := str(p / NPM)) in files), None)
    wanted = _package(manifest, files).get("dependencies") if manifest else None
    missing = [
        name
        for name in (wanted if isinstance(wanted, dict) else ())
        if not any(str(parent / "node_modules" / name / NPM) in files for parent in parents)
    ]
    if missing:
        raise Failure(
            f"{manifest} depends on {', '.join(missing)}, which node_modules lacks or has only as "
            "a link. Delete node_modules, and run: npm install --install-links"
        )


def _package(manifest: str, files: Files) -> dict[str, Any]:
    try:
        package = json.loads(to_text(files[manifest]))
    except (ValueError, RecursionError) as error:
        raise Failure(f"{manifest} is not valid JSON: {error}") from None
    return package if isinstance(package, dict) else {}
