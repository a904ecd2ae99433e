"""The full state of a game, and how a move changes it."""

from dataclasses import dataclass, replace
from random import Random

from ..picking import pick_move
from . import moves
from .chance import HashShuffle, Shuffle, deal
from .consistency import check_position
from .errors import GameOver
from .moves import Exchange, Move, Sell, Take, TakeCamels
from .rules import (
    BONUS_SIZES,
    CAMEL,
    CAMEL_TOKEN,
    EMPTY_PILES_TO_END,
    FIRST_CARDS,
    FIRST_MARKET_CAMELS,
    GOODS,
    MARKET_SIZE,
    MOST_ROUNDS,
    PUBLISHED,
    SEALS_TO_WIN,
    SEATS,
    Ending,
    RoundResult,
    Rules,
    Score,
    in_order,
    leader,
    opponent,
    tokens_left,
    without,
)
from .view import Played, Public, Stall, View, public_fields


@dataclass(frozen=True, slots=True)
class Trader:
    """What one player owns."""

    hand: str = ""
    herd: int = 0
    goods_tokens: int = 0
    goods_points: int = 0
    bonuses: tuple[int, ...] = ()
    seals: int = 0
    seen: str = ""
    """The part of the hand that the opponent knows of, from watching the market."""

    def stall(self, rules: Rules, is_own: bool) -> Stall:
        sizes = tuple(map(rules.bonus_size, self.bonuses))
        bonuses = self.bonuses if is_own or rules.open_bonuses else None
        earned = self.goods_tokens, self.goods_points, sizes, bonuses, self.seals
        return Stall(len(self.hand), self.seen, self.herd, *earned)

    def trading(self, give: str, take: str) -> "Trader":
        goods = take.replace(CAMEL, "")
        return replace(
            self,
            hand=in_order(without(self.hand, give) + goods),
            seen=in_order(without(self.seen, give) + goods),
            herd=self.herd + take.count(CAMEL) - give.count(CAMEL),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class State(Public):
    """A whole position, hidden cards included. Call `checked` on one that was built by hand."""

    deck: str
    """Top first, as are the bonus piles."""

    traders: tuple[Trader, ...]
    """A, then B."""

    bonus_piles: tuple[tuple[int, ...], ...]
    seed: int = 0
    """Deals the rounds to come."""

    @property
    def winner(self) -> str | None:
        """None until the game is over, and in a draw."""
        return leader(*((trader.seals,) for trader in self.traders)) if self.is_over else None

    def trader(self, seat: str) -> Trader:
        return self.traders[SEATS.index(seat)]

    def legal_moves(self) -> list[Move]:
        own = self.trader(self.player)
        return (
            [] if self.is_over else moves.legal_moves(self.rules, self.market, own.hand, own.herd)
        )

    def count_moves(self) -> int:
        """The length of `legal_moves()`."""
        return len(self.legal_moves())

    def random_move(self, rng: Random) -> Move:
        """One of `legal_moves()`, each as likely. Raises IllegalMove."""
        return pick_move(self.legal_moves(), rng)

    def after(self, move: Move, /) -> "State":
        """Raises a Refusal. A move that ends a round scores it and deals the next."""
        if self.is_over:
            raise GameOver("the game is over")
        own = self.trader(self.player)
        moves.check_move(self.rules, self.market, own.hand, own.herd, move)
        state = _moved(self, own, move)
        ending = _ending(state)
        return _scored(state, ending) if ending else state

    def view(self, seat: str) -> View:
        own = self.trader(seat)
        return View(
            seat=seat,
            hand=own.hand,
            stalls=tuple(self.trader(s).stall(self.rules, s == seat) for s in SEATS),
            deck_size=len(self.deck),
            bonuses_left=tuple(map(len, self.bonus_piles)),
            **public_fields(self),
        )

    def copy(self) -> "State":
        """An exact copy. A State never changes, so keeping a reference works as well."""
        return replace(self)

    def reshuffled(self, seat: str, seed: int) -> "State":
        """A copy that looks the same to `seat`, with all that it cannot see drawn anew."""
        return imagine(self.view(seat), seed)

    def checked(self) -> "State":
        """This position with its cards in order; or InvalidPosition."""
        check_position(self)
        traders = (replace(t, hand=in_order(t.hand), seen=in_order(t.seen)) for t in self.traders)
        return replace(
            self, market=in_order(self.market), sold=in_order(self.sold), traders=tuple(traders)
        )


def new_game(seed: int, rules: Rules = PUBLISHED) -> State:
    return _dealt(rules, seed, 1, seals=(0, 0))


def imagine(view: View, seed: int) -> State:
    """One of the positions that look like `view`, chosen by `seed`."""
    return replace(fill_in(view, HashShuffle(f"{seed} imagined")), seed=seed)


def fill_in(view: View, shuffle: Shuffle) -> State:
    """Makes up what `view` hides. What `shuffle` puts first lies on top of the deck or its pile.

    The opponent's hidden cards and bonuses come from the back.
    """
    piles = {
        size: list(pile) for size, pile in zip(BONUS_SIZES, view.rules.bonus_piles, strict=True)
    }
    for value in (value for stall in view.stalls for value in stall.bonuses or ()):
        for pile in piles.values():
            if value in pile:
                pile.remove(value)
    piles = {size: shuffle(pile) for size, pile in piles.items()}
    unseen, traders = "".join(shuffle(view.unseen)), []
    for seat, stall in zip(SEATS, view.stalls, strict=True):
        hand, bonuses = view.hand, stall.bonuses
        if seat != view.seat:
            secret = unseen.replace(CAMEL, "")[::-1][: stall.cards - len(stall.seen)]
            hand, unseen = in_order(stall.seen + secret), without(unseen, secret)
        if bonuses is None:
            bonuses = tuple(piles[size].pop() for size in stall.bonus_sizes if piles.get(size))
        earned = stall.goods_tokens, stall.goods_points, bonuses, stall.seals
        traders.append(Trader(hand, stall.herd, *earned, stall.seen))
    # Shuffled again, because taking only goods from the back has left too many camels there.
    deck, bonus_piles = "".join(shuffle(unseen)), tuple(map(tuple, piles.values()))
    return State(deck=deck, traders=tuple(traders), bonus_piles=bonus_piles, **public_fields(view))


def _dealt(rules: Rules, seed: int, round: int, seals: tuple[int, ...]) -> State:
    dealt = deal(rules, seed, round)
    shown = MARKET_SIZE - FIRST_MARKET_CAMELS
    deck, traders = dealt.cards[shown:], []
    for count in seals:
        cards, deck = deck[:FIRST_CARDS], deck[FIRST_CARDS:]
        traders.append(Trader(in_order(cards.replace(CAMEL, "")), cards.count(CAMEL), seals=count))
    return State(
        market=in_order(dealt.cards[:shown] + CAMEL * FIRST_MARKET_CAMELS),
        deck=deck,
        traders=tuple(traders),
        bonus_piles=dealt.bonus_piles,
        player=dealt.starter,
        rules=rules,
        seed=seed,
        round=round,
    )


def _moved(state: State, own: Trader, move: Move) -> State:
    market, deck, sold, piles = state.market, state.deck, state.sold, state.bonus_piles
    match move:
        case Take() | TakeCamels():
            taken = move.good if isinstance(move, Take) else CAMEL * market.count(CAMEL)
            drawn = deck[: len(taken)] if len(taken) <= len(deck) else ""
            market, deck = in_order(without(market, taken) + drawn), deck[len(drawn) :]
            own, played = (
                own.trading("", taken),
                Played(state.player, move, taken.count(CAMEL), drawn),
            )
        case Exchange(give, take):
            market = in_order(without(market, take) + give)
            own, played = own.trading(give, take), Played(state.player, move)
        case Sell(good, count):
            tokens, sold = tokens_left(good, sold)[:count], in_order(sold + good * count)
            size = min(count, BONUS_SIZES[-1])
            by_size = dict(zip(BONUS_SIZES, piles, strict=True))
            bonus = by_size.get(size, ())[:1]
            piles = tuple(pile[1:] if n == size else pile for n, pile in by_size.items())
            own = replace(
                own.trading(good * count, ""),
                goods_tokens=own.goods_tokens + len(tokens),
                goods_points=own.goods_points + sum(tokens),
                bonuses=own.bonuses + bonus,
            )
            played = Played(state.player, move, tokens=tokens, bonus_size=size if bonus else None)
    return replace(
        state,
        market=market,
        deck=deck,
        sold=sold,
        bonus_piles=piles,
        traders=tuple(own if seat == state.player else state.trader(seat) for seat in SEATS),
        player=opponent(state.player),
        turn=state.turn + 1,
        round_turn=state.round_turn + 1,
        last=played,
    )


def _ending(state: State) -> Ending | None:
    if len(state.market) < MARKET_SIZE:
        return "deck"
    if sum(not tokens_left(good, state.sold) for good in GOODS) >= EMPTY_PILES_TO_END:
        return "tokens"
    return "turns" if state.round_turn >= state.rules.turn_limit else None


def _scored(state: State, ending: Ending) -> State:
    herder = leader(*((trader.herd,) for trader in state.traders))
    traders = dict(zip(SEATS, state.traders, strict=True))
    scores = (
        Score(t.goods_tokens, t.goods_points, t.bonuses, CAMEL_TOKEN if seat == herder else 0)
        for seat, t in traders.items()
    )
    result = RoundResult(state.round, ending, tuple(scores))
    if winner := result.winner:
        traders[winner] = replace(traders[winner], seals=traders[winner].seals + 1)
    results, seals = (*state.results, result), tuple(t.seals for t in traders.values())
    if max(seals) >= SEALS_TO_WIN or state.round >= MOST_ROUNDS:
        return replace(state, traders=tuple(traders.values()), results=results)
    # After a complete tie, the turn simply passes.
    starter = opponent(winner) if winner else state.player
    return replace(
        _dealt(state.rules, state.seed, state.round + 1, seals),
        player=opponent(state.player) if state.rules.ender_starts else starter,
        turn=state.turn,
        last=state.last,
        results=results,
    )
