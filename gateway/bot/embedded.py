"""The gateway on a thread of somebody's program."""

import contextlib
import functools
import os
import threading
from collections.abc import Awaitable, Callable, Sequence
from typing import Self

from turnwire.codecs import Message

from ..errors import Failure
from ..log import Log, only_failure
from .base import Bot
from .view import Result, read_result

_STOPPED = "the gateway was stopped"
_BETWEEN_LOOKS = 0.2  # Windows lets Ctrl-C through only between waits


class GatewayError(Exception):
    """The gateway could not start, or its game has no result. The text says why."""


class Gateway:
    """One game, played in the background. It uses no signals, and works from any thread.

    `flags` are those of `xml_proxy`, or a game's name and those of `turnwire play`. Without a
    `bot`, they also say how one is attached. A `bot` shares the gateway's interpreter, so its
    garbage collections and long calls into C delay `--fallback-after`.

        with Gateway(["--engine", "sheep"], bot=MyBot()) as gateway:
            print(gateway.wait().outcome)
    """

    def __init__(self, flags: Sequence[str | float | os.PathLike[str]], bot: Bot | None = None):
        if isinstance(flags, str):
            raise TypeError(f"the flags must be a list of words, such as {flags.split()}")
        if not isinstance(bot, Bot | None):
            raise TypeError(f"the bot must be an instance, as in bot=MyBot(), not {bot!r}")
        self._flags = [str(word) for word in flags]
        self._bot = bot
        self._thread = threading.Thread(target=self._run, name="turnwire gateway", daemon=True)
        self._is_ready = threading.Event()
        self._is_done = threading.Event()
        self._is_stopped = False
        self._cancel: Callable[[], None] = lambda: None
        self._port: int | None = None
        self._result: Result | None = None
        self._last_error = _STOPPED
        self._fault: BaseException | None = None

    @property
    def port(self) -> int | None:
        """Where a bot can connect after `start`; None if it is attached in another way."""
        return self._port

    def start(self) -> None:
        """Returns once it listens, or is under way. Raises GatewayError if it cannot start."""
        self._thread.start()
        while not self._is_ready.wait(_BETWEEN_LOOKS):
            if self._is_done.is_set() and not self._is_ready.is_set():
                self.wait()

    def wait(self, timeout: float | None = None) -> Result:
        """Raises GatewayError if there is no result, and TimeoutError while the game goes on."""
        if self._thread.ident is None:
            raise RuntimeError("the gateway has not been started")
        while not self._is_done.wait(_BETWEEN_LOOKS if timeout is None else timeout):
            if timeout is not None:
                raise TimeoutError(f"the game is not over after {timeout:g} s")
        if self._fault:
            raise self._fault
        if self._result is None:
            raise GatewayError(self._last_error)
        return self._result

    def stop(self) -> None:
        """Leave the game if it is not over, and wait until ports and processes are given up."""
        self._is_stopped = True
        self._cancel()
        if self._thread.ident is not None:
            self._thread.join()

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _run(self) -> None:
        log, bot = Log("turnwire"), self._bot
        try:
            # Imported here because a line bot imports this module, and needs no trio.
            from ..commands.caller import Caller, seat_one_bot
            from ..session.python_class import open_in_thread

            caller = Caller(
                open_bot=functools.partial(open_in_thread, lambda: bot) if bot else None,
                wants_one_game=True,
                run=self._run_job,
                on_ready=self._note_ready,
                watch=self._watch,
            )
            try:
                seat_one_bot(self._flags, log, caller)
            except (Failure, ExceptionGroup) as error:
                raise GatewayError(str(only_failure(error))) from None
        except BaseException as fault:
            self._fault = fault
        finally:
            log.close()
            self._is_done.set()

    def _run_job(self, job: Callable[[], Awaitable[bool]]) -> int:
        import trio

        async def run_until_stopped() -> int:
            token, scope = trio.lowlevel.current_trio_token(), trio.CancelScope()

            def cancel() -> None:
                with contextlib.suppress(trio.RunFinishedError):
                    token.run_sync_soon(scope.cancel)

            self._cancel = cancel
            with scope:
                if not self._is_stopped and await job():
                    return 0
            return 1

        return trio.run(run_until_stopped)

    def _note_ready(self, port: int | None) -> None:
        self._port = port
        self._is_ready.set()

    def _watch(self, message: Message) -> None:
        if message.type == "Result":
            self._result = read_result(message)
        elif message.type == "ERROR":
            self._last_error = message.data["message"]
