"""What thinks about the contest's games: models, greedy players, consoles, and a move's meaning."""

from random import Random

import pytest

from tests.support import captures
from tests.support.coding import decode, encode
from tests.support.seasons import GAMES, Table, listed
from tests.support.seated import Seated
from turnwire.adapters import BadMove, conversation, socha
from turnwire.adapters.socha.blokus.seat import BlokusSeason
from turnwire.adapters.socha.piranhas.seat import PiranhasSeason
from turnwire.codecs import Message


def as_line(move):
    return encode("pipe", [move], conversation.FROM_BOT).decode().strip()


def from_bot(line):
    return decode("pipe", line, conversation.FROM_BOT)[0]


@pytest.mark.parametrize("name", GAMES)
def test_the_model_reads_the_position_that_the_host_has(name):
    table, model, random = Table(name), GAMES[name].model(), Random(1)
    board = table.blocks(table.welcomes[table.match.to_move]).get("Board", Message("Board"))
    while not table.match.verdict:
        lines = table.ask()
        position = model.read_position(board, table.blocks(lines)["GameState"])
        assert [as_line(model.move_line(m)) for m in position.legal_moves()] == listed(lines)
        assert (position.player, position.winner) == (table.match.to_move, None)
        move = random.choice(position.legal_moves())
        table.answer(as_line(model.move_line(move)))
        after = position.after(move)
        assert after.scores == {side: table.match.parts(side)[-1] for side in table.seats}
    assert (after.is_over, after.winner) == (True, table.match.verdict.winner)


def test_the_model_keeps_the_bonus_for_mono():
    entries = [e for e in captures.read_entries(captures.kept("socha/blokus-skips")) if e.conn == 0]
    blocks = Table("blokus").blocks(Seated().server(captures.stream(entries, "server")))
    position = socha.BLOKUS.model().read_position(Message("Board"), blocks["GameState"])
    assert (position.points("BLUE"), position.scores) == (109, {"ONE": 124, "TWO": 47})


@pytest.mark.parametrize(("name", "games"), [("sheep", 4), ("blokus", 2), ("piranhas", 4)])
def test_greedy_beats_chance(name, games):
    wins = 0
    for seed in range(games):
        table, random = Table(name, seed), Random(seed)
        side = table.rules.seats[seed % 2]
        while not table.match.verdict:
            lines = table.ask()
            if table.match.to_move == side:
                blocks = table.blocks(lines)
                move = table.game.greedy(blocks["GameState"], blocks["LegalMoves"].lines, random)
                table.answer(as_line(move))
            else:
                table.answer(random.choice(listed(lines)))
        wins += table.match.verdict.winner == side
    assert wins == games


@pytest.mark.parametrize(
    ("game", "one", "same", "other"),
    [
        (socha.SHEEP, "sheep:4;target:2", "Target:2;sheep:4;hint:x", "sheep:2;target:4"),
        (
            socha.BLOKUS,
            "kind:TETRO_Z;rotation:RIGHT;isFlipped:false;x:1;y:2;xs:9",
            "class:sc.plugin2027.SetMove;piece.kind:tetro_z;piece.rotation:LEFT;"
            "piece.position.x:1;piece.position.y:2",
            "kind:TETRO_Z;rotation:RIGHT;isFlipped:true;x:1;y:2",
        ),
        (
            socha.BLOKUS,
            "skip:true",
            "class:sc.plugin2027.SkipMove;color:RED",
            "kind:MONO;rotation:NONE;isFlipped:0;x:0;y:0",
        ),
        (
            socha.PIRANHAS,
            "from.x:1;from.y:2;direction:UP",
            "direction:up;from.y:2.0;from.x:1;class:move",
            "from.x:2;from.y:1;direction:UP",
        ),
        (socha.ANY_SEASON, "a.b:1", "class:move;a.b:1", "class:go;a.b:1"),
    ],
)
def test_spellings_of_one_move_mean_the_same(game, one, same, other):
    one, same, other = (game.move_meaning(from_bot(f"MOVE|{x}")) for x in (one, same, other))
    assert one == same != other


def test_a_piece_that_does_not_exist_means_nothing():
    with pytest.raises(BadMove, match="no piece"):
        socha.BLOKUS.move_meaning(from_bot("MOVE|kind:X;rotation:NONE;isFlipped:0;x:0;y:0"))


@pytest.mark.parametrize(
    ("season", "xml", "fields"),
    [
        (
            BlokusSeason,
            '<data class="sc.plugin2027.SkipMove"><color>RED</color></data>',
            "skip:true",
        ),
        (BlokusSeason, '<data class="odd"><a>1</a></data>', "class:odd;a:1"),
        (
            PiranhasSeason,
            "<lastMove><direction>up</direction><from><y>2</y></from></lastMove>",
            "from.x:0;from.y:2;direction:UP",
        ),
        (PiranhasSeason, '<data class="move"><direction>X</direction></data>', "direction:X"),
    ],
)
def test_a_recorded_move_is_retold_however_odd(season, xml, fields):
    assert as_line(season.move_line(decode("xml", "<protocol>" + xml)[0])) == f"MOVE|{fields}"


@pytest.mark.parametrize("name", GAMES)
def test_a_console_reads_each_move_as_it_spells_it(name):
    table, console = Table(name).play(4), GAMES[name].console()
    for block in table.blocks(table.ask()).values():
        shown = console.show(block)
    assert len(shown) > 12
    assert max(map(len, shown)) < 80
    for move in console.moves:
        typed = from_bot(f"MOVE|{console.parse(console.spell(move))}")
        assert table.game.move_meaning(typed) == table.game.move_meaning(move)
    assert console.parse("help") is None


def test_the_blokus_console_shows_a_piece_turned():
    assert socha.BLOKUS.console().answer("trio_l")[:3] == [
        "as it is      right         mirror        left",
        "#             # #           # #             #",
        "# #           #               #           # #",
    ]
