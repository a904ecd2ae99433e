"""`--position` and `load_position`: finding a position, refusing one, and playing on from it."""

import gzip
import importlib.util
import json
import re
import sys
from random import Random

import pytest

from tests.support.captures import DATA
from tests.support.programs import ROOT, TURNWIRE, run
from turnwire.codecs import Limits
from turnwire.engines import gomoku
from turnwire.engines.blokus import chance as blokus
from turnwire.engines.piranhas import chance as piranhas
from turnwire.engines.sheep import chance as sheep
from turnwire.gateway import plugins
from turnwire.gateway.bot import Bot, Gateway, GatewayError, load_position
from turnwire.gateway.commands.turnwire import main

REPLAY = DATA / "captures/socha/official-blokus-replay.xml.gz"
FILES = {
    "blokus": REPLAY,
    "piranhas": DATA / "captures/socha/piranhas-swarm.jsonl.gz",
    "sheep": DATA / "captures/sheep/hunt-1.jsonl.gz",
    "gomoku": DATA / "captures/gomoku/win.jsonl.gz",
}
TURNS = {"blokus": 41, "piranhas": 3, "sheep": 51, "gomoku": 5}
NEW_GAMES = {
    "blokus": blokus.new_game,
    "piranhas": piranhas.new_game,
    "sheep": sheep.new_game,
    "gomoku": lambda random: gomoku.State(),
}
BLOCKS = {}


def block(game):
    if game not in BLOCKS:
        position = load_position(game, FILES[game], TURNS[game])
        BLOCKS[game] = plugins.game(game).start().to_text(position)
    return BLOCKS[game]


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="position.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return saved


def turnwire(*words):
    return main(list(map(str, words)))


class FirstMove(Bot):
    first_position = None

    def game_started(self):
        self.first_position = self.position

    def move_requested(self):
        return self.legal_moves[0]


@pytest.mark.parametrize("game", NEW_GAMES)
def test_each_position_of_a_game_is_accepted(game):
    start, random = plugins.game(game).start(), Random(2)
    state = NEW_GAMES[game](random)
    while not state.is_over:
        text = start.to_text(state)
        assert start.to_text(start.from_text(text)) == text
        state = state.after(state.random_move(random))
        state = sheep.roll(state, random) if game == "sheep" else state


@pytest.mark.parametrize("game", FILES)
def test_a_game_from_a_position_records_verifies_and_replays(game, saved, tmp_path, capfd):
    file, recording, bot = saved(block(game)), tmp_path / "game.jsonl", FirstMove()
    flags = ["--position", file, "--record", recording, "--seed", 1, "--no-timeout"]
    with Gateway([game, *flags], bot) as gateway:
        assert gateway.wait().outcome in ("win", "loss", "draw")
    assert bot.first_position == load_position(game, FILES[game], TURNS[game])
    assert turnwire("verify", recording) == 0
    assert "Not checked" not in "".join(capfd.readouterr())
    player = f"from {__name__} import FirstMove; FirstMove.main()"
    replayed = run([*TURNWIRE, "replay", recording, "--", sys.executable, "-c", player])
    assert replayed.returncode == 0, replayed.stdout + replayed.stderr

    header, _, entries = recording.read_text("utf-8").partition("\n")
    header = json.loads(header)
    other = load_position(game, FILES[game], TURNS[game] - 2)
    header["options"]["position"] = plugins.game(game).start().to_text(other)
    assert turnwire("verify", saved(f"{json.dumps(header)}\n{entries}", "other.jsonl")) == 1
    del header["options"]["position"]  # as in a recording that a client of `serve` has made
    assert turnwire("verify", saved(f"{json.dumps(header)}\n{entries}", "client.jsonl")) == 0
    assert "beginnings that the recording does not hold" in "".join(capfd.readouterr())


def test_serve_starts_the_contests_own_client_there(stage, tmp_path, capfd, monkeypatch):
    if not importlib.util.find_spec("socha"):
        pytest.skip("socha is not installed")
    monkeypatch.setenv("NO_COLLECT", "1")
    recording, bot = tmp_path / "game.jsonl", FirstMove()
    flags = ["--position", REPLAY, "--from-turn", 55, "--record", recording, "--no-timeout"]
    port = stage.turnwire("serve", "blokus", "--listen", 0, *flags).port
    address = ["--host", "127.0.0.1", "--port", port]
    client = stage.start(sys.executable, "-m", "tests.support.socha_client", *address, cwd=ROOT)
    with Gateway(["blokus", *address], bot) as gateway:
        assert gateway.wait().winner == "ONE"
    assert client.status() == 0
    assert bot.first_position == load_position("blokus", REPLAY, 55)
    assert turnwire("verify", recording) == 0
    assert "Not checked" not in "".join(capfd.readouterr())


def test_a_match_resumes_only_with_its_own_position(saved, tmp_path, capfd):
    def match(games, *flags):
        words = ["--bot", "builtin:random", "--jobs", 1, "--games", games, "--record-all"]
        return turnwire("match", "blokus", *words, "--out", tmp_path / "out", *flags)

    assert match(1, "--position", REPLAY, "--from-turn", 41) == 0
    assert match(2, "--position", saved(block("blokus"))) == 0
    for flags in ([], ["--position", REPLAY, "--from-turn", 42]):
        assert match(3, *flags) == 2
        assert "another --position" in capfd.readouterr().err
    recordings = list((tmp_path / "out").rglob("*.jsonl.gz"))
    assert [turnwire("verify", recording) for recording in recordings] == [0, 0]
    assert load_position("blokus", recordings[1], 41) == load_position("blokus", REPLAY, 41)
    with pytest.raises(GatewayError, match="no position of turn 0; try turn 41"):
        load_position("blokus", recordings[1], 0)


def test_without_a_turn_it_is_the_last_in_which_somebody_moves():
    assert load_position("blokus", REPLAY).turn == 60
    with pytest.raises(GatewayError, match="no position of turn 53; try turn 52 or 54"):
        load_position("blokus", REPLAY, 53)
    with pytest.raises(GatewayError, match="the game is over"):
        load_position("blokus", REPLAY, 64)


@pytest.mark.parametrize(("flags", "notes"), [([], 1), (["--from-turn", 60], 0)])
def test_a_turn_that_the_user_did_not_choose_is_named(flags, notes, capfd):
    assert turnwire("play", "blokus", "-a", "--seed", 1, "--position", REPLAY, *flags) == 0
    assert capfd.readouterr().err.count("playing on from turn 60, the last in") == notes


@pytest.mark.parametrize("format", ["pipe", "json", "xml"])
@pytest.mark.parametrize("game", FILES)
def test_a_block_is_read_in_each_format(game, format, saved):
    lines = plugins.game(game).lines
    [state] = plugins.codec("pipe").decoder(lines, Limits(), print).feed(block(game).encode())
    file = saved(plugins.codec(format).encoder(lines, print).encode(state))
    assert load_position(game, file) == load_position(game, saved(block(game), "plain.txt"))


def test_the_state_of_an_exported_row_is_a_position_also_if_indented(saved, tmp_path):
    flags = ["--position", REPLAY, "--from-turn", 58, "--export", tmp_path / "rows.jsonl"]
    assert turnwire("match", "blokus", "--bot", "builtin:random", "--games", 1, *flags) == 0
    row = json.loads((tmp_path / "rows.jsonl").read_bytes().splitlines()[0])
    text = json.dumps(row["state"], indent=2).replace("\n", "\r\n")
    for content in (text, text.encode("utf-16"), text.replace('"turn": 58', '"turn": 58.0')):
        assert load_position("blokus", saved(content)) == load_position("blokus", REPLAY, 58)
    with pytest.raises(GatewayError, match="JSON is malformed"):
        load_position("blokus", saved(text.replace(",", "", 1)))


def test_what_show_prints_is_a_position_however_it_is_saved(saved, capfd):
    assert turnwire("show", REPLAY, "--turn", 41, "--leg", "bot", "--type", "GameState") == 0
    shown, expected = capfd.readouterr().out, load_position("blokus", saved(block("blokus")))
    for content in (shown, shown.replace("\n", "\r\n").encode("utf-16"), shown.replace("\n", "\r")):
        assert load_position("blokus", saved(content)) == expected


def test_the_board_of_blokus_says_which_pieces_are_left(saved):
    edited = re.sub(r"(?m)^(COLOR|TEAM)\|.*\n", "", block("blokus"))
    assert load_position("blokus", saved(edited)) == load_position("blokus", REPLAY, 41)


@pytest.mark.parametrize(
    ("game", "old", "new", "reason"),
    [
        ("blokus", "player:TWO", "player:ONE", "TWO moves in turn 41, but the CURRENT line"),
        ("blokus", "turn:41", "turn:4l", "'4l', not a whole number"),
        ("blokus", "turn:41", "turn:9", "BLUE can have laid 3 of its pieces before turn 9"),
        ("blokus", "turn:41", "turn:97", "the game is over"),
        ("blokus", "startPiece:PENTO_P", "startPiece:MONO", "the start piece has five squares"),
        ("blokus", r"ROW\|y:7.*\n", "", "one ROW with y:7, and has 0"),
        ("blokus", r"y:0;cells:\.", "y:0;cells:", "y:0 has 19 squares, not 20"),
        ("blokus", r"y:0;cells:\.", "y:0;cells:X", "y:0 is 'X'"),
        ("blokus", r"y:0;cells:(.{8})\.", r"y:0;cells:\1Y", "YELLOW squares from .* not one piece"),
        ("blokus", "pieces:", "pieces:PENTO_P,", "BLUE's PENTO_P is both on the board and"),
        ("blokus", r"pieces:\w+,", "pieces:", "is neither on the board nor"),
        ("blokus", "inGame:true", "inGame:false", "BLUE is out of the game, but could lay"),
        ("blokus", "monoLast:false", "monoLast:true", "cannot have laid MONO last"),
        ("blokus", "inGame", "ingame", "a COLOR line has no field ingame"),
        ("blokus", "TEAM", "TAEM", "it has TAEM"),
        ("piranhas", "EMPTY", "SQUID", "two squids"),
        ("piranhas", "EMPTY", "ONE_S", "ONE has 17 fish"),
        ("piranhas", "turn:3", "turn:1", "ONE can have moved 1 of its fish before turn 1, not 2"),
        ("piranhas", "TWO_M,TWO_M,TWO_L", "EMPTY,EMPTY,EMPTY", "TWO can have lost 2"),
        ("piranhas", "TWO_M", "TWO_L", "the same sizes"),
        ("piranhas", "ONE_M", "ONE_XL", "is 'ONE_XL'"),
        ("sheep", r"DIE\|value:\d", "DIE|value:7", "three dice from 1 to 6"),
        ("sheep", r"stolenSheeps:\d+", "stolenSheeps:9", "sheep in flocks or stolen, not 6"),
        ("sheep", r"munchedFlowers:-?\d+", "munchedFlowers:99", "add up to"),
        ("sheep", r"(SHEEP.*node:)\d+", r"\g<1>99", "a node that the board does not have"),
        ("sheep", r"(SHEEP.*\n)", r"\1\1", "is there twice"),
        ("gomoku", r"cells:\.{5}", "cells:WWWWW", "white has five in a row"),
        ("gomoku", "player:white", "player:red", "'red', not one of black white"),
        ("gomoku", r"(?s)(.*)white(.*)", r"\g<0>\1black\2", "different positions of turn 5"),
        ("gomoku", "(?s).*", "hello", "no block that starts with BEGIN"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(game, old, new, reason, saved):
    edited = re.sub(old, new, block(game), count=1)
    with pytest.raises(GatewayError, match=reason):
        load_position(game, saved(edited))


@pytest.mark.parametrize(
    ("squares", "reason"),
    [
        ([], "BLUE has had its first move, so its PENTO_I must lie at the edge"),
        ([(x, 3) for x in range(3, 8)], "must lie at the edge"),
        ([*[(x, 0) for x in range(5)], (9, 9)], r"MONO at \(9, 9\) is not connected"),
        ([*[(x, 0) for x in range(5)], (5, 1), (6, 2)], "BLUE has laid MONO twice"),
    ],
)
def test_blokus_pieces_hang_together_from_the_edge(squares, reason, saved):
    lines = ["BEGIN|GameState", "CURRENT|turn:12", "TURN|startPiece:PENTO_I"]
    for y in range(20):
        lines.append(f"ROW|y:{y};cells:" + "".join(".B"[(x, y) in squares] for x in range(20)))
    with pytest.raises(GatewayError, match=reason):
        load_position("blokus", saved("\n".join(lines)))


@pytest.mark.parametrize(
    ("words", "status", "reason"),
    [
        (["play", "jaipur", "-a", "--position", REPLAY], 2, "only blokus, gomoku, piranhas, sheep"),
        (["serve", "piranhas", "--position", REPLAY], 1, "it holds a game of blokus"),
        (["serve", "blokus", "--from-turn", 3], 2, "--from-turn needs --position"),
        (["play", "blokus", "-a", "-p", 1, "--position", REPLAY], 2, "only our own engine"),
    ],
)
def test_the_commands_say_why_not(words, status, reason, capfd):
    assert turnwire(*words) == status
    assert reason in capfd.readouterr().err


def test_a_damaged_replay_is_not_called_a_game_of_its_protocol(saved):
    damaged = gzip.decompress(REPLAY.read_bytes()).replace(b">MONO<", b">MOON<", 1)
    with pytest.raises(GatewayError, match="another game, or its first state is damaged"):
        load_position("blokus", saved(damaged))


def test_only_a_saved_replay_may_forget_the_round(saved, capfd):
    assert turnwire("verify", REPLAY) == 0
    replay = gzip.decompress(REPLAY.read_bytes())
    observed = b'<protocol><observed roomId="%b"/>' % re.search(rb'roomId="(.*?)"', replay)[1]
    live = gzip.decompress((DATA / "captures/socha/blokus-random.jsonl.gz").read_bytes())
    for wrong in (
        replay.replace(b"<protocol>", observed),
        replay.replace(b'round="1"', b'round="3"', 6).replace(b'round="3"', b'round="1"', 5),
        live.replace(rb"round=\"2\"", rb"round=\"1\""),
    ):
        assert turnwire("verify", saved(wrong)) == 1
        assert "state/round is" in capfd.readouterr().err
