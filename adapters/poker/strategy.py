"""The built-in poker player, which bets on good cards and gives up bad ones."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from turnwire.codecs import Message
from turnwire.engines.poker.cards import rank, suit

_WEAK, _FAIR, _STRONG = range(3)


def bet_on_good_cards(state: Message, moves: Sequence[Message], random: Random) -> Message:
    table, limits = (next(state.each(name)).data for name in ("TABLE", "RANGE"))
    strength = _strength(next(state.each("HAND")).data["cards"], table["board"])
    call, stack = limits["call"], limits["max"]
    if strength == _STRONG:
        wanted = 2 * call + max(table["pot"], stack // 10)
    elif strength == _FAIR and not call:
        wanted = random.choice((0, max(table["pot"] // 2, stack // 50)))
    else:
        wanted = call if call <= stack // (5 if strength == _FAIR else 25) else 0
    return min(moves, key=lambda move: abs(move.data["bet"] - wanted))


def _strength(hole: Sequence[str], board: Sequence[str]) -> int:
    if not hole:
        return _WEAK
    low, high = sorted(map(rank, hole))
    if not board:
        if low == high >= 7 or (high == 14 and low >= 10):
            return _STRONG
        return _FAIR if low == high or high + low >= 20 else _WEAK
    ranks = [rank(card) for card in (*hole, *board)]
    paired = [own for own in (low, high) if ranks.count(own) > 1]
    has_flush = max(Counter(map(suit, (*hole, *board))).values()) >= 5
    has_straight = any({*range(start, start + 5)} <= {*ranks} for start in ranks)
    has_more = len({*paired}) == 2 or any(ranks.count(own) > 2 for own in paired)
    if has_flush or has_straight or has_more or max(paired, default=0) >= max(map(rank, board)):
        return _STRONG
    return _FAIR if paired else _WEAK
