"""Who runs `xml_proxy` or `turnwire play`: a shell, a bot's own file, or a Python program."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from turnwire.codecs import Message

from ..log import Say
from ..recording.tap import Tap
from ..session.endpoints import BotEndpoint
from . import running

OpenBot = Callable[[Tap, Say], AbstractAsyncContextManager[BotEndpoint]]


@dataclass(frozen=True, kw_only=True)
class Caller:
    """What differs between the callers of a seating command. The defaults suit a shell."""

    program: str | None = None
    """Replaces the command's name in help and error messages."""

    open_bot: OpenBot | None = None
    """Starts the caller's own bot class."""

    wants_one_game: bool = False
    run: Callable[[Callable[[], Awaitable[bool]]], int] = running.run_until_stopped
    on_ready: Callable[[int | None], None] = lambda port: None
    """Called once when setup is done, with the port if a bot is to connect."""

    watch: Callable[[Message], None] | None = None
    """Called with each message for the bot."""


SHELL = Caller()
