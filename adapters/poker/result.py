"""The end of a tournament as the bot's Result block."""

from collections.abc import Sequence

from .. import conversation
from ..seat import SeatAction
from .table import Table

_CAUSES = {"LEFT": "LEFT", "TIMEOUT": "HARD_TIMEOUT"}


def finish(table: Table, seat: str, best: Sequence[str], chips: int) -> list[SeatAction]:
    """The `best` each have `chips`."""
    stacks = {name: table.hand.stacks.get(name, 0) for name in (*table.seats, *best)}
    # Nobody beaten has as much as the winner; the original does not tell us whom it has expelled.
    parts = {
        name: [chips if name in best else stack if stack < chips else 0]
        for name, stack in stacks.items()
    }
    *others, last = best
    leaders = f"{', '.join(others)} and {last} each have" if others else f"{last} has"
    reasons = [f"{leaders} {chips} chips after hand {table.hand_number}"]
    # What the last one left does wrong costs him nothing.
    expelled = {name: why for name, why in table.expelled.items() if name not in best}
    reasons += (f"{name} was expelled: {why}" for name, why in expelled.items())
    causes = {name: _CAUSES.get(why, "RULE_VIOLATION") for name, why in expelled.items()}
    return conversation.finish(seat, best, "; ".join(reasons), ["Chips"], parts, causes)
