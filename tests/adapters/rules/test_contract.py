"""The contract checks, on sound games and on the mistakes that beginners make."""

import codecs
from dataclasses import dataclass
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.coding import decode, encode
from tests.support.programs import ROOT
from tests.support.rules import CARDS, DICE, GRID, NIM, line_of, nim_with, rules_of
from turnwire.adapters import rules_fields
from turnwire.adapters.rules_game.messages import CATALOGUE, LINES
from turnwire.adapters.rules_game.notation import find_name
from turnwire.adapters.rules_game.position import read_position
from turnwire.adapters.rules_game.progress import Progress
from turnwire.adapters.testing import check_rules
from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.gateway.errors import Failure

AFTER = "return replace(self, sticks=self.sticks - move, player=other)"
SCORES = "{seat: 0 if seat == self.player else 1 for seat in self.seats}"
FIELD = "    player: str\n"
CHANCE = "__import__('random').random()"


@pytest.mark.parametrize("path", [NIM, CARDS, DICE, GRID], ids=lambda path: path.stem)
def test_sound_games_pass(path):
    check_rules(rules_of(path))


def test_nim_is_short():
    assert len(NIM.read_text("utf-8").splitlines()) < 50


@pytest.mark.parametrize(
    ("old", "new", "at", "words"),
    [
        (FIELD, "   player: str\n", "player: str", "SyntaxError"),
        ("import Random", "import Radnom", "Radnom", "ImportError"),
        ("@dataclass(frozen=True)\n", "", "class Nim", "write @dataclass"),
        ("    @property\n", "", "def is_over", "write @property"),
        ("    @classmethod\n", "", "def start", "write @classmethod"),
        ("    def scores", "    @property  # x\n    def scores", "# x", "take away the @property"),
        ("def scores", "def score", "@dataclass", "it has no method scores"),
        ("def is_over", "def is_ovr", "@dataclass", "no attribute 'is_over'"),
        ('("ONE", "TWO")', '("ONE")', "@dataclass", "seats must be different names"),
        ('player="ONE"', "player=0", "@dataclass", "player is 0, and not one of the seats"),
        (AFTER, AFTER[7:], "def after", "must return a Nim, not None"),
        (AFTER, "self.sticks -= move", "-= move", "FrozenInstanceError"),
        (AFTER, "object.__setattr__(self, 'sticks', 1)", "def after", "changed the position"),
        (AFTER, f"assert move < 3\n        {AFTER}", "assert", "in after: AssertionError"),
        (AFTER, "raise SystemExit", "raise", "SystemExit"),
        ("self.sticks == 0", "self.is_over", "return self.is_over", "RecursionError"),
        (
            "random.randint(15, 21)",
            "Random().randrange(10**6)",
            "@classmethod",
            "one seed gave two",
        ),
        (
            "sticks - move, player=other)",
            "sticks)\n    move_limit = 30",
            "@property",
            "after 30 moves",
        ),
        (
            FIELD,
            f"{FIELD}    x: float = 0\n    def after_chance(s, _): return replace(s, x={CHANCE})\n",
            "def after_chance",
            "one seed gave two",
        ),
        (
            f"{AFTER}\n",
            f"return replace(self, x={CHANCE})\n    x: float = 0\n    after_chance=lambda s,_:s\n",
            "def after(",
            "one seed gave two",
        ),
        ("count <= self.sticks", "count < self.sticks", "def legal_moves", "has no move"),
        ("(1, 2, 3) if count <= self.sticks", "(1, '1')", "def legal_moves", "the same text"),
        ("[count for", "[object() for", "def legal_moves", "has no text"),
        (SCORES, "[0, 1]", "def scores", "must give each seat a number"),
        (SCORES, "{self.player: 0}", "def scores", "must give each seat a number"),
        (SCORES, "dict.fromkeys(self.seats, 1e999)", "def scores", "must give each seat a number"),
        (SCORES, f"dict.fromkeys(self.seats, {CHANCE})", "def scores", "different scores"),
        (FIELD, f"{FIELD}    winner: str = None\n", "@dataclass", "does not fit its annotation"),
        (FIELD, f"{FIELD}    rows: tuple = ((1,),)\n", "@dataclass", "Annotate each field in full"),
        (FIELD, f"{FIELD}    dice: object = Random()\n", "@dataclass", "Fields hold numbers"),
        (FIELD, f"{FIELD}    opponents = {{'x': lambda *_: 9}}\n", "@dataclass", "illegal move 9"),
        (
            FIELD,
            f"{FIELD}    def view(s, _): return replace(s, sticks=1)\n",
            "def view",
            "own view",
        ),
    ],
    ids=lambda value: value[:16].strip(),
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, at, words):
    path = nim_with(tmp_path, old, new)
    with pytest.raises((AssertionError, Failure)) as caught:
        check_rules(rules_of(path))
    assert str(caught.value).startswith(f"nim.py, line {line_of(path, at)}")
    assert words in str(caught.value)


def test_a_game_with_scores_for_its_limit_need_not_end(tmp_path):
    limit = "    move_limit = 3\n    def scores_at_limit(self): return {'ONE': 0, 'TWO': 5}\n"
    rules = rules_of(nim_with(tmp_path, FIELD, FIELD + limit))
    check_rules(rules)
    game = Progress(rules, 1, 1)
    game.play("1")
    assert [score["outcome"] for score in game.result().data["scores"]] == ["loss", "win"]


@pytest.mark.parametrize("written", ["1 12", "1,12", "(1, 12)", "[1,12]"])
def test_a_tuple_may_be_written_as_one(written):
    assert find_name(written, ["11 2", "1 12", "112"]) == "1 12"


def test_a_bot_that_is_named_as_the_game_is_not_run(tmp_path):
    (tmp_path / "bot.py").write_text("1 / 0\n")
    with pytest.raises(Failure, match=r"to be a game, bot\.py must define one .* it has none"):
        rules_of(tmp_path / "bot.py")


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (b"", "utf-16"), (b"", "cp1252")]
)
def test_a_file_as_windows_saves_it(tmp_path, mark, encoding):
    source = NIM.read_text("utf-8").replace("left", "übrig").replace("\n", "\r\n")
    (tmp_path / "My Nim.PY").write_bytes(mark + source.encode(encoding))
    assert str(rules_of(tmp_path / "My Nim.PY")(1, "ONE")).endswith("1 übrig")


def test_a_bots_position_is_like_an_engines():
    rules = rules_of(GRID)
    position = read_position(rules, Progress(rules, 1, 9).state("X"))
    assert position.legal_moves() == [("a", 1), ("a", 2), ("b", 1), ("b", 2)]
    later = position.after(("b", 2))
    assert (position.board, later.count_moves(), later.winner) == ({}, 3, None)
    with pytest.raises(IllegalMove):
        later.after(("b", 2))
    while not later.is_over:
        later = later.after(later.random_move(Random(1)))
    assert later.winner == "X"


@dataclass(frozen=True)
class Everything:
    text: str
    number: int | float | None
    rows: tuple[tuple[str | None, ...], ...]
    squares: dict[tuple[int, str], list[bool]]
    counts: dict[int, frozenset[str]]


TEXTS = st.sampled_from(["", "7", "true", " a ", "a,b;c:d|%", "<&>\n", "ü", "null"])


@given(
    st.builds(
        Everything,
        TEXTS,
        st.none() | st.integers() | st.sampled_from([0.5, 1e300, 2**80]),
        st.lists(st.lists(st.none() | TEXTS, max_size=2).map(tuple), max_size=2).map(tuple),
        st.dictionaries(st.tuples(st.integers(), TEXTS), st.lists(st.booleans()), max_size=2),
        st.dictionaries(st.integers(), st.frozensets(TEXTS), max_size=2),
    )
)
def test_a_position_survives_every_general_format(position):
    block = Message("GameState", {}, (Message("POSITION", rules_fields.to_fields(position)),))
    for catalogue in (CATALOGUE, LINES):
        for format in ("pipe", "json", "xml"):
            [read] = decode(format, encode(format, [block], catalogue), catalogue)
            assert rules_fields.from_fields(Everything, read.lines[0].data) == position


def test_the_guide_shows_the_example_as_it_is():
    assert NIM.read_text("utf-8").split("\n", 2)[2] in (ROOT / "docs/plugins.md").read_text("utf-8")
