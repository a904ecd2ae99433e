"""Making up what a View leaves out."""

from .chance import Shuffle
from .rules import BONUS_SIZES, CAMEL, SEATS, in_order, without
from .trader import Trader
from .view import View


def draw_secrets(
    view: View, shuffle: Shuffle
) -> tuple[tuple[Trader, ...], str, tuple[tuple[int, ...], ...]]:
    """The traders, the deck and the bonus piles. The opponent's secrets come from the back."""
    piles = {
        size: list(pile) for size, pile in zip(BONUS_SIZES, view.rules.bonus_piles, strict=True)
    }
    for value in (value for stall in view.stalls for value in stall.bonuses or ()):
        for pile in piles.values():
            if value in pile:
                pile.remove(value)
    piles = {size: shuffle(pile) for size, pile in piles.items()}
    unseen, traders = "".join(shuffle(view.unseen)), []
    for seat, stall in zip(SEATS, view.stalls, strict=True):
        hand, bonuses = view.hand, stall.bonuses
        if seat != view.seat:
            secret = unseen.replace(CAMEL, "")[::-1][: stall.cards - len(stall.seen)]
            hand, unseen = in_order(stall.seen + secret), without(unseen, secret)
        if bonuses is None:
            bonuses = tuple(piles[size].pop() for size in stall.bonus_sizes if piles.get(size))
        earned = stall.goods_tokens, stall.goods_points, bonuses, stall.seals
        traders.append(Trader(hand, stall.herd, *earned, stall.seen))
    # Shuffled again, because taking only goods from the back has left too many camels there.
    return tuple(traders), "".join(shuffle(unseen)), tuple(map(tuple, piles.values()))
