"""A bot that has the conversation on its stdin and stdout, as under `turnwire play`."""

from collections.abc import Sequence
from time import perf_counter

from turnwire.adapters import conversation
from turnwire.adapters.moves import is_move
from turnwire.adapters.seat import Fail, Notice, Seat, SeatAction, TellBot
from turnwire.codecs import Codec, Limits, Message

from .players import Forfeited
from .processes import Process
from .program import Program, Surroundings, decode
from .transcript import FROM_BOT, TO_BOT, Closed

_OUTPUT_KEPT = 1024 * 1024


class LineBot(Program):
    """Is sent its lines only with a request, so it wakes once a move and in nobody else's time."""

    def __init__(
        self, seat: Seat, process: Process, surroundings: Surroundings, codec: Codec, seed: int
    ) -> None:
        super().__init__(seat, process, surroundings)
        self.seed = seed
        assert process.stdin
        assert process.stdout
        self._line = self._bot = self._pipes.connect(
            process.stdout, process.stdin, process.stdin.close
        )
        self._encoder = codec.encoder(seat.catalogue, lambda _: None)
        self._decoder = codec.decoder(conversation.FROM_BOT, Limits(), lambda _: None)
        self._unsent: list[bytes] = []
        self._output_size = 0
        self._has_moved = False
        self._asked_at = 0.0
        self._deadline = 0.0

    def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        if self._has_moved and (unasked := self._bot.receive(0)):
            self._moves_in(unasked)
        self._flush()
        if not is_retry:
            self._asked_at = perf_counter()
            # No line says that a bot is ready, so start-up lasts until its first move.
            ready = 0 if self._has_moved else self._started + self._startup_time
            self._deadline = max(self._asked_at, ready) + self._limit
        for data in self._read_until(self._deadline, self._bot):
            spent = perf_counter() - self._asked_at
            for move in self._moves_in(data):
                if actions := self._bring_to_desk(move):
                    self._charge(spent)
                    self._has_moved = True
                    return actions
        self._charge(perf_counter() - self._asked_at)
        raise self._timeout(self._explain_silence())

    def say_goodbye(self, reason: str) -> None:
        self._unsent.append(self._encoder.finish())
        self._flush()
        self._bot.finish()
        self.transcript.note(TO_BOT, Closed(reason, ends_stream=False))

    def _pass_on(self, message: Message) -> None:
        self._unsent.append(self._encoder.encode(message))

    def _flush(self) -> None:
        data = b"".join(self._unsent)
        self._unsent.clear()
        self.transcript.note(TO_BOT, data)
        self._bot.send(data)

    def _moves_in(self, data: bytes) -> list[Message]:
        self._output_size += len(data)
        is_flood = self._output_size > _OUTPUT_KEPT
        if not is_flood:
            self.transcript.note(FROM_BOT, data or Closed(ends_stream=False))
        moves = list(filter(is_move, decode(self._decoder, data)))
        if is_flood and moves:
            self.transcript.note(FROM_BOT, b"\n")
            self.transcript.note(FROM_BOT, moves[0])
        return moves

    def _bring_to_desk(self, move: Message) -> Sequence[SeatAction]:
        """Nothing if the desk asks again."""
        actions = self.seat.desk.from_bot(move)
        if self.seat.desk.awaits_move:
            for action in actions:
                if isinstance(action, TellBot):
                    self.tell(action.message)
            self._flush()
            return ()
        for action in actions:
            if isinstance(action, Fail):
                raise Forfeited("illegal", action.reason)
            if isinstance(action, Notice):  # the desk remarks only on a move that is bad
                self.bad_move = action.text
        return actions

    def _charge(self, seconds: float) -> None:
        if self._has_moved:
            self.slowest_move = max(self.slowest_move, seconds)
        else:
            self.startup = seconds

    def _explain_silence(self) -> str:
        silence = f"the bot sent no move within {self._limit:g} s"
        if self.complaint:
            silence = f"the bot sent no legal move within {self._limit:g} s"
        if not self._has_moved:
            silence += f", on top of {self._startup_time:g} s for start-up"
        if self._decoder.pending:
            return f"{silence}; it began a line, but sent no newline"
        if self.complaint:
            return f"{silence}; it had been told: {self.complaint}"
        return silence if self._has_moved else f"{silence}; does it flush its output?"
