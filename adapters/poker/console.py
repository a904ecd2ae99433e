"""Poker for a person at a terminal."""

import re
from collections.abc import Sequence
from typing import Any

from turnwire.codecs import Message
from turnwire.engines.poker.cards import rank, suit

from ..console import Console

_FACES = {11: "J", 12: "Q", 13: "K", 14: "A"}
_STATUS = {"playing": "", "allIn": "all in"}
_ACTIONS = {
    "blind": "posts a blind of {}",
    "check": "checks",
    "call": "calls with {}",
    "raise": "raises with {}",
    "fold": "folds",
}
_HANDS = {
    "straightFlush": "a straight flush",
    "pokerHand": "four of a kind",
    "house": "a full house",
    "flush": "a flush",
    "straight": "a straight",
    "tripHand": "three of a kind",
    "twoPairHand": "two pairs",
    "pairHand": "a pair",
    "highestCard": "a high card",
}


class PokerConsole(Console):
    how_to_move = "Type the chips to add, as in 100, or check, call, fold or all in"
    numbers = ("bet",)

    def parse(self, text: str) -> str | None:
        limits = self._line("RANGE")
        words = {"check": 0, "fold": 0, "call": limits.get("call"), "allin": limits.get("max")}
        word = re.sub(r"[\s-]", "", text.lower())
        if word == "check" and limits.get("call"):
            return None
        if word in words:
            return f"bet:{words[word] or 0}"
        return super().parse(re.sub(r"(?i)^bet\s+", "", text))

    def answer(self, command: str) -> list[str]:
        if command == "check":
            return [f"You cannot check: it costs {self._line('RANGE').get('call')} to call."]
        return super().answer(command)

    def draw(self) -> list[str]:
        hand, table, limits = self._line("HAND"), self._line("TABLE"), self._line("RANGE")
        if not hand:
            return []
        players = self._lines("PLAYER")
        width = max(len(player["seat"]) for player in players)
        lines = [f"Hand {hand['number']}, {hand.get('round', 'betting')}. Pot: {table['pot']}"]
        for player in players:
            mark = ">" if player["seat"] == self._line("CURRENT").get("player") else " "
            counts = f"stack {player['stack']:>5}  stake {player['stake']:>5}"
            status = _STATUS.get(player["status"], player["status"])
            lines.append(f"{mark} {player['seat']:{width}}  {counts}  {status}".rstrip())
        lines.append(f"Board: {_cards(table['board'])}")
        lines.append(f"Cards of {limits['seat']}: {_cards(hand['cards'])}")
        if limits["max"]:
            lines.append(f"To call: {limits['call']}. All in: {limits['max']}")
        return lines + (self._showdown() if hand.get("round") == "showdown" else [])

    def show(self, message: Message) -> list[str]:
        turn = self._line("CURRENT").get("turn", 0)
        lines = super().show(message)
        if message.type == "Result":
            return ["", f"Final chips: {self._final_scores(message)}", lines[-1]]
        if message.type != "GameState":
            return lines
        if self._line("HAND").get("round") == "showdown":
            return self._showdown()
        last = self._line("LAST")
        if last and self._line("CURRENT")["turn"] != turn:
            return [f"{last['seat']} {_ACTIONS[last['action']].format(last['amount'])}."]
        return []

    def _showdown(self) -> list[str]:
        return [
            f"{shown['seat']} takes {shown['takes']} with "
            f"{_HANDS.get(shown.get('name', ''), 'the cards')}: {_cards(shown['cards'])}"
            for shown in self._lines("SHOWDOWN")
        ]

    def _line(self, name: str) -> dict[str, Any]:
        return next(iter(self._lines(name)), {})


def _cards(cards: Sequence[str]) -> str:
    return " ".join(f"{_FACES.get(rank(card), rank(card))}{suit(card)}" for card in cards) or "-"
