"""The order of the check: early, and what could end the game after what cannot."""

from collections.abc import Awaitable, Callable
from functools import partial

from turnwire.engines.kierki.rules import SEATS, TRICKS, seat_after

from ...server_check import Bench, Finding, Unreachable, Verdict
from ...wording import counted
from . import cards, points, probes
from .judge import PLAY, SCORES
from .table import PATIENCE, Stuck, Table, Turn
from .wording import card_message, quote

Probe = Callable[[], Awaitable[str | None]]

_TRIES_AFTER_A_FAILURE = 3


async def check_server(bench: Bench, server_timeout: float) -> None:
    await _Script(Table(bench, server_timeout)).run()


class _Script:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._verdicts: dict[str, Verdict] = {}
        self._harmless: set[str] = set()
        """The kinds of bad card after which the game stood as before."""

        self._is_shaken = False
        """Whether a probe of this turn has failed, and so explains a game that stops."""

    async def run(self) -> None:
        table, why = self._table, "the game gave no chance to try it"
        try:
            await self._sit_down()
            while turn := await self._next_turn():
                for point, probe in self._probes(turn).items():
                    if probe and point not in self._verdicts and not turn.is_over:
                        await self._try(point, probe)
                await self._play(turn)
            self._finish()
        except (Stuck, Unreachable) as stop:
            why = "the game stopped too early"
            if points.SEATING not in self._verdicts:
                self._report(points.SEATING, Verdict.FAILED, str(stop))
            else:
                self._hear_judge()
                if table.judge.follows_play and not self._is_shaken:
                    self._report(PLAY, Verdict.FAILED, str(stop))
        for point in points.FIXES:
            self._report(point, Verdict.NOT_CHECKED, why)

    async def _sit_down(self) -> None:
        table = self._table
        for seat in "NS":
            table.players[seat] = await table.connect(seat)
        await table.pause()
        self._expect_waiting()
        await self._try(points.BUSY_SEAT, partial(probes.busy_seat, table, "S"))
        if table.has_sent_busy:
            await self._try(points.SPLIT_IAM, partial(probes.iam_in_pieces, table, "S"))
        else:
            self._report(points.SPLIT_IAM, Verdict.NOT_CHECKED, "it takes a BUSY to see it")
        for seat in SEATS:
            if seat not in table.players or table.players[seat].is_closed:
                table.players[seat] = await table.connect(seat)
        await table.until(lambda: table.is_dealt, PATIENCE + table.timeout)
        for seat in SEATS:
            if seat not in table.hands:
                account = table.players[seat].account()
                raise Stuck(f"All four seats were asked for. To {seat}, the server {account}")
        self._report(points.SEATING, Verdict.PASSED)

    def _expect_waiting(self) -> None:
        for seat, client in self._table.players.items():
            if client.heard or client.is_closed:
                seen = f"After IAM{seat}, with two seats still free, the server {client.account()}"
                if not client.each("DEAL"):
                    raise Stuck(seen)
                self._report(points.SEATING, Verdict.FAILED, seen)

    def _probes(self, turn: Turn) -> dict[str, Probe | None]:
        """What can be tried in this turn. Two tricks are enough for all, if the hands allow."""
        table, place, is_later = self._table, len(turn.table), turn.number > 1
        refusal = partial(probes.refusal, table, turn)
        own = partial(refusal, turn.seat, turn.number)
        hand = table.hands[turn.seat]
        bad = (
            {
                points.WRONG_NUMBER: (turn.number % TRICKS + 1, turn.card),
                points.WRONG_HAND: (turn.number, table.choose(seat_after(turn.seat, -1), [])),
            }
            if place == 0
            else {}
        )
        found: dict[str, Probe | None] = {
            points.REPEAT: partial(probes.repeated_request, table, turn),
            points.BUSY_TABLE: partial(probes.full_table, table, turn),
            **{point: partial(refusal, turn.seat, *play) for point, play in bad.items()},
        }
        if off_suit := cards.off_suit(hand, turn.table):
            found[points.WRONG_SUIT] = partial(own, off_suit[0])
        if place:
            found[points.SPLIT_CARD] = partial(probes.card_in_pieces, table, turn)
        if is_later and place == 0:
            dealt = table.stories[turn.seat][0].data["cards"]
            if played := [card for card in dealt if card not in hand]:
                found[points.WRONG_AGAIN] = partial(own, played[0])
            if kind := next((point for point in bad if point in self._harmless), None):
                is_answered = self._verdicts[kind] is Verdict.PASSED
                data = card_message(*bad[kind])
                found[points.JOINED] = partial(probes.joined_cards, table, turn, data, is_answered)
        if is_later and place == 1:
            # Its own next card, so that a server that only puts it off still plays a legal game.
            follower = seat_after(turn.seat, 1)
            card = table.choose(follower, [*turn.table, turn.card])
            found[points.WRONG_TURN] = partial(refusal, follower, turn.number, card)
            found[points.RETAKE_ASKED] = partial(probes.retake_when_asked, table, turn)
        if is_later and place == 2:
            found[points.RETAKE_PLAYED] = partial(probes.retake_after_card, table, turn)
        return found

    async def _try(self, point: str, probe: Probe) -> None:
        try:
            self._report(point, Verdict.PASSED, await probe() or "")
            self._harmless.add(point)
        except probes.Unusual as remark:
            self._report(point, Verdict.WARNED, str(remark))
        except (probes.Failed, Unreachable) as failure:
            self._report(point, Verdict.FAILED, str(failure))
            self._is_shaken = True
            if isinstance(failure, probes.Ignored):
                self._harmless.add(point)
            if self._table.hands:
                await self._win_back_seats()

    async def _win_back_seats(self) -> None:
        for seat, client in list(self._table.players.items()):
            if client.is_closed:
                try:
                    await probes.retake(self._table, seat)
                except probes.Failed as failure:
                    raise Stuck(str(failure)) from None

    async def _next_turn(self) -> Turn | None:
        """None after a deal that no other follows."""
        table, players = self._table, self._table.players
        if self._is_shaken:
            await table.pause()  # a card that was not refused may still be played
        await table.until(
            lambda: (table.turn and table.is_dealt) or all(c.is_closed for c in players.values()),
            PATIENCE + table.timeout,
        )
        self._hear_judge()
        if table.turn and table.is_dealt:
            self._is_shaken = False
            table.turn.card = table.choose(table.turn.seat, table.turn.table)
            return table.turn
        if table.judge.is_deal_played:
            return None
        accounts = (f"to {seat} it {client.account()}" for seat, client in players.items())
        raise Stuck(f"In mid-deal the server asked nobody for a card: {'; '.join(accounts)}")

    async def _play(self, turn: Turn) -> None:
        """After a failure the server may hold stale bytes of ours, so it gets further tries."""
        table, data = self._table, card_message(turn.number, turn.card)
        tries = _TRIES_AFTER_A_FAILURE if Verdict.FAILED in self._verdicts.values() else 1
        while not turn.is_over:
            tries -= 1
            client = table.players[turn.seat]
            table.forget()
            table.bench.send(client.number, data)
            await table.until(
                lambda: turn.is_over or client.is_closed or (tries and client.each("WRONG")),  # noqa: B023
                PATIENCE + table.timeout * (not tries),
            )
            if not (turn.is_over or tries):
                raise Stuck(
                    f"{turn.seat} answered {quote(turn.request)} with the legal {quote(data)}, and "
                    f"the game did not go on. To {turn.seat}, the server {client.account()}"
                )
            if not turn.is_over:
                await self._win_back_seats()

    def _hear_judge(self) -> None:
        self._table.judge.catch_up()
        for point, seen in self._table.judge.faults.items():
            self._report(point, Verdict.FAILED, seen)

    def _finish(self) -> None:
        judge = self._table.judge
        for seat in SEATS:
            judge.expect_endings(seat)
        self._hear_judge()
        deals = counted(judge.deals, "deal")
        if judge.follows_play:
            self._report(PLAY, Verdict.PASSED, f"{judge.tricks} tricks in {deals}")
        self._report(PLAY, Verdict.NOT_CHECKED, "the game left the rules at a failure above")
        if not judge.has_gaps:
            self._report(SCORES, Verdict.PASSED, deals)
        left_open = [seat for seat in SEATS if not self._table.players[seat].is_closed]
        if left_open:
            seen = f"No further deal began, and {', '.join(left_open)} stayed connected"
            self._report(points.CLOSING, Verdict.FAILED, seen)
        self._report(points.CLOSING, Verdict.PASSED)

    def _report(self, point: str, verdict: Verdict, seen: str = "") -> None:
        """Only the first verdict on a point counts."""
        if point not in self._verdicts:
            self._verdicts[point] = verdict
            if verdict in (Verdict.FAILED, Verdict.WARNED):
                finding = Finding(point, verdict, seen.rstrip(".") + ".", points.FIXES[point] + ".")
            else:
                finding = Finding(point, verdict, seen)
            self._table.bench.report(finding)
