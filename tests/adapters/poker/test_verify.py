from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import captures
from tests.support.coding import decode, decoder
from tests.support.poker import Tournament, any_move, refereed
from turnwire.adapters import SeatOptions
from turnwire.adapters.playback import CannotVerify, Disagreement, Passed
from turnwire.adapters.poker import GAME, PROTOCOL
from turnwire.adapters.poker.messages import CATALOGUE
from turnwire.adapters.poker.verify import original_bugs
from turnwire.codecs import Message


def captured(name, *connections):
    decoders, traffic = {}, []
    for entry in captures.read_entries(captures.kept(f"poker/{name}")):
        reader = decoders.setdefault((entry.conn, entry.sender), decoder("poker", CATALOGUE))
        messages = [None] if entry.event == "close" else reader.feed(entry.content)
        traffic += (Passed(entry.t, entry.conn, entry.sender == "server", m) for m in messages)
    return [passed for passed in traffic if passed.connection in connections or not connections]


def written(text):
    """One player's lines, of which those that start with > are its own."""
    return [
        Passed(
            float(number), 0, not line.startswith(">"), *decode("poker", line.lstrip(">") + "\n")
        )
        for number, line in enumerate(text.split("; "))
    ]


@pytest.mark.parametrize("connections", [(), (3,), (1,), (0, 1, 2)])
def test_heads_up_verifies_from_any_side(connections):
    tally = refereed(captured("heads-up", *connections), {})
    assert (tally.games, tally.moves, tally.results) == (1, 26, 1)
    assert bool(tally.gaps) == (connections == (1,))


def test_the_audience_alone_cannot_be_verified():
    with pytest.raises(CannotVerify, match="stacks"):
        refereed(captured("heads-up", 0), {})


OPENING = ">JOIN a; CHIPS 100; DEALING a b c; CARD 14C 2D; GO; "
ALL_IN = OPENING + ">100; BET a 100; BET b 100; BET c 100; CARD 3H 4S 5C; CARD 9D; CARD 13C; "
WHEEL = "5C,4S,3H,2D,14C straight"


@pytest.mark.parametrize(
    ("traffic", "bug"),
    [
        (lambda: captured("side-pot"), original_bugs.FOLDING_BET_TAKEN),
        (lambda: captured("side-pot", 3), original_bugs.FOLDING_BET_TAKEN),
        (lambda: captured("faults"), original_bugs.STALL),
        (
            lambda: written(OPENING + ">100; BET a 100; BET b 0; CARD 3H 4S 5C"),
            original_bugs.UNCALLED_ALL_IN,
        ),
        (lambda: captured("faults", 4), original_bugs.LATE_JOIN),
        (
            lambda: written(
                OPENING + ">9; BET a 9; BET b 0; BET c 9; CARD 3H 4S 5C; GO; >0; BET a 0; BET b 0"
            ),
            original_bugs.FOLDED_PLAY_ON,
        ),
        (
            lambda: written(ALL_IN + "WON a b 100 14C,13C,9D,5C,4S highestCard"),
            original_bugs.MISJUDGED,
        ),
        (
            lambda: written(
                OPENING
                + ">100; BET a 100; BET b 100; BET c 0; CARD 3H 4S 5C; CARD 9D; CARD 13C; "
                + "".join(f"WON a {paid} {WHEEL}; " for paid in ("b 100", "c 0", "a 100"))
                + "".join(f"WON b {seat} 0 9C,9D,13C,5C,4S pairHand; " for seat in "acb")
                + "DEALING b c a"
            ),
            original_bugs.BUSTED_PLAY_ON,
        ),
        (
            lambda: written(
                ALL_IN
                + f"WON a c 50 {WHEEL}; WON a a 100 {WHEEL}; "
                + "".join(f"WON b {paid} 5C,4S,3H,2H,14H straight; " for paid in ("c 25", "b 100"))
                + "; ".join(
                    f"WON c {paid} 9C,9D,13C,5C,4S pairHand" for paid in ("a 0", "b 0", "c 25")
                )
            ),
            original_bugs.WRONG_SPLIT,
        ),
        (lambda: written(OPENING + ">7; BET a 8"), None),
        (lambda: written(OPENING + ">7; OUT OVERDRAWN"), None),
        (lambda: written(OPENING + ">7; OUT OUT_OF_TURN"), None),
        (lambda: written(OPENING + ">ten; BET a 0"), None),
    ],
)
def test_the_originals_bugs_are_named_and_other_faults_are_not(traffic, bug):
    with pytest.raises(Disagreement) as caught:
        refereed(traffic(), {})
    assert caught.value.known_bug == bug


def test_a_timeout_must_not_come_early():
    traffic = written(OPENING + "OUT TIMEOUT")
    assert refereed(traffic, {"hands": 9, "chips": 100, "move_time": 1}).refusals == 1
    with pytest.raises(Disagreement, match="TIMEOUT"):
        refereed(traffic, {"hands": 9, "chips": 100, "move_time": 10})


@settings(max_examples=15)
@given(st.integers(2, 5), st.integers(), st.sampled_from([0, 40]))
def test_our_own_games_verify_and_are_retold_as_the_bots_read_them(players, seed, blinds):
    bots = [any_move, *[GAME.greedy] * (players - 1)]
    game = Tournament(bots, seed, hands=8, blinds=blinds, double_every=2)
    tally = refereed(game.passed, game.options)
    answers = sum(passed.message.type == "ANSWER" for passed in game.passed)
    assert (tally.games, tally.moves, tally.results, tally.gaps) == (1, answers, 1, {})
    own = [passed for passed in game.passed if passed.connection == 0]
    assert refereed(own, {}).results == 1
    witness = PROTOCOL.playback().witness(SeatOptions(str, None))
    retold = [message for passed in own for message in witness.hear(passed)]
    assert [
        m for m in retold if m.type not in ("BEGIN", "END", "MOVE", "MOVE_REQUEST")
    ] == game.read[0]


def changes(message):
    """The message with each of its values changed in turn."""

    def other(value):
        if isinstance(value, int):
            return value + 1
        return f"{int(value[:-1]) % 13 + 2}{value[-1]}" if value[0].isdigit() else value + "X"

    for key, value in message.data.items():
        if isinstance(value, list):
            variants = ([*value[:i], other(v), *value[i + 1 :]] for i, v in enumerate(value))
        else:
            variants = [other(value)]
        yield from (
            Message(message.type, message.data | {key: v}, (), message.envelope) for v in variants
        )


def unnoticed(traffic, options, step):
    for index, passed in list(enumerate(traffic))[::step]:
        if passed.message and passed.message.type in CATALOGUE:
            for changed in changes(passed.message):
                forged = [*traffic[:index], replace(passed, message=changed), *traffic[index + 1 :]]
                try:
                    refereed(forged, options)
                except Disagreement:
                    continue
                yield passed.message, changed


def test_a_changed_value_in_a_capture_is_caught():
    assert list(unnoticed(captured("heads-up"), {}, step=5)) == []


def test_a_changed_value_in_our_own_game_is_caught_if_it_makes_a_difference():
    game = Tournament([GAME.greedy] * 3, 3, hands=3, blinds=20)
    for before, after in unnoticed(game.passed, game.options, step=1):
        if before.type == "ANSWER":
            assert (before.data, after.data) == ({"amount": 0}, {"amount": 1})  # both fold
        else:
            assert (before.type, len(before.data["cards"])) == ("CARD", 2)  # and never shown
