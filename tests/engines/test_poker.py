from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnwire.engines import IllegalMove
from turnwire.engines.poker.cards import DECK, MOST_PLAYERS, best_hand, deal, rank, suit
from turnwire.engines.poker.hand import Hand, settle
from turnwire.engines.poker.tournament import Structure, Tournament

BEST_FIRST = [
    ("14S 2S 3S 4S 5S 13S 13D", "5S,4S,3S,2S,14S straightFlush"),
    ("3C 14D 3D 3H 3S 9C 9D", "3C,3D,3H,3S,14D pokerHand"),
    ("4C 9D 4D 4H 9C 9S 14D", "9D,9C,9S,4C,4D house"),
    ("4C 13D 4D 4H 13C 9S 9D", "4C,4D,4H,13D,13C house"),
    ("2H 13H 4H 9H 11H 6H 13D", "13H,11H,9H,6H,4H flush"),
    ("14C 2D 3H 4S 5C 6D 13C", "6D,5C,4S,3H,2D straight"),
    ("14C 2D 3H 4S 5C 14D 13C", "5C,4S,3H,2D,14C straight"),
    ("8S 12D 4D 8H 10H 8C 7C", "8S,8H,8C,12D,10H tripHand"),
    ("5D 13C 5S 6C 4C 13D 4S", "13C,13D,5D,5S,6C twoPairHand"),
    ("3H 5C 4D 9C 8D 3S", "3H,3S,9C,8D,5C pairHand"),
    ("2H 5C 4D 9C 8D", "9C,8D,5C,4D,2H highestCard"),
]


def test_hands_are_named_spelled_and_ordered():
    ranked = [best_hand(cards.split()) for cards, _ in BEST_FIRST]
    assert [f"{','.join(r.cards)} {r.name}" for r in ranked] == [text for _, text in BEST_FIRST]
    assert [r.place for r in ranked] == sorted({r.place for r in ranked})
    assert best_hand(["8C", "14H"])[1:] == (["14H", "8C"], "highestCard")
    assert best_hand(["8C", "8H"]).name == "pairHand"


def name_by_the_book(five):
    ranks = sorted(map(rank, five))
    shape = sorted(Counter(ranks).values(), reverse=True)
    is_run = ranks in ([2, 3, 4, 5, 14], [*range(ranks[0], ranks[0] + 5)])
    if len({*map(suit, five)}) == 1:
        return "straightFlush" if is_run else "flush"
    names = {(4, 1): "pokerHand", (3, 2): "house", (3, 1): "tripHand", (2, 2): "twoPairHand"}
    names |= {(2, 1): "pairHand", (1, 1): "straight" if is_run else "highestCard"}
    return names[shape[0], shape[1]]


def test_the_best_and_the_worst_hand_of_each_kind_have_its_name():
    for ranks in ((2, 3, 4, 5, 7, 14), (9, 10, 11, 12, 13, 14)):
        cards = [card for card in DECK if rank(card) in ranks and card[-1] in "CD"]
        few = [card for card in DECK if rank(card) in (ranks[:3] if ranks[0] == 2 else ranks[3:])]
        for five in (*combinations(cards, 5), *combinations(few, 5)):
            assert best_hand(five).name == name_by_the_book(five)


def test_a_deal_has_each_card_once_and_follows_from_seed_and_hand():
    board, holes = deal(1, 1)
    assert len({*board, *(card for hole in holes for card in hole)}) == 5 + 2 * MOST_PLAYERS
    assert deal(1, 1) == (board, holes) != deal(1, 2) != deal(2, 1)


def betting(hand, *amounts):
    """Who was asked for each amount and who is next, and the hand afterwards."""
    asked = ""
    for amount in amounts:
        asked += hand.player
        hand = hand.after(amount)
    return asked + (hand.player or "."), hand


def test_an_opening_all_in_can_be_called():
    asked, hand = betting(Hand.start({"a": 100, "b": 300}), 100, 100)
    assert (asked, hand.next_round().player) == ("ab.", None)


def test_the_last_raiser_ends_the_round_and_opens_the_next_even_behind_a_fold():
    asked, hand = betting(Hand.start(dict.fromkeys("abcd", 100)), 10, 0, 11, 11, 1)
    assert asked == "abcda."
    assert betting(hand.next_round(), 0, 0, 0)[0] == "cda."


def test_a_short_bet_folds_for_free_unless_it_is_all_in():
    asked, hand = betting(Hand.start({"a": 100, "b": 100, "c": 30, "d": 100}), 50, 30, 30, 50)
    assert asked == "abcd."
    assert (hand.holders, hand.stakes) == ({*"acd"}, {"a": 50, "b": 0, "c": 30, "d": 50})
    assert betting(hand.next_round(), 0, 0)[0] == "ad."


def test_the_big_blind_may_still_raise():
    hand = Hand.start(dict.fromkeys("abc", 100))
    assert hand.blinds(5, 10) == [("a", 5), ("b", 10)]
    assert betting(hand.after_blinds(5, 10), 10, 5, 1, 1, 1)[0] == "cabca."


def test_any_part_of_the_stack_is_legal_and_leaves_the_hand_unchanged():
    hand = Hand.start({"a": 2, "b": 5})
    assert [hand.after(amount).stakes["a"] for amount in hand.legal_moves()] == [0, 1, 2]
    assert hand == Hand.start({"a": 2, "b": 5})
    with pytest.raises(IllegalMove):
        hand.after(3)


@pytest.mark.parametrize(
    ("stakes", "places", "payments"),
    [
        ((100, 100, 100), {"a": 1, "b": 1}, "ac50 aa100 bc50 bb100"),
        (
            (100, 300, 300),
            {"a": 1, "b": 3, "c": 2},
            "ab100 ac100 aa100 ca0 cb200 cc200 ba0 bc0 bb0",
        ),
        ((100, 300, 300), {"a": 1, "b": 1, "c": 2}, "ac50 aa100 bc250 bb300 ca0 cb0 cc0"),
        ((5, 5, 5, 5), {"a": 1, "b": 1}, "ac3 ad2 aa5 bc2 bd3 bb5"),
        ((500, 100), {"a": 2, "b": 1}, "ba100 bb100 ab0 aa400"),
        ((500, 100), {"b": 1}, "ba500 bb100"),
    ],
)
def test_side_pots_and_splits(stakes, places, payments):
    found = settle(dict(zip("abcd", stakes, strict=False)), places)
    assert " ".join(f"{winner}{loser}{amount}" for winner, loser, amount in found) == payments


@given(st.integers(2, 6), st.integers(1, 50), st.integers(0, 9), st.randoms(use_true_random=True))
def test_chips_are_conserved(players, chips, blinds, random):
    names = "abcdef"[:players]
    tournament = Tournament.start(names, Structure(chips, 15, blinds, double_every=4))
    in_play = players * chips

    def checked(following, may_lose_chips=False):
        nonlocal in_play
        amounts = [*following.hand.stacks.values(), *following.hand.stakes.values()]
        assert min(amounts) >= 0
        assert sum(amounts) <= in_play if may_lose_chips else sum(amounts) == in_play
        in_play = sum(amounts)
        return following

    while not tournament.is_over:
        tournament = tournament.next_hand()
        if blinds:
            sizes = tournament.structure.blinds_in(tournament.hand_number)
            tournament = tournament.with_hand(tournament.hand.after_blinds(*sizes))
        while not (hand := tournament.hand).is_over:
            if hand.player is None:
                tournament = checked(tournament.with_hand(hand.next_round()))
            elif random.random() < 0.03:
                name = random.choice(list(hand.stacks))
                tournament = tournament.after_expelling(name)
                in_play -= hand.stacks[name] - tournament.hand.stacks[name]
                checked(tournament)
            else:
                anything = random.choice(hand.legal_moves())
                amount = random.choice([0, anything, *[hand.to_call(hand.player)] * 3])
                tournament = checked(tournament.with_hand(hand.after(amount)))
        payments = settle(
            hand.stakes, {name: random.randint(1, 3) for name in sorted(hand.holders)}
        )
        is_won_by_expelled = bool(hand.holders & tournament.expelled)
        tournament = checked(tournament.after_payments(payments), is_won_by_expelled)
        assert not any(tournament.hand.stakes.values())
