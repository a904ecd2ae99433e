"""The seats of Blokus and Piranhas, and what they share with sheep."""

import json
import re

import pytest

from tests.support import captures
from tests.support.scripts import JOINED, TODAY_REQUEST, TODAY_WELCOME, room, today_state
from tests.support.seasons import GAMES, Table, listed
from tests.support.seated import Seated
from turnwire.adapters import socha

ILLEGAL = {
    "sheep": "MOVE|sheep:4;target:99",
    "blokus": "MOVE|kind:MONO;rotation:NONE;isFlipped:false;x:99;y:0",
    "piranhas": "MOVE|from.x:5;from.y:5;direction:UP",
}


def swap(pattern, replacement):
    def alter(xml):
        altered, count = re.subn(pattern, replacement, xml, count=1)
        assert count
        return altered

    return alter


@pytest.mark.parametrize("entries", captures.each(captures.connections("sheep", "socha")))
def test_real_games_are_recognised_and_never_contradict_our_engines(entries):
    heard = captures.stream(entries, "server")
    seated = Seated()
    lines = seated.server(heard)
    assert not [notice for notice in seated.notices if "contradicts" in notice]
    marks = {
        b"sit:state": "sheep",
        b"startPiece": "blokus",
        b"SQUID": "piranhas",
        b"<hare": "socha",
    }
    for game in (game for mark, game in marks.items() if mark in heard):
        assert lines[0].startswith(f"WELCOME|game:{game};")
        assert lines.count("BEGIN|LegalMoves") == lines.count("MOVE_REQUEST|") * (game != "socha")


@pytest.mark.parametrize(
    ("name", "alter"),
    [
        ("blokus", swap("DOMINO", "HEXO_I")),
        ("blokus", swap("<board/>", '<board><field x="20" y="0" content="BLUE"/></board>')),
    ],
)
def test_an_unreadable_first_state_gets_the_generic_lines_and_one_warning(name, alter):
    table = Table(name)
    assert table.ask(alter)[0].startswith("WELCOME|game:socha;")
    [warning] = table.mover.notices[1:]
    assert f"looks like {name}, but we cannot read its state" in warning


@pytest.mark.parametrize(
    ("name", "alter"),
    [
        ("blokus", swap("<board/>", "<first/><second/><board/>")),  # as in 2021
        ("piranhas", swap("SQUID", "SHARK")),
        ("piranhas", swap("<row>.*?</row>", "")),
        ("piranhas", lambda xml: re.sub("(ONE|TWO)_.", "EMPTY", xml)),
    ],
)
def test_a_similar_season_gets_the_generic_lines(name, alter):
    table = Table(name)
    assert table.ask(alter)[0].startswith("WELCOME|game:socha;")
    assert table.mover.notices[1:] == []


def test_a_named_game_that_cannot_be_read_is_left_with_the_cause():
    table = Table("blokus", new_seat=socha.BLOKUS.seat)
    table.ask(swap("DOMINO", "HEXO_I"))
    assert "HEXO_I" in table.mover.ending.reason


@pytest.mark.parametrize("name", ["blokus", "piranhas"])
def test_what_the_server_adds_is_ignored(name):
    table = Table(name)
    more = swap("(<state)(.*)(</state>)", r'\1 new="1"\2<news/>\3')
    assert table.ask(more)[0] == f"WELCOME|game:{name};seat:ONE;timeLimit:2000"
    table.answer(listed(table.ask(more))[0])
    assert listed(table.ask(more))
    assert table.mover.notices[1:] == []


def test_game_socha_stays_generic_and_another_game_is_left():
    assert "BEGIN|LegalMoves" not in Table("blokus", new_seat=socha.ANY_SEASON.seat).ask()
    seated = Seated(socha.BLOKUS.seat)
    seated.server(JOINED + TODAY_WELCOME + today_state())
    assert "not blokus" in seated.ending.reason


@pytest.mark.parametrize(
    ("seat", "game"), [(socha.PROTOCOL.seat, "socha"), (socha.BLOKUS.seat, "blokus")]
)
def test_a_game_that_is_cancelled_before_its_first_state(seat, game):
    seated = Seated(seat)
    assert (seated.server(JOINED + TODAY_WELCOME), seated.seat.has_begun) == ([], True)
    lines = seated.server(room('<data class="result"/>'))
    assert lines[:2] == [f"WELCOME|game:{game};seat:ONE;timeLimit:2000", "BEGIN|Result"]


@pytest.mark.parametrize("format", ["json", "xml"])
@pytest.mark.parametrize("name", GAMES)
def test_a_listed_move_can_be_sent_back_in_each_format(name, format):
    table = Table(name, format=format)
    for _ in range(6):
        block = next(line for line in table.ask() if "LegalMoves" in line)
        if format == "json":
            table.answer(json.dumps(json.loads(block)["data"]["#lines"][0]))
        else:
            table.answer(re.search("<MOVE [^>]*/>|<MOVE.*?</MOVE>", block)[0])


def test_json_is_typed_although_the_game_was_not_named():
    def lines(name):
        blocks = map(json.loads, Table(name, format="json").ask())
        return {x["type"]: x["data"] for block in blocks for x in block["data"].get("#lines", ())}

    blokus, piranhas = lines("blokus"), lines("piranhas")
    assert blokus["ROW"] == {"y": 19, "cells": "." * 20}
    assert blokus["TURN"]["ownColors"] == ["BLUE", "RED"]
    assert list(map(type, blokus["MOVE"].values())) == [str, str, bool, int, int, list, list]
    assert type(blokus["MOVE"]["xs"][0]) is type(piranhas["MOVE"]["from"]["x"]) is int
    assert piranhas["TEAM"]["firstUnion"] is False


PIECE = "kind:MONO;rotation:NONE;isFlipped:false;x:0;y:0"


@pytest.mark.parametrize(
    ("name", "fields", "fault"),
    [
        ("blokus", PIECE, "must lay the start piece"),
        ("blokus", "skip:true", "must lay the start piece"),
        ("blokus", "skip:false", "has no kind"),
        ("blokus", PIECE + ";color:RED", "BLUE's turn"),
        ("blokus", PIECE + ";x:1", "x has more than one value"),
        ("blokus", PIECE.replace("MONO", "MOON"), "kind must be one of MONO DOMINO"),
        ("blokus", PIECE.replace("MONO", "SKIP"), "a skip is written"),
        ("blokus", PIECE.replace("MONO", "%01"), "control character"),
        ("blokus", PIECE.replace("NONE", "90"), "rotation must be one of"),
        ("blokus", PIECE.replace("false", "no"), "true or false"),
        ("blokus", PIECE.replace("isFlipped", "flipped"), "has no isFlipped"),
        ("blokus", "class:move;piece.kind:MONO", "the class of a move is"),
        ("piranhas", "x:0;y:1;direction:RIGHT", "has no from.x"),
        ("piranhas", "from.x:0;from.y:1;direction:EAST", "direction must be one of"),
        ("piranhas", "from.x:0;from.y:one;direction:RIGHT", "whole number"),
        ("piranhas", "from.x:0;from.y:10;direction:RIGHT", "off the board"),
        ("piranhas", "from.x:0;from.y:1;direction:LEFT", "off the board"),
    ],
)
def test_a_bad_move_is_refused_with_an_example_that_works(name, fields, fault):
    table = Table(name)
    table.ask()
    error, request = table.mover.bot(f"MOVE|{fields}")
    assert (fault in error, request, table.mover.to_server) == (True, "MOVE_REQUEST|", [])
    table.answer(table.mover.notices[-1].partition("A correct example: ")[2])


@pytest.mark.parametrize(
    ("name", "alter"),
    [
        ("sheep", swap('munchedFlowers="0"', 'munchedFlowers="1"')),
        ("sheep", swap(r'(<lastMove sheep=)"\d+"', r'\1"77"')),
        ("sheep", swap('currentPlayer="RED"', 'currentPlayer="BLUE"')),
        ("sheep", swap('turn="4"', 'turn="60"')),
        ("sheep", swap("PASSIVE", "ASLEEP")),
        ("blokus", swap("<shape>MONO</shape>", "")),
        ("blokus", swap('content="RED"', 'content="BLUE"')),
        ("blokus", swap(r'<position x="\d+"', '<position x="30"')),
        ("blokus", swap('turn="4"', 'turn="8"')),
        ("blokus", swap('content="RED"', 'content="WALL"')),
        ("piranhas", swap("SQUID", "EMPTY")),
        ("piranhas", swap("<direction>", "<direction>FAR_")),
        ("piranhas", swap('turn="4"', 'turn="4" firstUnion="TWO"')),
        ("piranhas", swap('turn="4"', 'turn="5"')),
        ("piranhas", swap("SQUID", "SHARK")),
    ],
)
def test_after_a_contradiction_it_warns_once_and_refuses_only_what_it_cannot_read(name, alter):
    table = Table(name).play(4)
    seated = table.mover
    for _ in range(2):
        assert table.ask(alter)[0] == "BEGIN|GameState"
        assert seated.bot("MOVE|")[0].startswith("ERROR|")
        assert seated.bot(ILLEGAL[name]) == []
    assert listed(table.ask())
    assert seated.bot(ILLEGAL[name]) == []
    assert sum("contradicts our engine" in notice for notice in seated.notices) == 1


@pytest.mark.parametrize("name", GAMES)
def test_a_repeated_state_is_no_contradiction(name):
    table = Table(name).play(4)
    table.ask()
    table.ask()
    assert table.mover.bot(ILLEGAL[name])[0].startswith("ERROR|")


@pytest.mark.parametrize(("name", "turn"), [("sheep", 60), ("blokus", 96), ("piranhas", 60)])
def test_moves_are_still_listed_in_a_game_that_has_become_longer(name, turn):
    table = Table(name)
    assert listed(table.ask(swap('turn="0"', f'turn="{turn}"')))
    assert "although the game is over" in table.mover.notices[-1]


def test_a_new_kind_of_move_can_be_sent_once_the_rules_have_changed():
    table = Table("piranhas").play(2)
    table.ask(swap("SQUID", "EMPTY"))
    table.mover.bot("MOVE|class:dive;depth:2")
    table.mover.server(TODAY_REQUEST)
    table.mover.bot("MOVE|from.x:1;from.y:2;direction:FAR_UP")
    assert table.mover.to_server[-2:] == [
        room('<data class="dive"><depth>2</depth></data>'),
        room('<data class="move"><from x="1" y="2"/><direction>FAR_UP</direction></data>'),
    ]
