"""Kierki for a person at a terminal, with the original client's commands."""

import re

from turnwire.codecs import Message

from ..console import Console

_TO_AVOID = {
    1: "tricks (1 each)",
    2: "hearts (1 each)",
    3: "queens (5 each)",
    4: "jacks and kings (2 each)",
    5: "the king of hearts (18)",
    6: "tricks 7 and 13 (10 each)",
    7: "all of them: tricks, hearts, queens, jacks, kings, the king of hearts, tricks 7 and 13",
}


class KierkiConsole(Console):
    how_to_move = "Play a card as in !10C; see your hand with cards, and what you took with tricks"

    def __init__(self) -> None:
        super().__init__()
        self._deals_shown = 0
        self._tricks_shown = 0

    def parse(self, text: str) -> str | None:
        match = re.fullmatch(r"!?\s*((?:10|[2-9JQKA])[CDHS])", text.upper())
        return f"card:{match[1]}" if match else None

    def spell(self, move: Message) -> str:
        return f"!{move.data.get('card')}"

    def answer(self, command: str) -> list[str]:
        if command == "cards":
            return [", ".join(self._hand())]
        if command == "tricks":
            own = (trick for trick in self._lines("TAKEN") if trick["taker"] == self.seat)
            return [", ".join(trick["cards"]) for trick in own] or ["You have taken no trick."]
        return super().answer(command)

    def draw(self) -> list[str]:
        if not self.moves:
            return []
        [trick] = self._lines("TRICK")
        return [
            f"Trick {trick['number']}, led by {trick['leader']}: {', '.join(trick['cards'])}",
            f"Your cards: {', '.join(self._hand())}",
            f"You may play: {' '.join(map(self.spell, self.moves))}",
        ]

    def picture(self) -> list[str]:
        [deal] = self._lines("DEAL")
        lines = [f"Deal {deal['number']}, of type {deal['type']}: avoid {_TO_AVOID[deal['type']]}"]
        for trick in (*self._lines("TAKEN"), *self._lines("TRICK")):
            cards = " ".join(f"{card:>3}" for card in trick["cards"])
            taken = f"  taken by {trick['taker']}" if "taker" in trick else ""
            lines.append(f"Trick {trick['number']:2}, led by {trick['leader']}: {cards}{taken}")
        hand = f"Cards of {self.seat}: {' '.join(self._hand())}"
        return [*lines, hand, f"Points: {self._points()}"]

    def show(self, message: Message) -> list[str]:
        earlier = self._points()
        lines = super().show(message)
        if message.type == "Result":
            return [f"Final points: {self._final_scores(message)}", *lines]
        if message.type != "GameState":
            return lines
        [deal] = self._lines("DEAL")
        if deal["number"] != self._deals_shown:
            self._deals_shown, self._tricks_shown = deal["number"], 0
            if earlier:
                lines.append(f"Points of that deal: {earlier}")
            lines += [
                "",
                f"New deal of type {deal['type']}: avoid {_TO_AVOID[deal['type']]}.",
                f"{deal['leader']} leads. Your cards: {', '.join(self._hand())}",
            ]
        for trick in self._lines("TAKEN")[self._tricks_shown :]:
            self._tricks_shown += 1
            lines.append(
                f"{trick['taker']} takes trick {trick['number']}: {', '.join(trick['cards'])}"
            )
        return lines

    def _points(self) -> str:
        lines = self._lines("POINTS")
        return ", ".join(f"{p['seat']} {p['deal']} (total {p['total']})" for p in lines)

    def _hand(self) -> list[str]:
        return [card for hand in self._lines("HAND") for card in hand["cards"]]
