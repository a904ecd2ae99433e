"""The account of an ending, and the English for the contest's results."""

import re
from random import Random
from typing import get_args

import pytest

from tests.support import captures
from turnwire.adapters import conversation
from turnwire.adapters.conversation import line
from turnwire.adapters.ending import Ending, Forfeit, MatchGame, last_lines
from turnwire.adapters.socha.english import in_english
from turnwire.adapters.socha.host import dialects
from turnwire.adapters.socha.piranhas.host import _ACHIEVEMENTS
from turnwire.adapters.socha.sheep.host import SHEEP_RULES
from turnwire.codecs import Limits, Message
from turnwire.gateway.recording.source import open_source
from turnwire.gateway.review.annotate import annotate
from turnwire.gateway.review.timeline import Timeline

GERMAN = re.compile(r"(?i)\b(hat|das|den|sind|ist|von|nach)\b|punkte|schaf|blumen|größ|unknown")


def result(reason, fault="REGULAR"):
    lines = (
        line("SCORE", cause="REGULAR", parts=[2.0, 10.5], seat="RED"),
        line("SCORE", cause=fault, parts=[0, 7], seat="BLUE"),
        line("WINNER", seat="RED"),
        line("OUTCOME", result="win", reason=reason),
    )
    return Message("Result", {}, lines)


def ending_after(*messages):
    ending = Ending("RED")
    for message in messages:
        ending.hear(message, in_english)
    return ending


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        ("TWO hat das Spiel verlassen: RECEIVED_DISCONNECT", "TWO left the game"),
        (
            r"Das Spiel ist vorzeitig zu Ende.\n'Unknown' hat keine Schafe mehr.",
            "BLUE has no sheep left",
        ),
        (r"A\1 hat am meisten Punkte erzielt.", r"A\1 scored the most points"),
        ("Ungültiger Zug von 'Unknown'.\nit is too far", "BLUE broke the rules: it is too far"),
        ("Ein Spieler ist im Ziel", "Ein Spieler ist im Ziel"),
    ],
)
def test_a_reason_is_put_in_english_where_we_know_it(reason, cause):
    assert ending_after(result(reason)).cause == cause


def test_every_reason_of_our_server_has_english():
    forfeits = [dialects.Forfeit("ONE", cause, "why") for cause in get_args(dialects.Cause)]
    reasons = [
        *(forfeit.in_words("ONE", 2) for forfeit in forfeits),
        *(f"ONE {achievement}" for achievement in _ACHIEVEMENTS.values()),
        SHEEP_RULES.new_match(Random(0), {"RED": None, "BLUE": None}).standing.reason,
    ]
    assert all(map(GERMAN.search, reasons))
    assert [r for r in reasons if GERMAN.search(ending_after(result(r)).cause)] == []


@pytest.mark.parametrize("name", ["sheep/hunt-1", "socha/blokus-skips", "socha/piranhas-swarm"])
def test_the_original_servers_results_have_english(name):
    with open_source(captures.kept(name)) as source:
        lines = (m for item in annotate(Timeline(source, Limits(), print)) for m in item.derived)
        original = next(message for message in lines if message.type == "Result")
    ending = ending_after(original)
    assert ending.part_names[0] == "Win points"
    assert not GERMAN.search(" ".join([ending.cause, *ending.part_names]))
    assert GERMAN.search(original.lines[-1].data["reason"])


def test_a_bare_code_becomes_a_sentence_except_in_the_log():
    ending = ending_after(result("LEFT", "LEFT"))
    assert ending.cause == "BLUE left the game"
    assert ending.log_line() == "win for RED (LEFT) Scores: RED 2,10.5; BLUE 0,7"


def test_only_the_last_error_before_the_end_is_a_cause():
    refused, state = conversation.error("refused"), Message("GameState")
    assert ending_after(refused, state, conversation.END_GAME).cause == ""
    assert ending_after(refused, conversation.error("gone"), conversation.END_GAME).cause == "gone"


def test_a_forfeit_among_more_than_two_has_no_winner():
    ending = Ending()
    ending.add_match(MatchGame(dict.fromkeys("NESW", "Ann"), Forfeit("E", "timeout", "it slept")))
    assert (ending.outcome, ending.winner) == ("loss", None)
    assert ending.cause == "Ann as E forfeits (timeout): it slept"


def test_the_end_of_stderr_is_bounded():
    lines = last_lines([*map(str, range(50)), "x" * 1000 + "Error"])
    assert (len(lines), lines[0], lines[-1]) == (10, "41", "..." + "x" * 295 + "Error")
