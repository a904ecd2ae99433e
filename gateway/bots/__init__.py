"""The ways to attach a bot: `socket`, `stdio`, `child`, `threaded` and `inside`."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # a match's jobs use `launch` and `reaper`, and start faster without trio
    import trio

    from ..transport import Transport


class Bot(Protocol):
    @property
    def transport(self) -> "Transport": ...

    @property
    def may_be_script(self) -> bool:
        """Whether its input could be a list of moves that was written beforehand."""

    @property
    def is_person(self) -> bool: ...

    @property
    def longest_stall(self) -> float:
        """How long it may leave the last lines unread before they are dropped."""

    async def describe_departure(self) -> str:
        """Why nothing more comes from it, as a sentence about "the bot"."""

    async def wait_until_done(self, input_ended: "trio.Event", is_behind: bool) -> None:
        """Give it a bounded time to read the end of the game, and more if it `is_behind`."""


PATIENCE_WHEN_BEHIND = 10.0
