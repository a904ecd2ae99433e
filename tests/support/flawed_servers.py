"""Our kierki server, with a legitimate difference or with one flaw."""

from dataclasses import replace

from turnwire.adapters.host import Close, Send, SetTimer, Stop
from turnwire.adapters.kierki.host import KierkiHost
from turnwire.codecs import Message, raw
from turnwire.codecs.kierki import CODEC, KierkiDecoder, KierkiEncoder
from turnwire.engines.kierki import rules
from turnwire.engines.kierki.state import State


def rewriting(type, rewrite):
    """Each message of that type is replaced by the actions that `rewrite(host, send)` returns."""

    class Host(KierkiHost):
        def _rewrite(self, actions):
            is_meant = lambda a: isinstance(a, Send) and a.message.type == type  # noqa: E731
            return [new for a in actions for new in (rewrite(self, a) if is_meant(a) else [a])]

        def opened(self, *arguments):
            return self._rewrite(super().opened(*arguments))

        def received(self, *arguments):
            return self._rewrite(super().received(*arguments))

    return Host


def changing(type, change):
    return rewriting(type, lambda _, s: [Send(s.connection, Message(type, change(s.message.data)))])


def without(type):
    return rewriting(type, lambda *_: [])


class Backwards(KierkiHost):
    """Seats in reverse, TOTAL before SCORE, and connections served in another order."""

    def _refuse(self, connection):
        busy, *rest = super()._refuse(connection)
        yield Send(connection, Message("BUSY", {"seats": busy.message.data["seats"][::-1]}))
        yield from rest

    def _tell_all(self, struct):
        return reversed(list(super()._tell_all(struct)))

    def _end_deal(self, state):
        actions = list(super()._end_deal(state))
        for send in reversed(actions[:8]):
            data = dict(reversed(send.message.data.items()))
            yield Send(send.connection, Message(send.message.type, data))
        yield from actions[8:]


class EndsEarly(KierkiHost):
    def is_done(self, state):
        return sum(state.points().values()) == {2: 13, 3: 20, 4: 16, 5: 18}.get(state.deal.type)

    def _ask(self, state):
        return self._end_deal(state) if self.is_done(state) else super()._ask(state)


class EndsTooEarly(EndsEarly):
    def is_done(self, state):
        return state.trick_number == 6


class WaitsForIam(KierkiHost):
    def opened(self, connection, seat, peer):
        self._undecided.add(connection)
        return [SetTimer(connection, 1)]


class DeafWhenFull(KierkiHost):
    def opened(self, *arguments):
        return [] if self._is_full else super().opened(*arguments)

    def received(self, connection, message):
        is_known = connection in (*self._undecided, *self._seated.values())
        return super().received(connection, message) if is_known else []


class GivesSeatAway(KierkiHost):
    def _seat(self, connection, seat):
        if seat in self._seated:
            yield Close(self._seated.pop(seat), "")
        yield from super()._seat(connection, seat)


class KeepsRefusedOpen(KierkiHost):
    def _refuse(self, connection):
        return (a for a in super()._refuse(connection) if not isinstance(a, Close))


class NeverRepeats(KierkiHost):
    def time_is_up(self, key):
        return super().time_is_up(key) if isinstance(key, int) else []


class RepeatsOnce(KierkiHost):
    def time_is_up(self, key):
        return [a for a in super().time_is_up(key) if not isinstance(a, SetTimer)]


class AnyNumber(KierkiHost):
    def _play(self, connection, request):
        request.number = self._state.trick_number
        return super()._play(connection, request)


class HearsOnlyTheAsked(KierkiHost):
    """What the others send waits in their sockets."""

    early = None

    def _play(self, connection, request):
        if connection != self._asked:
            self.early = (connection, request)
            return
        yield from super()._play(connection, request)
        if self.early and self.early[0] == self._asked:
            early, self.early = self.early, None
            yield from super()._play(*early)


def accepting(is_excused):
    """It takes a card for which `is_excused(card, dealt, hand)`, as if it were legal."""

    class Lax(State):
        def after(self, card):
            seat = self.player
            if not is_excused(card, self.deal.hands[seat], self.hand(seat)):
                rules.check(card, self.hand(seat), self.table)
            table = (*self.table, card)
            if len(table) < 4:
                return replace(self, table=table)
            taker = rules.seat_after(seat, 1 + table.index(rules.highest(table)))
            return Lax(self.deal, (*self.tricks, rules.Trick(table, taker)))

        def hand(self, seat):
            leader, played = self.deal.leader, set()
            for cards, taker in (*self.tricks, (self.table, None)):
                played |= {c for i, c in enumerate(cards) if rules.seat_after(leader, i) == seat}
                leader = taker
            return [card for card in self.deal.hands[seat] if card not in played]

    class Host(KierkiHost):
        def _next_deal(self):
            yield from super()._next_deal()
            self._state = Lax(self._state.deal)

    return Host


class KeepsSeat(KierkiHost):
    def closed(self, connection, fault):
        if connection in self._seated.values():
            return [Close(connection, "")]
        return super().closed(connection, fault)


class ExitsWhenLeft(KierkiHost):
    def closed(self, connection, fault):
        if connection in self._seated.values():
            return [*(Close(other, "") for other in self._seated.values()), Stop()]
        return super().closed(connection, fault)


class NoticesWhenAsking(KierkiHost):
    """A seat is freed only when its player is due to be asked."""

    gone = None

    def closed(self, connection, fault):
        if fault or connection not in self._seated.values():
            return super().closed(connection, fault)
        self.gone = connection
        return [Close(connection, "")]

    def _ask(self, state):
        yield from super()._ask(state)
        if self._asked == self.gone:
            yield from super().closed(self.gone, None)


class NoticesOnWrite(NoticesWhenAsking):
    def _tell_all(self, struct):
        yield from super()._tell_all(struct)
        self.has_written = self.gone in self._seated.values()

    def _play(self, connection, request):
        self.has_written = False
        yield from super()._play(connection, request)
        if self.has_written:
            yield from KierkiHost.closed(self, self.gone, None)


class WaitsForEver(KierkiHost):
    def time_is_up(self, key):
        return [] if isinstance(key, int) else super().time_is_up(key)


def on_junk(react, is_seated):
    """It answers a malformed line, from a player or from a newcomer, with `react(host)`."""

    class Host(KierkiHost):
        def received(self, connection, message):
            if message.type == raw.RAW and (connection not in self._undecided) == is_seated:
                return react(self)
            return super().received(connection, message)

    return Host


def crash(host):
    return [*(Close(other, "") for other in (*host._seated.values(), *host._undecided)), Stop()]


class ForgetsTricks(KierkiHost):
    def _catch_up(self, seat, state):
        yield next(super()._catch_up(seat, state))


class WaitsToAskNewcomer(KierkiHost):
    def _resume(self, state):
        self._asked = self._seated[state.player]
        return super()._resume(state)


class PlaysOn(KierkiHost):
    def received(self, connection, message):
        if self._state and not self._is_full and connection == self._asked:
            self._state = self._state.after(message.data["cards"][0])
            return list(self._ask(self._state))
        return super().received(connection, message)


class NeverCloses(KierkiHost):
    def _end_deal(self, state):
        return (a for a in super()._end_deal(state) if not isinstance(a, Close | Stop))


class Stalls(KierkiHost):
    def _play(self, connection, request):
        return [] if request.number == 10 else super()._play(connection, request)


class ReadIsMessage(KierkiDecoder):
    def _feed(self, data):
        yield from super()._feed(data)
        yield from self._finish()


class OneMessageARead(KierkiDecoder):
    """The others stay in the buffer until more comes."""

    def _feed(self, data):
        line, end, rest = (bytes(self._buffer) + data).partition(b"\r\n")
        self._buffer.clear()
        yield from super()._feed(line + end)
        self._buffer += rest


class BareLineFeed(KierkiEncoder):
    def encode(self, message):
        return super().encode(message).replace(b"\r", b"")


def codec(**parts):
    return replace(CODEC, **parts)


def line(send, text):
    return [Send(send.connection, raw.wrap(text, "kierki", ""))]
