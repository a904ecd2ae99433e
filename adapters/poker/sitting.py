"""What the parties of one recorded tournament must agree on."""

from collections import defaultdict

from msgspec import Struct

from ..playback import Disagreement
from .messages import Dealing, spell


class Sitting:
    """A position is the number of messages to all that came before."""

    def __init__(self, opening: Dealing, chips: int) -> None:
        self.opening = opening
        self.chips = chips
        self.names: set[str] = set()
        """The players whose own messages are recorded."""

        self.parties = 0
        self.has_result = False
        self.expulsions: dict[int, dict[str, str]] = defaultdict(dict)
        self._told: list[Struct] = []
        self._hole_cards: dict[int, set[str]] = defaultdict(set)

    def is_new(self, position: int) -> bool:
        return position == len(self._told)

    def tell_all(self, position: int, news: Struct) -> None:
        if self.is_new(position):
            self._told.append(news)
        elif news != self._told[position]:
            raise Disagreement(f"another party was told {spell(self._told[position])}")

    def deal(self, hand_number: int, hole: list[str]) -> None:
        if twice := self._hole_cards[hand_number] & {*hole}:
            raise Disagreement(f"another player holds {' and '.join(sorted(twice))}")
        self._hole_cards[hand_number].update(hole)

    def expel(self, position: int, name: str, reason: str) -> None:
        if self.expulsions[position].setdefault(name, reason) != reason:
            raise Disagreement(f"another party was told {self.expulsions[position][name]}")
