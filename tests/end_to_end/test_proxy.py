import json
import re
import subprocess
import threading

import pytest

from tests.support.captures import KEPT, read_entries, read_header, stream
from tests.support.programs import TURNWIRE, python_bot, run

# Each client reads its own format with a pattern: the trick and the table, or its hand.
KIERKI_CLIENTS = {
    "pipe": ("IAM|seat:N\n", r"TRICK\|number:(\d+)", "TRICK|number:{};cards:{}\n"),
    "json": (
        '{"type": "IAM", "data": {"seat": "E"}}\n',
        r'"TRICK","data":\{"number":(\d+)',
        '{{"type": "TRICK", "data": {{"number": {}, "cards": ["{}"]}}}}\n',
    ),
    "xml": (
        '<protocol><IAM seat="S"/>',
        r'<TRICK number="(\d+)"',
        '<TRICK number="{}"><cards><string>{}</string></cards></TRICK>',
    ),
    "kierki": ("IAMW\r\n", r"TRICK(\d+?)(?:(?:10|[2-9JQKA])[CDHS])*\r", "TRICK{}{}\r\n"),
}


def play_kierki(client, format, heard):
    iam, request, answer = KIERKI_CLIENTS[format]
    client.send(iam)
    while "TOTAL" not in (line := client.through("\n")):
        if "DEAL" in line:
            hand = re.findall(r"(?:10|[2-9JQKA])[CDHS]", line.replace("DEAL", ""))[-13:]
        elif asked := re.search(request, line):
            led = re.findall(r"(?:10|[2-9JQKA])([CDHS])", line[asked.end(1) :])[:1]
            card = next((card for card in hand if [card[-1]] == led), hand[0])
            hand.remove(card)
            client.send(answer.format(asked[1], card))
    heard[format] = line + client.rest()


@pytest.mark.parametrize("server_format", ["native", "json"])
def test_four_clients_in_four_formats_at_one_kierki_table(stage, server_format):
    deals = KEPT / "kierki/wrong.deals.txt"
    server = stage.turnwire("serve", "kierki", "-f", deals, "-t", 60, "--format", server_format)
    flags = (
        "--connect",
        f"localhost:{server.port}",
        "--server-format",
        server_format,
        "--listen",
        0,
    )
    proxies = {f: stage.turnwire("proxy", "kierki", *flags, "--format", f) for f in KIERKI_CLIENTS}
    heard = {}
    threads = [
        threading.Thread(target=play_kierki, args=(stage.connect(proxy.port), format, heard))
        for format, proxy in proxies.items()
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    n, e, s, w = map(int, re.findall(r"\d+", heard["kierki"]))
    assert n + e + s + w == 13
    assert heard["pipe"] == f"TOTAL|N:{n};E:{e};S:{s};W:{w}\n"
    assert json.loads(heard["json"])["data"] == {"N": n, "E": e, "S": s, "W": w}
    assert heard["xml"] == f'<TOTAL N="{n}" E="{e}" S="{s}" W="{w}"/>\n</protocol>\n'
    log = server.process.stdout.read().decode()
    assert server.status() == 0
    entry = r"\[[\d.:]+:\d+,[\d.:]+:\d+,\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\] (\w+)\r\n"
    assert re.fullmatch(f"(?:{entry})*", log)
    assert len(re.findall(entry, log)) == 4 * (2 + 13 * 3 + 2)


def test_gomoku_through_two_chained_proxies(stage):
    server = stage.turnwire("serve", "gomoku", "--listen", 0)
    inner = stage.turnwire(
        "proxy", "gomoku", "--connect", f"localhost:{server.port}", "--listen", 0, "--format", "xml"
    )
    outer = stage.turnwire(
        "proxy",
        "gomoku",
        "--connect",
        f"localhost:{inner.port}",
        "--listen",
        0,
        "--server-format",
        "xml",
    )
    black, white, watcher = (
        stage.connect(outer.port),
        stage.connect(outer.port),
        stage.connect(inner.port),
    )
    black.send("CREATE_ROOM|player_name:7\n")
    black.through("SUCCESS|")
    white.send("JOIN_ROOM|room_id:room_1;player_name:민준\nREADY\n")
    assert "ready_status.7:false;ready_status.민준:true" in black.through("민준:true")
    watcher.send('<protocol><SPECTATE_ROOM room_id="room_1"/>')
    watcher.send("<CHAT_MESSAGE><message>a;b\n&lt;😀</message></CHAT_MESSAGE>")
    black.through("CHAT_MESSAGE|sender:Spectator;role:spectator;message:a%3Bb%0A<😀;@timestamp:")
    black.send("READY|\n")
    for y in range(5):
        black.through("current_turn:black")
        black.send(f"PLACE_STONE|x:0;y:{y}\n")
        if y < 4:
            white.through("TURN_CHANGE|current_turn:white")
            white.send(f"PLACE_STONE|x:1;y:{y}\n")
    last = white.through("GAME_END|winner:black;winner_name:7;")
    assert "board.0:black,black,black,black,black,,,,,,,,,,;board.1:white," in last
    watcher.through('<GAME_END winner="black" winner_name="7"')


def through_proxy(stage, *words):
    proxy = stage.turnwire("proxy", *words, "--connect", f"127.0.0.1:{stage.port}", "--listen", 0)
    return proxy, stage.connect(proxy.port), stage.accept()


def test_the_same_format_is_a_byte_exact_tap(stage, tmp_path):
    proxy, client, server = through_proxy(
        stage, "gomoku", "--format", "json", "--record", tmp_path / "r"
    )
    odd = b'\r\n{ "type" :"A"}\xff' + b"x" * 2_000_000
    sender = threading.Thread(target=lambda: (client.send(odd), client.hang_up()))
    sender.start()
    received = b"".join(iter(lambda: server.socket.recv(65536), b""))
    sender.join()
    server.send("bye")
    server.close()
    assert (received, client.rest()) == (odd, "bye")
    proxy.close()
    entries = list(read_entries(tmp_path / "r"))
    assert (stream(entries, "client"), {entry.leg for entry in entries}) == (odd, {"server"})
    assert read_header(tmp_path / "r")["format"] == "native"


@pytest.mark.parametrize("first", ["client", "server"])
def test_a_half_close_is_passed_on_and_the_other_way_goes_on(stage, first):
    _, client, server = through_proxy(stage, "kierki")
    closer, other = (client, server) if first == "client" else (server, client)
    closer.hang_up()
    assert other.socket.recv(1) == b""
    other.send("WRONG1\r\n" if other is server else "WRONG|number:1\n")
    other.hang_up()
    assert closer.rest() == ("WRONG|number:1\n" if other is server else "WRONG1\r\n")


def test_the_unknown_and_the_unreadable_are_carried_through(stage):
    _, client, server = through_proxy(stage, "gomoku")
    server.send('{"type": "NEW", "data": {"n": 7, "s": "7"}, "id": 1}\nnot json\n')
    carried = client.through("\n") + client.through("\n")
    assert carried.startswith("NEW|n=7;s:7;@id=1\nRAW|format:json;")
    client.send(carried + "no bar\n")
    client.hang_up()
    assert server.rest() == '{"type":"NEW","data":{"n":7,"s":"7"},"id":1}\nnot json\nno bar\n'


@pytest.mark.parametrize("format", ["pipe", "json"])
def test_socha_keeps_its_structure_and_its_secrets(stage, tmp_path, format):
    proxy, client, server = through_proxy(
        stage, "socha", "--format", format, "--record", tmp_path / "r"
    )
    source = '<p password="s3cr3t" x="1"><x>2</x><reservation>c0de</reservation><x>3</x></p>\n'
    server.send("<protocol>" + source + "</protocol>")
    client.send(b"".join(iter(lambda: client.socket.recv(65536), b"")))
    client.hang_up()
    assert server.rest() == f"<protocol>\n{source}</protocol>\n"
    proxy.close()
    assert not re.search("s3cr3t|c0de", (tmp_path / "r").read_text())


def test_a_fault_ends_one_client_alone(stage):
    proxy, flooder, first = through_proxy(stage, "kierki", "--max-message-size", 100)
    client, second = stage.connect(proxy.port), stage.accept()
    flooder.send("x" * 200)
    assert first.rest() == ""
    assert re.fullmatch(r"ERROR\|message:.* a message is too large.*100.*\n", flooder.rest())
    proxy.says(r"\[0\] error: .* what the client sent: a message is too large")
    client.send("IAM|seat:N\n")
    assert second.through("\n") == "IAMN\r\n"


@pytest.mark.parametrize(
    ("protocol", "format", "start", "told"),
    [
        (
            "socha",
            "native",
            "<protocol><a b='",
            r"<protocol>\n<errorpacket .*100.*/>\n</protocol>\n",
        ),
        ("gomoku", "native", "", r'\{"type":"ERROR".*100.*\n'),
        ("kierki", "native", "", ""),
    ],
)
def test_a_client_is_told_its_fault_if_its_format_can_say_so(stage, protocol, format, start, told):
    flags = ("--format", format, "--server-format", "pipe", "--max-message-size", 100)
    _, client, server = through_proxy(stage, protocol, *flags)
    client.send(start + "x" * 200)
    assert server.rest() == ""
    assert re.fullmatch(told, client.rest())


def test_a_client_on_stdio_is_told_its_fault(stage):
    flags = ("--connect", f"127.0.0.1:{stage.port}", "--stdio", "--max-message-size", 100)
    done = run([*TURNWIRE, "proxy", "gomoku", *flags], input="x" * 200)
    assert (done.returncode, done.stdout[:6], "too large" in done.stdout) == (1, "ERROR|", True)


def test_a_fault_on_stdio_is_a_failure(stage):
    flags = ("--connect", f"127.0.0.1:{stage.port}", "--stdio", "--format", "json")
    proxy = stage.turnwire("proxy", "socha", *flags, stdin=subprocess.PIPE)
    stage.accept().send("<protocol><a/><!DOCTYPE a>")
    assert (proxy.status(), "DOCTYPE" in proxy.log) == (1, True)
    assert proxy.process.stdout.read() == b'{"type":"a","data":{}}\n'


def test_stdio_and_a_child(stage):
    words = ("proxy", "kierki", "--connect", f"127.0.0.1:{stage.port}")
    piped = stage.turnwire(*words, "--stdio", stdin=subprocess.PIPE)
    piped.process.stdin.write(b"IAM|seat:N\n")
    piped.process.stdin.close()
    servers = [stage.accept()]
    code = "import sys; print('IAM|seat:N'); sys.exit(len(sys.stdin.read()))"
    child = stage.turnwire(*words, "--", *python_bot(code))
    for server in [*servers, stage.accept()]:
        assert server.through("\n") == "IAMN\r\n"
        server.send("BUSYN\r\n")
        server.hang_up()
    assert (piped.status(), piped.process.stdout.read()) == (0, b"BUSY|seats:N\n")
    assert child.status() == 1
    assert "the client crashed with exit status 13" in child.log


@pytest.mark.parametrize(
    "words",
    [
        "proxy gomoku --connect localhost:1 --format kierki",
        "proxy socha --connect localhost:1 --server-format kierki",
        "serve sheep --format kierki",
        "convert --protocol gomoku --to kierki",
    ],
)
def test_kierki_ascii_can_express_only_kierki(words):
    done = run([*TURNWIRE, *words.split()])
    assert (done.returncode, "can express only kierki" in done.stderr) == (2, True)
