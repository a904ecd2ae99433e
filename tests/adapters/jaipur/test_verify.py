import copy
import pickle
from dataclasses import replace
from random import Random

import pytest

from tests.support.jaipur import mixed_move
from turnwire.adapters import HostOptions, Send, SetTimer
from turnwire.adapters.jaipur import GAME, PROTOCOL
from turnwire.adapters.jaipur.lines import state_message, view_of_state
from turnwire.adapters.jaipur.notation import move_line
from turnwire.adapters.playback import Disagreement, Passed, Tally
from turnwire.codecs import Message
from turnwire.engines.jaipur import new_game

BAD_MOVE = Message("MOVE", {"sell": "c", "count": 1})


class Recorded:
    """Connection 0 is A and 1 is B."""

    def __init__(self, seed=1, **options):
        self.host = GAME.host(HostOptions(seed, 2.0, float, options))
        self.traffic, self.views, self.now = [], {}, 0.0
        self._random = Random(seed)
        for connection in (0, 1):
            self.say(connection, Message("JOIN"))

    def say(self, connection, message):
        self.traffic.append(Passed(self.now, connection, False, message))
        host = self.host
        self.do(host.received(connection, message) if message else host.closed(connection, None))
        return self

    def do(self, actions):
        for action in actions:
            if isinstance(action, SetTimer):
                self.timer = action.key
            elif isinstance(action, Send):
                self.traffic.append(Passed(self.now, action.connection, True, action.message))
                if action.message.type == "STATE":
                    self.views[action.connection] = view_of_state(action.message)

    def time_out(self, seconds):
        self.now += seconds
        self.do(self.host.time_is_up(self.timer))
        return self

    def play(self):
        while not self.views[0].is_over:
            mover = "AB".index(self.views[0].player)
            self.say(mover, move_line(mixed_move(self.views[mover], self._random)))
        return self

    def of(self, connections):
        return [passed for passed in self.traffic if passed.connection in connections]


def verify(traffic, **options):
    tally = Tally()
    referee = PROTOCOL.playback().referee(tally, options)
    for passed in traffic:
        referee.hear(passed)
    referee.finish()
    return tally


def with_data(traffic, index, data):
    changed = replace(traffic[index], message=Message(traffic[index].message.type, data))
    return [*traffic[:index], changed, *traffic[index + 1 :]]


def changes(value):
    """Each value that differs from this one in a single place."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield {k: v for k, v in value.items() if k != key}
            yield from (value | {key: other} for other in changes(item) if key != "reason")
    elif isinstance(value, list):
        if value:
            yield from (value[1:], [*value, value[-1]])
        for index, item in enumerate(value):
            yield from ([*value[:index], other, *value[index + 1 :]] for other in changes(item))
    elif isinstance(value, int):
        yield from (value + 1, value - 1)
    else:
        for group in ("AB", "dgsphlc", ["published", "emulator"], ["tokens", "deck", "turns"]):
            if value in group:
                yield group[group.index(value) - 1]


@pytest.mark.parametrize("connections", [[0, 1], [0], [1]])
@pytest.mark.parametrize("options", [{}, {"rules_of": "emulator"}, {"turn_limit": 9}])
@pytest.mark.parametrize("seed", range(2))
def test_a_whole_game_verifies_from_either_seat_or_both(seed, options, connections):
    game = Recorded(seed, **options).play()
    moves = game.views[0].turn
    assert verify(game.of(connections)) == Tally(1, moves, 0, (moves + 1) * len(connections), 1)


@pytest.mark.parametrize("connections", [[0, 1], [1]])
@pytest.mark.slow
def test_any_changed_value_is_caught(connections):
    traffic = Recorded(2).play().of(connections)
    referee, tried, kinds = PROTOCOL.playback().referee(Tally(), {}), 0, set()
    for index, passed in enumerate(traffic):
        data = passed.message.data
        if passed.connection == 1 and passed.message.type in ("STATE", "RESULT"):
            # One state for each kind of move by each seat, and all that begin or end a round.
            last = data.get("last", {})
            kind = (
                last.get("seat"),
                *last,
                len(data.get("ended", ())) * (not data.get("round", {}).get("turn")),
            )
            if kind not in kinds or index > len(traffic) - 5:
                kinds.add(kind)
                so_far = pickle.dumps(referee)
                for changed in changes(data):
                    tried += 1
                    later = pickle.loads(so_far)
                    with pytest.raises(Disagreement):
                        list(map(later.hear, with_data(traffic, index, changed)[index:]))
        referee.hear(passed)
    assert tried > 2000


def test_the_place_and_both_values_are_named():
    traffic = Recorded().say(0, Message("MOVE", {"take": ["c"]})).of([0])
    data = copy.deepcopy(traffic[-1].message.data)
    data["players"][0]["herd"] = 5
    with pytest.raises(Disagreement, match=r"turn 1: STATE/players\[0\]/herd is 5, not 4"):
        verify(with_data(traffic, len(traffic) - 1, data))


def test_a_secret_that_is_given_away_is_caught():
    traffic = Recorded().of([0])
    data = copy.deepcopy(traffic[2].message.data)
    data["players"][1]["bonuses"] = []
    with pytest.raises(Disagreement, match="not absent"):
        verify(with_data(traffic, 2, data))


def test_two_seats_that_are_shown_different_games_are_caught():
    traffic = Recorded().traffic
    other = with_data(traffic, 5, state_message(new_game(2).view("B")).data)
    assert verify([passed for passed in other if passed.connection == 1]).states == 1
    with pytest.raises(Disagreement, match="by what A was shown"):
        verify(other)


def test_the_rules_must_be_those_of_the_header():
    traffic = Recorded(rules_of="emulator").traffic
    assert verify(traffic, rules_of="emulator", turn_limit=None).states == 2
    with pytest.raises(Disagreement):
        verify(traffic, rules_of=None, turn_limit=None)


def test_a_move_that_is_wrongly_accepted_or_refused_is_caught():
    accepted = Recorded().say(0, Message("MOVE", {"take": ["g"]})).traffic
    with pytest.raises(Disagreement, match="accepts A's 'sell c 1', but camels cannot be sold"):
        verify(with_data(accepted, 7, BAD_MOVE.data))
    refused = Recorded().say(0, BAD_MOVE).traffic
    with pytest.raises(Disagreement, match="refuses 'take g', which is legal"):
        verify(with_data(refused, 7, {"take": ["g"]}))


def test_forfeits_count_only_where_they_can_be_checked():
    stubborn = Recorded().say(1, BAD_MOVE).say(0, BAD_MOVE).say(0, BAD_MOVE).say(0, BAD_MOVE)
    assert verify(stubborn.traffic) == Tally(1, 0, 3, 2, 1)
    assert verify(Recorded().say(0, None).traffic).results == 1
    assert verify(Recorded().time_out(2).of([1])).results == 1
    for game in (stubborn, Recorded().say(0, None)):
        tally = verify(game.of([1]))
        assert (tally.results, tally.gaps) == (0, {"forfeits of a seat that was not recorded": 1})
    assert verify(Recorded().traffic).gaps == {"games without a result": 1}


def test_an_unjust_forfeit_is_caught():
    with pytest.raises(Disagreement, match=r"it had at most 1\.00 s of 2 s"):
        verify(Recorded().time_out(1).traffic)
    traffic = Recorded().time_out(2).traffic
    for cause, fault in (("RULE_VIOLATION", "only 0 of its moves"), ("LEFT", "still there")):
        data = copy.deepcopy(traffic[-2].message.data)
        data["scores"][0]["cause"] = cause
        with pytest.raises(Disagreement, match=fault):
            verify(with_data(traffic, len(traffic) - 2, data))
