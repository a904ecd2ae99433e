"""Checks recorded kierki tables, of which one to four seats may be in the recording."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct, structs

from turnwire.engines.kierki.rules import SEATS, TRICKS

from ...playback import CannotVerify, Disagreement, Passed, Tally
from .. import messages
from ..messages import Busy, Deal, Iam, Score, Taken, Total, Trick, Wrong
from .deal import DealRecord, spell_points

_MOST_UNANSWERED = 1000
# A server has one table. Where a gateway recorded thousands, searching all would take too long.
_NEWEST_TABLES = 100


@dataclass(eq=False)
class _TableRecord:
    first_deal: DealRecord
    deal: DealRecord
    players: dict[str, "_Player"] = field(default_factory=dict)


@dataclass(eq=False)
class _Player:
    """One connection. The others at its table may have heard more or less so far."""

    seat: str | None = None
    has_sent_junk: bool = False
    table: _TableRecord | None = None
    deal: DealRecord | None = None
    tricks_seen: int = 0
    endings: set[type[Struct]] = field(default_factory=set)
    request: Trick | None = None
    has_been_asked: bool = False
    unanswered: deque[Trick] = field(default_factory=lambda: deque(maxlen=_MOST_UNANSWERED))
    """Cards that may still earn a WRONG."""

    offered: set[str] = field(default_factory=set)
    sure_card: str | None = None
    """The card of this trick that the server has to accept."""

    owed_refusals: int = 0


class KierkiReferee:
    """Assigns each connection to a table, and checks its messages against that table's deal."""

    def __init__(self, tally: Tally, options: Mapping[str, Any]) -> None:
        self._tally = tally
        self._players: dict[int, _Player] = {}
        self._tables: list[_TableRecord] = []
        self._waiting: dict[str, set[_Player]] = {seat: set() for seat in SEATS}
        self._has_lost_table = False
        """Whether all seats left in mid-deal, so that they may come back to its totals."""

    def hear(self, passed: Passed, /) -> None:
        if passed.message is None:
            # A client that has only stopped sending is still told things.
            if passed.from_server:
                self._unseat(self._players.pop(passed.connection, None))
            elif player := self._players.get(passed.connection):
                player.sure_card = None
            return
        player = self._players.setdefault(passed.connection, _Player())
        try:
            parsed = messages.read(passed.message)
        except ValueError as error:
            if passed.from_server:
                raise Disagreement(f"the server's message is malformed: {error}") from None
            player.has_sent_junk = True
            return
        if passed.from_server:
            self._from_server(player, parsed)
        elif isinstance(parsed, Iam):
            self._unseat(player)
            player = self._players[passed.connection] = _Player(parsed.seat)
            self._waiting[parsed.seat].add(player)
        elif isinstance(parsed, Trick) and len(parsed.cards) == 1:
            _offer(player, parsed)

    def finish(self) -> None:
        for player in self._players.values():
            self._unseat(player)

    def _from_server(self, player: _Player, parsed: Struct) -> None:
        seat, deal = player.seat, player.deal
        if isinstance(parsed, Busy) and deal is None:
            if seat and seat not in parsed.seats:
                raise Disagreement(f"{seat} is refused, but is not among the busy seats")
        elif isinstance(parsed, Wrong):
            self._refusal(player, parsed)
        elif seat is None:
            why = "is malformed" if player.has_sent_junk else "is not in it"
            raise CannotVerify(f"a connection's IAM {why}, so its seat is not known")
        elif isinstance(parsed, Deal):
            self._new_deal(player, seat, parsed)
        elif isinstance(parsed, Score) and deal:
            self._score(player, deal, parsed)
        elif isinstance(parsed, Trick | Taken) and deal and not player.endings:
            if parsed.number != player.tricks_seen + 1:
                raise Disagreement(f"the trick in play is number {player.tricks_seen + 1}")
            if isinstance(parsed, Taken):
                self._taken(player, seat, deal, parsed)
            else:
                deal.asked(seat, parsed.number, parsed.cards)
                player.request, player.has_been_asked = parsed, True
            self._tally.states += 1
        else:
            when = "at this point" if deal else "before DEAL"
            raise Disagreement(f"a server does not send this {when}")

    def _new_deal(self, player: _Player, seat: str, parsed: Deal) -> None:
        table = player.table or self._find_table(seat, parsed)
        last = player.deal or table.deal
        if player.deal and player.endings != {Score, Total}:
            raise Disagreement("a deal begins, but the last one has no SCORE and TOTAL")
        if not player.deal and last.is_scored and table.first_deal.was_played_from(seat, parsed):
            last = table.first_deal  # clients' logs that were put one after the other
        elif player.deal or last.is_scored:
            if last.next is None:
                last.next = table.deal = DealRecord(parsed, last.totals)
            last = last.next
        last.dealt(seat, parsed)
        self._waiting[seat].discard(player)
        table.players[seat] = player
        player.table, player.deal, player.tricks_seen = table, last, 0
        player.endings.clear()
        self._tally.states += 1

    def _find_table(self, seat: str, parsed: Deal) -> _TableRecord:
        for table in self._tables[-_NEWEST_TABLES:]:
            # A traffic log shows no hang-ups, so a seat may seem taken when it is retaken.
            retakes = len(table.players) > 1 and table.deal.is_dealt_as(seat, parsed)
            if seat not in table.players or retakes:
                return table
        self._tally.games += 1
        is_start = all(self._waiting.values()) and not self._has_lost_table
        deal = DealRecord(parsed, dict.fromkeys(SEATS, 0) if is_start else None)
        self._tables.append(_TableRecord(deal, deal))
        return self._tables[-1]

    def _unseat(self, player: _Player | None) -> None:
        if player is None or player.seat is None:
            return
        self._waiting[player.seat].discard(player)
        table = player.table
        if table is None or table.players.get(player.seat) is not player:
            return
        del table.players[player.seat]
        if player.deal and player.deal.is_scored and player.endings != {Score, Total}:
            self._tally.gap("deals of which a seat got no SCORE or no TOTAL")
        if not table.players:
            self._tables.remove(table)
            if not table.deal.is_scored:
                self._has_lost_table = True
                self._tally.gap("deals that break off")

    def _taken(self, player: _Player, seat: str, deal: DealRecord, parsed: Taken) -> None:
        if deal.taken(parsed):
            self._tally.moves += len(parsed.cards)
        card = deal.card_of(seat, parsed.number)
        if player.sure_card not in (None, card):
            raise Disagreement(f"{seat} played {player.sure_card}, not {card}")
        # Until it is first asked, a newcomer hears of cards that whoever sat here before played.
        if player.has_been_asked and card not in player.offered:
            raise Disagreement(f"{seat} never sent {card} for this trick")
        if player.sure_card and player.owed_refusals:
            raise Disagreement(
                f"{seat} got no WRONG for the bad card {player.unanswered[0].cards[0]}"
            )
        if (
            player.sure_card is None
            and (accepted := Trick(parsed.number, [card])) in player.unanswered
        ):
            player.unanswered.remove(accepted)
        player.tricks_seen += 1
        player.request, player.sure_card, player.owed_refusals = None, None, 0
        following = (t for t in player.unanswered if t.number == parsed.number % TRICKS + 1)
        player.offered = {trick.cards[0] for trick in following}

    def _refusal(self, player: _Player, parsed: Wrong) -> None:
        if not player.unanswered:
            if player.sure_card:
                raise Disagreement(f"{player.sure_card} is refused, but {player.seat} may play it")
            raise Disagreement("no card was sent that could be refused")
        in_play = player.tricks_seen + 1
        if player.deal and not player.endings and parsed.number != in_play <= TRICKS:
            raise Disagreement(f"the trick in play is number {in_play}")
        player.unanswered.popleft()
        player.owed_refusals = max(0, player.owed_refusals - 1)
        self._tally.refusals += 1

    def _score(self, player: _Player, deal: DealRecord, parsed: Score) -> None:
        if type(parsed) in player.endings:
            raise Disagreement("this comes twice in one deal")
        player.endings.add(type(parsed))
        shown = structs.asdict(parsed)
        if isinstance(parsed, Total):
            if not deal.totalled(shown, player.tricks_seen):
                self._tally.gap("totals that include deals from before the recording")
            return
        if shown != (points := deal.points(player.tricks_seen)):
            raise Disagreement(f"the points of this deal are {spell_points(points)}")
        self._tally.results += not deal.is_scored
        deal.is_scored = True


def _offer(player: _Player, trick: Trick) -> None:
    """A card that crosses a request on the wire may be taken or refused; either is right."""
    [card], request, deal = trick.cards, player.request, player.deal
    player.offered.add(card)
    if request and deal and player.seat and player.sure_card is None:
        good = [
            sent
            for sent in (*player.unanswered, trick)
            if sent.number == request.number
            and not deal.fault_of(player.seat, sent.cards[0], request.number, request.cards)
        ]
        if len(good) == 1 and good[0] is trick:
            player.sure_card, player.owed_refusals = card, len(player.unanswered)
            return
    player.unanswered.append(trick)
