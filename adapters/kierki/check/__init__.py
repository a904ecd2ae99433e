"""Tests somebody's kierki server from all four seats, within the one game that it plays.

The script here slips each of the `probes` into the first tricks, the riskiest last. `clients` holds
the connections. `game_check` sees only the game itself, so that a failed probe does not count
against play and scores. `points` names what is checked, with the advice for each failure.
"""

import contextlib
from collections.abc import Awaitable, Callable
from functools import partial

from turnwire.engines.kierki.rules import SEATS, TRICKS, seat_after

from ...server_check import Finding, ServerCheck, ServerUnderTest, Unreachable, Verdict
from ...wording import counted
from ..host import DEFAULT_TIMEOUT
from ..messages import card_message, quote
from . import points, probes
from .clients import PATIENCE, Clients, Stuck, Turn, off_suit
from .points import PLAY, SCORES

Probe = Callable[[], Awaitable[str | None]]

_TRIES_AFTER_A_FAILURE = 3
_SKIPPED = "skipped"


async def check_server(server: ServerUnderTest, server_timeout: float) -> None:
    await _Script(Clients(server, server_timeout)).run()


SERVER_CHECK = ServerCheck(check_server, DEFAULT_TIMEOUT, points.PROBED)


class _Script:
    def __init__(self, clients: Clients) -> None:
        self._clients = clients
        self._verdicts: dict[str, Verdict] = {}
        self._harmless: set[str] = set()
        """The kinds of bad card after which the game stood as before."""

        self._failed_probe: str | None = None
        """The point that has failed in this turn, and so explains a game that stops."""

        self._drops_junk = False
        """Whether a malformed line before IAM was handled well. A player sends the next."""

    async def run(self) -> None:
        clients, why, advice = self._clients, "the game gave no chance to try it", ""
        try:
            await self._take_seats()
            while turn := await self._next_turn():
                for point, probe in self._probes(turn).items():
                    if probe and point not in self._verdicts and not turn.is_over:
                        await self._try(point, probe)
                await self._play(turn)
            self._finish()
        except (Stuck, Unreachable) as stop:
            why = "the game stopped too early"
            if self._failed_probe:
                advice = f'; to check the rest, add --skip "{self._failed_probe}"'
            if points.SEATING in self._verdicts:
                self._report_game_faults()
                if clients.game_check.follows_play and not self._failed_probe:
                    self._report(PLAY, Verdict.FAILED, str(stop))
            elif isinstance(stop, Stuck) or not self._failed_probe:
                self._report(points.SEATING, Verdict.FAILED, str(stop))
        if self._drops_junk:
            self._report(points.MALFORMED, Verdict.PASSED, "tried only before IAM")
        for point in points.FIXES:
            if point in clients.server.skipped:
                self._report(point, Verdict.NOT_CHECKED, _SKIPPED)
            else:
                self._report(point, Verdict.NOT_CHECKED, why + advice * (point == points.CLOSING))

    async def _take_seats(self) -> None:
        clients = self._clients
        for seat in "NS":
            clients.players[seat] = await clients.connect(seat)
        await clients.pause()
        self._expect_waiting()
        await self._try(points.BUSY_SEAT, partial(probes.busy_seat, clients, "S"))
        if clients.has_sent_busy or points.SPLIT_IAM in clients.server.skipped:
            await self._try(points.SPLIT_IAM, partial(probes.iam_in_pieces, clients, "S"))
        else:
            self._report(points.SPLIT_IAM, Verdict.NOT_CHECKED, "it takes a BUSY to see it")
        await self._try(points.NO_IAM, partial(probes.silent_client, clients))
        junk = partial(probes.junk_before_iam, clients, "S")
        self._drops_junk = await self._try(points.MALFORMED, junk, is_final=False)
        for seat in SEATS:
            if seat not in clients.players or clients.players[seat].is_closed:
                clients.players[seat] = await clients.connect(seat)
        await clients.until(lambda: clients.is_dealt, PATIENCE + clients.timeout)
        for seat in SEATS:
            if seat not in clients.hands:
                seen = clients.players[seat].describe()
                raise Stuck(f"All four seats were asked for. To {seat}, the server {seen}")
        self._report(points.SEATING, Verdict.PASSED)

    def _expect_waiting(self) -> None:
        for seat, client in self._clients.players.items():
            if client.heard or client.is_closed:
                seen = f"After IAM{seat}, with two seats still free, the server {client.describe()}"
                if not client.each("DEAL"):
                    raise Stuck(seen)
                self._report(points.SEATING, Verdict.FAILED, seen)

    def _probes(self, turn: Turn) -> dict[str, Probe | None]:
        """What can be tried in this turn. Two tricks are enough for all, if the hands allow."""
        clients, place, is_later = self._clients, len(turn.table), turn.number > 1
        refusal = partial(probes.refusal, clients, turn)
        own = partial(refusal, turn.seat, turn.number)
        hand = clients.hands[turn.seat]
        bad = (
            {
                points.WRONG_NUMBER: (turn.number % TRICKS + 1, turn.card),
                points.WRONG_HAND: (turn.number, clients.choose(seat_after(turn.seat, -1), [])),
            }
            if place == 0
            else {}
        )
        found: dict[str, Probe | None] = {
            points.REPEAT: partial(probes.repeated_request, clients, turn),
            points.BUSY_TABLE: partial(probes.full_table, clients, turn),
            **{point: partial(refusal, turn.seat, *play) for point, play in bad.items()},
        }
        if forbidden := off_suit(hand, turn.table):
            found[points.WRONG_SUIT] = partial(own, forbidden[0])
        if place:
            found[points.SPLIT_CARD] = partial(probes.card_in_pieces, clients, turn)
        if is_later and place == 0:
            dealt = clients.history[turn.seat][0].data["cards"]
            if played := [card for card in dealt if card not in hand]:
                found[points.WRONG_AGAIN] = partial(own, played[0])
            if kind := next((point for point in bad if point in self._harmless), None):
                is_answered = self._verdicts[kind] is Verdict.PASSED
                data = card_message(*bad[kind])
                found[points.JOINED] = partial(
                    probes.joined_cards, clients, turn, data, is_answered
                )
        if is_later and place == 1:
            # Its own next card, so that a server that only puts it off still plays a legal game.
            next_seat = seat_after(turn.seat, 1)
            card = clients.choose(next_seat, [*turn.table, turn.card])
            found[points.WRONG_TURN] = partial(refusal, next_seat, turn.number, card)
            found[points.RETAKE_ASKED] = partial(probes.retake_when_asked, clients, turn)
        if is_later and place == 2:
            found[points.RETAKE_PLAYED] = partial(probes.retake_after_card, clients, turn)
        can_retake = self._verdicts.get(points.RETAKE_ASKED) in (Verdict.PASSED, Verdict.WARNED)
        if can_retake and place == 3:
            found[points.MALFORMED] = partial(probes.junk_from_player, clients, turn)
        return found

    async def _try(self, point: str, probe: Probe, is_final: bool = True) -> bool:
        """Whether it passed. That is reported only if the probe is the point's final one."""
        if point in self._clients.server.skipped:
            self._report(point, Verdict.NOT_CHECKED, _SKIPPED)
            return False
        try:
            remark = await probe()
            if is_final:
                self._report(point, Verdict.PASSED, remark or "")
            self._harmless.add(point)
            return True
        except probes.Unusual as remark:
            self._report(point, Verdict.WARNED, str(remark))
        except (probes.Failed, Unreachable) as failure:
            if isinstance(failure, Unreachable) and self._failed_probe:
                raise
            self._report(point, Verdict.FAILED, str(failure))
            self._failed_probe = point
            if isinstance(failure, probes.Unanswered):
                self._harmless.add(point)
            if self._clients.hands:
                await self._retake_seats()
        return False

    async def _retake_seats(self) -> None:
        for seat, client in list(self._clients.players.items()):
            if client.is_closed:
                try:
                    await self._retake(seat)
                except probes.Failed as failure:
                    raise Stuck(str(failure)) from None

    async def _retake(self, seat: str) -> None:
        """The others play on, because some servers notice a hang-up only when they write."""
        clients, played = self._clients, None
        with contextlib.suppress(probes.Failed):
            await probes.retake(clients, seat)
            return
        while (turn := clients.turn) and turn is not played and turn.seat != seat:
            played, turn.card = turn, clients.choose(turn.seat, turn.table)
            player = clients.players[turn.seat]
            clients.server.send(player.number, card_message(turn.number, turn.card))
            await clients.pause()
        await probes.retake(clients, seat, clients.time_to_notice)
        await clients.pause()

    async def _next_turn(self) -> Turn | None:
        """None after a deal that no other follows."""
        clients, players = self._clients, self._clients.players
        if self._failed_probe:
            await clients.pause()  # a card that was not refused may still be played
        await clients.until(
            lambda: (
                (clients.turn and clients.is_dealt) or all(c.is_closed for c in players.values())
            ),
            PATIENCE + clients.timeout,
        )
        self._report_game_faults()
        if clients.turn and clients.is_dealt:
            self._failed_probe = None
            clients.turn.card = clients.choose(clients.turn.seat, clients.turn.table)
            return clients.turn
        if clients.game_check.is_deal_played:
            return None
        accounts = (f"to {seat} it {client.describe()}" for seat, client in players.items())
        raise Stuck(f"In mid-deal the server asked nobody for a card: {'; '.join(accounts)}")

    async def _play(self, turn: Turn) -> None:
        """After a failure the server may hold stale bytes of ours, so it gets further tries."""
        clients, data = self._clients, card_message(turn.number, turn.card)
        tries = _TRIES_AFTER_A_FAILURE if Verdict.FAILED in self._verdicts.values() else 1
        while not turn.is_over:
            tries -= 1
            client = clients.players[turn.seat]
            clients.forget()
            clients.server.send(client.number, data)
            await clients.until(
                lambda: turn.is_over or client.is_closed or (tries and client.each("WRONG")),  # noqa: B023
                PATIENCE + clients.timeout * (not tries),
            )
            if not (turn.is_over or tries):
                raise Stuck(
                    f"{turn.seat} answered {quote(turn.request)} with the legal {quote(data)}, and "
                    f"the game did not go on. To {turn.seat}, the server {client.describe()}"
                )
            if not turn.is_over:
                await self._retake_seats()

    def _report_game_faults(self) -> None:
        self._clients.game_check.catch_up()
        for point, seen in self._clients.game_check.faults.items():
            self._report(point, Verdict.FAILED, seen)

    def _finish(self) -> None:
        game_check = self._clients.game_check
        for seat in SEATS:
            game_check.expect_endings(seat)
        self._report_game_faults()
        deals = counted(game_check.deals, "deal")
        if game_check.follows_play:
            self._report(PLAY, Verdict.PASSED, f"{game_check.tricks} tricks in {deals}")
        self._report(PLAY, Verdict.NOT_CHECKED, "the game left the rules at a failure above")
        if not game_check.has_gaps:
            self._report(SCORES, Verdict.PASSED, deals)
        left_open = [seat for seat in SEATS if not self._clients.players[seat].is_closed]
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
            self._clients.server.report(finding)
