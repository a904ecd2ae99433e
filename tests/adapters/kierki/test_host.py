import pytest

from tests.support import captures
from tests.support.hosted import hosted
from turnwire.adapters import SetupError
from turnwire.adapters.kierki import GAME

DEALS = captures.KEPT / "kierki/wrong.deals.txt"


@pytest.mark.parametrize("path", captures.each(captures.captures("kierki")))
def test_we_answer_the_recorded_clients_as_the_original_did(path):
    name = path.name.removesuffix(".jsonl.gz")
    # A little under the original's setting, so that our timers win the races that its won.
    timeout = (1 if name in ("timeout", "garbage") else 5) - 0.01
    table = hosted(GAME, deals=path.with_name(f"{name}.deals.txt"), timeout=timeout)
    entries = list(captures.read_entries(path))
    for entry in entries:
        table.act_out(entry)
        if (entry.sender, entry.event) == ("server", "close"):
            assert entry.conn in table.closed
    for number in {entry.conn for entry in entries}:
        assert table.sent[number] == captures.stream(
            [e for e in entries if e.conn == number], "server"
        )
    assert (table.has_stopped, table.timers) == (True, {})


@pytest.fixture
def table():
    table = hosted(GAME, deals=DEALS)
    for seat in "NESW":
        table.say(ord(seat), f"IAM{seat}\r\n")
    table.sent.clear()
    return table


N, E, S, W = b"NESW"


def test_a_card_before_the_deal_is_wrong_and_the_undecided_are_refused_when_the_table_fills():
    table = hosted(GAME, deals=DEALS)
    table.open(0)
    table.say(N, "IAMN\r\nTRICK12D\r\n")
    assert table.sent[N] == b"WRONG1\r\n"
    for seat in "ESW":
        table.say(ord(seat), f"IAM{seat}\r\n")
    assert (table.sent[0], table.closed) == (b"BUSYNESW\r\n", {0})


def test_wrong_does_not_restart_the_clock(table):
    table.wait(4)
    table.say(N, "TRICK13C\r\n")
    table.wait(1)
    assert table.sent[N] == b"WRONG1\r\nTRICK1\r\n"


def test_two_who_drop_both_get_their_seats_back_and_nothing_repeats_meanwhile(table):
    table.hang_up(E)
    table.hang_up(S)
    table.wait(60)
    table.say(1, "IAMS\r\n")
    table.say(2, "IAME\r\n")
    assert [table.sent[number][:6] for number in (1, 2, N)] == [b"DEAL2N", b"DEAL2N", b""]
    table.wait(5)
    assert table.sent[N] == b"TRICK1\r\n"


def test_a_card_sent_in_a_pause_goes_with_its_sender(table):
    table.hang_up(W)
    table.say(N, "TRICK12D\r\n")
    table.hang_up(N)
    table.say(1, "IAMN\r\n")
    table.say(2, "IAMW\r\n")
    assert (table.sent[1].endswith(b"TRICK1\r\n"), table.sent[E]) == (True, b"")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_deal_files_from_windows(tmp_path, encoding):
    (tmp_path / "d").write_bytes(DEALS.read_text().replace("\n", "\r\n").encode(encoding))
    table = hosted(GAME, deals=tmp_path / "d")
    for seat in "NESW":
        table.say(ord(seat), f"IAM{seat}\r\n")
    assert table.sent[N].startswith(b"DEAL2N2D4H")


def test_a_missing_deal_file(tmp_path):
    with pytest.raises(SetupError, match="cannot read the deal file"):
        hosted(GAME, deals=tmp_path / "none")
