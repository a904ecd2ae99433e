"""Recognises the original dealer's bugs in a message that the rules do not give."""

from collections import Counter

from msgspec import Struct

from turnwire.engines.poker.cards import rank
from turnwire.engines.poker.tournament import Tournament

from ..messages import Bet, Card, Dealing, Go, Won

UNCALLED_ALL_IN = (
    "the original dealer stops the betting once only one player has chips, "
    "even if he has yet to answer"
)
FOLDED_PLAY_ON = "the original dealer lets folded and expelled players bet and show cards again"
BUSTED_PLAY_ON = (
    "the original dealer goes on dealing to players without chips, and asks them to bet"
)
FOLDING_BET_TAKEN = "the original dealer takes the chips of a bet that is too small and so folds"
STALL = "after NOT_A_NUMBER, the original dealer waits for a number from the expelled player"
ENDLESS_ROUND = "the original dealer misses the end of a round if the seat before the raiser folded"
WRONG_SPLIT = "the original dealer divides what remains of a stake, not the whole, among equals"
MISJUDGED = (
    "the original dealer misjudges hands: it sees ties that are none, no straight in ace to five, "
    "and no full house in two triples or a triple with two pairs"
)
LATE_JOIN = "the original dealer seats a player who joins during a hand"


def explain(tournament: Tournament, parsed: Struct | None, receiver: str | None) -> str | None:
    hand = tournament.hand
    match parsed:
        case Dealing(players) if set(players) > set(tournament.standing):
            return BUSTED_PLAY_ON if set(players) <= set(hand.stacks) else None
        case Card() | Won() if hand.player:
            return UNCALLED_ALL_IN if len(hand.holders & {*tournament.standing}) == 1 else None
        case Won(winner) if winner in hand.stacks and winner not in hand.holders:
            return FOLDED_PLAY_ON
        case Go() if receiver:
            return _explain_turn(tournament, receiver)
        case Bet(name, amount) if name == hand.player:
            return FOLDING_BET_TAKEN if 0 < amount < hand.to_call(name) else None
        case Bet(name):
            return _explain_turn(tournament, name)
    return None


def _explain_turn(tournament: Tournament, name: str) -> str | None:
    hand = tournament.hand
    if name not in hand.stacks:
        return None
    if name not in hand.holders:
        return FOLDED_PLAY_ON
    if not hand.stacks[name]:
        return BUSTED_PLAY_ON
    return ENDLESS_ROUND if hand.player is None and len(hand.holders) < len(hand.stacks) else None


def is_misjudged(cards: list[str]) -> bool:
    """Whether the original names the best hand of these cards wrongly."""
    copies = Counter(map(rank, cards))
    groups = sorted((count for count in copies.values() if count > 1), reverse=True)
    return {14, 2, 3, 4, 5} <= {*copies} or groups in ([3, 3], [3, 2, 2])
