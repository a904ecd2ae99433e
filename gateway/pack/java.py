"""Compiles a bot's Java sources, and finds the oldest Java that runs its classes or its JAR."""

import contextlib
import io
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from turnwire.codecs.text import to_text

from ..errors import Failure
from ..log import Say
from . import Files
from .compilers import output_of, run_compiler, without_comments
from .folder import files_in

_RELEASES = ("8", "11", "17", "21", "25")  # those with long-term support, which images are made for
_CLASS_PATH_FLAGS = ("-cp", "-classpath", "--class-path")
_CLASS_MAGIC = b"\xca\xfe\xba\xbe"
_FORMAT_OF_JAVA_0 = 44
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


def build(source: str, files: Files, say: Say) -> list[str]:
    """Add the classes to `files`, and return the command. The JARs in `files` are libraries."""
    path = PurePosixPath(source)
    declared = re.match(rb"\s*package\s+([^\s;]+)\s*;", without_comments(files[source]))
    package = declared[1].decode(errors="replace").split(".") if declared else []
    in_its_folder = list(path.parent.parts[-len(package) :]) == package
    root = str(path.parents[len(package) if package and in_its_folder else 0])
    class_path = list(dict.fromkeys([".", root, *sorted(n for n in files if n.endswith(".jar"))]))
    say(f"building {source} with javac")
    with tempfile.TemporaryDirectory() as scratch:
        copy, classes = Path(scratch, "copy"), Path(scratch, "classes")
        _copy_for_javac(files, copy)
        classes.mkdir()
        # Without -Xprefer, javac would keep classes that a newer Java has built in the folder.
        command = ["javac", "-encoding", "UTF-8", "-Xprefer:source", "-d", str(classes)]
        command += ["-sourcepath", root, "-cp", os.pathsep.join(class_path), f"./{source}"]
        if all(output_of([*command, "--release", old], copy) is None for old in _RELEASES):
            run_compiler(command, copy, source)
        built = files_in(classes)
    main = [*package, path.stem]
    if f"{'/'.join(main)}.class" not in built:
        raise Failure(
            f"{source} has no class {path.stem}; name the file as its main class is named"
        )
    files |= built
    flags = ["-cp", ":".join(class_path)] if len(class_path) > 1 else []
    return ["java", *flags, ".".join(main)]


def _copy_for_javac(files: Files, folder: Path) -> None:
    """The sources become UTF-8: editors on Windows often save Java as windows-1252."""
    for name, content in files.items():
        if name.endswith((".java", ".class", ".jar")):
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(to_text(content).encode() if name.endswith(".java") else content)


def for_linux(arguments: Sequence[str]) -> list[str]:
    """java's arguments, with a class path from Windows rewritten."""
    return [
        word.replace(";", ":").replace("\\", "/") if flag in _CLASS_PATH_FLAGS else word
        for flag, word in zip(["", *arguments], arguments, strict=False)
    ]


def version_for(arguments: Sequence[str], files: Files) -> int | None:
    """The Java that the main class and its libraries were built for, as far as that shows."""
    class_path = ["."]
    for flag, word in zip(["", *arguments], arguments, strict=False):
        if flag == "-jar":
            return _version_of(_main_class_of(word, files))
        if flag in _CLASS_PATH_FLAGS:
            class_path = word.split(":")
        elif not word.startswith("-"):
            return _version_on(class_path, f"{word.replace('.', '/')}.class", files)
    return None


def _version_on(class_path: Sequence[str], main: str, files: Files) -> int | None:
    entries = [PurePosixPath(entry) for entry in class_path]
    names = [name for name in files if name.endswith(".jar")]
    jars = [
        _versions_in(files[name])
        for name in names
        if PurePosixPath(name) in entries or PurePosixPath(name).with_name("*") in entries
    ]
    loose = [_version_of(files.get(str(entry / main), b"")) for entry in entries]
    own = next(filter(None, [*loose, *(jar.get(main) for jar in jars)]), 0)
    # A library may hold newer classes that it loads only where it can.
    libraries = [min(jar.values()) for jar in jars if jar and main not in jar]
    return max([own, *libraries]) or None


def _versions_in(jar: bytes) -> dict[str, int]:
    """The Java that each class was built for. An unreadable JAR has none, as for java."""
    versions = {}
    with contextlib.suppress(*_UNREADABLE), zipfile.ZipFile(io.BytesIO(jar)) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                if version := _version_of(member.read(8)):
                    versions[name] = version
    return versions


def _main_class_of(name: str, files: Files) -> bytes:
    """Empty if the class is in another JAR."""
    if name not in files:
        raise Failure(f"{name} is not in the bot's folder, and only that folder is packed")
    try:
        with zipfile.ZipFile(io.BytesIO(files[name])) as jar:
            members = {member.upper(): member for member in jar.namelist()}
            listed = members.get("META-INF/MANIFEST.MF")
            manifest = jar.read(listed).decode(errors="replace") if listed else ""
            unfolded = re.sub(r"\r?\n ", "", manifest)
            if not (main := re.search(r"(?im)^Main-Class: *(\S+)", unfolded)):
                raise Failure(
                    f"{name} names no Main-Class. Export it as a runnable JAR, "
                    f"or name the class: turnwire pack -- java -cp {name} CLASS"
                )
            member = f"{main[1].replace('.', '/')}.class"
            return jar.read(member) if member in jar.namelist() else b""
    except _UNREADABLE as error:
        raise Failure(f"{name} is not a readable JAR: {error}") from None


def _version_of(compiled: bytes) -> int | None:
    if not compiled.startswith(_CLASS_MAGIC):
        return None
    return int.from_bytes(compiled[6:8]) - _FORMAT_OF_JAVA_0
