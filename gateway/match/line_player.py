"""The player in a match that is a bot on stdin and stdout."""

from collections.abc import Sequence
from time import perf_counter

from turnwire.adapters import conversation
from turnwire.adapters.moves import is_move
from turnwire.adapters.seat import Fail, Notice, Seat, SeatAction, TellBot
from turnwire.codecs import Codec, Message

from .players import Forfeited, ProgramPlayer
from .schedule import Conditions
from .transcript import FROM_BOT, TO_BOT, TO_SERVER, Closed

_RECORDED_STDOUT = 1024 * 1024


class LinePlayer(ProgramPlayer):
    """A bot that reads and writes lines on its stdin and stdout, as under `turnwire play`.

    Its lines are held back until it must move, so it wakes once a move, and in nobody else's time.
    """

    def __init__(
        self, name: str, seat: Seat, conditions: Conditions, codec: Codec, client_prefix: str | None
    ) -> None:
        """`client_prefix` is to be suggested if it never moves, as it looks like a client."""
        super().__init__(name, seat, conditions, codec, conversation.FROM_BOT)
        self._client_prefix = client_prefix
        self._encoder = codec.encoder(seat.catalogue, lambda _: None)
        self._unsent: list[bytes] = []
        self._has_moved = False

    async def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        if self._has_moved and (unasked := await self._child.transport.receive_waiting()):
            self._moves_in(unasked)
        self._flush()
        if not is_retry:
            # No line says that a bot is ready, so start-up lasts until its first move.
            self._start_move(is_starting_up=not self._has_moved)
        while True:
            assert self._link
            data = await self._link.receive()
            if self._is_stuck:
                break
            spent = perf_counter() - self._asked_at
            for move in self._moves_in(data):
                if actions := self._submit(move):
                    self._charge(spent)
                    self._has_moved = True
                    return actions
            if not data:
                raise self._with_hint(await self._crash())
        self._charge(perf_counter() - self._asked_at)
        raise self._with_hint(Forfeited(self, "timeout", self._explain_silence()))

    def on_told(self, message: Message) -> None:
        self._unsent.append(self._encoder.encode(message))

    def on_left(self, reason: str) -> None:
        self.transcript.note(TO_SERVER, Closed(reason, ends_stream=True))
        self._unsent.append(self._encoder.finish())
        self._flush()
        self._close_link()
        self.transcript.note(TO_BOT, Closed(reason))

    def _flush(self) -> None:
        assert self._link
        data = b"".join(self._unsent)
        self._unsent.clear()
        self.transcript.note(TO_BOT, data)
        self._link.send(data)

    def _moves_in(self, data: bytes) -> list[Message]:
        """Of a flood of output, only the moves are recorded."""
        is_flood = self._received + len(data) > _RECORDED_STDOUT
        if not is_flood:
            self.transcript.note(FROM_BOT, data or Closed())
        moves = list(filter(is_move, self._decode(data)))
        if is_flood and moves:
            self.transcript.note(FROM_BOT, b"\n")
            self.transcript.note(FROM_BOT, moves[0])
        return moves

    def _submit(self, move: Message) -> Sequence[SeatAction]:
        """Bring a move to the seat's desk. Empty if the desk asks for another."""
        actions = self.seat.desk.from_bot(move)
        if self.seat.desk.awaits_move:
            for action in actions:
                if isinstance(action, TellBot):
                    self.tell(action.message)
            self._flush()
            return ()
        for action in actions:
            if isinstance(action, Fail):
                raise Forfeited(self, "illegal", action.reason)
            if isinstance(action, Notice):  # the desk remarks only on a bad move
                self.bad_move = action.text
        return actions

    def _charge(self, seconds: float) -> None:
        if self._has_moved:
            self.slowest_move = max(self.slowest_move, seconds)
        else:
            self.startup = seconds

    def _explain_silence(self) -> str:
        silence = f"the bot sent no {'legal ' if self.error else ''}move within {self._allowance()}"
        if not self._has_moved:
            silence += f", on top of {self._startup_time:g} s for start-up"
        if self._decoder.pending:
            return f"{silence}; it began a line, but sent no newline"
        if self.error:
            return f"{silence}; it had been told: {self.error}"
        if self._has_moved or self._client_prefix:
            return silence
        return f"{silence}; does it flush its output?"

    def _with_hint(self, forfeit: Forfeited) -> Forfeited:
        if self._has_moved or self.error or not self._client_prefix:
            return forfeit
        hint = f"if it is a contest client, write {self._client_prefix}: before its command"
        return Forfeited(self, forfeit.cause, f"{forfeit}; {hint}")
