"""The headline command, from a copy that is installed as a user would install it."""

import shutil
import sys
import venv

from tests.support.programs import ROOT, needs, play_first_moves, run

SOURCE = ("adapters", "codecs", "engines", "examples", "gateway")


def copy_of_the_project(folder):
    for name in SOURCE:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def succeed(*command, **options):
    done = run(command, **options)
    assert done.returncode == 0, done.stderr


def install_and_play(stage, folder, requirement):
    venv.create(folder, with_pip=True)
    scripts = folder / ("Scripts" if sys.platform == "win32" else "bin")
    succeed(scripts / "python", "-m", "pip", "install", requirement, cwd=folder)
    proxy = stage.start(scripts / "xml_proxy", "--pp", 14000, "--engine", "sheep", cwd=folder)
    assert proxy.port == 14000
    assert "OUTCOME|result:" in play_first_moves(stage.connect(14000))
    assert proxy.status() == 0
    bot = (scripts / "python", "-m", "turnwire.examples.sheep_bot")
    succeed(scripts / "turnwire", "play", "sheep", "--no-timeout", "--", *bot, cwd=folder)


# One test for both, because they share port 14000.
@needs("git")
def test_from_a_wheel_and_from_a_git_url(stage, tmp_path):
    project = copy_of_the_project(tmp_path / "project")
    identity = (
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    )
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        succeed("git", *words, cwd=project)
    succeed(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, project)
    install_and_play(stage, tmp_path / "from wheel", *tmp_path.glob("turnwire-*.whl"))
    install_and_play(stage, tmp_path / "from git", f"git+{project.as_uri()}")
