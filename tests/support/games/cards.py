"""Three seats, a shuffled pack and hidden hands."""

from __future__ import annotations

from dataclasses import dataclass, replace

from turnwire.adapters import Rules


@dataclass(frozen=True)
class HighCard(Rules):
    """Lay a card face down. The highest of the three takes the trick, and all draw again."""

    seats = ("Ann", "Bob", "Cy")

    hands: dict[str, tuple[int, ...]]
    laid: tuple[int | None, ...] = ()
    tricks: tuple[str, ...] = ()
    pack: frozenset[int] = frozenset()

    @classmethod
    def start(cls, random):
        pack = random.sample(range(9100, 9115), 15)
        hands = {seat: (pack.pop(), pack.pop()) for seat in cls.seats}
        return cls(hands, pack=frozenset(pack))

    @property
    def player(self):
        return self.seats[len(self.laid)]

    @property
    def is_over(self):
        return len(self.tricks) == 4

    def legal_moves(self):
        return [("lay", card) for card in self.hands[self.player]]

    def after(self, move):
        rest = tuple(card for card in self.hands[self.player] if card != move[1])
        hands, laid = self.hands | {self.player: rest}, (*self.laid, move[1])
        if len(laid) < 3:
            return replace(self, hands=hands, laid=laid)
        taker = self.seats[laid.index(max(laid))]
        return replace(self, hands=hands, laid=(), tricks=(*self.tricks, taker))

    def after_chance(self, random):
        if self.laid or not self.pack:
            return self
        drawn = dict(zip(self.seats, random.sample(sorted(self.pack), 3), strict=True))
        hands = {seat: (*hand, drawn[seat]) for seat, hand in self.hands.items()}
        return replace(self, hands=hands, pack=self.pack - set(drawn.values()))

    def view(self, seat):
        hidden = (None,) * len(self.laid)
        return replace(self, hands={seat: self.hands[seat]}, laid=hidden, pack=frozenset())

    def scores(self):
        return {seat: self.tricks.count(seat) for seat in self.seats}
