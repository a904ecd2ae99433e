"""Jaipur positions and games for tests."""

from random import Random

from turnwire.adapters.jaipur.strategy import best_move
from turnwire.engines.jaipur import PUBLISHED, State, Trader, new_game
from turnwire.engines.jaipur.rules import ALL_CARDS, GOODS_TOKENS, without


def position(market="ghccc", a="", b="", sold="", deck_size=None, rules=PUBLISHED, **fields):
    """Camels in `a` and `b` go to the herd. A has earned all of `sold`; the deck has the rest."""
    deck = without(ALL_CARDS, market + a + b + sold)[:deck_size]
    tokens = [value for good, pile in GOODS_TOKENS.items() for value in pile[: sold.count(good)]]
    traders = (
        Trader(a.replace("c", ""), a.count("c"), len(tokens), sum(tokens)),
        Trader(b.replace("c", ""), b.count("c")),
    )
    usual = {"deck": deck, "traders": traders, "bonus_piles": rules.bonus_piles}
    return State(market=market, sold=sold, rules=rules, **usual | fields)


def mixed_move(view, random):
    """Good enough to earn bonuses, and random enough to try everything."""
    return best_move(view, random) if random.random() < 0.6 else random.choice(view.legal_moves())


def states_of_a_game(seed, rules=PUBLISHED):
    state, random = new_game(seed, rules), Random(seed)
    yield state
    while not state.is_over:
        state = state.after(mixed_move(state.view(state.player), random))
        yield state
