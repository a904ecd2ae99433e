"""The descriptions and shell bots in examples/servers, against the programs they describe."""

import json
import re
import shutil
import subprocess

import pytest

from tests.support.programs import ROOT, TURNWIRE, needs, posix_only, run

pytestmark = posix_only

EXAMPLES = ROOT / "examples" / "servers"


def address_of(stage, port, scheme, certificates):
    """The flags that reach the port, through a TLS terminator if the scheme asks for one."""
    path = "/ws/matchmake?board_size=7&username={name}" if scheme.startswith("ws") else ""
    if scheme in ("tcp", "ws"):
        return ["--connect", f"{scheme}://127.0.0.1:{port}{path}".removeprefix("tcp://")]
    front = stage.reserve_port()
    listen = f"OPENSSL-LISTEN:{front},bind=127.0.0.1,reuseaddr,fork,verify=0"
    behind = f"TCP:127.0.0.1:{port},retry=300,interval=0.1"
    stage.start("socat", f"{listen},cert={certificates / 'server.pem'}", behind)
    return [
        "--connect",
        f"{scheme}://127.0.0.1:{front}{path}",
        "--ca-file",
        certificates / "ca.pem",
    ]


def seat(stage, game, name, address, folder):
    """Plays from a copy of the description, which is gone when the recording is opened."""
    description = shutil.copy(EXAMPLES / f"{game}.toml", folder / f"{name}.toml")
    flags = ["--name", name, "--record", folder / f"{name}.jsonl", "-v", *address]
    player = stage.turnwire("play", description, *flags, "--", "sh", EXAMPLES / f"{game}.sh")
    player.says("to server: |from server: ")
    description.unlink()
    return player


def outcome(player):
    assert player.status() == 0, player.log
    return player.says(r"game over: (\w+)")[1]


def check_replays(stage, game, recording, scheme):
    bot = ["--", "sh", EXAMPLES / f"{game}.sh"]
    done = run([*TURNWIRE, "replay", recording, *bot])
    assert re.fullmatch(r"Compared \d+ moves of the bot: no difference.\n", done.stdout), done
    server = stage.turnwire("replay", recording, "--listen", 0)
    address = f"{scheme}127.0.0.1:{server.port}"
    description = EXAMPLES / f"{game}.toml"
    done = run(
        [*TURNWIRE, "play", description, "--name", recording.stem, "--connect", address, *bot]
    )
    assert (server.status(), done.returncode) == (0, 0), (server.log, done.stderr)
    assert b"no difference" in server.process.stdout.read()


@needs("connect4-server")
@needs("socat")
@pytest.mark.parametrize("scheme", ["tcp", "tls"])
def test_a_shell_bot_plays_connect_four(stage, scheme, certificates, tmp_path):
    port = stage.reserve_port()
    where = ["--host", "127.0.0.1", "--port", port]
    stage.start("connect4-server", *where, stdout=subprocess.DEVNULL, cwd=tmp_path)
    address = address_of(stage, port, scheme, certificates)
    players = [seat(stage, "connect-four", name, address, tmp_path) for name in ("Ada", "Bob")]
    outcomes = {name: outcome(player) for name, player in zip(("Ada", "Bob"), players, strict=True)}
    # The server's own sentence names the winner, which the description does not look at.
    winner = players[0].says(r"reason:(\w+) \S+ won!")[1]
    assert outcomes == {"Ada": "loss", "Bob": "loss"} | {winner: "win"}
    if scheme == "tls":
        check_replays(stage, "connect-four", tmp_path / "Ada.jsonl", "")


@needs("hexgame-server")
@needs("socat")
def test_shell_bots_play_hex_with_and_without_tls(stage, certificates, tmp_path):
    port = stage.reserve_port()
    stage.start("hexgame-server", "--host", "127.0.0.1", "--port", port, stdout=subprocess.DEVNULL)
    players = [
        seat(stage, "hex", name, address_of(stage, port, scheme, certificates), tmp_path)
        for name, scheme in (("Ada", "ws"), ("Bob", "wss"))
    ]
    # Taking the cells in turn, the first player is the first to complete a diagonal.
    assert list(map(outcome, players)) == ["win", "loss"]
    recording = tmp_path / "Bob.jsonl"
    header, *entries = map(json.loads, recording.read_text("utf-8").splitlines())
    assert header["transport"] == "websocket"
    told = [e["text"] for e in entries if e["from"] == "server" and "text" in e]
    assert json.loads(next(t for t in told if t[0] == "{"))["payload"]["reconnect_token"] == "***"
    assert "reconnect_token:***;" in "".join(told)
    assert run([*TURNWIRE, "show", recording, "--summary"]).stdout.startswith("#0 Bob: loss")
    check_replays(stage, "hex", recording, "ws://")


@needs("gnugo")
def test_gnu_go_answers_through_the_proxy(stage):
    # GNU Go cannot share a reserved port, so it gets the one that our listener gives up.
    address = f"127.0.0.1:{stage.port}"
    stage.listener.close()
    stage.start("gnugo", "--mode", "gtp", "--level", "0", "--gtp-listen", address)
    commands = "name|\n7|args:boardsize,7\nplay|args:black,Z9\ngenmove|args:black\nquit|\n"
    proxy = [*TURNWIRE, "proxy", EXAMPLES / "gnugo.toml", "--connect", address, "--stdio"]
    name, size, refusal, move, _ = run(proxy, input=commands).stdout.splitlines()
    assert (name, size) == ("success|id:;text:GNU Go", "success|id:7;text:")
    assert refusal == "failure|id:;text:invalid color or coordinate"
    assert re.fullmatch("success[|]id:;text:[A-G][1-7]", move)
