import itertools
import pickle
from collections import Counter
from dataclasses import replace

import pytest

from tests.support.jaipur import position, states_of_a_game
from turnwire.engines import IllegalMove, jaipur
from turnwire.engines.jaipur import (
    EMULATOR,
    PUBLISHED,
    Exchange,
    InvalidPosition,
    RoundResult,
    Score,
    Sell,
    Take,
    TakeCamels,
    Trader,
    new_game,
)

each_variant = pytest.mark.parametrize("rules", [PUBLISHED, EMULATOR], ids=lambda r: r.name)
NEARLY_OUT = "dddddggggg"


@pytest.mark.parametrize(
    ("hand", "move", "rule", "emulator_allows"),
    [
        ("d", Take("d"), "NotInMarket", False),
        ("d", Take("z"), "UnknownCard", False),
        ("d", Take("gold"), "UnknownCard", False),
        ("d", Take(""), "UnknownCard", False),
        ("d", Take("c"), "CamelsNotAllowed", False),
        ("ddppllh", Take("g"), "HandFull", False),
        ("ddppllcc", Exchange("cc", "gh"), "HandFull", False),
        ("d", Sell("d", 1), "SaleTooSmall", True),
        ("l", Sell("l", 0), "SaleTooSmall", False),
        ("l", Sell("l", 2), "NotInHand", False),
        ("cc", Sell("c", 2), "CamelsNotAllowed", False),
        ("dc", Exchange("cc", "gh"), "NotInHand", False),
        ("dd", Exchange("dd", "gg"), "NotInMarket", False),
        ("dd", Exchange("dd", "gc"), "CamelsNotAllowed", False),
        ("dd", Exchange("d", "gh"), "UnequalExchange", False),
        ("d", Exchange("d", "g"), "ExchangeTooSmall", True),
        ("d", Exchange("", ""), "ExchangeTooSmall", True),
        ("dg", Exchange("dg", "gh"), "SameGoodBothWays", True),
    ],
)
def test_a_refusal_names_its_rule(hand, move, rule, emulator_allows):
    with pytest.raises(getattr(jaipur, rule)) as refusal:
        position(a=hand).after(move)
    assert (refusal.value.rule, isinstance(refusal.value, IllegalMove)) == (rule, True)
    if emulator_allows:
        assert position(a=hand, rules=EMULATOR).after(move).player == "B"
    else:
        with pytest.raises(getattr(jaipur, rule)):
            position(a=hand, rules=EMULATOR).after(move)


def test_camels_need_to_be_there_but_need_no_room_in_the_hand():
    with pytest.raises(jaipur.NotInMarket, match="no camel"):
        position("ddggs").after(TakeCamels())
    state = position(a="ddppllh").after(TakeCamels())
    assert (state.trader("A").herd, state.market, state.last.drawn) == (3, "dddgh", "ddd")


@pytest.mark.parametrize(
    ("sold", "count", "tokens", "bonuses"),
    [
        ("", 2, (4, 3), ()),
        ("", 3, (4, 3, 2), (1,)),
        ("", 4, (4, 3, 2, 1), (4,)),
        ("", 7, (4, 3, 2, 1, 1, 1, 1), (8,)),
        ("lllllll", 3, (1, 1), (1,)),
    ],
)
def test_what_a_sale_earns(sold, count, tokens, bonuses):
    state = position(b="l" * count, sold=sold, player="B").after(Sell("l", count))
    assert state.trader("B") == Trader("", 0, len(tokens), sum(tokens), bonuses)
    assert state.last.tokens == tokens


def test_an_empty_bonus_pile_gives_nothing():
    state = position(a="lll", bonus_piles=((), (4,), (8,))).after(Sell("l", 3))
    assert (state.trader("A").bonuses, state.last.bonus_size) == ((), None)


def test_a_deck_that_is_emptied_exactly_does_not_end_the_round():
    emptied = position(deck_size=3).after(TakeCamels())
    assert (emptied.round, emptied.deck) == (1, "")
    assert emptied.after(Take("g")).results[0].ending == "deck"
    assert position(deck_size=2).after(TakeCamels()).results[0].ending == "deck"


@pytest.mark.parametrize(("rules", "starter"), [(PUBLISHED, "B"), (EMULATOR, "A")])
def test_the_third_empty_pile_ends_the_round(rules, starter):
    state = position("hpccc", "sssss", "c", NEARLY_OUT, rules=rules).after(Sell("s", 5))
    [result] = state.results
    assert (result.ending, result.winner) == ("tokens", "A")
    assert [s.points for s in result.scores] == [29 + 27 + 25 + rules.bonus_piles[2][0], 5]
    assert (state.round, state.turn, state.round_turn, state.player) == (2, 1, 0, starter)
    assert [(t.seals, t.goods_points) for t in state.traders] == [(1, 0), (0, 0)]


def test_a_loser_who_ended_the_round_moves_again():
    state = position("hpccc", "", "sssss", NEARLY_OUT, player="B").after(Sell("s", 5))
    assert (state.results[0].winner, state.player) == ("A", "B")


@pytest.mark.parametrize(
    ("a", "b", "winner"),
    [
        (Score(1, 10, (), 5), Score(9, 12, (1, 1), 0), "A"),
        (Score(9, 10, (2,), 0), Score(1, 10, (1, 1), 0), "B"),
        (Score(3, 10, (2,), 0), Score(2, 10, (2,), 0), "A"),
        (Score(2, 10, (2,), 0), Score(2, 11, (1,), 0), None),
    ],
)
def test_ties_go_to_bonus_tokens_and_then_goods_tokens(a, b, winner):
    assert RoundResult(1, "deck", (a, b)).winner == winner


def test_players_who_only_exchange_are_stopped():
    state = position("ghccc", "dd", "ss")
    cycle = [Exchange("dd", "gh"), Exchange("ss", "dd"), Exchange("gh", "ss")]
    for move in itertools.islice(itertools.cycle(cycle), PUBLISHED.turn_limit):
        assert state.round == 1
        state = state.after(move)
    [result] = state.results
    assert (result.ending, result.winner, state.round) == ("turns", None, 2)
    assert [trader.seals for trader in state.traders] == [0, 0]


def test_a_game_of_nothing_but_ties_ends_in_a_draw():
    rules = replace(EMULATOR, turn_limit=1)
    state = position(rules=rules, round=10).after(Exchange("", ""))
    assert (state.is_over, state.winner, state.legal_moves()) == (True, None, [])


@each_variant
@pytest.mark.parametrize("seed", range(5))
def test_every_position_of_a_game_adds_up(rules, seed):
    for state in states_of_a_game(seed, rules):
        assert state.checked() == state
    assert (
        state.trader(state.winner).seals
        == 2
        == [r.winner for r in state.results].count(state.winner)
    )
    with pytest.raises(jaipur.GameOver):
        state.after(TakeCamels())


@each_variant
def test_the_listed_moves_are_all_that_the_rules_allow_and_each_once(rules):
    def parts(cards):
        return {"".join(p) for n in range(6) for p in itertools.combinations(cards, n)}

    for state in list(states_of_a_game(3, rules))[:-1:4]:
        own = state.trader(state.player)
        candidates = [TakeCamels(), *map(Take, "dgsphlc")]
        candidates += itertools.starmap(Sell, itertools.product("dgsphlc", range(9)))
        sides = itertools.product(parts(own.hand + "c" * min(own.herd, 5)), parts(state.market))
        candidates += (Exchange(give, take) for give, take in sides if len(give) == len(take))
        allowed = set()
        for move in candidates:
            try:
                state.view(state.player).check_move(move)
            except jaipur.Refusal:
                continue
            if isinstance(move, Exchange):
                give, take = Counter(move.give), Counter(move.take)
                move = Exchange(
                    "".join((give - take).elements()), "".join((take - give).elements())
                )
            allowed.add(move)
        assert Counter(state.legal_moves()) == Counter(allowed)


@each_variant
def test_a_reshuffled_copy_looks_the_same_and_adds_up(rules):
    for state in list(states_of_a_game(5, rules))[::3]:
        for seat in "AB":
            copy = state.reshuffled(seat, state.turn)
            assert copy.checked().view(seat) == state.view(seat)


def test_a_reshuffled_copy_changes_every_secret_and_depends_on_none():
    state = next(
        s
        for s in states_of_a_game(0)
        if s.trader("B").bonuses and len(s.trader("B").hand) > len(s.trader("B").seen)
    )
    copies = [state.reshuffled("A", seed) for seed in range(30)]
    for secret in ("deck", "bonus_piles", "seed"):
        assert len({getattr(copy, secret) for copy in copies}) > 1
    for secret in ("hand", "bonuses"):
        assert len({getattr(copy.trader("B"), secret) for copy in copies}) > 1
    assert {copy.reshuffled("A", 7) for copy in copies} == {copies[7]}
    assert state.view("A").stall("B").bonuses is None


def test_a_reshuffled_deck_has_its_camels_anywhere():
    state = new_game(1)
    decks = [state.reshuffled("A", seed).deck for seed in range(600)]
    expected = len(decks) * state.deck.count("c") / len(state.deck)
    for place in (0, 20, -1):
        assert sum(deck[place] == "c" for deck in decks) == pytest.approx(expected, rel=0.3)


def test_a_copy_goes_on_exactly_as_the_original():
    states = list(states_of_a_game(2))
    for copy in (states[9].copy(), pickle.loads(pickle.dumps(states[9]))):
        for state in states[10:]:
            copy = copy.after(state.last.move)
        assert copy == states[-1]


def test_a_seed_gives_the_same_deals_for_ever():
    state = new_game(1)
    assert (state.market, state.traders) == ("ghccc", (Trader("dgsh", 1), Trader("pphll", 0)))
    while not state.is_over:
        state = state.after(state.legal_moves()[0])
    scores = [[(s.points, s.bonuses) for s in result.scores] for result in state.results]
    assert (state.turn, scores) == (
        141,
        [[(59, (3, 1, 6)), (50, (4,))], [(56, (4,)), (63, (1,))], [(59, (4,)), (67, (1, 6))]],
    )


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"deck_size": 30}, "there are 6 cloth cards, not 8"),
        ({"market": "ghcc"}, "the market has 4 cards"),
        ({"market": "ghccx"}, "'x' is not a card"),
        ({"a": "llllllll"}, "A holds more than 7"),
        ({"sold": "c"}, "a camel is among the sold"),
        ({"sold": NEARLY_OUT + "sssss"}, "3 empty piles"),
        ({"player": "C"}, "must be A or B"),
        ({"traders": (Trader(),)}, "two traders"),
        ({"traders": (Trader(seen="d"), Trader())}, "A lacks a card"),
        ({"traders": (Trader(goods_points=3), Trader())}, "the traders have 0 worth 3"),
        ({"sold": "d", "traders": (Trader("", 0, 1, 0), Trader("", 0, 0, 7))}, "cannot be worth"),
        ({"traders": (Trader(bonuses=(7,)), Trader())}, "no bonus token is worth 7"),
        ({"traders": (Trader(bonuses=(1,)), Trader())}, "bonus tokens for 3 cards"),
        ({"traders": (Trader(seals=1), Trader())}, "more seals than"),
        ({"traders": (Trader(seals=2), Trader()), "round": 3}, "have ended the game"),
        ({"round_turn": 500}, "turn limit"),
    ],
)
def test_a_given_position_is_checked(changes, fault):
    with pytest.raises(InvalidPosition, match=fault):
        position(**changes).checked()


def test_a_given_position_may_have_its_cards_in_any_order():
    assert position("cchcg", "lcd").checked() == position("ghccc", "dlc")
