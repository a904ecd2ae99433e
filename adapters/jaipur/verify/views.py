"""Computes the View that a seat must be shown next, taking chance from what the server showed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from turnwire.engines.jaipur import (
    CAMEL,
    SEATS,
    Exchange,
    InvalidPosition,
    Move,
    Rules,
    Sell,
    State,
    View,
    new_game,
)
from turnwire.engines.jaipur.rules import (
    FIRST_CARDS,
    FIRST_MARKET_CAMELS,
    in_order,
    opponent,
    without,
)
from turnwire.engines.jaipur.state import fill_in

T = TypeVar("T")


def first_view(shown: View, rules: Rules) -> View:
    """Raises InvalidPosition, as do the others here."""
    fresh = new_game(0, rules).view(shown.seat)
    return _dealt(replace(fresh, player=shown.player) if rules.emulator_shuffle else fresh, shown)


def next_view(before: View, move: Move, shown: View) -> View:
    """Raises a Refusal too."""
    view = _stacked(before, move, shown).after(move).view(before.seat)
    return view if view.round == before.round else _dealt(view, shown)


def shared_view(first: View, second: View) -> View:
    """What `second` must be, given its own secrets and the other seat's View of that moment."""
    secrets = {"seen": second.hand, "bonuses": second.stall(second.seat).bonuses}
    state = fill_in(_with_stall(first, second.seat, **secrets), list).checked()
    return _with_stall(state.view(second.seat), second.seat, seen=first.stall(second.seat).seen)


def _dealt(fresh: View, shown: View) -> View:
    """The start of a round, with the cards that were shown."""
    if shown.market.count(CAMEL) < FIRST_MARKET_CAMELS:
        raise InvalidPosition(f"a round starts with {FIRST_MARKET_CAMELS} camels in the market")
    view = replace(fresh, market=shown.market, hand=shown.hand)
    for seat in SEATS:
        cards = min(shown.stall(seat).cards, FIRST_CARDS)
        view = _with_stall(view, seat, cards=cards, herd=FIRST_CARDS - cards)
    return fill_in(view, list).checked().view(view.seat)


def _stacked(before: View, move: Move, shown: View) -> State:
    """A position that looks like `before`, and in which the move can bring what was shown."""
    view, other = before, opponent(before.seat)
    if before.player == other:
        stall = before.stall(other)
        seen = in_order(stall.seen + without(_goods_needed(move), stall.seen))
        if len(seen) > stall.cards:
            raise InvalidPosition(f"{other} holds {stall.cards} cards, so they cannot be {seen}")
        view = _with_stall(view, other, seen=seen)
    on_top: list[object] = [*shown.last.drawn] if shown.last else []
    ended = next((result for result in shown.results if result.number == before.round), None)
    for index, seat in enumerate(SEATS):
        values = ended.scores[index].bonuses if ended else shown.stall(seat).bonuses
        held = len(before.stall(seat).bonus_sizes)
        if values is not None:
            on_top += values[held:]
            if before.stall(seat).bonuses is None:
                view = _with_stall(view, seat, bonuses=values[:held])
    if missing := without(shown.last.drawn if shown.last else "", view.unseen):
        raise InvalidPosition(f"no {missing[0]} was left to draw")

    def stack(items: Sequence[T], /) -> list[T]:
        rest = list(items)
        top = [rest.pop(i) for wanted in on_top if (i := _place(rest, wanted)) is not None]
        return top + rest

    return fill_in(view, stack).checked()


def _place(items: Sequence[object], wanted: object) -> int | None:
    return items.index(wanted) if wanted in items else None


def _goods_needed(move: Move) -> str:
    if isinstance(move, Sell):
        return move.good * move.count
    return move.give.replace(CAMEL, "") if isinstance(move, Exchange) else ""


def _with_stall(view: View, seat: str, **changes: Any) -> View:
    stalls = (replace(view.stall(s), **changes) if s == seat else view.stall(s) for s in SEATS)
    return replace(view, stalls=tuple(stalls))
