"""Each starter bot, built as `turnwire new` says."""

import contextlib
import os
import re
import subprocess

import pytest

from tests.gateway.pack.support import Starter, open_island, succeed
from tests.support.programs import TIMEOUT, TURNWIRE, XML_PROXY, Stage, posix_only, run
from turnwire.gateway import plugins
from turnwire.gateway.pack.starters import LANGUAGES

# What a pupil might write at the mark, to see the square x=2, y=1.
LOOKS_AT_THE_BOARD = {
    "python": "print('square', state.board[1][2], file=sys.stderr)",
    "javascript": "console.error('square', state.board[1][2]);",
    "c": r'fprintf(stderr, "square %c\n", state->board[1][2]);',
    "cpp": r'std::cerr << "square " << state.board[1][2] << "\n";',
    "java": 'System.err.println("square " + state.board.get(1)[2]);',
    "rust": 'eprintln!("square {}", state.board[1][2]);',
    "csharp": 'Console.Error.WriteLine("square " + state.Board[1][2]);',
    "ruby": 'warn "square #{state.board[1][2]}"',
    "shell": 'cell 2 1 && echo "square $value" >&2',
}
REQUEST = "MOVE_REQUEST|"
SHORT = {"jaipur": ("--turn-limit", 10), "poker": ("--hands", 5)}


@pytest.fixture(scope="module", params=LANGUAGES, ids=lambda language: language.name)
def starter(request, tmp_path_factory):
    return Starter(request.param, tmp_path_factory.mktemp("bots") / "Jürgen's bot").build()


@pytest.fixture(scope="module")
def tables():
    """A gateway for each game, where any number of bots may play. Blokus has a test of its own."""
    with contextlib.ExitStack() as stack:
        stage = Stage(stack)
        flags = ("--listen", 0, "--seed", 1, "--no-timeout")
        games = [game for game in plugins.games_with_engines() if game != "blokus"]
        yield [stage.turnwire("play", game, *flags, *SHORT.get(game, ())) for game in games]


@pytest.fixture(scope="module")
def contest():
    """A network whose only server is one for Blokus on the contest's port, and how to enter it."""
    with contextlib.ExitStack() as stack:
        island = stack.enter_context(open_island())
        server = Stage(stack).start(*island, *TURNWIRE, "serve", "blokus", "--no-timeout")
        assert server.port == 13050
        yield island


def block(name, *lines):
    return [f"BEGIN|{name}", *lines, f"END|{name}"]


def state(turn, *lines):
    return block("GameState", f"CURRENT|player:ONE;turn:{turn}", *lines)


def fed(starter, lines, ending="\n", **environment):
    text = "".join(line + ending for line in lines)
    return run(starter.command, input=text, cwd=starter.folder, env=os.environ | environment)


def test_it_plays_every_game_over_tcp(starter, tables):
    for table in tables:
        games = table.log.count("game over")
        succeed(*starter.command, "--gateway", table.port, cwd=starter.folder)
        table.says(rf"(?s)(game over.*){{{games + 1}}}")
        assert not re.search("refused|ignored|error", table.log)


def test_turnwire_check_finds_nothing_to_fix(starter):
    starter.check("sheep")


def test_it_plays_blokus_through_a_bare_xml_proxy(starter, stage, contest):
    proxy = stage.start(*contest, *XML_PROXY, "--pp", 14000)
    assert proxy.port == 14000
    opponent = stage.start(*contest, *TURNWIRE, "play", "blokus", "-p", 13050, "-a")
    succeed(*contest, *starter.command, "--gateway", 14000, cwd=starter.folder)
    assert (proxy.status(), opponent.status()) == (0, 0)
    assert "game over" in proxy.log
    assert "refused" not in proxy.log


@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_it_ignores_what_it_does_not_know(starter, ending):
    move = f"MOVE|x:7;note:ä $(exit) `exit` 'a' \"b\" \\n * 100%25;long:{'x' * 200_000}"
    done = fed(
        starter,
        [
            "// a comment",
            "BEGIN|Game",
            "",
            "NEWS",
            *state(1, "NEWS|json=%7B%7D", *block("Inner", "MOVE|x:1"), "ROW|fields:A,B"),
            *block("LegalMoves", "NEWS|x:2", move),
            *block("Hints", *["MOVE|x:3"] * 20),
            "MOVE_REQUESTED|",
            "MOVE_REQUEST|later:1",
            "END|Game",
            REQUEST,
        ],
        ending,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == move + "\n"


def test_after_a_refusal_it_says_why_and_tries_another(starter):
    moves = ["MOVE|x:1", "MOVE|x:2", "MOVE|x:3"]
    again = ["ERROR|message:a+b%3A 50%25 f%C3%BCr \\c%7C%2541", REQUEST]
    done = fed(starter, [*state(0), *block("LegalMoves", *moves), REQUEST, *again * 3])
    answers = done.stdout.splitlines()
    assert sorted(answers[:3]) == moves
    assert answers[3] == answers[2]
    assert re.fullmatch(r"(bot: a\+b: 50% f.r \\c\|%41\n){3}", done.stderr)
    assert done.returncode == 0


def test_its_choice_varies_but_depends_only_on_the_position_and_the_seed(starter):
    moves = block("LegalMoves", *(f"MOVE|x:{number}" for number in range(300)))
    turns = [[*state(turn), *moves, REQUEST] for turn in range(10)]
    game = [line for turn in turns for line in turn]
    whole = fed(starter, game).stdout.splitlines()
    seeded = fed(starter, game, TURNWIRE_SEED=str(2**31 - 1)).stdout.splitlines()
    assert len(seeded) == 10
    assert seeded != whole
    assert set(seeded) <= set(moves)
    assert len(set(whole)) > 5
    assert fed(starter, turns[-1]).stdout.splitlines() == whole[-1:]


def test_a_team_s_number_is_no_port(starter, stage):
    lines = [*state(0), *block("LegalMoves", "MOVE|x:1"), REQUEST, "END|Game", ""]
    done = run([*starter.command, stage.port], input="\n".join(lines), cwd=starter.folder)
    assert done.stdout == "MOVE|x:1\n"


def test_without_legal_moves_it_says_so(starter):
    done = fed(starter, [*state(0), REQUEST])
    assert done.returncode
    assert "I need a list of legal moves" in done.stderr


def test_it_stops_at_the_end_of_the_game_with_its_input_still_open(starter):
    with subprocess.Popen(starter.command, stdin=subprocess.PIPE, cwd=starter.folder) as bot:
        bot.stdin.write(b"BEGIN|Game\nEND|Game\n")
        bot.stdin.flush()
        assert bot.wait(TIMEOUT) == 0


@posix_only
def test_the_start_script_builds_code_at_the_mark_that_sees_the_board(starter, stage, tmp_path):
    changed = Starter(starter.language, tmp_path / "not $built yet")
    source = changed.folder / starter.language.source
    idea = LOOKS_AT_THE_BOARD[starter.language.name]
    source.write_text(re.sub("(#|//) YOUR IDEA.*", lambda _: idea, source.read_text()))

    # It takes the GUI's flags, from any folder.
    flags = ("--host", "127.0.0.1", "--port", stage.port, "--reservation", "a b")
    stage.start(changed.folder / "start.sh", *flags, cwd="/")
    assert 'reservationCode="a b"' in stage.accept().through("/>")

    first = state(0, *(f"ROW|y:{y};cells:{'.' * 20}" for y in range(20)))
    second = state(1, "ROW|y:0;cells:BBBB", "ROW|oldcells:GGGG;cells:YYRY;y:1")
    asking = [*block("LegalMoves", "MOVE|skip:true"), REQUEST]
    done = fed(changed, [*first, *asking, *second, *asking])
    assert done.stderr == "square .\nsquare R\n"
