"""Whether the cards, tokens and seals of a position add up."""

from typing import TYPE_CHECKING

from .errors import InvalidPosition
from .rules import (
    ALL_CARDS,
    BONUS_SIZES,
    CAMEL,
    EMPTY_PILES_TO_END,
    GOODS,
    GOODS_TOKENS,
    HAND_LIMIT,
    MARKET_SIZE,
    MOST_ROUNDS,
    NAMES,
    SEALS_TO_WIN,
    SEATS,
    tokens_left,
    without,
)

if TYPE_CHECKING:
    from .state import State


def check_position(state: "State") -> None:
    _need(len(state.traders) == len(SEATS), "there must be two traders")
    _need(state.player in SEATS, f"the player must be A or B, not {state.player!r}")
    _check_cards(state)
    _check_goods_tokens(state)
    _check_bonuses(state)
    _check_progress(state)


def _check_cards(state: "State") -> None:
    cards = state.market + state.deck + state.sold
    for seat, trader in zip(SEATS, state.traders, strict=True):
        _need(CAMEL not in trader.hand, f"{seat}'s camels belong in the herd, not in the hand")
        _need(len(trader.hand) <= HAND_LIMIT, f"{seat} holds more than {HAND_LIMIT} cards")
        _need(not without(trader.seen, trader.hand), f"{seat} lacks a card that was seen taken")
        _need(
            0 <= trader.herd <= ALL_CARDS.count(CAMEL), f"{seat} cannot have {trader.herd} camels"
        )
        cards += trader.hand + CAMEL * trader.herd
    for card in cards:
        _need(card in NAMES, f"{card!r} is not a card")
    for card, name in NAMES.items():
        found, wanted = cards.count(card), ALL_CARDS.count(card)
        _need(found == wanted, f"there are {found} {name} cards, not {wanted}")
    _need(CAMEL not in state.sold, "a camel is among the sold cards")
    is_full = len(state.market) == MARKET_SIZE
    _need(is_full or state.is_over, f"the market has {len(state.market)} cards, not {MARKET_SIZE}")


def _check_goods_tokens(state: "State") -> None:
    taken = sorted(value for g in GOODS for value in GOODS_TOKENS[g][: state.sold.count(g)])
    tokens = sum(trader.goods_tokens for trader in state.traders)
    points = sum(trader.goods_points for trader in state.traders)
    _need(
        (tokens, points) == (len(taken), sum(taken)),
        f"the sold cards earn {len(taken)} goods tokens worth {sum(taken)}, "
        f"but the traders have {tokens} worth {points}",
    )
    for seat, trader in zip(SEATS, state.traders, strict=True):
        count = trader.goods_tokens
        _need(
            count >= 0 and sum(taken[:count]) <= trader.goods_points,
            f"{seat}'s {count} goods tokens cannot be worth {trader.goods_points}",
        )


def _check_bonuses(state: "State") -> None:
    rules = state.rules
    _need(len(state.bonus_piles) == len(BONUS_SIZES), "there must be three bonus piles")
    held = [value for trader in state.traders for value in trader.bonuses]
    for value in held:
        _need(rules.bonus_size(value) > 0, f"no bonus token is worth {value}")
    for size, left, full in zip(BONUS_SIZES, state.bonus_piles, rules.bonus_piles, strict=True):
        found = sorted([*left, *(value for value in held if value in full)])
        _need(
            found == sorted(full), f"the bonus tokens for {size} cards are {found}, not {[*full]}"
        )
    earning = sum(map(rules.bonus_size, held))
    _need(earning <= len(state.sold), "too few cards are sold to earn the traders' bonus tokens")


def _check_progress(state: "State") -> None:
    seals = [trader.seals for trader in state.traders]
    _need(1 <= state.round <= MOST_ROUNDS, f"the round must be from 1 to {MOST_ROUNDS}")
    _need(min(*seals, state.turn, state.round_turn) >= 0, "seals and turns cannot be negative")
    finished = state.round - (not state.is_over)
    _need(sum(seals) <= finished, f"there are more seals than the {finished} finished rounds")
    if not state.is_over:
        empty = sum(not tokens_left(good, state.sold) for good in GOODS)
        _need(max(seals) < SEALS_TO_WIN, f"{SEALS_TO_WIN} seals have ended the game")
        _need(empty < EMPTY_PILES_TO_END, f"{empty} empty piles of tokens have ended the round")
        _need(state.round_turn < state.rules.turn_limit, "the turn limit has ended the round")


def _need(is_so: bool, fault: str) -> None:
    if not is_so:
        raise InvalidPosition(fault)
