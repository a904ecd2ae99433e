"""Driven by the recorded clients, our host must answer as the official servers did."""

import itertools
import re
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import pytest
from msgspec import structs

from tests.support import captures
from tests.support.coding import decode
from tests.support.hosted import HostedSocha
from turnwire.adapters.socha.blokus import messages as blokus_wire
from turnwire.adapters.socha.blokus.host import BLOKUS_RULES, BlokusMatch
from turnwire.adapters.socha.piranhas import messages as piranhas_wire
from turnwire.adapters.socha.piranhas.host import PIRANHAS_RULES, PiranhasMatch
from turnwire.adapters.socha.sheep.host import SHEEP_RULES, SheepMatch
from turnwire.codecs import Message
from turnwire.engines.sheep import chance

pytestmark = pytest.mark.slow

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
    return [captures.tree(message) for message in found]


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
    start = structs.replace(chance.new_game(Random()), flowers=flowers, dice=tuple(dice[0]))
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


def rules_starting_as(recorded):
    """The real engine, with what chance gave the official server."""
    if not recorded.states:
        return PIRANHAS_RULES
    [state] = decode("xml", b"<protocol>" + ElementTree.tostring(recorded.states[0]))
    for rules, match, wire in (
        (BLOKUS_RULES, BlokusMatch, blokus_wire),
        (PIRANHAS_RULES, PiranhasMatch, piranhas_wire),
    ):
        if rules.recognises(state):
            rules.check_start(state)
            start = wire.read_state(state)
            return replace(rules, new_match=lambda _, names, new=match, at=start: new(at, names))
    raise AssertionError("the game is not recognised")


TODAY = {name: path for name, path in captures.captures("socha").items() if "hui" not in name}


@pytest.mark.parametrize("path", captures.each(TODAY))
def test_blokus_and_piranhas_are_served_as_the_official_server_does(path):
    recorded = Recorded(path)
    hosted = HostedSocha(rules_starting_as(recorded))
    recorded.drive(hosted)
    was_refused = any(captures.room_data(heard, "error") for heard in recorded.heard.values())
    own_words = {"message", "reason"} if was_refused else {"message"}
    for number, heard in recorded.heard.items():
        assert comparable(hosted.sent[number], own_words) == comparable(heard, own_words)
        assert (b"</protocol>" in hosted.sent[number]) == (b"</protocol>" in heard)


@pytest.mark.parametrize("path", captures.each(captures.captures("socha")))
def test_a_match_resumed_at_any_state_reaches_the_next(path):
    heard = max(Recorded(path).heard.values(), key=len)
    rooms = [message.first("data") for message in decode("xml", heard) if message.type == "room"]
    states = [data.lines[0] for data in rooms if data.data["class"] == "memento"]
    known = [r for r in (BLOKUS_RULES, PIRANHAS_RULES) if states and r.recognises(states[0])]
    assert len(known) == (bool(states) and "hui" not in path.name)
    for rules, (before, after) in itertools.product(known, itertools.pairwise(states)):
        match = rules.resume(before)
        assert match.state() == before
        if after != before:
            last = after.first("lastMove")
            match.play(Message("data", {"class": "move", **last.data}, last.lines))
            match.take_chance(after)
            assert match.state() == after
