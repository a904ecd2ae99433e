"""Real games pass our referees, and the same games with one thing changed do not."""

import json
import re
from random import Random

import pytest

from tests.support import captures
from tests.support.captures import kept
from tests.support.reviewed import changed, load, only, recording, verified
from turnwire.gateway.errors import Failure, UsageError

pytestmark = pytest.mark.slow

NOTHING_TO_CHECK = {"hui-cards": "no engine", "lobby-errors": "no game begins"}
ORIGINALS_BUGS = {
    "bad_json": "takes true",
    "full_board": "full board",
    "leave": "whoever joins is white",
    "quirks": "READY during",
    "reconnect": "in a pause",
}


def fault(lines):
    with pytest.raises(Failure) as caught:
        verified(lines)
    assert caught.value.exit_status == 1
    return str(caught.value)


@pytest.mark.parametrize(
    "path", captures.each(captures.captures("sheep", "socha", "kierki", "gomoku"))
)
def test_a_capture_verifies_or_shows_a_listed_bug(path):
    name, lines = path.name.removesuffix(".jsonl.gz"), load(path)
    if name in NOTHING_TO_CHECK:
        with pytest.raises(UsageError, match=NOTHING_TO_CHECK[name]):
            verified(lines)
    elif path.parent.name == "gomoku" and name in ORIGINALS_BUGS:
        assert re.search(f"known bug of the original.*{ORIGINALS_BUGS[name]}", fault(lines))
    else:
        tally = verified(lines)
        assert tally.results
        assert tally.states > tally.moves


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("sheep/hunt-1", (1, 58, 118, 0, 1)),
        ("sheep/ruby-proxy-pipe", (1, 60, 61, 0, 1)),
        ("sheep/illegal-move", (1, 7, 16, 1, 1)),
        ("kierki/wrong", (1, 52, 108, 5, 1)),
        ("gomoku/win", (1, 9, 20, 1, 1)),
    ],
)
def test_a_move_counts_once_however_many_connections_hear_of_it(name, counts):
    tally = verified(load(kept(name)))
    assert (tally.games, tally.moves, tally.states, tally.refusals, tally.results) == counts
    assert not tally.gaps


OTHER_WORD = {"RED": "BLUE", "BLUE": "RED", "EMPTY": "SQUID", "ONE_S": "ONE_M", "MONO": "DOMINO"}
OTHER_WORD |= {"null": '"black"', "black": "white", "white": "black", "ONE": "TWO", "H": "S"}
VALUES = {
    "sheep/illegal-move": ("memento", r'(?<=")(-?\d+|RED|BLUE)(?=")'),
    "socha/end-illegal-move-blokus": ("memento", r'(?<=[">])(\d+|RED|BLUE|MONO|ONE)(?=["<])'),
    "socha/end-timeout-soft": ("memento", r'(?<=[">])(\d+|EMPTY|ONE_S|ONE)(?=["<])'),
    "kierki/reconnect-after-card": ("DEAL|TRICK|TAKEN|SCORE|TOTAL", r"[2-8]|H"),
    "gomoku/win": ("BOARD_UPDATE|TURN_CHANGE|GAME_END", r"null|black|white|(?<=\"[xy]\": )\d+"),
}


@pytest.mark.parametrize("name", VALUES)
def test_a_changed_value_in_any_state_is_caught(name):
    lines, random = load(kept(name)), Random(1)
    states, values = VALUES[name]
    found = [
        (index, list(re.finditer(values, line["text"])))
        for index, line in enumerate(lines)
        if line.get("from") == "server" and re.search(states, line.get("text", ""))
    ]
    found = [(index, matches) for index, matches in found if matches]
    assert len(found) > 3
    for index, matches in found:
        for match in random.sample(matches, min(len(matches), 120 // len(found) + 1)):
            other = OTHER_WORD.get(match[0]) or str(int(match[0]) + 1)
            text = match.string[: match.start()] + other + match.string[match.end() :]
            fault([*lines[:index], lines[index] | {"text": text}, *lines[index + 1 :]])


def test_a_disagreement_says_where_and_what():
    lines = changed(load(kept("sheep/hunt-1")), 'munchedFlowers="0"', 'munchedFlowers="3"', 6)
    assert re.fullmatch(
        r"game, line \d+, connection \d, turn 3, memento from the server: the state does not "
        r"follow from turn 2: state/player\[0\]/munchedFlowers is 3, not 0\. "
        r"Checked before that: 1 game, 2 moves, 6 states, 0 results",
        fault(lines),
    )


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "sender", "complaint"),
    [
        ("sheep/hunt-1", r'target="\d+"', 'target="63"', "client", "accepted an illegal move"),
        ("sheep/hunt-1", r"(?s)<room.*</room>", "", "client", "RED has not moved"),
        ("sheep/hunt-1", "<part>2<", "<part>1<", "server", "the score of"),
        ("sheep/hunt-1", 'type="SAVE"', 'type="GRASS"', "server", "the welcome is not"),
        ("sheep/hunt-1", 'amount="-1"', 'amount="1"', "server", "8 mushrooms"),
        ("sheep/hunt-1", "</state>", "</stat>", "server", "unreadable"),
        ("sheep/illegal-move", "RULE_VIOLATION", "HARD_TIMEOUT", "server", "forfeits"),
        ("socha/piranhas-swarm", r'<winner team="\w+"', "<winner", "server", "winner"),
        ("socha/admin-cancel", r"<cancel[^>]*>", "", "client", "the game is not over"),
        ("socha/admin-cancel", "<part>19", "<part>20", "server", "the score of ONE"),
        ("kierki/wrong", r"WRONG1\r\n", "", "server", "got no WRONG"),
        ("kierki/wrong", r"(TAKEN1\w+\r\n)", r"WRONG1\r\n\1", "server", "is refused, but"),
        ("kierki/wrong", r"TAKEN3\w+\r\n", "", "server", "number 3"),
        ("gomoku/win", r'"x": \d+', '"x": 14', "client", "never asked for"),
        ("gomoku/win", r'"winner": "black"', '"winner": "white"', "server", "winner is black"),
    ],
)
def test_a_wrong_ruling(name, pattern, replacement, sender, complaint):
    assert complaint in fault(changed(load(kept(name)), pattern, replacement, sender=sender))


def test_a_forfeit_on_time_needs_a_late_move():
    lines = load(kept("socha/end-timeout-soft"))
    hurried = [lines[0], *(line | {"t": line["t"] / 10} for line in lines[1:])]
    assert "its move was legal, and took 0.2" in fault(hurried)


def test_a_forfeit_for_a_legal_move_is_wrong():
    lines = load(kept("sheep/illegal-move"))
    heard = "".join(line.get("text", "") for line in only(lines, 1) if line.get("from") == "client")
    illegal = re.findall(r'sheep="\d+" target="\d+"', heard)[-1]
    verdicts = set()
    for target in range(65):
        other = re.sub(r'target="\d+"', f'target="{target}"', illegal)
        tried = changed(changed(lines, illegal, other, -1, "client"), illegal, other, None)
        try:
            verdicts.add(verified(tried).refusals)
        except Failure as failure:
            verdicts.add(re.search("refuses a move that is legal|forfeits", str(failure))[0])
    assert 1 in verdicts
    assert len(verdicts) > 1


def test_what_one_connection_cannot_show_is_said():
    lines = load(kept("socha/end-timeout-soft"))
    assert verified(only(lines, 0)).gaps == {}
    assert verified(only(lines, 1)).gaps == {
        "reasons for a forfeit by a player that was not recorded": 1
    }
    assert verified(lines[: len(lines) // 2]).gaps == {
        "endings that the recording does not hold": 1
    }


@pytest.mark.parametrize("name", ["sheep/illegal-move", "kierki/wrong", "gomoku/win"])
def test_one_game_after_another_with_the_same_numbers_and_ids(name):
    header, *entries = load(kept(name))
    tally = verified([header, *entries * 3])
    assert (tally.games, tally.results, tally.gaps) == (3, 3, {})


HEARTS = "2H3H4H5H6H7H8H9H10HJHQHKHAH"


def kierki_for_north(*ending, deal_type=5):
    """North leads the king of hearts, which nobody can follow."""
    said = [f"DEAL{deal_type}N{HEARTS}", "TRICK1", None, "TAKEN1KH2C2D2SN", *ending]
    events = [(0, "server", f"{t}\r\n") if t else (0, "client", "TRICK1KH\r\n") for t in said]
    return recording("kierki", (0, "client", "IAMN\r\n"), *events)


def test_kierki_servers_may_end_a_deal_early_and_order_scores_as_they_like():
    tally = verified(kierki_for_north("TOTALW0S0N18E0", "SCOREE0N18W0S0"))
    assert (tally.results, tally.gaps) == (1, {})


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (kierki_for_north("SCOREN1E0S0W0", deal_type=2), "points are left after trick 1"),
        (kierki_for_north("SCOREN18E0S0W0", "TOTALN19E0S0W0"), "the totals are N 18"),
        (kierki_for_north("SCOREN18E0S0W0", f"DEAL5N{HEARTS}"), "no SCORE and TOTAL"),
        (kierki_for_north("TRICK23C"), "it is the turn of E"),
        (kierki_for_north("TAKEN22H3C2D3SN"), "played before"),
        (kierki_for_north("HELLO"), "malformed"),
    ],
)
def test_a_wrong_kierki_server_as_one_seat_sees_it(lines, complaint):
    assert complaint in fault(lines)


def test_totals_from_before_a_seat_was_retaken_are_not_passed_as_checked():
    tally = verified(kierki_for_north("SCOREN18E0S0W0", "TOTALN20E11S0W0"))
    assert list(tally.gaps) == ["totals that include deals from before the recording"]


def traffic_log(lines, line_end="\r\n"):
    log = ""
    for line in lines[1:]:
        ends = ["::ffff:127.0.0.1:2000", f"::ffff:127.0.0.1:{40000 + line['conn']}"]
        route = ",".join(ends if line["from"] == "server" else reversed(ends))
        for text in line.get("text", "").split():
            log += f"[{route},2026-12-25T05:07:{line['t']:06.3f}] {text}{line_end}"
    return log.encode()


@pytest.mark.parametrize("line_end", ["\r\n", "\n"])
def test_the_traffic_log_of_a_server_or_a_client(line_end):
    lines = load(kept("kierki/reconnect-after-card"))
    for log in (lines, only(lines, 2)):
        tally = verified(b"Server started\n" + traffic_log(log, line_end))
        assert (tally.games, tally.moves, tally.results, tally.gaps) == (1, 52, 1, {})
    wrong = traffic_log(changed(lines, "SCOREN", "SCOREN1"), line_end)
    line = wrong[: wrong.index(b"SCORE")].count(b"\n") + 1
    assert f"line {line}, " in fault(wrong)


def test_the_first_totals_are_checked_where_all_four_seats_were_seen_to_arrive():
    lines = changed(load(kept("kierki/wrong")), "TOTALN", "TOTALN50", None)
    assert "the totals are N" in fault(lines)
    assert "the totals are N" in fault(traffic_log(lines))


def test_a_missing_total_is_not_passed_as_checked():
    lines = changed(load(kept("kierki/wrong")), r"TOTAL\w+\r\n", "", None)
    assert verified(lines).gaps == {"deals of which a seat got no SCORE or no TOTAL": 4}


def test_the_logs_of_four_clients_one_after_the_other():
    lines = load(kept("kierki/wrong"))
    tally = verified(b"".join(traffic_log(only(lines, number)) for number in range(4)))
    assert (tally.games, tally.moves, tally.results, tally.gaps) == (1, 52, 1, {})


def test_a_log_that_is_cut_is_not_the_servers_fault():
    log = traffic_log(load(kept("kierki/wrong")))
    assert verified(log[: log.index(b"TAKEN5") + 7]).gaps == {"deals that break off": 1}
    with pytest.raises(UsageError, match="IAM is not in it"):
        verified(log[log.rindex(b"[", 0, log.index(b"DEAL")) :])


@pytest.mark.parametrize("pattern", [' team="[A-Z]+"(?= regular)', "<winner[^>]*>"])
def test_a_result_has_to_name_the_winner(pattern):
    lines = only(load(kept("socha/piranhas-swarm")), 0)
    assert "names no team" in fault(changed(lines, pattern, ""))


def with_spectator(lines, joins_after, board_of, turn, first_heard):
    """It is shown the board of one entry, and then hears what white does from another on."""
    board = json.loads(lines[board_of]["text"].splitlines()[0])["data"]["board"]
    data = {"message": "Spectating room", "room_id": "room_1", "role": "spectator"}
    data |= {"board": board, "current_turn": turn, "status": "playing"}
    entry = {"text": json.dumps({"type": "SUCCESS", "data": data}) + "\n"}
    news = [
        (index, line | {"conn": 2})
        for index, line in enumerate(lines)
        if index >= first_heard
        and (line["conn"], line["from"]) == (1, "server")
        and re.search("BOARD_UPDATE|TURN_CHANGE|GAME_END", line.get("text", ""))
    ]
    news = [(joins_after, lines[board_of] | {"conn": 2} | entry), *news]
    merged = [*enumerate(lines), *((max(index, joins_after), line) for index, line in news)]
    return [line for _, line in sorted(merged, key=lambda pair: pair[0])]


def test_a_gomoku_spectator_may_arrive_at_any_moment():
    lines = load(kept("gomoku/win"))
    stones = [
        index
        for index, line in enumerate(lines)
        if line.get("conn") == 1 and "BOARD_UPDATE" in line.get("text", "")
    ]
    first, third, last = stones[0], stones[2], stones[-1]
    between_turns = with_spectator(lines, first, first, "black", first + 1)
    before_the_end = with_spectator(lines, last, last, "black", last + 1)
    read_late = with_spectator(lines, third, first, "white", stones[1])
    for recorded in (between_turns, before_the_end, read_late):
        tally = verified(recorded)
        assert (tally.games, tally.moves, tally.results, tally.gaps) == (1, 9, 1, {})
    assert "board[" in fault(with_spectator(lines, first, last, "black", last + 1))


def test_gomoku_without_the_clients_messages():
    header, *entries = only(load(kept("gomoku/win")), 0)
    tally = verified([header, *(entry for entry in entries if entry["from"] == "server")])
    assert (tally.moves, tally.results) == (9, 1)
    assert list(tally.gaps) == ["players whose requests the recording does not hold"]
