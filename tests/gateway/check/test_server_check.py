"""The kierki check against servers in this process, through real sockets, on a virtual clock."""

import json
import re

import pytest
import trio
import trio.testing

from tests.support import flawed_servers as servers
from turnwire.adapters.host import HostOptions, Send
from turnwire.adapters.kierki import PROTOCOL
from turnwire.adapters.kierki.check import SERVER_CHECK
from turnwire.adapters.kierki.check import points as p
from turnwire.adapters.kierki.host import KierkiHost
from turnwire.codecs import Limits
from turnwire.codecs.kierki import CODEC
from turnwire.engines.kierki.rules import DECK, seat_after
from turnwire.gateway.check.server_check import Target, check_server, points_named
from turnwire.gateway.formats import Format
from turnwire.gateway.net import tcp
from turnwire.gateway.recording.tap import Traffic
from turnwire.gateway.server.server import open_server

MIXED = "".join("".join(DECK[i::4]) + "\n" for i in range(4))
ONE_SUIT_EACH = "".join("".join(DECK[i : i + 13]) + "\n" for i in range(0, 52, 13))
WRONGS = [p.WRONG_NUMBER, p.WRONG_HAND, p.WRONG_SUIT, p.WRONG_AGAIN, p.WRONG_TURN]
RETAKES = [p.RETAKE_ASKED, p.RETAKE_PLAYED]
THE_REST = [p.RETAKE_PLAYED, p.PLAY, p.SCORES, p.CLOSING]


@pytest.fixture
def check(tmp_path, capfd):
    """Returns the points by their verdict, those that passed left out, and the whole report."""

    def quiet(text):
        pass

    async def play(host, codec, seconds, skip):
        options = HostOptions(1, seconds, float, {"deals": tmp_path / "deals"})
        wire = Format("kierki", codec, Limits())
        async with (
            tcp.listening(tcp.Address("127.0.0.1", 0), "", quiet) as listeners,
            open_server(host(options), wire, PROTOCOL.catalogue, Traffic(), quiet) as server,
            trio.open_nursery() as nursery,
        ):
            nursery.start_soon(tcp.accept_all, listeners, server.handle, quiet)
            address = tcp.Address(*listeners[0].socket.getsockname())
            target = Target(PROTOCOL, address, 5, 5, str(tmp_path / "saved"), skip)
            is_sound = await check_server(SERVER_CHECK, target, quiet)
            nursery.cancel_scope.cancel()
        return is_sound

    def run(host=KierkiHost, codec=CODEC, deals="7E\n" + MIXED, timeout=5, skip=()):
        (tmp_path / "deals").write_text(deals)
        clock = trio.testing.MockClock(autojump_threshold=0.01)
        is_sound = trio.run(
            play, host, codec, timeout, points_named(SERVER_CHECK, skip), clock=clock
        )
        report = capfd.readouterr().out
        lines = re.findall(r"^(\w+(?: checked)?)  +([^:\n]+)", report, re.MULTILINE)
        assert sorted(point for _, point in lines) == sorted(p.FIXES)
        verdicts = {v: [point for its, point in lines if its == v] for v, _ in lines if v != "ok"}
        assert is_sound == ("FAILED" not in verdicts)
        return verdicts, report

    return run


@pytest.mark.parametrize("host", [KierkiHost, servers.Backwards, servers.EndsEarly])
def test_legitimate_servers_pass_a_game_of_all_types(check, host):
    deals = "".join(f"{type}{seat_after('N', type)}\n{MIXED}" for type in range(1, 8))
    verdicts, report = check(host, deals=deals)
    assert verdicts == {}
    assert (" 91 tricks in 7 deals" in report) == (host is not servers.EndsEarly)


@pytest.mark.parametrize("head", ["2N", "3E", "5S", "5W"])
def test_one_deal_that_ends_early_is_enough_for_every_point(check, head):
    assert check(servers.EndsEarly, deals=f"{head}\n{MIXED}")[0] == {}


def test_a_shorter_timeout_than_we_think_does_no_harm(check):
    assert check(timeout=1)[0] == {}


def test_a_point_that_the_hands_do_not_allow_is_not_checked(check):
    assert check(deals="5S\n" + ONE_SUIT_EACH)[0] == {"not checked": [p.WRONG_SUIT]}


@pytest.mark.parametrize(
    ("host", "point"),
    [
        (servers.WaitsForIam, p.BUSY_TABLE),
        (servers.WaitsToAskNewcomer, p.RETAKE_ASKED),
        (servers.WaitsForEver, p.NO_IAM),
        (servers.on_junk(lambda _: [], is_seated=False), p.MALFORMED),
        (servers.on_junk(lambda _: [], is_seated=True), p.MALFORMED),
    ],
)
def test_what_a_client_copes_with_is_a_warning(check, host, point):
    assert check(host)[0] == {"warning": [point]}


@pytest.mark.parametrize("host", [servers.NoticesWhenAsking, servers.NoticesOnWrite])
def test_a_server_that_is_late_to_notice_a_hang_up_fails_once_and_is_checked_to_the_end(
    check, host
):
    assert check(host)[0] == {"warning": [p.RETAKE_ASKED], "FAILED": [p.RETAKE_PLAYED]}


@pytest.mark.parametrize("is_seated", [False, True])
def test_a_crash_names_the_point_to_skip_and_then_the_rest_is_checked(check, is_seated):
    host = servers.on_junk(servers.crash, is_seated)
    verdicts, report = check(host)
    assert verdicts["FAILED"][0] == p.MALFORMED
    assert p.SCORES in verdicts["not checked"]
    [advised] = re.findall('add --skip "(.*)"', report)
    verdicts, report = check(host, skip=[advised])
    assert (verdicts, f"{p.MALFORMED}: skipped" in report) == ({"not checked": [p.MALFORMED]}, True)


def test_a_point_is_skipped_by_any_of_its_words(check):
    assert points_named(SERVER_CHECK, ["split-iam"]) == {p.SPLIT_IAM}
    verdicts, _ = check(codec=servers.codec(decoder=servers.ReadIsMessage), skip=["Split"])
    assert verdicts == {"not checked": [p.SPLIT_IAM, p.SPLIT_CARD]}


def to_all(host, send):
    return [Send(connection, send.message) for connection in host._seated.values()]


FLAWS = {
    "seat given away": (servers.GivesSeatAway, [p.BUSY_SEAT], [p.SPLIT_IAM]),
    "BUSY lists one": (
        servers.changing("BUSY", lambda data: {"seats": ["S"]}),
        [p.BUSY_SEAT, p.BUSY_TABLE],
        [],
    ),
    "open after BUSY": (servers.KeepsRefusedOpen, [p.BUSY_SEAT, p.BUSY_TABLE], []),
    "deaf when full": (servers.DeafWhenFull, [p.BUSY_TABLE], []),
    "no repeat": (servers.NeverRepeats, [p.REPEAT], []),
    "one repeat": (servers.RepeatsOnce, [p.REPEAT], []),
    "no WRONG": (servers.without("WRONG"), WRONGS, []),
    "WRONG to all": (servers.rewriting("WRONG", to_all), WRONGS, []),
    "bare WRONG": (
        servers.rewriting("WRONG", lambda _, s: servers.line(s, b"WRONG\r\n")),
        WRONGS,
        [],
    ),
    "always WRONG1": (servers.changing("WRONG", lambda _: {"number": 1}), WRONGS[3:], []),
    "dropped for WRONG": (
        servers.rewriting("WRONG", lambda host, send: host.closed(send.connection, None)),
        WRONGS,
        [p.JOINED],
    ),
    "any number": (servers.AnyNumber, [p.WRONG_NUMBER], []),
    "any suit": (servers.accepting(lambda card, _, hand: card in hand), [p.WRONG_SUIT], [p.PLAY]),
    "any card": (servers.accepting(lambda c, dealt, _: c not in dealt), [p.WRONG_HAND], [p.PLAY]),
    "a card twice": (
        servers.accepting(lambda card, dealt, hand: card in dealt and card not in hand),
        [p.WRONG_AGAIN],
        [p.PLAY],
    ),
    "hears only the asked": (servers.HearsOnlyTheAsked, [p.WRONG_TURN], []),
    "seat never freed": (servers.KeepsSeat, [p.RETAKE_ASKED], THE_REST),
    "exits when left": (servers.ExitsWhenLeft, [p.RETAKE_ASKED], THE_REST),
    "no TAKEN for a newcomer": (servers.ForgetsTricks, RETAKES, []),
    "no pause": (servers.PlaysOn, [p.RETAKE_PLAYED], []),
    "stalls": (servers.Stalls, [p.PLAY], [p.SCORES, p.CLOSING]),
    "cards out of order": (
        servers.changing("TAKEN", lambda data: data | {"cards": data["cards"][::-1]}),
        [p.PLAY],
        [],
    ),
    "wrong SCORE": (servers.changing("SCORE", lambda d: d | {"W": d["W"] + 1}), [p.SCORES], []),
    "wrong TOTAL": (servers.changing("TOTAL", lambda d: d | {"N": d["N"] + 1}), [p.SCORES], []),
    "no TOTAL": (servers.without("TOTAL"), [p.SCORES], []),
    "ends too early": (servers.EndsTooEarly, [p.SCORES], [p.PLAY]),
    "never closes": (servers.NeverCloses, [p.CLOSING], []),
}


@pytest.mark.parametrize(("host", "failed", "unchecked"), FLAWS.values(), ids=FLAWS)
def test_a_flaw_fails_its_own_points_and_spoils_few_others(check, host, failed, unchecked):
    verdicts, _ = check(host)
    assert verdicts == {"FAILED": failed} | ({"not checked": unchecked} if unchecked else {})


@pytest.mark.parametrize(
    ("decoder", "failed"),
    [(servers.ReadIsMessage, [p.SPLIT_IAM, p.SPLIT_CARD]), (servers.OneMessageARead, [p.JOINED])],
)
def test_flaws_in_reading(check, decoder, failed):
    assert check(codec=servers.codec(decoder=decoder))[0] == {"FAILED": failed}


def test_a_server_without_carriage_returns_is_told_so(check):
    verdicts, report = check(codec=servers.codec(encoder=servers.BareLineFeed))
    assert verdicts["FAILED"] == [p.BUSY_SEAT, p.SEATING]
    assert r"sent BUSYNS\n without CR LF" in report


def test_scores_are_checked_after_the_game_has_left_the_rules(check):
    class Both(FLAWS["wrong TOTAL"][0], FLAWS["any suit"][0]):
        pass

    assert check(Both)[0]["FAILED"] == [p.WRONG_SUIT, p.SCORES]


def test_each_failure_is_recorded_and_nothing_is_overwritten(check, tmp_path):
    (tmp_path / "saved").mkdir()
    mine = tmp_path / "saved" / "kierki-a-repeated-request.jsonl"
    mine.write_text("")
    _, report = check(servers.NeverRepeats)
    [path] = re.findall(r"See: turnwire show (.*)", report)
    assert (mine.read_text(), path) == ("", str(mine.with_stem(mine.stem + "-2")))
    with open(path, "rb") as file:
        header, *entries = map(json.loads, file)
    assert (header["recording"], header["protocol"]) == (1, "kierki")
    assert any("TRICK1\r\n" in entry.get("text", "") for entry in entries)
