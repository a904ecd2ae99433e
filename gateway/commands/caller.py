"""Who runs `xml_proxy` or `turnwire play`: a shell, a bot's own file, or a Python program."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from turnwire.codecs import Message

from ..log import Log, Say
from ..recording.tap import Tap
from ..session.endpoints import BotEndpoint
from . import running

OpenBot = Callable[[Tap, Say], AbstractAsyncContextManager[BotEndpoint]]


@dataclass(frozen=True, kw_only=True)
class Caller:
    """The defaults are a shell's."""

    program: str | None = None
    """For help and errors, in place of the command's name."""

    open_bot: OpenBot | None = None
    """Starts the caller's own bot class."""

    wants_one_game: bool = False
    run: Callable[[Callable[[], Awaitable[bool]]], int] = running.run_until_stopped
    on_ready: Callable[[int | None], None] = lambda port: None
    """Is told once that all is set up, with the port if a bot is to connect."""

    watch: Callable[[Message], None] | None = None
    """Is shown each message for the bot."""


SHELL = Caller()


def seat_one_bot(arguments: Sequence[str], log: Log, caller: Caller) -> int:
    """`turnwire play` if the arguments begin with a game's name, and otherwise `xml_proxy`."""
    from . import contest, play

    if arguments and not arguments[0].startswith("-"):
        return play.execute(arguments, log, caller)
    return contest.execute(arguments, log, caller)
