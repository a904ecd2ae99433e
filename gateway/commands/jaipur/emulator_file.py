"""Reads a state file of the emulator, tobe2098/JaipurEmulator."""

import itertools
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from turnwire.engines.jaipur import CAMEL, GOODS, SEATS, InvalidPosition, Rules, State, Trader
from turnwire.engines.jaipur.chance import deal
from turnwire.engines.jaipur.rules import ALL_CARDS, GOODS_TOKENS, without

_Small = Annotated[int, Meta(ge=0, le=len(ALL_CARDS))]
_Cards = Annotated[list[_Small], Meta(min_length=7, max_length=7)]
"""The number of cards of each kind, from diamonds to camels."""


class _Player(Struct):
    points: int
    seals: _Small
    bonus_tokens: _Small = field(name="bonus tokens")
    goods_tokens: _Small = field(name="goods tokens")


class _File(Struct):
    seed: int
    turn_of: Literal["0", "1"]
    market: _Cards
    good_tk_ptrs: list[int]
    bonus_tk_ptrs: tuple[_Small, _Small, _Small]
    deck_ptr: _Small
    hand_a: _Cards = field(name="hand_plA")
    hand_b: _Cards = field(name="hand_plB")
    player_a: _Player = field(name="playerA")
    player_b: _Player = field(name="playerB")


def read_position(content: dict[str, Any], rules: Rules) -> State:
    """The file's position, with the deck dealt again from its seed. Raises ValueError."""
    try:
        return _position(msgspec.convert(content, _File), rules)
    except InvalidPosition as fault:
        raise ValueError(f"the emulator's file is damaged, or not from Linux: {fault}") from None
    except ValueError as fault:
        raise ValueError(f"the emulator's file is damaged: {fault}") from None


def _position(file: _File, rules: Rules) -> State:
    dealt = deal(rules, file.seed, 1)
    deck, market = dealt.cards[file.deck_ptr :], _letters(file.market)
    sold = without(ALL_CARDS, deck + market + _letters(file.hand_a) + _letters(file.hand_b))
    if file.good_tk_ptrs != [min(sold.count(g), len(GOODS_TOKENS[g])) for g in GOODS]:
        raise InvalidPosition("the goods tokens taken do not match the cards sold")
    piles = list(zip(dealt.bonus_piles, file.bonus_tk_ptrs, strict=True))
    drawn = [value for pile, count in piles for value in pile[:count]]
    held = file.player_a.bonus_tokens + file.player_b.bonus_tokens
    if not len(drawn) == sum(file.bonus_tk_ptrs) == held:
        raise InvalidPosition("the bonus tokens taken do not match those that the players hold")
    state = State(
        market=market,
        deck=deck,
        traders=(),
        bonus_piles=tuple(pile[count:] for pile, count in piles),
        sold=sold,
        player=SEATS[int(file.turn_of)],
        rules=rules,
        seed=file.seed,
        round=1 + file.player_a.seals + file.player_b.seals,
    )
    # The file does not say who has which bonus token, so any split that gives its totals will do.
    for picks in itertools.combinations(range(len(drawn)), file.player_a.bonus_tokens):
        traders = (
            _trader(file.hand_a, file.player_a, [drawn[i] for i in picks]),
            _trader(file.hand_b, file.player_b, [v for i, v in enumerate(drawn) if i not in picks]),
        )
        try:
            return replace(state, traders=traders).checked()
        except InvalidPosition as error:
            fault = error
    raise fault


def _trader(cards: list[int], player: _Player, bonuses: list[int]) -> Trader:
    hand, goods_points = _letters(cards).replace(CAMEL, ""), player.points - sum(bonuses)
    return Trader(hand, cards[-1], player.goods_tokens, goods_points, tuple(bonuses), player.seals)


def _letters(counts: list[int]) -> str:
    return "".join(card * count for card, count in zip(GOODS + CAMEL, counts, strict=True))
