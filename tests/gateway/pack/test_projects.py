"""Packing bots in Java, and those of Cargo, .NET and npm. Nothing is fetched here."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from tests.gateway.pack.support import packed, started, succeed, write
from tests.support.programs import needs
from turnwire.gateway.commands import new, pack
from turnwire.gateway.pack import compilers, java, projects
from turnwire.gateway.pack.elf import needs_shared_libraries

pytestmark = pytest.mark.usefixtures("folder")
DLL = b"MZ\x90\0" + bytes(100)
CONFIG = b'{"framework": {"name": "Microsoft.NETCore.App",\r\n "version": "8.0.0"}}'
CARGO = b'[package]\nname = "mine"\nversion = "0.1.0"\nedition = "2021"\n'


def class_for(version):
    return b"\xca\xfe\xba\xbe\0\0\0" + bytes([44 + version])


def jar(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def package(**fields):
    return {"package.json": json.dumps(fields).encode()}


RUNNABLE = jar(
    {"META-INF/MANIFEST.MF": "Main-Class: te\r\n am.Bot\r\n", "team/Bot.class": class_for(21)}
)
LIBRARY = jar({"A.class": class_for(11), "META-INF/versions/21/A.class": class_for(21)})


def unpacked(files, folder):
    write({folder / name: content for name, content in files.items()})
    return folder / "bot"


@pytest.mark.parametrize(
    ("files", "words", "command", "image"),
    [
        ({"a.jar": RUNNABLE}, "", "java -jar a.jar", "Java 21 or newer"),
        ({"a.jar": RUNNABLE}, "java -Xmx1g -jar a.jar 3", "java -Xmx1g -jar a.jar 3", "Java 21"),
        ({"Bot.class": class_for(8)}, "java Bot", "java Bot", "Java 8 or newer"),
        ({"a/b/B.class": class_for(17)}, r"java -cp .;a\b B", "java -cp .:a/b B", "Java 17"),
        (
            {"B.class": class_for(8), "lib/a.jar": LIBRARY, "lib/broken.jar": b""},
            "java -cp .:lib/* B",
            "java -cp '.:lib/*' B",
            "Java 11",
        ),
        ({"a.jar": RUNNABLE}, "java -cp a.jar team.Bot", "java -cp a.jar team.Bot", "Java 21"),
        (package() | {"index.js": b""}, "", "node index.js", "Node.js"),
        (package(main="./src/a") | {"src/a.js": b""}, "", "node src/a.js", "Node.js"),
        (
            package(scripts={"start": "node --no-warnings a.mjs"}) | {"a.mjs": b""},
            "npm start -- 3",
            "node --no-warnings a.mjs 3",
            "Node.js",
        ),
        (
            {"a.csproj": b"", "bin/a.dll": DLL, "bin/a.runtimeconfig.json": CONFIG},
            "dotnet bin/a.dll",
            "dotnet --roll-forward Major bin/a.dll",
            ".NET 8 or newer",
        ),
    ],
)
def test_the_command_and_the_image(capfd, files, words, command, image):
    write(files)
    line = started(*(["--", *words.split()] if words else []))
    assert f" -- {command} --contest-arguments" in line
    assert image in capfd.readouterr().out.splitlines()[-1]
    with zipfile.ZipFile("mine.zip") as archive:
        assert {f"bot/{name}" for name in files} <= set(archive.namelist())


@pytest.mark.parametrize(
    ("files", "words", "reason"),
    [
        ({"a.jar": jar({"A.class": b""})}, "", "a.jar names no Main-Class"),
        ({"a.jar": RUNNABLE[:50]}, "", "a.jar is not a readable JAR"),
        ({"a.jar": b"", "b.jar": b""}, "", "several bots (a.jar, b.jar)"),
        ({}, "java -jar typo.jar", "typo.jar is not in"),
        ({"Bot.cs": b""}, "", "needs one .csproj"),
        ({"a.dll": DLL}, "a.dll", "without a.runtimeconfig.json"),
        ({"Cargo.toml": b""}, "cargo run --bin a", "name the project's file"),
        ({"package.json": b"{,"}, "", "package.json is not valid JSON"),
        (package(main="dist/bot.js"), "", "names no main file that exists"),
        (package(dependencies={"@a/b": "1"}) | {"bot.js": b""}, "", "depends on @a/b, which"),
    ],
)
def test_what_is_refused(capfd, files, words, reason):
    write(files)
    assert pack.run(["--", *words.split()] if words else []) == 1
    assert reason in capfd.readouterr().err


@needs("node")
def test_node_modules_are_packed_as_they_are(tmp_path, capfd):
    part = {"package.json": b"{}", "index.js": b"require('./.made/a.js')\r\n"}
    part |= {".made/a.js": b"console.log('found')", "tool.py": b"print 'old'"}
    write({f"node_modules/part/{name}": content for name, content in part.items()})
    write(package(dependencies={"part": "1"}) | {"bot.js": b"require('part')"})
    write({"node_modules/.bin/tool": b""})
    files = packed()
    assert {n.partition("part/")[2]: files[n] for n in files if "node_modules" in n} == part
    assert "warning" not in capfd.readouterr().err
    assert succeed("node", "bot.js", cwd=unpacked(files, tmp_path)).stdout == "found\n"


@needs("javac")
def test_java_is_built_for_an_old_release_from_its_packages_and_jars(tmp_path, capfd):
    write({"../Word.java": b'package lib; public class Word { public static String a = "hi"; }'})
    succeed("javac", "--release", 11, "-d", "..", "../Word.java")
    main = b"public static void main(String[] a) { System.out.print(new Part().word); }"
    write(
        {
            "lib/word.jar": jar({"lib/Word.class": Path("../lib/Word.class").read_bytes()}),
            "src/team/Main.java": b"// package no;\npackage team; class Main { %b }" % main,
            "src/team/Part.java": b"package team; class Part { String word = lib.Word.a; }",
            "team/Part.class": class_for(99),
        }
    )
    files = packed("--", "java", "src/team/Main.java")
    assert files["bot/team/Part.class"].startswith(class_for(8))
    assert "Java 11 or newer" in capfd.readouterr().out  # for the library
    command = files["start.sh"].decode().rpartition(" -- ")[2].split()[:4]
    assert succeed(*command, cwd=unpacked(files, tmp_path / "there")).stdout == "hi"


@needs("javac")
def test_java_as_windows_saves_it_gets_a_newer_release_if_it_needs_one(capfd):
    write({"Bot.java": 'class Bot { Part a() { var b = "Grüße"; return null; } }'.encode("cp1252")})
    write({"Part.java": "class Part {} // Grüße\r\n".encode("utf-8-sig")})
    compiled = packed("--", "java", "Bot")["bot/Bot.class"]
    assert compiled.startswith(class_for(11))
    assert "Grüße".encode() in compiled
    out, log = capfd.readouterr()
    assert ("Java 11 or newer" in out, "error" in log) == (True, False)


@needs("javac")
def test_a_java_file_that_is_not_named_after_its_class_is_refused(capfd):
    write({"bot.java": b"class Bot {}"})
    assert pack.run(["--", "bot.java"]) == 1
    assert "bot.java has no class bot" in capfd.readouterr().err


@needs("cargo")
@pytest.mark.skipif(not compilers.is_like_the_contest(), reason="needs Linux x86-64")
def test_a_cargo_project_becomes_a_static_program(tmp_path, capfd):
    write(
        {
            "Cargo.toml": CARGO + b'[dependencies]\npart = { path = "part" }\n',
            "src/main.rs": b'fn main() { print!("{}", part::WORD) }',
            "part/Cargo.toml": CARGO.replace(b"mine", b"part"),
            "part/src/lib.rs": b'pub const WORD: &str = "found";',
        }
    )
    files = packed()
    assert not needs_shared_libraries(files["bot/mine-linux"])
    (program := unpacked(files, tmp_path) / "mine-linux").chmod(0o755)
    assert succeed(program).stdout == "found"

    write({"src/bin/other.rs": b"fn main() {}"})
    assert pack.run(["--", "cargo", "run", "--release"]) == 1
    assert "builds src/bin/other.rs, src/main.rs; name the bot's" in capfd.readouterr().err
    files = packed("--", "src/bin/other.rs")
    assert b"-- ./other-linux " in files["start.sh"]
    assert not [name for name in files if name.startswith(("python/", "bot/target/"))]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        pytest.param({"Bot.java": b"class Bot { Mistake m; }"}, "Mistake", marks=needs("javac")),
        pytest.param(
            {"Cargo.toml": CARGO, "src/main.rs": b'compile_error!("my mistake");'},
            "my mistake",
            marks=needs("cargo"),
        ),
        pytest.param({"Bot.cs": b"#error my mistake"}, "my mistake", marks=needs("dotnet")),
    ],
    ids=["java", "cargo", "dotnet"],
)
def test_a_failed_build_shows_why_and_leaves_the_earlier_zip(capfd, monkeypatch, files, words):
    monkeypatch.setattr(java, "_RELEASES", ("11",))
    write({"../earlier/bot.py": b""})
    packed("../earlier", "-o", "mine.zip")
    earlier = Path("mine.zip").read_bytes()
    if "Bot.cs" in files:
        new.run(["csharp", "."])
    write(files)
    assert pack.run([]) == 1
    assert words in capfd.readouterr().err
    assert Path("mine.zip").read_bytes() == earlier


def test_what_dotnet_wrote_on_this_computer_is_left_out(monkeypatch):
    def build(command, *_):
        output = Path(command[command.index("-o") + 1])
        write({output / "Other.dll": DLL, output / "Other.runtimeconfig.json": CONFIG})

    monkeypatch.setattr(projects, "run_compiler", build)
    write({"a.csproj": b"", "bin/a.json": b"", "obj/a.cs": b""})
    files = {name[4:] for name in packed("--", "dotnet", "run") if name.startswith("bot/")}
    assert files == {"a.csproj", "dotnet-linux/Other.dll", "dotnet-linux/Other.runtimeconfig.json"}
