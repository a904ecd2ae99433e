"""Files of rules, and whole games of them in this process."""

import re

import pytest

from tests.gateway.match.support import play
from turnwire.gateway import plugins
from turnwire.gateway.plugins.rules_classes import RULES_FILES

from .programs import ROOT

NIM = ROOT / "docs/plugin-example/turnwire_nim.py"
CARDS, DICE, GRID = (ROOT / f"tests/support/games/{name}.py" for name in ("cards", "dice", "grid"))
FIRST_MOVE = ["sh", ROOT / "benchmarks/first_move.sh"]


def nim_with(folder, old, new):
    """The path of a copy of Nim with this change."""
    source = NIM.read_text("utf-8")
    assert old in source
    (folder / "nim.py").write_text(source.replace(old, new), "utf-8")
    return str(folder / "nim.py")


def line_of(path, text):
    with open(path, encoding="utf-8") as file:
        return next(number for number, line in enumerate(file, 1) if text in line)


def rules_of(name):
    return plugins.game(str(name)).rules


def recorded_game(name, *bots, flags=()):
    """A game of a match, with every seat's connection in its recording."""
    flags = ("--no-timeout", "--out", "unused", "--record-all", *flags)
    return play(str(name), *(bots or ["builtin:random"]), flags=flags)[0]


def cards_in(text):
    return set(re.findall(r"(?<![\w.])91[01]\d(?![\w.])", text))


@pytest.fixture(autouse=True)
def no_named_files(monkeypatch):
    """A process remembers the files that its user has named; one test must not see another's."""
    monkeypatch.setenv(RULES_FILES, "")
    monkeypatch.setattr(plugins, "_named_games", {})
