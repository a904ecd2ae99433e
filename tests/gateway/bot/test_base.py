"""A bot class against conversations that are written down, with no gateway."""

import subprocess
import sys

import pytest

from tests.support.coding import encode
from tests.support.scripts import OPENING, RESULT
from tests.support.seated import Seated
from turnwire.adapters.gomoku.lines import LINES, View
from turnwire.engines import IllegalMove
from turnwire.engines.gomoku import State
from turnwire.gateway import bot as api
from turnwire.gateway.bot import Bot, Result
from turnwire.gateway.bot.driver import play_game

KIERKI = """WELCOME|game:kierki;seat:N
BEGIN|GameState
CURRENT|turn:0;player:N
HAND|cards:2C,10H
END|GameState
BEGIN|LegalMoves
MOVE|card:2C
MOVE|card:10H
END|LegalMoves
MOVE_REQUEST|
"""


def sheep(text=OPENING, **options):
    return "\n".join(Seated(**options).server(text)) + "\n"


def gomoku(*stones):
    state = State()
    for stone in stones:
        state = state.after(stone)
    block = encode("pipe", [View(state, stones[-1]).block()], LINES).decode()
    return f"WELCOME|game:gomoku;seat:black\n{block}MOVE_REQUEST|\n"


class Asked(Bot):
    def __init__(self, choose=lambda bot: "any:thing"):  # on purpose without super().__init__()
        self.choose, self.events = choose, []

    def game_started(self):
        self.events.append("started")

    def move_requested(self):
        self.events.append(self.refusal)
        return self.choose(self)

    def game_ended(self, result):
        self.events.append(result)

    def hear(self, text):
        self.answers = []
        play_game(self, text.encode().splitlines(keepends=True), self.answers.append)
        return self


def test_the_public_names():
    def public(cls):
        return {name for name in dir(cls) if not name.startswith("_")}

    assert api.__all__ == ["Bot", "Gateway", "GatewayError", "Result", "load_position"]
    assert public(Bot) == {
        *("move_requested", "game_started", "game_ended", "rules_requested", "main"),
        *("game", "seat", "time_limit", "state", "board", "position", "legal_moves", "refusal"),
    }
    assert public(api.Gateway) == {"start", "wait", "stop", "port"}
    assert list(Result.__annotations__) == ["outcome", "reason", "winner", "scores"]


@pytest.mark.parametrize(
    ("stdin", "is_redirected"), [(subprocess.PIPE, 1), (subprocess.DEVNULL, 0)]
)
def test_only_a_redirected_stdin_makes_it_a_line_bot(stdin, is_redirected):
    code = "import turnwire.gateway.bot.program as p; print(int(p._stdin_is_redirected()))"
    assert int(subprocess.check_output([sys.executable, "-c", code], stdin=stdin)) == is_redirected


@pytest.mark.parametrize("legal_moves", [True, False])
def test_sheep_has_typed_lines_distances_and_moves(legal_moves):
    bot = Asked(lambda bot: bot.legal_moves[0]).hear(sheep(legal_moves=legal_moves))
    assert (bot.game, bot.seat, bot.time_limit) == ("sheep", "RED", 2.0)
    assert [die.data["value"] for die in bot.state.each("DIE")] == list(bot.position.dice)
    assert (bot.board.distance(62, 2), bot.board.distance(61, 63)) == (1, 14)
    assert bot.answers == [b"MOVE|sheep:4;target:2\n"]
    assert (bot.position.after(bot.legal_moves[0]).player, bot.position.player) == ("BLUE", "RED")


def test_a_state_that_the_engine_cannot_read_leaves_the_lines():
    bot = Asked().hear(sheep(OPENING.replace('<die value="', '<die value="x')))
    assert (bot.position, bot.legal_moves, len(bot.board.lines)) == (None, [], 65)


def test_gomoku_can_be_searched():
    rows = [(row, y) for y in range(4) for row in (0, 1)]
    bot = Asked(lambda bot: (0, 4)).hear(gomoku(*rows))
    assert (bot.board[0][3], bot.board[1][3], bot.board[3][0]) == ("black", "white", None)
    wins = [move for move in bot.legal_moves if bot.position.after(move).winner]
    assert ([(move.x, move.y) for move in wins], bot.answers) == ([(0, 4)], [b"MOVE|x:0;y:4\n"])
    with pytest.raises(IllegalMove):
        bot.position.after((0, 0))
    last = Asked().hear(gomoku(*rows, (0, 4))).position
    assert (last.is_over, last.winner, last.legal_moves()) == (True, "black", [])


def test_a_game_without_a_model_has_lines_and_listed_moves():
    bot = Asked(lambda bot: bot.legal_moves[1]).hear(KIERKI)
    assert (bot.position, bot.time_limit) == (None, None)
    assert bot.state.first("HAND").data == {"cards": ["2C", "10H"]}
    assert bot.answers == [b"MOVE|card:10H\n"]


def test_what_it_does_not_know_is_passed_over():
    noise = "// hello\n\nNEW|a:1\nBEGIN|Later\nMOVE_REQUEST|\nEND|Later\nMOVE_REQUEST|"
    text = KIERKI.replace("kierki", "chess").replace("MOVE_REQUEST|", noise).replace("\n", "\r\n")
    bot = Asked(lambda bot: bot.legal_moves[0]).hear(text + "END|Game\nMOVE_REQUEST|\n")
    assert (bot.game, bot.answers) == ("chess", [b"MOVE|card:2C\n"])


@pytest.mark.parametrize("move", ["card:2C", "MOVE|card:2C\n", {"card": "2C"}])
def test_a_move_may_be_a_text_or_a_dict(move):
    assert Asked(lambda _: move).hear(KIERKI).answers == [b"MOVE|card:2C\n"]


@pytest.mark.parametrize("text", [KIERKI, gomoku((7, 7)), sheep()], ids=lambda _: "")
@pytest.mark.parametrize("move", [None, 7, "", "x:1\nMOVE|x:2", [1, 2, 3]])
def test_what_is_no_move_is_named(text, move):
    with pytest.raises(TypeError, match=r"must return one of self\.legal_moves, not "):
        Asked(lambda _: move).hear(text)


def test_the_hooks_and_a_refusal():
    refusal = "ERROR|message:no%3A never\nMOVE_REQUEST|\nMOVE_REQUEST|\nBEGIN|Result"
    *events, result = Asked().hear(sheep(OPENING + RESULT).replace("BEGIN|Result", refusal)).events
    assert events == ["started", None, "no: never", None]
    assert (result.outcome, result.winner, result.scores["BLUE"][0]) == ("loss", "BLUE", 2)


def test_asking_before_the_game_says_when_to_ask():
    with pytest.raises(RuntimeError, match="game_started or move_requested"):
        _ = Asked().board


def test_a_line_bot_starts_without_trio():
    code = "import sys, turnwire.gateway.bot.program; sys.exit('trio' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_bot_may_change_what_it_is_given():
    def play_from_hand(bot):
        return {"card": bot.state.first("HAND").data["cards"].pop()}

    assert [Asked(play_from_hand).hear(KIERKI).answers for _ in "12"] == [[b"MOVE|card:10H\n"]] * 2
