"""`Gateway`: one game, played on a background thread of the user's program."""

import os
import threading
from collections.abc import Sequence
from typing import Self

from turnwire.codecs import Message

from ..errors import Failure
from .base import Bot
from .program import seating_command
from .view import Result, read_result

_POLL_INTERVAL = 0.2  # Windows lets Ctrl-C through only between waits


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
        self._should_stop = threading.Event()
        self._port: int | None = None
        self._result: Result | None = None
        self._last_error = "the gateway was stopped"
        self._error: BaseException | None = None

    @property
    def port(self) -> int | None:
        """Where a bot can connect after `start`; None if it is attached in another way."""
        return self._port

    def start(self) -> None:
        """Return once it listens or the game is starting. Raises GatewayError on failure."""
        self._thread.start()
        while not self._is_ready.wait(_POLL_INTERVAL):
            if self._is_done.is_set() and not self._is_ready.is_set():
                self.wait()

    def wait(self, timeout: float | None = None) -> Result:
        """Raises GatewayError if there is no result, and TimeoutError while the game goes on."""
        if self._thread.ident is None:
            raise RuntimeError("the gateway has not been started")
        while not self._is_done.wait(_POLL_INTERVAL if timeout is None else timeout):
            if timeout is not None:
                raise TimeoutError(f"the game is not over after {timeout:g} s")
        if self._error:
            raise self._error
        if self._result is None:
            raise GatewayError(self._last_error)
        return self._result

    def stop(self) -> None:
        """Leave the game if it is not over, and wait until its ports and processes are released."""
        self._should_stop.set()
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
        try:
            seating_command().run_embedded(
                self._flags, self._bot, self._should_stop, self._note_ready, self._watch
            )
        except Failure as failure:
            self._error = GatewayError(str(failure))
        except BaseException as error:
            self._error = error
        finally:
            self._is_done.set()

    def _note_ready(self, port: int | None) -> None:
        self._port = port
        self._is_ready.set()

    def _watch(self, message: Message) -> None:
        if message.type == "Result":
            self._result = read_result(message)
        elif message.type == "ERROR":
            self._last_error = message.data["message"]
