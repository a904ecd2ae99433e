"""A player that is a process: its clock, and finding out how it ended."""

import contextlib
import math
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import perf_counter

from turnwire.adapters.seat import Seat
from turnwire.codecs import Decoder, Message, ProtocolError

from ..process.launch import describe_status
from .pipes import Line, Pipes
from .plan import Conditions
from .players import Forfeited, Player
from .processes import Process

GLANCE = 0.05
"""How often we look whether a silent bot is still there, and the game still wanted."""

_TIME_TO_EXIT = 1.0


class Abandoned(Exception):
    """Nobody waits for this game any more."""


@dataclass(frozen=True)
class Surroundings:
    conditions: Conditions
    pipes: Pipes
    is_wanted: Callable[[], bool]


class Program(Player):
    def __init__(self, seat: Seat, process: Process, surroundings: Surroundings) -> None:
        super().__init__(seat, surroundings.conditions.bot_format)
        self._process = process
        self._pipes = surroundings.pipes
        self._is_wanted = surroundings.is_wanted
        self._limit = surroundings.conditions.time_limit or math.inf
        self._startup_time = surroundings.conditions.startup_time
        self._started = perf_counter()
        self._line: Line | None = None
        self._output_has_ended = False
        self._is_stuck = False
        log = process.stderr or process.stdout
        assert log
        self._pipes.drain(log, self.transcript.hear_stderr)

    def see_off(self, deadline: float) -> bool:
        if self._is_stuck:
            self._pipes.pause(0)
            return False
        while (left := min(deadline - perf_counter(), GLANCE)) > 0:
            if self._line and not self._output_has_ended:
                data = self._line.receive(left)
                self._output_has_ended = data == b""
                if data is not None:
                    continue
            elif self.transcript.stderr_has_ended:
                return True
            else:
                self._pipes.pause(left)
            if self._process.poll() is not None:  # what it left behind may hold the pipes open
                deadline = min(deadline, perf_counter() + GLANCE)
        return self._process.poll() is not None

    def await_exit(self) -> None:
        """Learn the exit status of a bot that has forfeited, unless it was we who ended it."""
        if not self._is_stuck:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.exit_status = self._process.wait(_TIME_TO_EXIT / 4)

    def _read_until(self, deadline: float, line: Line) -> Iterator[bytes]:
        """Ends after one more look at the deadline: if we were slow, the bot must not pay."""
        has_exited = False
        while True:
            left = deadline - perf_counter()
            data = line.receive(max(0, min(left, GLANCE)))
            if data:
                yield data
            elif data is not None or has_exited:
                self._output_has_ended = True
                yield b""
                raise self._crash()
            else:
                has_exited = self._process.poll() is not None
            if left <= 0 and not has_exited:
                return
            self._check_if_wanted()

    def _check_if_wanted(self) -> None:
        if not self._is_wanted():
            raise Abandoned

    def _crash(self) -> Forfeited:
        deadline = perf_counter() + _TIME_TO_EXIT
        while self._process.poll() is None and perf_counter() < deadline:
            self._pipes.pause(0.001)
        status = self._process.returncode
        self._is_stuck = status is None
        what = self._hung_up() if status is None else describe_status(status)
        return Forfeited("crash", f"the bot {what} before the game was over")

    def _hung_up(self) -> str:
        return describe_status(None)

    def _timeout(self, reason: str) -> Forfeited:
        if self._process.poll() is not None:
            return self._crash()
        self._is_stuck = True
        return Forfeited("timeout", reason)


def decode(decoder: Decoder, data: bytes) -> list[Message]:
    try:
        messages = list(decoder.feed(data) if data else decoder.finish())
        return [*messages, *decoder.pause()] if decoder.pending else messages
    except ProtocolError as error:
        raise Forfeited("illegal", f"what the bot sent is refused: {error}") from None
