"""Draws a View as plain text."""

import textwrap
from collections.abc import Sequence

from turnwire.engines.jaipur import (
    SEATS,
    Exchange,
    Move,
    Played,
    RoundResult,
    Sell,
    Take,
    TakeCamels,
    View,
)
from turnwire.engines.jaipur.rules import BONUS_SIZES, NAMES

from ..wording import counted
from .notation import move_words

_ENDINGS = {
    "tokens": "three piles of tokens are empty",
    "deck": "the deck cannot refill the market",
    "turns": "the turn limit is reached",
}


def news(view: View) -> list[str]:
    """The last move, and the round and game that it ended."""
    lines = [_report(view.last)] if view.last else []
    if view.results and (view.is_over or view.round_turn == 0):
        lines += _round_end(view.results[-1])
    if view.is_over:
        seals = " to ".join(map(str, sorted((s.seals for s in view.stalls), reverse=True)))
        verdict = f"{view.winner} wins the game" if view.winner else "The game is drawn"
        lines.append(f"{verdict}, with seals {seals}.")
    return [*lines, ""] if lines else []


def table(view: View, is_public: bool = False) -> list[str]:
    """If it `is_public`, both players look on, and the seat's own secrets stay out."""
    to_move = "the game is over" if view.is_over else f"{view.player} to move"
    lines = [f"Round {view.round}, turn {view.turn} ({view.rules.name} rules): {to_move}", ""]
    lines.append("Player  Seals  Points  Goods tokens  Bonus tokens  Cards  Camels")
    for seat, stall in zip(SEATS, view.stalls, strict=True):
        is_secret = stall.bonuses is None or (is_public and not view.rules.open_bonuses)
        points = f"{stall.goods_points}+?" if is_secret and stall.bonus_sizes else stall.points
        lines.append(
            f"{seat:6}  {stall.seals:5}  {points:>6}  {stall.goods_tokens:12}  "
            f"{len(stall.bonus_sizes):12}  {stall.cards:5}  {stall.herd:6}"
        )
    lines.append("")
    for good, left in view.tokens.items():
        lines.append(f"{good} {NAMES[good]:8} {' '.join(map(str, left)) or '-'}")
    piles = zip(BONUS_SIZES, view.bonuses_left, strict=True)
    lines.append(f"Bonus tokens: {', '.join(f'{n} for {size} cards' for size, n in piles)}")
    return [*lines, f"Deck: {view.deck_size}", "", f"Market: {_cards(view.market)}"]


def hand(view: View) -> list[str]:
    bonuses = " ".join(map(str, view.stall(view.seat).bonuses or ()))
    own = [f"Bonuses of {view.seat}: {bonuses}"] if bonuses else []
    return [f"Hand of {view.seat}: {_cards(view.hand)}", *own]


def choices(moves: Sequence[Move]) -> list[str]:
    """Wrapped between moves only."""
    text = ", ".join(move_words(move).replace(" ", "_") for move in moves)
    return [row.replace("_", " ") for row in textwrap.wrap(text, 79)]


def _cards(cards: str) -> str:
    return " ".join(f"[{card}]" for card in cards) or "no cards"


def _names(cards: str) -> str:
    counts = {card: cards.count(card) for card in cards}
    *others, last = [_some(card, count) for card, count in counts.items()] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def _some(card: str, count: int) -> str:
    return f"{count} {NAMES.get(card, card)}{'s' if count != 1 and card in 'dc' else ''}"


def _report(played: Played) -> str:
    match played.move:
        case Take(good):
            action = f"took {_some(good, 1)}"
        case TakeCamels():
            action = f"took {_some('c', played.camels)}"
        case Exchange(give, take):
            action = f"gave {_names(give)} for {_names(take)}"
        case Sell(good, count):
            bonus = " and a bonus token" if played.bonus_size else ""
            points = sum(played.tokens)
            action = f"sold {_some(good, count)} for {counted(points, 'point')}{bonus}"
    return f"{played.seat} {action}."


def _round_end(result: RoundResult) -> list[str]:
    lines = [f"Round {result.number} is over: {_ENDINGS[result.ending]}."]
    for seat, score in zip(SEATS, result.scores, strict=True):
        parts = f"goods {score.goods_points}, bonuses {sum(score.bonuses)}"
        lines.append(f"  {seat}: {score.points} points ({parts}, camels {score.camel_points})")
    is_tie = len({score.points for score in result.scores}) == 1
    why = ", for having more bonus tokens or else more goods tokens" if is_tie else ""
    return [
        *lines,
        f"{result.winner} wins a seal{why}." if result.winner else "Nobody wins a seal.",
    ]
