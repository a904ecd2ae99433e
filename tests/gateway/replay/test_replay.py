import re

import pytest

from tests.support.captures import KEPT, kept, read_entries, stream
from tests.support.programs import TURNWIRE, XML_PROXY, python_bot, run
from tests.support.recorded import bot, record, replay_file
from tests.support.reviewed import dump, load, recording


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return record(tmp_path_factory.mktemp("replay") / "game.jsonl", bot(), "--no-timeout")


@pytest.fixture
def written(tmp_path):
    def write(content):
        (tmp_path / "file").write_bytes(
            dump(content) if isinstance(content, list) else content.encode()
        )
        return tmp_path / "file"

    return write


def replay(*words):
    return run([*TURNWIRE, "replay", *words])


def outcome(program):
    printed = program.process.stdout.read().decode()
    return program.status(), printed


def test_the_same_bot_shows_no_difference(game):
    done = replay(game, "--", *bot())
    assert (done.returncode, done.stdout) == (0, "Compared 30 moves of the bot: no difference.\n")


def test_a_changed_bot_shows_the_right_one(game):
    moves = [e for e in read_entries(game) if (e.leg, e.sender) == ("bot", "client")]
    recorded = stream(moves, "client", "bot").decode().splitlines()
    other = bot("-1 if turn in (14, 20) else 0")
    done = replay(game, "--", *other)
    heading, expected, received = done.stdout.splitlines()
    assert done.returncode == 1
    assert re.match(r"Difference at line \d+, connection 0, turn 14: MOVE/", heading)
    assert expected == f"    expected: {recorded[7]}"
    assert received.startswith("    received: MOVE|sheep:")
    assert "at turn 15" not in done.stderr
    done = replay(game, "--keep-going", "--", *other)
    assert (done.returncode, re.findall(r"turn (\d+):", done.stdout)) == (1, ["14", "20"])
    assert done.stdout.endswith("Compared 30 moves of the bot: 2 differences.\n")


def test_another_spelling_or_a_debug_line_is_no_difference(game):
    respell = "print('hmm'); moves[0] = 'move-' + ';'.join(moves[0][5:].split(';')[::-1])"
    assert replay(game, "--", *bot(thinking=respell)).returncode == 0


def test_a_bot_gets_the_recorded_bytes_however_they_are_cut(game, tmp_path):
    copy = f"import sys; got = open({str(tmp_path / 'got')!r}, 'wb', buffering=0)\n"
    copy += "sys.stdin = (got.write(line) and line.decode() for line in sys.stdin.buffer)"
    words = bot()
    assert (
        replay(game, "--chunk", 500, "--delay", 0, "--", *words[:2], copy + words[2]).returncode
        == 0
    )
    assert (tmp_path / "got").read_bytes() == stream(read_entries(game), "server", "bot")


def test_a_bot_may_read_another_format(game):
    code = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "LegalMoves":
        move = message["data"]["#lines"][0]
        assert isinstance(move["data"]["sheep"], int)
        print(json.dumps(move))
"""
    assert (
        "30 moves of the bot: no difference"
        in replay(game, "--format", "json", "--", *python_bot(code)).stdout
    )


def test_a_crash_happens_again_at_once_until_it_is_mended(tmp_path):
    faulty = bot(thinking="turn == 40 and 1 / 0")
    crash = record(tmp_path / "crash.jsonl", faulty, "--no-timeout")
    done = replay(crash, "--from-turn", 40, "--", *faulty)
    assert (done.returncode, re.findall(r"at turn (\d+)", done.stderr)) == (1, ["40"])
    assert re.search("ZeroDivisionError.*error: the bot crashed.*turn 40", done.stderr, re.DOTALL)
    done = replay(crash, "--from-turn", 37, "--", *bot())
    assert (done.returncode, re.findall(r"at turn (\d+)", done.stderr)[0]) == (0, "37")
    assert re.search(r"turn 40 no move was recorded.*\n    MOVE\|.*\nCompared 1 move ", done.stdout)
    done = replay(crash, "--from-turn", 41, "--", *bot())
    assert (done.returncode, "its last turn is 40" in done.stderr) == (2, True)


def test_a_bot_gets_the_seed_that_a_match_gave_it(game, written):
    header, opened, *rest = load(game)
    path = written([header, opened | {"seed": 77}, *rest])
    done = replay(path, "--", *python_bot("import os; exit(int(os.environ['TURNWIRE_SEED']))"))
    assert "exit status 77" in done.stderr


def test_a_silent_bot(game):
    done = replay(game, "--timeout", 0.5, "--", *python_bot("import sys; sys.stdin.read()"))
    assert done.returncode == 1
    assert re.search(r"timeout: the bot sent nothing .* turn 0; expected: MOVE\|", done.stderr)


def test_a_bot_that_connects(stage, game):
    program = stage.turnwire("replay", game, "--listen", 0, "--leg", "bot", "--from-turn", 58)
    player = stage.connect(program.port)
    heard = player.through("MOVE_REQUEST|\n")
    assert (heard.count("NODE|"), re.findall(r"turn:(\d+)", heard)) == (65, ["58"])
    player.send(heard.partition("BEGIN|LegalMoves\n")[2].partition("\n")[0] + "\n")
    assert "END|Game\n" in player.rest()
    assert outcome(program) == (0, "Compared 1 move of the bot: no difference.\n")


def test_each_seat_of_a_capture_gets_a_bot_of_its_own():
    done = replay(kept("socha/end-illegal-move-blokus"), "--keep-going", "--", *bot())
    assert re.findall(r"connection (\d), turn (\d)", done.stdout) == [
        ("0", "0"),
        ("1", "1"),
        ("0", "2"),
    ]
    assert (
        "connection 0"
        not in replay(kept("socha/end-illegal-move-blokus"), "--conn", 1, "--", *bot()).stdout
    )


def test_a_seat_of_a_recording_can_be_chosen(game):
    done = replay(
        kept("socha/end-illegal-move-blokus"), "--seat", "two", "--keep-going", "--", *bot()
    )
    assert re.findall(r"connection (\d), turn (\d)", done.stdout) == [("1", "1")]
    done = replay(game, "--seat", "BLUE", "--", *bot())
    assert (done.returncode, "BLUE is never asked" in done.stderr) == (2, True)


@pytest.mark.parametrize("torn_bytes", [0, 1, 30])
def test_a_stream_that_starts_at_or_in_a_request_goes_to_a_bot(written, torn_bytes):
    heard = [entry for entry in read_entries(kept("socha/piranhas-swarm")) if entry.conn == 0]
    text = stream(heard, "server").decode()
    request = [*re.finditer(r'<room[^>]*>\s*<data class="moveRequest', text)][5].start()
    done = replay(written(text[request + torn_bytes :]), "--keep-going", "--", *bot())
    assert "Compared 15 moves" in done.stdout
    assert done.stderr.count("starts inside a message") == bool(torn_bytes)


@pytest.mark.parametrize(
    "form", [{}, {"root": "object-stream", "has_rooms": False}, {"root": None}]
)
def test_a_contests_replay_file_goes_to_a_bot(written, form):
    path = written(replay_file("sheep/hunt-1", **form))
    first = re.findall(r'<lastMove sheep="(\d+)" target="(\d+)"', path.read_text())
    for flags, turn in ([], 0), (["--seat", "blue"], 1):
        done = replay(path, "--keep-going", *flags, "--", *bot(thinking="moves = ['MOVE|0;0']"))
        assert (
            re.findall(r"expected: MOVE\|sheep:(\d+);target:(\d+)", done.stdout) == first[turn::2]
        )


def test_the_moves_of_an_unknown_season_are_compared_as_dotted_keys(written):
    move = '<lastMove class="advance" distance="3"><card>A</card><card>B</card></lastMove>'
    path = written(f'<protocol><state turn="0"/><state turn="1">{move}</state></protocol>')
    for cards, status in ("A,B", 0), ("B,A", 1):
        answer = f"moves = ['MOVE|card:{cards};distance:3;class:advance']"
        assert replay(path, "--", *bot(thinking=answer)).returncode == status


def test_standing_in_for_the_server_of_xml_proxy(stage, game):
    for player, status in (bot(), 0), (bot("-1"), 1):
        program = stage.turnwire("replay", game, "--listen", 0)
        run([*XML_PROXY, "-h", "127.0.0.1", "-p", program.port, "--", *player])
        printed = outcome(program)
        assert (printed[0], "room/data[0]/" in printed[1]) == (status, bool(status))


def test_standing_in_for_the_clients_of_our_server_maps_room_ids(stage, tmp_path):
    path = tmp_path / "served.jsonl"
    server = stage.turnwire(
        "serve", "piranhas", "--listen", 0, "--seed", 5, "--no-timeout", "--record", path
    )
    players = [
        stage.turnwire("play", "piranhas", "--connect", f"127.0.0.1:{server.port}", "-a")
        for _ in "12"
    ]
    assert [player.status() for player in players] == [0, 0]
    for seed, status, said in (5, 0, "no difference"), (6, 1, "turn 0: room/data[0]/state[0]/"):
        fresh = stage.turnwire("serve", "piranhas", "--listen", 0, "--seed", seed, "--no-timeout")
        done = replay(path, "--connect", f"127.0.0.1:{fresh.port}")
        assert (done.returncode, said in done.stdout) == (status, True), done


@pytest.mark.parametrize("format", ["native", "json"])
def test_the_original_kierki_clients_against_our_server(stage, format):
    deals = KEPT / "kierki/reconnect-after-card.deals.txt"
    flags = ("--listen", 0, "-f", deals, "--format", format, "--no-timeout")
    server = stage.turnwire("serve", "kierki", *flags)
    address = f"127.0.0.1:{server.port}"
    done = replay(kept("kierki/reconnect-after-card"), "--connect", address, "--format", format)
    assert (done.returncode, done.stdout[-15:]) == (0, "no difference.\n"), done


def test_gomoku_timestamps_ticks_and_room_numbers_do_not_count(stage):
    server = stage.turnwire("serve", "gomoku", "--listen", 0)
    for _ in range(2):
        done = replay(kept("gomoku/win"), "--connect", f"127.0.0.1:{server.port}")
        assert done.returncode == 0, done


@pytest.mark.parametrize(
    "name", ["sheep/illegal-move", "socha/admin-cancel", "kierki/garbage", "gomoku/spectate_chat"]
)
@pytest.mark.parametrize("flags", [[], ["--format", "pipe", "--chunk", 97, "--delay", 0]])
def test_one_replay_against_another(stage, name, flags):
    server = stage.turnwire("replay", kept(name), "--listen", 0, *flags)
    done = replay(kept(name), "--connect", f"127.0.0.1:{server.port}", *flags)
    assert (done.returncode, outcome(server)[0]) == (0, 0), (done, server.log)


TWO_SEATS = recording(
    "kierki",
    *((0, "client", "IAMN\r\n"), (1, "client", "IAME\r\n")),
    *((0, "server", "WRONG1\r\n"), (1, "server", "WRONG2\r\n")),
    *((0, "server", None), (1, "server", None)),
)


def test_clients_may_connect_in_any_order(stage, written):
    program = stage.turnwire("replay", written(TWO_SEATS), "--listen", 0)
    east, north = stage.connect(program.port), stage.connect(program.port)
    east.send("IAME\r\n")
    north.send("IAMN\r\n")
    assert (north.rest(), east.rest(), program.status()) == ("WRONG1\r\n", "WRONG2\r\n", 0)


@pytest.mark.parametrize(
    ("said", "hangs_up", "verdict"),
    [
        ("", False, r"timeout: the client sent nothing within 1 s at line 2.*expected: IAMN"),
        ("IAMN\n", False, "only 5 bytes of an unfinished message"),
        ("", True, "the client closed the connection at line 2.*IAMN"),
        ("IAMS\r\n", False, "IAM/seat is S, not N\n    expected: IAMN\n    received: IAMS"),
        ("IAMN\r\nIAMN\r\n", False, "sent more than was recorded"),
    ],
)
def test_a_client_that_does_otherwise(stage, written, said, hangs_up, verdict):
    program = stage.turnwire(
        "replay", written(TWO_SEATS), "--conn", 0, "--listen", 0, "--timeout", 1
    )
    client = stage.connect(program.port)
    client.send(said)
    if hangs_up:
        client.hang_up()
    status, printed = outcome(program)
    assert (status, bool(re.search(verdict, printed + program.log))) == (1, True)


def test_a_server_must_close_where_the_recorded_one_did(stage, written):
    flags = ("--conn", 0, "--connect", f"127.0.0.1:{stage.port}", "--timeout", 1)
    program = stage.turnwire("replay", written(TWO_SEATS), *flags)
    stage.accept().send("WRONG1\r\n")
    assert (program.status(), "expected it to close" in program.log) == (1, True)


@pytest.mark.parametrize(
    ("recorded", "said", "status"),
    [
        (["SCOREN1E0S0W0", "TOTALN2E0S0W0"], ["TOTALW0N2E0S0", "SCOREN1E0S0W0"], 0),
        (["SCOREN1E0S0W0", "TOTALN2E0S0W0"], ["TOTALN1E0S0W0", "SCOREN2E0S0W0"], 1),
        (["WRONG1", "TOTALN2E0S0W0"], ["TOTALN2E0S0W0", "WRONG1"], 1),
    ],
)
def test_only_score_and_total_may_change_places(stage, written, recorded, said, status):
    events = [(0, "server", f"{text}\r\n") for text in recorded]
    path = written(recording("kierki", (0, "client", "IAMN\r\n"), *events))
    program = stage.turnwire("replay", path, "--connect", f"127.0.0.1:{stage.port}")
    stage.accept().send("".join(f"{text}\r\n" for text in said))
    assert program.status() == status


MALFORMED = "<protocol><room><data></x></data>junk</room>"


@pytest.mark.parametrize(("said", "status"), [(MALFORMED, 0), (MALFORMED.replace("u", "a"), 1)])
@pytest.mark.parametrize("is_cut", [False, True])
def test_it_is_no_difference_where_a_read_cuts_what_is_no_message(
    stage, written, tmp_path, said, is_cut, status
):
    path = written(recording("socha", (0, "client", MALFORMED), (0, "server", None)))
    server = stage.turnwire("replay", path, "--listen", 0)
    if is_cut:
        (tmp_path / "said").write_bytes(dump(recording("socha", (0, "client", said))))
        replay(tmp_path / "said", "--connect", f"127.0.0.1:{server.port}", "--chunk", 2)
    else:
        stage.connect(server.port).send(said)
    assert outcome(server)[0] == status


def test_chunks_are_single_writes_and_speed_keeps_a_recorded_pause(stage, written):
    lines = [*TWO_SEATS[:2], TWO_SEATS[3], TWO_SEATS[4] | {"conn": 0, "t": 3600}]
    for flags, has_second in ([], True), (["--speed", 2], False):
        program = stage.turnwire(
            "replay", written(lines), "--listen", 0, "--chunk", 3, "--delay", 50, *flags
        )
        client = stage.connect(program.port)
        client.send("IAMN\r\n")
        assert client.socket.recv(1) + client.through("\n").encode() == b"WRONG1\r\n"
        client.socket.settimeout(None if has_second else 1)
        if has_second:
            assert client.rest() == "WRONG2\r\n"
        else:
            with pytest.raises(TimeoutError):
                client.socket.recv(1)


def test_a_masked_secret_fits_any_and_is_sent_only_when_given(stage, written):
    path = written(
        recording("socha", (0, "client", '<protocol><joinPrepared reservationCode="***"/>'))
    )
    address = f"127.0.0.1:{stage.port}"
    done = replay(path, "--connect", address)
    assert (done.returncode, "--secret" in done.stderr) == (2, True)
    stage.accept()
    listening = stage.turnwire("replay", path, "--listen", 0)
    done = replay(path, "--connect", f"127.0.0.1:{listening.port}", "--secret", 'a"<b')
    assert (done.returncode, listening.status()) == (0, 0)


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ([], "choose one of"),
        (["--listen", 0, "--", "bot"], "choose one of"),
        (["--listen", 0, "--conn", 9], "no connection 9; it has 0, 1"),
        (["--listen", 0, "--from-turn", 3], "is for a bot"),
        (["--listen", 0, "--format", "kierki"], "only kierki"),
    ],
)
def test_wrong_usage(words, problem):
    done = replay(kept("gomoku/win"), *words)
    assert (done.returncode, problem in done.stderr) == (2, True), done
