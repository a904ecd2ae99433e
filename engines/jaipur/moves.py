"""The four kinds of move, and which of them a player may make."""

import functools
import itertools
from dataclasses import dataclass

from . import errors
from .rules import CAMEL, GOODS, HAND_LIMIT, NAMES, Rules, in_order, without


@dataclass(frozen=True, slots=True)
class Take:
    good: str


@dataclass(frozen=True, slots=True)
class TakeCamels:
    pass


@dataclass(frozen=True, slots=True)
class Sell:
    good: str
    count: int


@dataclass(frozen=True, slots=True)
class Exchange:
    """Both sides are put in order, so that equal exchanges compare equal."""

    give: str
    take: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "give", in_order(self.give))
        object.__setattr__(self, "take", in_order(self.take))


Move = Take | TakeCamels | Sell | Exchange


def legal_moves(rules: Rules, market: str, hand: str, herd: int) -> list[Move]:
    """Exchanges come last, so a player who always picks the first move brings a round to its end.

    A free exchange that gives and takes the same good is listed as the smaller one it amounts to.
    """
    room = HAND_LIMIT - len(hand)
    moves: list[Move] = [Take(good) for good in GOODS if room and good in market]
    if CAMEL in market:
        moves.append(TakeCamels())
    for good in GOODS:
        moves += (Sell(good, n) for n in range(hand.count(good), rules.least_sale(good) - 1, -1))
    on_offer, own = market.replace(CAMEL, ""), hand + CAMEL * min(herd, room)
    for size in range(1 if rules.free_exchange else 2, len(on_offer) + 1):
        for take in _selections(on_offer, size):
            others = "".join(card for card in own if card not in take)
            moves += (_exchange(give, take) for give in _selections(others, size))
    return [*moves, Exchange("", "")] if rules.free_exchange else moves


# A search lists the same few selections again and again.
_exchange = functools.lru_cache(maxsize=4096)(Exchange)


@functools.lru_cache(maxsize=4096)
def _selections(cards: str, size: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map("".join, itertools.combinations(cards, size))))


def check_move(rules: Rules, market: str, hand: str, herd: int, move: Move) -> None:
    match move:
        case Take(good):
            _check_letters(good)
            if good == CAMEL:
                raise errors.CamelsNotAllowed("camels are taken all at once, not singly")
            _check_market(market, good)
            _check_room(len(hand) + 1)
        case TakeCamels():
            _check_market(market, CAMEL)
        case Sell(good, count):
            _check_letters(good)
            if good == CAMEL:
                raise errors.CamelsNotAllowed("camels cannot be sold")
            if count < (least := rules.least_sale(good)):
                raise errors.SaleTooSmall(f"a sale of {NAMES[good]} needs at least {_cards(least)}")
            _check_own(hand, good, count)
        case Exchange(give, take):
            _check_exchange(rules, give, take)
            _check_market(market, take)
            for card in give:
                _check_own(hand + CAMEL * herd, card, give.count(card))
            _check_room(len(hand) + give.count(CAMEL))
        case _:
            raise TypeError(f"{move!r} is not a Jaipur move")


def _check_exchange(rules: Rules, give: str, take: str) -> None:
    _check_letters(*give, *take)
    if CAMEL in take:
        raise errors.CamelsNotAllowed("camels cannot be taken in an exchange")
    if len(give) != len(take):
        raise errors.UnequalExchange(
            f"an exchange gives as many cards as it takes, not {len(give)} for {len(take)}"
        )
    if rules.free_exchange:
        return
    if len(take) < 2:
        raise errors.ExchangeTooSmall("an exchange needs at least 2 cards on each side")
    if both := next((good for good in take if good in give), None):
        raise errors.SameGoodBothWays(f"an exchange cannot both give and take {NAMES[both]}")


def _check_letters(*cards: str) -> None:
    for card in cards:
        if card not in NAMES:
            letters = ", ".join(f"{letter} {name}" for letter, name in NAMES.items())
            raise errors.UnknownCard(f"'{card[:20]}' is no card; the letters are {letters}")


def _check_market(market: str, wanted: str) -> None:
    if missing := without(wanted, market):
        raise errors.NotInMarket(f"the market has {_too_few(market, missing[0])}")


def _check_own(cards: str, card: str, count: int) -> None:
    if cards.count(card) < count:
        raise errors.NotInHand(f"you have {_too_few(cards, card)}")


def _check_room(size: int) -> None:
    if size > HAND_LIMIT:
        raise errors.HandFull(f"a hand holds at most {HAND_LIMIT} cards, and this makes {size}")


def _too_few(cards: str, card: str) -> str:
    count = cards.count(card)
    return f"only {_cards(count, NAMES[card] + ' card')}" if count else f"no {NAMES[card]}"


def _cards(count: int, noun: str = "card") -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
