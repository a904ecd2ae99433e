"""The text that `turnwire jaipur --rules` prints."""

from turnwire.engines.jaipur import GOODS, Rules
from turnwire.engines.jaipur.rules import ALL_CARDS, BONUS_SIZES, GOODS_TOKENS, MOST_ROUNDS, NAMES

_TEXT = """\
Jaipur, by the {name} rules. Two players trade cards, and sell them for tokens.

  Card        Cards  Tokens, top first
{goods}
  c camel     11     one camel token, worth 5

The market has 5 cards. Each player starts with 5; camels go to the herd, and a
hand holds at most 7 goods. A turn is one of these:

  take g          Take one good from the market. The deck replaces it.
  camels          Take all the camels. The deck replaces them.
  exchange dc pp  Give cards from hand and herd, and take as many goods.
                  {exchange}
  sell l 3        Sell cards of one good, for a token each while any are left.
                  {sale}

A sale of 3 or more also earns a bonus token, {secrecy}:
{bonuses}

A round ends when three piles of goods tokens are empty, when the deck cannot
refill the market, or after {turn_limit} moves. The larger herd takes the camel token.
The higher score wins a seal; a tie goes to more bonus tokens, then to more goods
tokens, then to nobody. {starter} starts the next round.
Two seals win the game; after {most_rounds} rounds, more seals do."""


def rulebook(rules: Rules) -> list[str]:
    goods = (
        f"  {good} {NAMES[good]:9} {ALL_CARDS.count(good):<6} {_row(GOODS_TOKENS[good])}"
        for good in GOODS
    )
    piles = zip(BONUS_SIZES, rules.bonus_piles, strict=True)
    return _TEXT.format(
        name=rules.name,
        goods="\n".join(goods),
        exchange="Any number will do; an exchange of none is a pass."
        if rules.free_exchange
        else "At least 2, and no good may be both given and taken.",
        sale="A single card of any good may be sold."
        if rules.least_precious_sale == 1
        else f"Diamonds, gold and silver need at least {rules.least_precious_sale} cards.",
        secrecy="which both players see" if rules.open_bonuses else "which only its owner sees",
        bonuses="\n".join(f"  {size} cards: {_row(pile)}" for size, pile in piles),
        turn_limit=rules.turn_limit,
        starter="Whoever moved last" if rules.ender_starts else "The loser",
        most_rounds=MOST_ROUNDS,
    ).splitlines()


def _row(values: tuple[int, ...]) -> str:
    return " ".join(map(str, values))
