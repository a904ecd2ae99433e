"""What one player owns."""

from dataclasses import dataclass, replace

from .rules import CAMEL, Rules, in_order, without
from .view import Stall


@dataclass(frozen=True, slots=True)
class Trader:
    hand: str = ""
    herd: int = 0
    goods_tokens: int = 0
    goods_points: int = 0
    bonuses: tuple[int, ...] = ()
    seals: int = 0
    seen: str = ""
    """The part of the hand that the opponent knows of, from watching the market."""

    def stall(self, rules: Rules, is_own: bool) -> Stall:
        sizes = tuple(map(rules.bonus_size, self.bonuses))
        bonuses = self.bonuses if is_own or rules.open_bonuses else None
        earned = self.goods_tokens, self.goods_points, sizes, bonuses, self.seals
        return Stall(len(self.hand), self.seen, self.herd, *earned)

    def trading(self, give: str, take: str) -> "Trader":
        goods = take.replace(CAMEL, "")
        return replace(
            self,
            hand=in_order(without(self.hand, give) + goods),
            seen=in_order(without(self.seen, give) + goods),
            herd=self.herd + take.count(CAMEL) - give.count(CAMEL),
        )
