"""Files that hold only a part of a game: they are cut off, or have only the client's side."""

import gzip
import tarfile

import pytest

from tests.support.captures import kept
from tests.support.recorded import replay_file
from tests.support.reviewed import dump, load, recording, timeline, verified
from turnwire.gateway.commands import show
from turnwire.gateway.errors import Failure, UsageError
from turnwire.gateway.review.annotate import annotate

STATE = b'<room roomId="r"><data class="memento">\n<state turn="7"><a/></state></data></room>\n'
MOVE = b'<room roomId="r"><data class="advance" distance="2"/></room>\n'
LOG = b"".join(
    b"[%b,2026-01-05T10:00:00.000] %b\r\n" % entry
    for entry in [
        (b"::1:5,::1:2", b"IAMN"),
        (b"::1:2,::1:5", b"DEAL1N2C3C4C5C6C7C8C9C10CJCQCKCAC"),
        (b"::1:2,::1:5", b"TRICK1"),
    ]
)


def errors(content):
    lines = (line for item in annotate(timeline(content)) for line in item.conversation)
    return [line.data["message"] for line in lines if line.type == "ERROR"]


@pytest.mark.parametrize(
    ("content", "more"),
    [
        (STATE, ""),
        (b"<protocol>" + STATE + b"</protocol>", ""),
        (STATE + STATE[:50], f", inside the message that begins in line 3, at byte {len(STATE)}"),
        (STATE[40:] + STATE + b"<ro", ", inside the message that begins in line 4, at byte 126"),
        (STATE + b'<errorpacket message="Oh"/>', "; the server's last error was: Oh"),
        (LOG, ""),
        (LOG[:-4], ", in the middle of line 3"),
        (LOG[:-20], ", in the middle of line 3"),
    ],
    ids=range(8),
)
def test_the_end_of_a_file_is_blamed_on_nobody(content, more):
    assert errors(content) == [f"the file ends without a result{more}"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (STATE, "in turn 7 without a result"),
        (
            STATE + STATE[:50],
            "in turn 7 without a result, inside the message that begins in line 3",
        ),
        (LOG[:-4], "in turn 0 without a result, in the middle of line 3"),
    ],
    ids=range(3),
)
def test_the_summary_says_where_the_file_ends(tmp_path, capfd, content, cause):
    (path := tmp_path / "file").write_bytes(content)
    assert show.run([str(path), "--summary"]) == 0
    summary = capfd.readouterr().out
    assert f"Cause: the file ends {cause}" in summary
    assert "closed" not in summary.lower()


@pytest.mark.parametrize("hangs_up", [False, True])
def test_a_move_that_the_cut_took_away_is_not_missed(tmp_path, capfd, hangs_up):
    lines = recording(
        "kierki",
        (0, "client", "IAMN\r\n"),
        (0, "server", "DEAL1N2C3C4C5C6C7C8C9C10CJCQCKCAC\r\nTRICK1\r\n"),
        *[(0, "client", None)] * hangs_up,
    )
    (path := tmp_path / "file").write_bytes(dump(lines))
    assert show.run([str(path), "--summary"]) == 0
    assert ("no move came" in capfd.readouterr().out) == hangs_up


def test_a_recorded_hang_up_is_still_the_servers():
    lines = recording("socha", (0, "server", f"<protocol>{STATE.decode()}"), (0, "server", None))
    assert errors(lines) == ["the server closed the connection without a result"]


@pytest.mark.parametrize(
    ("tail", "cut"),
    [
        (b"", "inside a message, whose last part is in line 2"),
        (b'{"t": 1, "co', "in the middle of line 3"),
        (b'{"t": 1, "co\r\n\r\n', "in the middle of line 3"),
    ],
)
def test_a_recording_says_where_it_is_cut(tail, cut):
    warnings = []
    read = timeline(
        dump(recording("socha", (0, "server", "<protocol><ro"))) + tail, warnings.append
    )
    assert not any(event.kind == "close" for event in read.events())
    assert (read.cut, warnings) == (cut, [f"game ends {cut}"])


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (gzip.compress(STATE)[:-8], 0, f"warning: FILE is cut short at byte {len(STATE)} "),
        (b"<protocol>" + STATE + b"</protocol>\nConnection closed.", 0, "after its closing tag"),
        (2 * (b"<protocol>" + STATE + b"</protocol>"), 0, "after its closing tag"),
        (2 * dump(recording("socha", (0, "server", "<p>"))), 1, "second recording from line 3"),
        (gzip.compress(gzip.compress(STATE)), 1, "packed twice"),
        (b"PK\x03\x04" + STATE, 1, "is an archive"),
        (gzip.compress(tarfile.TarInfo("game.xml").tobuf() + STATE), 1, "is an archive"),
        (STATE.decode().encode("utf-16-le"), 1, "UTF-16 without a byte order mark"),
        (b"```xml\n" + STATE, 1, "it begins with '```xml'"),
    ],
    ids=range(9),
)
def test_what_is_wrong_with_the_file_is_said_of_the_file(tmp_path, capfd, content, status, said):
    (path := tmp_path / "file").write_bytes(content)
    assert show.run([str(path), "--summary"]) == status
    printed = capfd.readouterr()
    assert said.replace("FILE", str(path)) in printed.err
    assert "the server" not in printed.out


def test_a_torn_line_in_the_middle_is_damage():
    head, *entries = load(kept("kierki/wrong"))
    with pytest.raises(Failure, match="damaged in line 2"):
        verified(dump([head]) + b'{"t": 1, "co\n' + dump(entries))


def test_a_replay_that_is_cut_anywhere_verifies_up_to_there():
    content = replay_file("socha/piranhas-swarm").encode()
    first = content.index(b"</room>") + len("</room>")
    for size in range(first, 4 * first, first // 5):
        assert verified(content[:size]).states == content[:size].count(b"</room>")


@pytest.mark.parametrize("start", [b"", b'<protocol>\n<joinPrepared reservationCode="c"/>\n'])
def test_the_clients_half_is_the_clients(start):
    assert {(i.sender, i.receiver) for i in annotate(timeline(start + MOVE))} == {
        ("client", "server")
    }
    with pytest.raises(UsageError, match="no message from the server"):
        verified(start + MOVE)


def test_an_unknown_message_among_the_servers_is_the_servers():
    assert all(event.from_server for event in timeline(STATE + MOVE).events())
