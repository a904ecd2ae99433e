"""Poker through a real Prosody."""

import contextlib
import os
import re
import signal
import subprocess

import pytest

from tests.support.programs import (
    RANDOM_BOT,
    TURNWIRE,
    needs,
    play_first_moves,
    posix_only,
    python_bot,
    run,
)
from tests.support.prosody import Prosody, password_of

pytestmark = needs("prosody")


@pytest.fixture
def start_prosody(stage, tmp_path_factory):
    def start(**settings):
        prosody = Prosody(tmp_path_factory.mktemp("prosody"), stage.reserve_port(), **settings)
        return stack.enter_context(contextlib.closing(prosody))

    with contextlib.ExitStack() as stack:
        yield start


@pytest.fixture
def prosody(start_prosody):
    return start_prosody()


def start_dealer(stage, prosody, *flags):
    dealer = stage.turnwire("serve", "poker", *prosody.dealer(), "--no-timeout", *flags)
    dealer.says("logged in")
    return dealer


def proxied(stage, prosody, name):
    proxy = stage.turnwire("proxy", "poker", *prosody.player(name), "--listen", 0)
    return stage.connect(proxy.port)


@pytest.mark.needs_package("slixmpp")
def test_a_tournament_of_three_with_an_audience(stage, prosody, tmp_path):
    audience = stage.start(*prosody.slixmpp("audience"))
    audience.says("online")
    files = {name: tmp_path / name for name in ("dealer.jsonl", "alice.jsonl", "log")}
    rules = ["-c", 500, "--players", 3, "--hands", 6, "--blinds", 5, "--seed", 1]
    logging = ["-v", "-l", files["log"], "--record"]
    dealer = start_dealer(stage, prosody, *rules, *logging, files["dealer.jsonl"])
    nosy_bot = python_bot(
        "import os, runpy, sys; print(os.environ.get('TURNWIRE_XMPP_PASSWORD'), file=sys.stderr);"
        f"runpy.run_module('{RANDOM_BOT[-1]}', run_name='__main__')"
    )
    alice = stage.turnwire(
        *("play", "poker", "--jid", "Alice@localhost", "--connect", prosody.address),
        *("--ca-file", prosody.ca_file, *logging, files["alice.jsonl"], "--", *nosy_bot),
        env=os.environ | {"TURNWIRE_XMPP_PASSWORD": password_of("alice")},
    )
    dealer.says("alice@localhost joined")  # the order decides the seats, and so the game
    carol = stage.start(*prosody.slixmpp("carol"))
    dealer.says("carol@localhost joined")
    bob = stage.turnwire("play", "poker", *prosody.player("bob"), "--listen", 0)
    read_by_bob = play_first_moves(stage.connect(bob.port))

    assert [program.status() for program in (dealer, alice, carol, audience)] == [0] * 4
    assert "expelled" not in dealer.log
    assert "WELCOME|game:poker;seat:bob@localhost" in read_by_bob
    heard, watched = (p.process.stdout.read().decode().splitlines() for p in (carol, audience))
    assert heard[0] == "CHIPS 500"
    assert (watched[0], watched[-1]) == ("Game started, waiting for players", "Game Over")
    private = re.compile(r"CHIPS .*|GO|OUT .*|CARD \w+ \w+")
    assert watched[1:-1] == [line for line in heard if not private.fullmatch(line)]
    _, winner, chips = heard[-1].split()
    assert f"SCORE|cause:REGULAR;parts:2,{chips};seat:{winner}\n" in read_by_bob
    for text in (*(file.read_text("utf-8") for file in files.values()), dealer.log, alice.log):
        assert "cret" not in text
        assert "SCRAM" not in text
    for name in ("dealer.jsonl", "alice.jsonl"):
        assert run([*TURNWIRE, "verify", files[name]]).returncode == 0


def test_a_proxy_passes_bodies_both_ways_and_a_leaver_is_noticed(stage, prosody):
    dealer = start_dealer(stage, prosody, "--players", 2)
    alice, bob = (proxied(stage, prosody, name) for name in ("alice", "bob"))
    alice.send("TEXT|text:</body><&>%00 hello\nJOIN|\n")
    assert alice.through("\n") == "CHIPS|chips:1000\n"
    bob.send("JOIN|\n")
    assert "DEALING|players:alice@localhost,bob@localhost\n" in alice.through("GO|\n")
    alice.send("ANSWER|amount:7\n")
    assert "BET|player:alice@localhost;amount:7\n" in bob.through("GO|\n")
    bob.close()
    ending = alice.rest()
    assert "GONE|player:bob@localhost;reason:LEFT\n" in ending
    assert ending.endswith("WINNER|player:alice@localhost;chips:1000\n")
    assert dealer.status() == 0


@pytest.mark.parametrize("keeps_messages", [False, True])
def test_a_player_may_come_before_the_dealer_but_stale_joins_do_not_count(
    stage, start_prosody, keeps_messages
):
    prosody = start_prosody(keeps_messages=keeps_messages)
    gone = run([*TURNWIRE, "play", "poker", "-a", *prosody.player("carol"), "--connect-timeout", 2])
    assert gone.returncode == 1
    patient = ["play", "poker", "-a", "--connect-timeout", 120]
    players = [stage.turnwire(*patient, *prosody.player(name)) for name in ("alice", "bob")]
    players[0].says("no answer from dealer@localhost yet")
    dealer = start_dealer(stage, prosody, "--players", 2, "--hands", 1)
    assert [program.status() for program in (dealer, *players)] == [0, 0, 0]
    assert "carol" not in dealer.log


@pytest.mark.parametrize(
    ("settings", "change", "error"),
    [
        ({}, ["--password", "guessed"], "wrong password for alice@localhost"),
        ({}, ["--ca-file", ""], "is not trusted for localhost"),
        ({"certified": "elsewhere.test"}, [], "is not trusted for localhost: Hostname mismatch"),
        ({}, ["--ca-file", __file__], "it is not in PEM format"),
        ({}, ["--no-tls"], "the server insists on TLS"),
        ({}, ["--jid", "alice@unknown.test"], "host-unknown"),
    ],
)
def test_each_failed_login_has_its_own_error(start_prosody, settings, change, error):
    flags = start_prosody(**settings).player("alice")
    done = run([*TURNWIRE, "play", "poker", "-a", *flags, *change])
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert error in done.stderr
    assert "guessed" not in done.stderr


def test_loopback_needs_no_tls_and_a_lost_server_is_named(stage, start_prosody):
    prosody = start_prosody(tls=False)
    dealer = start_dealer(stage, prosody, "--players", 3)
    alice = stage.turnwire("play", "poker", "-a", *prosody.player("alice"))
    bob = stage.turnwire("proxy", "poker", *prosody.player("bob"), "--stdio", stdin=subprocess.PIPE)
    bob.process.stdin.write(b"JOIN|\n")
    bob.process.stdin.flush()
    assert bob.process.stdout.readline() == b"CHIPS|chips:1000\n"
    alice.says("joined")
    prosody.close()
    for program in (dealer, alice, bob):
        assert program.status() == 1
        assert f"error: lost the XMPP server at {prosody.address}" in program.log


@posix_only
def test_a_server_that_shuts_down_is_not_taken_for_the_others_leaving(stage, prosody):
    dealer = start_dealer(stage, prosody, "--players", 3)
    players = [stage.turnwire("play", "poker", "-a", *prosody.player(n)) for n in ("alice", "bob")]
    for player in players:
        player.says("joined")
    prosody.process.terminate()
    for program in (dealer, *players):
        assert program.status() == 1
        assert f"error: lost the XMPP server at {prosody.address}" in program.log
    assert "left" not in dealer.log


@pytest.mark.parametrize(("how", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_player_notices_that_the_dealer_has_gone(stage, prosody, how, status):
    dealer = start_dealer(stage, prosody, "--players", 2)
    alice = stage.turnwire("play", "poker", "-a", *prosody.player("alice"))
    alice.says("joined")
    dealer.process.send_signal(getattr(signal, how))
    assert (dealer.status(), alice.status()) == (status, 1)
    assert "the connection to the dealer ended before the first hand" in alice.log


def test_a_tap_between_a_real_client_and_the_server_records_no_login(
    stage, start_prosody, tmp_path
):
    prosody, file = start_prosody(tls=False), tmp_path / "tap.jsonl"
    flags = ["--format", "native", "--listen", 0, "--record", file, "-v"]
    tap = stage.turnwire("proxy", "poker", "--connect", prosody.address, *flags)
    prosody.port, prosody.address = tap.port, f"127.0.0.1:{tap.port}"
    dealer = start_dealer(stage, prosody, "--players", 2, "--hands", 3)
    players = [stage.turnwire("play", "poker", "-a", *prosody.player(n)) for n in ("alice", "bob")]
    assert [program.status() for program in (dealer, *players)] == [0, 0, 0]
    for text in (file.read_text("utf-8"), tap.log):
        for step in ("auth", "challenge", "response", "success"):
            assert text.count(f"</{step}>") == text.count(f">***</{step}>") == 3
    assert run([*TURNWIRE, "verify", file]).returncode == 0
