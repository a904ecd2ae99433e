"""Driven by the recorded clients, our host must answer as the official servers did."""

import re
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import pytest

from tests.support import captures
from tests.support.coding import decode
from tests.support.hosted import HostedSocha
from turnwire.adapters.socha.dialects import DIALECT_TODAY
from turnwire.adapters.socha.match import Fragment, MalformedMove, Verdict
from turnwire.adapters.socha.messages import classed, element
from turnwire.adapters.socha.sheep.match import SHEEP_RULES, SheepMatch
from turnwire.engines import IllegalMove
from turnwire.engines.sheep import chance

UUID = re.compile(rb"[0-9a-f]{8}-[0-9a-f-]{27}")


class Recorded:
    def __init__(self, path):
        self.entries = list(captures.read_entries(path))
        self.heard = {
            number: captures.stream([e for e in self.entries if e.conn == number], "server")
            for number in {entry.conn for entry in self.entries}
        }
        mementos = (captures.room_data(heard, "memento") for heard in self.heard.values())
        self.states = [data[0] for data in max(mementos, key=len)]
        results = [r for heard in self.heard.values() for r in captures.room_data(heard, "result")]
        self.result = results[0] if results else None

    def drive(self, hosted):
        now, seen = 0, dict.fromkeys(self.heard, b"")
        for entry in self.entries:
            hosted.wait(entry.t - now)
            now = entry.t
            if entry.sender == "server":
                seen[entry.conn] += entry.content
            elif entry.event == "close":
                hosted.hang_up(entry.conn)
            else:
                ours = self._our_ids(hosted, seen)
                hosted.say(entry.conn, UUID.sub(lambda m, ours=ours: ours[m[0]], entry.content))

    @staticmethod
    def _our_ids(hosted, seen):
        return {
            theirs: ours
            for number, heard in seen.items()
            for theirs, ours in zip(
                UUID.findall(heard[:400]), UUID.findall(hosted.sent[number][:400]), strict=False
            )
        }


def comparable(stream, own_words):
    """Ids differ by chance, and we word our refusals ourselves."""
    found = captures.elements(UUID.sub(b"ID", stream))
    for inner in (inner for message in found for inner in message.iter()):
        for key in own_words & inner.attrib.keys():
            inner.set(key, "")
    return [captures.tree(message) for message in found if message.tag != "joinedGameRoom"]


class GivenDice(Random):
    def __init__(self, dice):
        self.dice = iter(dice)

    def choice(self, possible):
        die = next(self.dice)
        assert die in possible
        return die


@pytest.mark.parametrize("path", captures.each(captures.captures("sheep")))
def test_the_engine_reproduces_every_state_and_result(path):
    recorded = Recorded(path)
    dice = [[int(die.get("value")) for die in state.iter("die")] for state in recorded.states]
    flowers = {int(f.get("node")): int(f.get("amount")) for f in recorded.states[0].iter("flowers")}
    start = replace(chance.new_game(Random()), flowers=flowers, dice=tuple(dice[0]))
    given = GivenDice(later[-1] for later in dice[1:])
    hosted = HostedSocha(
        replace(SHEEP_RULES, new_match=lambda _, names: SheepMatch(start, given, names))
    )
    if len(recorded.heard) == 1:
        play_both_sides(recorded, hosted)
    else:
        recorded.drive(hosted)
    for number, heard in recorded.heard.items():
        assert comparable(hosted.sent[number], {"message"}) == comparable(heard, {"message"})
    assert recorded.result is not None


def play_both_sides(recorded, hosted):
    """Where only one connection was recorded, each state's lastMove tells the moves."""
    for number in (0, 1):
        hosted.say(number, "<protocol><join/>")
    for turn, state in enumerate(recorded.states[1:]):
        move = ElementTree.Element("data", {"class": "sit:move", **state.find("lastMove").attrib})
        move.extend(state.find("lastMove"))
        room = ElementTree.Element("room", hosted.heard(0)[0].attrib)
        room.append(move)
        hosted.say(turn % 2, ElementTree.tostring(room))


class RecordedMatch:
    """No rules, only the recorded states: what is tested is today's dialect around them."""

    def __init__(self, recorded, names):
        self._states, self._result, self._names = list(recorded.states), recorded.result, names

    @property
    def to_move(self):
        return ("ONE", "TWO")[int(self._states[0].get("turn")) % 2]

    @property
    def verdict(self):
        winner = self._result.find("winner")
        is_over = len(self._states) == 1 and winner.get("regular") == "true"
        return Verdict(winner.get("team"), winner.get("reason")) if is_over else None

    def welcome(self, seat):
        return classed("data", "welcomeMessage", color=seat)

    def state(self):
        return decode("xml", b"<protocol>" + ElementTree.tostring(self._states[0]))[0]

    def play(self, move):
        if len(self._states) == 1:
            unreadable = "PROTOCOL_ERROR" in self._result.find("winner").get("reason")
            raise MalformedMove if unreadable else IllegalMove
        del self._states[0]

    def parts(self, seat):
        entry = next(e for e in self._result.iter("entry") if e[0].get("team") == seat)
        return [int(part.text) or 99 for part in entry.iter("part")][1:]

    def player(self, seat):
        return element("player", name=self._names[seat], team=seat)


# The administrator's pause, step and cancel are not part of our host.
TODAY = {name: path for name, path in captures.captures("socha").items() if "admin" not in name}


@pytest.mark.parametrize("path", captures.each(TODAY))
def test_todays_dialect(path):
    recorded = Recorded(path)
    fragments = [
        Fragment(fragment.get("name"), fragment[0].text, fragment[1].text == "true")
        for fragment in ([] if recorded.result is None else recorded.result.iter("fragment"))
    ]
    asked_for = re.search(rb"swc_20\w+", captures.stream(recorded.entries, "client"))
    rules = replace(
        SHEEP_RULES,
        game_type=asked_for[0].decode() if asked_for else "any",
        dialect=DIALECT_TODAY,
        seats=("ONE", "TWO"),
        fragments=fragments,
        new_match=lambda _, names: RecordedMatch(recorded, names),
    )
    hosted = HostedSocha(rules)
    recorded.drive(hosted)
    for number, heard in recorded.heard.items():
        own_words = {"message", "reason"}
        assert comparable(hosted.sent[number], own_words) == comparable(heard, own_words)
        assert (b"</protocol>" in hosted.sent[number]) == (b"</protocol>" in heard)
