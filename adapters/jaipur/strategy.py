"""The built-in Jaipur player, which makes the best move without looking ahead."""

from collections.abc import Sequence
from random import Random

from turnwire.codecs import Message
from turnwire.engines.jaipur import CAMEL, GOODS, Exchange, Move, Sell, Take, TakeCamels, View
from turnwire.engines.jaipur.rules import without

from .lines import view_of_block
from .notation import move_line

_BONUS = (0, 0, 0, 2, 5, 9, 9, 9)
"""About what a sale of so many cards earns on top."""

_UNSOLD = 0.8
"""A card in hand is worth less than its token, which the opponent may take first."""

_CAMEL = 0.4
_ROOM_IN_HAND = 0.5


def greedy(state: Message, moves: Sequence[Message], random: Random) -> Message:
    return move_line(best_move(view_of_block(state), random))


def best_move(view: View, random: Random) -> Move:
    tokens = view.tokens

    def price(good: str, count: int) -> int:
        return sum(tokens[good][:count]) + _BONUS[count]

    # With the deck nearly gone, there is little time left to sell.
    unsold = _UNSOLD * min(1, view.deck_size / 5)
    worth = {g: [unsold * price(g, n) - _ROOM_IN_HAND * n for n in range(8)] for g in GOODS}

    def holding(hand: str) -> float:
        return sum(worth[good][hand.count(good)] for good in GOODS)

    def prospect(move: Move) -> float:
        match move:
            case Take(good):
                return holding(view.hand + good)
            case TakeCamels():
                return holding(view.hand) + _CAMEL * view.market.count(CAMEL)
            case Sell(good, count):
                return holding(without(view.hand, good * count)) + price(good, count)
            case Exchange(give, take):
                return holding(without(view.hand, give) + take) - _CAMEL * give.count(CAMEL)

    prospects = {move: prospect(move) for move in view.legal_moves()}
    best = max(prospects.values())
    return random.choice([move for move, value in prospects.items() if value == best])
