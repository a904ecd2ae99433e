"""Shuffles that are the same on every system and in every Python, which `random`'s are not."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from .rules import ALL_CARDS, CAMEL, FIRST_MARKET_CAMELS, SEATS, Rules, without

T = TypeVar("T")

_TO_SHUFFLE = without(ALL_CARDS, CAMEL * FIRST_MARKET_CAMELS)


class Shuffle(Protocol):
    def __call__(self, items: Sequence[T], /) -> list[T]: ...


@dataclass(frozen=True, slots=True)
class Deal:
    cards: str
    """Two for the market, five for A, five for B, then the deck."""

    bonus_piles: tuple[tuple[int, ...], ...]
    starter: str
    """Counts only in the first round."""


def deal(rules: Rules, seed: int, round: int) -> Deal:
    label = f"{seed} {round}"
    if not rules.emulator_shuffle:
        return Deal(*_shuffled(rules, HashShuffle(label)), SEATS[0])
    # The emulator seeds each later round from the clock.
    shuffle = _EmulatorShuffle(seed if round == 1 else int.from_bytes(_digest(label, 4)))
    return Deal(*_shuffled(rules, shuffle), SEATS[next(shuffle.numbers) % 2])


def _shuffled(rules: Rules, shuffle: Shuffle) -> tuple[str, tuple[tuple[int, ...], ...]]:
    piles = tuple(tuple(shuffle(pile)) for pile in rules.bonus_piles)
    return "".join(shuffle(_TO_SHUFFLE)), piles


class HashShuffle:
    """Sorts by keys from a hash, so the cards that are seen say nothing about the others."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._uses = 0

    def __call__(self, items: Sequence[T], /) -> list[T]:
        self._uses += 1
        keys = _digest(f"{self._label} {self._uses}", 8 * len(items))
        return [items[i] for i in sorted(range(len(items)), key=lambda i: keys[8 * i : 8 * i + 8])]


def _digest(label: str, size: int) -> bytes:
    return hashlib.shake_128(f"jaipur {label}".encode()).digest(size)


class _EmulatorShuffle:
    """Fisher and Yates's, from the back, as the emulator shuffles on Linux."""

    def __init__(self, seed: int) -> None:
        self.numbers = _glibc_rand(seed)

    def __call__(self, items: Sequence[T], /) -> list[T]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            pick = next(self.numbers) % (last + 1)
            order[last], order[pick] = order[pick], order[last]
        return order


def _glibc_rand(seed: int) -> Iterator[int]:
    """What `rand` gives after `srand(seed)`: each word is the sum of those 3 and 31 before it."""
    signed = (seed + 2**31) % 2**32 - 2**31 or 1
    words = deque([signed, *(signed * 16807**i % (2**31 - 1) for i in range(1, 31))], maxlen=31)
    words.rotate(-3)
    to_discard = 310
    while True:
        words.append((words[0] + words[-3]) % 2**32)
        if (to_discard := to_discard - 1) < 0:
            yield words[-1] >> 1
