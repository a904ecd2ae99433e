"""A bot that the gateway starts, and speaks to on the bot's stdin and stdout."""

import contextlib
from collections.abc import AsyncIterator, Mapping, Sequence

import trio

from .. import output
from ..errors import Failure
from ..log import Say
from ..net.transport import READ_SIZE
from ..recording.tap import Tap
from . import launch
from .tree import ProcessTree

PATIENCE_WHEN_BEHIND = 10.0


_PATIENCE = 5.0
_MOMENT = 1.0


class PipeTransport:
    def __init__(self, stdin: trio.abc.SendStream, stdout: trio.abc.ReceiveStream) -> None:
        self._stdin, self._stdout = stdin, stdout

    def send_now(self, data: bytes) -> int:
        return 0

    async def send(self, data: bytes) -> None:
        try:
            await self._stdin.send_all(data)
        except trio.BrokenResourceError as error:
            raise BrokenPipeError from error

    async def receive(self) -> bytes:
        try:
            return bytes(await self._stdout.receive_some(READ_SIZE))
        except trio.BrokenResourceError as error:
            raise BrokenPipeError from error

    def expect_more(self) -> None:
        pass

    async def close_output(self) -> None:
        await self._stdin.aclose()

    def close(self) -> None:
        """The pipes are closed with the process."""


class ChildBot:
    may_be_script = False
    is_person = False
    longest_stall = PATIENCE_WHEN_BEHIND

    def __init__(self, process: trio.Process, tree: ProcessTree, say: Say, role: str) -> None:
        assert process.stdin
        assert process.stdout
        self.transport = PipeTransport(process.stdin, process.stdout)
        self._process = process
        self._tree = tree
        self._say = say
        self._role = role
        self._stderr_ended = trio.Event()
        self._was_described = False

    @property
    def exit_status(self) -> int | None:
        return self._process.returncode

    async def wait(self) -> None:
        await self._process.wait()

    async def describe_departure(self) -> str:
        self._was_described = True
        with trio.move_on_after(_MOMENT):
            await self._process.wait()
            await self._stderr_ended.wait()  # so that its last words come before ours
        return f"{self._role} {launch.describe_status(self.exit_status)}"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        with trio.move_on_after(PATIENCE_WHEN_BEHIND if is_behind else _PATIENCE):
            await self._process.wait()
        if self._process.returncode is None:
            self._say("the bot did not exit after END|Game, so it is stopped")
        elif self._process.returncode and not self._was_described:
            self._say(f"after the game, {await self.describe_departure()}")

    async def watch(self) -> None:
        """What the bot leaves behind would hold its pipes open, and hide that it has ended."""
        await self._process.wait()
        await self._tree.kill()

    async def pass_on_stderr(self, tap: Tap, is_shown: bool, scope: trio.CancelScope) -> None:
        assert self._process.stderr
        with scope, contextlib.suppress(trio.BrokenResourceError):
            async for data in self._process.stderr:
                tap.passed("stderr", bytes(data))
                if is_shown:
                    output.stderr.write(bytes(data))
        tap.flush("stderr")
        self._stderr_ended.set()

    async def stop(self) -> None:
        if self._process.returncode is None:
            self._tree.ask_to_stop()
            with trio.move_on_after(_MOMENT):
                await self._process.wait()
        await self._tree.kill()
        with trio.move_on_after(_MOMENT):
            await self._process.wait()
            await self._stderr_ended.wait()


@contextlib.asynccontextmanager
async def open_child(
    command: Sequence[str],
    tap: Tap,
    say: Say,
    role: str = "the bot",
    *,
    shows_stderr: bool = True,
    environment: Mapping[str, str] | None = None,
) -> AsyncIterator[ChildBot]:
    """`environment` is laid over our own. The tap gets stderr whether or not it is shown."""
    tree, variables = ProcessTree(), {**launch.environment(), **(environment or {})}
    async with contextlib.AsyncExitStack() as cleanup:
        cleanup.push_async_callback(tree.kill)
        try:
            process = await tree.start(launch.resolve(command), variables)
        except OSError as error:
            cause = launch.explain(command[0], error)
            raise Failure(f"cannot start {role} '{command[0]}': {cause}") from None
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            cleanup.push_async_callback(trio.aclose_forcefully, pipe)
        bot = ChildBot(process, tree, say, role)
        async with trio.open_nursery() as nursery:
            passing = trio.CancelScope(shield=True)
            nursery.start_soon(bot.pass_on_stderr, tap, shows_stderr, passing)
            nursery.start_soon(bot.watch)
            try:
                yield bot
            finally:
                with trio.CancelScope(shield=True):
                    await bot.stop()
                passing.cancel()
                nursery.cancel_scope.cancel()
