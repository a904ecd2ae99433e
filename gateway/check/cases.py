"""The cases of the bot check. Each raises a Fault if the bot fails, and may return a remark."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import trio
from msgspec.structs import replace

from turnwire.adapters import conversation
from turnwire.adapters.wording import counted
from turnwire.codecs import Message

from .bot_run import BotRun, Delivery, send_lines
from .checked_game import Line

_THINKING_FOR_A_GAME = 5.0
_MOST_MOVES = 300
_TIME_FOR_FEW_MOVES = 3.0
_MOST_SEATS = 4
_PAUSE = 0.02
_CUTS = 8
_HOLD = 0.25
_LONGEST_HOLD = 2.0


@dataclass(frozen=True)
class Case:
    """One point of the check, for which the bot is started anew."""

    name: str
    steps: Callable[[BotRun], Awaitable[str | None]]
    fix: str = ""
    """Advice for a bot that fails this case. If it is empty, the fault's own is shown."""

    seat: str | None = None


def _few_moves(deliver: Delivery) -> Callable[[BotRun], Awaitable[None]]:
    async def steps(run: BotRun) -> None:
        # Two at least, because during the first the bot may still be starting.
        await run.play(2, deliver)
        if sum(run.times) < _TIME_FOR_FEW_MOVES:
            await run.play(1, deliver)
        run.expect_no_move()

    return steps


async def _whole_game(run: BotRun) -> str:
    for _ in range(_MOST_MOVES):
        if sum(run.times) < _THINKING_FOR_A_GAME:
            await run.play(1)
    moves = counted(len(run.times), "move")
    return f"{moves}, then stopped for time" if run.game.is_playing else f"a whole game, {moves}"


async def _in_one_write(run: BotRun, lines: list[Line]) -> None:
    await run.bot.tell(b"".join(line.data for line in lines))


async def _in_pieces(run: BotRun, lines: list[Line]) -> None:
    *before, request = (line.data for line in lines)
    for data in (b"".join(before), request):
        size = len(data) // _CUTS + 1
        for start in range(0, len(data), size):
            await trio.sleep(_PAUSE)
            await run.bot.tell(data[start : start + size])


async def _with_late_request(run: BotRun, lines: list[Line]) -> None:
    await send_lines(run, lines[:-1])
    if run.times:
        await run.expect_quiet(min(_HOLD + 1.5 * run.times[-1], _LONGEST_HOLD))
    await send_lines(run, lines[-1:])


async def _with_unknown_lines(run: BotRun, lines: list[Line]) -> None:
    weather = Message("WEATHER", {"sky": "blue", "wind": 3})
    unknown = [run.game.line(weather), run.game.line(Message("Forecast", {}, (weather,)))]
    for line in lines:
        message = line.message
        if message.type == "GameState":
            inside = (*message.lines[:1], weather, *message.lines[1:])
            line = run.game.line(replace(message, lines=inside))
        await send_lines(run, [line] if message.type == "BEGIN" else [*unknown, line])


async def _with_unknown_keys(run: BotRun, lines: list[Line]) -> None:
    def extended(message: Message) -> Message:
        if message.lines:
            return replace(message, lines=tuple(map(extended, message.lines)))
        return replace(message, data={**message.data, "weather": "fine"})

    for line in lines:
        if line.message.type in ("WELCOME", "Board", "GameState"):
            line = run.game.line(extended(line.message))
        await run.bot.tell(line.data)


async def _refused_move(run: BotRun) -> None:
    await run.ask()
    example = run.game.builtin_move().data.decode().strip()
    error = conversation.error(f"the check refuses this move. A correct example: {example}")
    run.lines = [run.game.line(error), run.lines[-1]]
    await run.play(1, _with_late_request)
    await run.play(1)


async def _result(run: BotRun) -> None:
    """The built-in player takes over, so that a slow bot gets here too."""
    await run.play(1)
    seen: list[Line] = []
    while run.game.is_playing:
        seen += (t for t in run.lines if t.message.type not in ("LegalMoves", "MOVE_REQUEST"))
        run.game.play(run.game.builtin_move().message)
        run.lines = run.game.next_lines()
    await run.expect_exit(b"".join(line.data for line in (*seen, *run.lines)), has_result=True)


async def _no_result(run: BotRun) -> None:
    await run.play(1)
    error = conversation.error("the server closed the connection without a result")
    ending = (run.game.line(message).data for message in (error, conversation.END_GAME))
    await run.expect_exit(b"".join(ending) + run.game.stream_end, has_result=False)


async def _end_of_input(run: BotRun) -> None:
    await run.play(1)
    await run.expect_exit(b"", has_result=False)


_READ_LINES = (
    "Read with a function that returns one whole line: readline() in Python and Java, fgets in C, "
    "std::getline in C++, the readline module in JavaScript"
)
_EXIT = "Leave the loop at END|Game and exit with status 0"

FIRST = Case("the first moves", _few_moves(send_lines))
RUN_TOGETHER = Case(
    "lines run together",
    _few_moves(_in_one_write),
    f"One read can hold many lines, and each of them counts. {_READ_LINES}",
)
_AWKWARD = (
    RUN_TOGETHER,
    Case(
        "lines cut in pieces",
        _few_moves(_in_pieces),
        f"One read can end in the middle of a line. {_READ_LINES}",
    ),
    Case(
        "unknown lines and blocks",
        _few_moves(_with_unknown_lines),
        "Skip lines and blocks that you do not know, here WEATHER and Forecast, also inside a "
        "state. Later releases may add some",
    ),
    Case(
        "unknown keys",
        _few_moves(_with_unknown_keys),
        "Look up the keys that you need by name and skip the others, here weather. Later releases "
        "may add some",
    ),
    Case("waiting for the request", _few_moves(_with_late_request)),
    Case(
        "a refused move",
        _refused_move,
        "After ERROR comes a new MOVE_REQUEST, but no new state and no new list. Keep the last "
        "ones, and answer the request once",
    ),
    Case(
        "the end of the game",
        _result,
        f"The last state may have nobody to move, and a Result block follows it. {_EXIT}",
    ),
    Case(
        "an ending without a result",
        _no_result,
        f"ERROR can be followed by END|Game, with no Result block. {_EXIT}",
    ),
    Case(
        "the end of input",
        _end_of_input,
        "Exit when there is nothing more to read, or the bot is left spinning: readline() gives '' "
        "in Python and null in Java, input() raises EOFError, fgets gives NULL",
    ),
)


def after_the_first(seats: Sequence[str]) -> list[Case]:
    tried = seats if len(seats) <= _MOST_SEATS else (*seats[: _MOST_SEATS - 1], seats[-1])
    return [*(Case(f"playing as {seat}", _whole_game, seat=seat) for seat in tried), *_AWKWARD]
