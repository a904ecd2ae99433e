"""The protocol `any` and description files, against small servers of our own."""

import contextlib
import json
import os
import re
import ssl
import subprocess
import threading

import pytest
from websockets.sync.client import connect
from websockets.sync.server import serve

from tests.support.programs import TIMEOUT, TURNWIRE, run
from turnwire.gateway.commands import convert, play, proxy, replay, show

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}


@pytest.fixture
def converted(tmp_path, capfd):
    def call(data, *flags, encoding="utf-8", expected=0):
        (tmp_path / "in").write_bytes(data.encode(encoding))
        status = convert.run([str(tmp_path / "in"), *flags, "-o", str(tmp_path / "out")])
        call.log = capfd.readouterr().err
        assert status == expected, call.log
        return None if status else (tmp_path / "out").read_bytes().decode()

    return call


@contextlib.contextmanager
def websocket_server(handler, **options):
    with serve(handler, "127.0.0.1", 0, **options) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.socket.getsockname()[1]}"


def write(program, line):
    program.process.stdin.write(line.encode())
    program.process.stdin.flush()


def read(program):
    return program.process.stdout.readline().decode()


@pytest.mark.parametrize(
    ("source", "flags", "format", "result", "back"),
    [
        ("HELLO|n:1\n", [], "json", '{"type":"HELLO","data":{"n":1}}\n', "pipe"),
        ("HELLO|n:1\n", [], "xml", '<protocol>\n<HELLO n="1"/>\n</protocol>\n', "pipe"),
        ('{"event":"go","n":"1"}\n', [], "pipe", 'MESSAGE|event:go;n="1"\n', "json"),
        ('{"a":"x"}\n{"b":"y"}\n', [], "xml", None, "json"),
        ("A|\nrubbish\n", [], "json", None, "pipe"),
        (
            '{"e":"go","d":{"n":1}}\n',
            ["--type-key", "e", "--data-key", "d"],
            "pipe",
            "go|n:1\n",
            "json",
        ),
        ('\0\0\0\x0a<a b="1"/>', ["--frame", "u32be"], "pipe", "a|b:1\n", "xml"),
        ("<object-stream>\n<int>3</int>\n</object-stream>\n", [], "json", None, "xml"),
        ("<object-stream>\n<int>3</int>\n</object-stream>\n", [], "pipe", None, "xml"),
        ("<own>\n<int>3</int>\n</own>\n", ["--protocol", "any"], "json", None, "xml"),
    ],
)
def test_a_bare_stream_converts_and_returns(converted, source, flags, format, result, back):
    there = converted(source, "--to", format, *flags)
    assert result in (None, there)
    assert converted(there, "--to", back, *flags) == source


def test_foreign_json_earns_one_hint(converted):
    converted('{"event":"a"}\n{"event":"b"}\n', "--to", "pipe")
    assert converted.log.count("--type-key") == 1


@pytest.mark.parametrize("fields", ['"recording":1999', '"a":"b","recording":1999'])
def test_a_document_may_have_a_key_called_recording(converted, fields):
    assert "<recording>1999</recording>" in converted(f'{{"song":{{{fields}}}}}', "--to", "xml")


def test_a_forbidden_reference_in_a_document_is_read_with_a_warning(converted):
    assert json.loads(converted("<a>&#x1b;[1m</a>", "--to", "json")) == {"a": "\ufffd[1m"}
    assert "U+FFFD" in converted.log


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_a_misspelt_key_of_the_envelope_earns_one_warning(converted, tmp_path, line_end):
    (tmp_path / "d.toml").write_bytes(f'# mine{line_end}type = "Type"{line_end}'.encode())
    converted('{"type":"a"}\n' * 2, "--to", "pipe", "--protocol", str(tmp_path / "d.toml"))
    assert converted.log.count('type = "Type"; its keys are: type') == 1


def test_a_pasted_no_break_space_is_a_space(converted, tmp_path):
    (tmp_path / "d.toml").write_text('lines.go\xa0= "go\xa0{to}\\u00a0!"', "utf-8")
    flags = ["--to", "pipe", "--protocol", str(tmp_path / "d.toml")]
    assert converted("go up\xa0!\n", *flags) == "go|to:up\n"


@pytest.mark.parametrize("to", ["json", "pipe"])
@pytest.mark.parametrize(
    ("above", "encoding"), [("", "latin2"), ("\r\n ", "latin2"), ("", "utf-16"), ("", "utf-8-sig")]
)
def test_a_declared_encoding_holds_unless_a_bom_overrules_it(converted, above, encoding, to):
    document = f"{above}<?xml version='1.0' encoding='ISO-8859-2'?>\n<town>Łódź</town>"
    assert "Łódź" in converted(document, "--to", to, encoding=encoding)
    assert converted.log == ""


@pytest.mark.parametrize(
    ("data", "status", "said"),
    [
        ("[::1:4000,::1:2000,2026-01-05T10:00:00.000] IAMN\r\n", 2, "is a traffic log"),
        ("", 2, "is empty"),
        ("Startup\n<a/>", 2, "but with 'Startup'"),
        ("PK\x03\x04a|b:1\n", 1, "is an archive"),
    ],
    ids=range(4),
)
def test_what_cannot_be_converted_is_named(converted, data, status, said):
    converted(data, "--to", "pipe", expected=status)
    assert said in converted.log


def test_mixed_content_earns_a_warning(converted):
    converted("<p>Hello <b>big</b> world</p>", "--to", "json")
    assert "the text in <p> is moved" in converted.log


def test_any_translates_by_its_flags(stage):
    flags = ["--server-format", "json", "--type-key", "event", "--frame", "u16be", "--listen", 0]
    relay = stage.turnwire("proxy", "any", "--connect", f"127.0.0.1:{stage.port}", *flags)
    client, server = stage.connect(relay.port), stage.accept()
    server.send(b'\0\x15{"event":"your_turn"}')
    assert client.through("\n") == "your_turn|\n"
    client.send("move|x:1\n")
    assert server.through("}") == '\0\x16{"event":"move","x":1}'


def test_an_xstream_server_is_answered_in_its_own_root(stage):
    flags = ["--server-format", "xml", "--listen", 0]
    relay = stage.turnwire("proxy", "any", "--connect", f"127.0.0.1:{stage.port}", *flags)
    client, server = stage.connect(relay.port), stage.accept()
    server.send("<object-stream><string>left</string>")
    assert client.through("\n") == "string|#text:left\n"
    client.send("int|#text:3\n")
    client.hang_up()
    assert server.rest() == "<object-stream>\n<int>3</int>\n</object-stream>\n"


def test_a_seat_logs_in_within_the_servers_root_and_masks_the_bots_stderr(stage, tmp_path):
    (tmp_path / "d.toml").write_text(
        'format = "xml"\nsecrets = "token"\n[bot]\nconnect = "in|"\nend = "over"'
    )
    flags = ["--connect", f"127.0.0.1:{stage.port}", "--record", tmp_path / "game.jsonl"]
    seat = stage.turnwire("play", tmp_path / "d.toml", *flags, "--", "sh", "-c", "cat >&2")
    server = stage.accept()
    server.send("<object-stream>")
    assert server.through("/>") == "<object-stream>\n<in/>"
    server.send('<ok token="T0KEN"/><over/>')
    server.hang_up()
    assert seat.status() == 0
    recorded = (tmp_path / "game.jsonl").read_text("utf-8")
    assert (recorded.count("ok|token:***"), "T0KEN" in recorded) == (2, False)


def test_a_tapped_move_is_told_from_other_arrays(tmp_path, capfd):
    rules = {
        "connect": "MESSAGE|value:in,{name}",
        "ask": {"MESSAGE|value.0:turn": "MESSAGE|value:put,{MOVE.x}"},
        "every": [9, "MESSAGE|value.0:beat"],
        "end": "MESSAGE|value.0:over",
        "won": "MESSAGE|value.1:{name}",
    }
    entries = [{"recording": 1, "protocol": "d", "description": {"bot": rules}}]
    for array in (["in", "Al"], ["turn"], ["beat"], ["say", "hi"], ["put", 3], ["over", "Al"]):
        sender = "server" if array[0] in ("turn", "over") else "client"
        entries.append({"t": 0, "conn": 0, "from": sender, "text": json.dumps(array) + "\n"})
    (tap := tmp_path / "tap.jsonl").write_text("".join(json.dumps(e) + "\n" for e in entries))
    assert show.run([str(tap), "--summary"]) == 0
    assert "#0 d: win" in capfd.readouterr().out
    assert replay.run([str(tap), "--", "sh", "-c", "echo 'MOVE|x:3'; cat >/dev/null"]) == 0


def test_a_websocket_client_is_tapped_and_shown_by_a_later_description(stage, tmp_path, capfd):
    def echo(connection):
        for message in connection:
            connection.send(iter([message[:3], message[3:]]))

    recording, login = tmp_path / "tap.jsonl", '{"do": "in",\n "password": "pw"}'
    with websocket_server(echo) as address:
        flags = ["--format", "native", "--listen", 0, "--record", recording]
        tap = stage.turnwire("proxy", "any", "--connect", f"ws://{address}/", *flags)
        with connect(f"ws://127.0.0.1:{tap.port}", proxy=None) as client:
            for message in (login, b"\xff\xfe\xfd\xfc", "x" * 70_000):
                client.send(message)
                assert client.recv(TIMEOUT) == message
    (tmp_path / "later.toml").write_text('type = "do"')
    assert show.run([str(recording), "--protocol", str(tmp_path / "later.toml")]) == 0
    assert capfd.readouterr().out.count("in|password:***\n") == 2


def test_pings_and_heartbeats_go_on_while_the_bot_thinks(stage, tmp_path, certificates):
    heard, is_alive = [], threading.Event()

    def handler(connection):
        heard.append(connection.request.path)
        heard.append(connection.recv(TIMEOUT))
        connection.send('{"t":"turn"}')
        if connection.ping().wait(TIMEOUT) and [connection.recv(TIMEOUT) for _ in range(3)]:
            is_alive.set()
        heard.append(next(message for message in connection if message != '{"t":"beat"}'))
        connection.send('{"t":"over","echo":"s3 cr&t/pw","url":"?p=s3%20cr%26t%2Fpw"}')

    (tmp_path / "d.toml").write_text(
        'type = "t"\n[bot]\nconnect = "in|pin:{password}"\nask.turn = "put|"\n'
        'end = "over"\nevery = [0.02, "beat|"]'
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "server.pem")
    with websocket_server(handler, ssl=context) as address:
        flags = [
            "--connect",
            f"wss://me:literal-pw@{address}/?u={{name}}&p={{password}}",
            "--stdio",
        ]
        flags += ["--name", "a&b", "--ca-file", certificates / "ca.pem", "-v"]
        flags += ["--record", tmp_path / "game.jsonl"]
        environment = os.environ | {"TURNWIRE_PASSWORD": "s3 cr&t/pw"}
        seat = stage.turnwire("play", tmp_path / "d.toml", *flags, env=environment, **PIPES)
        assert [read(seat) for _ in range(3)] == ["BEGIN|Game\n", "turn|\n", "MOVE_REQUEST|\n"]
        assert is_alive.wait(TIMEOUT)
        write(seat, "MOVE|x:1\n")
        assert seat.status() == 0
    assert heard == [
        "/?u=a%26b&p=s3%20cr%26t%2Fpw",
        '{"t":"in","pin":"s3 cr&t/pw"}',
        '{"t":"put","x":1}',
    ]
    kept = seat.log + (tmp_path / "game.jsonl").read_text("utf-8")
    assert "game over: unknown" in kept
    assert not any(secret in kept for secret in ("cr&t", "cr%26t", "literal-pw"))


def test_a_bot_that_is_never_asked_may_write_before_the_server_is_there(stage, tmp_path):
    (tmp_path / "d.toml").write_text('separator = " "\n[bot]\nconnect = "hi|"\nend = "bye"')
    flags = ["--connect", f"127.0.0.1:{stage.port}", "--stdio"]
    seat = stage.turnwire("play", tmp_path / "d.toml", *flags, **PIPES)
    write(seat, "MOVE|args:1\nMOVE|args:2\n")
    server = stage.accept()
    assert server.through("2\n") == "hi\nMOVE 1\nMOVE 2\n"
    server.send("bye\n")
    assert seat.status() == 0


def test_a_websocket_message_past_the_limit_ends_the_connection(stage):
    with websocket_server(lambda connection: connection.send("x" * 101)) as address:
        flags = ["--connect", f"ws://{address}", "--stdio", "--max-message-size", 100]
        relay = stage.turnwire("proxy", "any", *flags, **PIPES)
        assert (relay.status(), "the limit is 100" in relay.log) == (1, True), relay.log


def test_a_certificate_is_checked(tmp_path, certificates):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "server.pem")
    with websocket_server(print, ssl=context) as address:
        wrong_name = address.replace("127.0.0.1", "localhost")
        for flags in ([f"wss://{address}"], [f"tls://{wrong_name}", "--ca-file", "ca.pem"]):
            done = run(
                [*TURNWIRE, "proxy", "any", "--stdio", "--connect", *flags], cwd=certificates
            )
            assert (done.returncode, "is not trusted for" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("command", "flags", "error"),
    [
        (play, ["d.toml", "--connect", "localhost:1", "--stdio"], "the variable TURNWIRE_PASSWORD"),
        (play, ["d.toml", "--connect", "http://a:hunter2@localhost"], "write HOST:PORT, tls://"),
        (play, ["d.toml", "--connect", "ws://localhost:1/{who}"], "cannot have {who}"),
        (play, ["broken.toml"], "broken.toml is not valid TOML: .*line 1"),
        (
            proxy,
            ["d.toml", "--connect", "localhost:1", "--frame", ";"],
            "write frame into the file",
        ),
        (proxy, ["any", "--connect", "localhost:1", "--ca-file", "x"], "tls:// or wss://"),
    ],
)
def test_wrong_usage(command, flags, error, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TURNWIRE_PASSWORD", raising=False)
    (tmp_path / "d.toml").write_text('[bot]\nconnect = "in|password:{password}"', "utf-16")
    (tmp_path / "broken.toml").write_text("type = event")
    assert command.run(flags) == 2
    log = capfd.readouterr().err
    assert re.search(error, log), log
    assert "hunter2" not in log


def test_a_recording_cannot_name_a_file_to_be_read(tmp_path, capfd):
    (tmp_path / "d.toml").write_text("")
    header = {"recording": 1, "protocol": str(tmp_path / "d.toml")}
    (tmp_path / "game.jsonl").write_text(json.dumps(header) + "\n")
    assert show.run([str(tmp_path / "game.jsonl")]) == 2
    assert "there is no protocol" in capfd.readouterr().err
