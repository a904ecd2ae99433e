"""The awkward things that a bot must cope with. Each raises a Fault, or may return a remark."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import trio
from msgspec.structs import replace

from turnwire.adapters import conversation
from turnwire.adapters.wording import counted
from turnwire.codecs import Message

from .table import Told
from .trial import Delivery, Trial, plainly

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
    name: str
    run: Callable[[Trial], Awaitable[str | None]]
    fix: str = ""
    """For a bot that has passed the first case; without it, the symptom has the advice."""

    seat: str | None = None
    may_complain: bool = False
    """Whether an exit status other than 0 can be the bot's own choice."""


def _few_moves(deliver: Delivery) -> Callable[[Trial], Awaitable[None]]:
    async def run(trial: Trial) -> None:
        # Two at least, because during the first the bot may still be starting.
        await trial.play(2, deliver)
        if sum(trial.times) < _TIME_FOR_FEW_MOVES:
            await trial.play(1, deliver)
        trial.expect_no_move()

    return run


async def _whole_game(trial: Trial) -> str:
    for _ in range(_MOST_MOVES):
        if sum(trial.times) < _THINKING_FOR_A_GAME:
            await trial.play(1)
    moves = counted(len(trial.times), "move")
    return f"a whole game, {moves}" if trial.table.is_over else f"{moves}, then stopped for time"


async def _in_one_write(trial: Trial, lines: list[Told]) -> None:
    await trial.bot.tell(b"".join(told.data for told in lines))


async def _in_pieces(trial: Trial, lines: list[Told]) -> None:
    *before, request = (told.data for told in lines)
    for data in (b"".join(before), request):
        size = len(data) // _CUTS + 1
        for start in range(0, len(data), size):
            await trio.sleep(_PAUSE)
            await trial.bot.tell(data[start : start + size])


async def _with_late_request(trial: Trial, lines: list[Told]) -> None:
    await plainly(trial, lines[:-1])
    if trial.times:
        await trial.expect_quiet(min(_HOLD + 1.5 * trial.times[-1], _LONGEST_HOLD))
    await plainly(trial, lines[-1:])


async def _with_unknown_lines(trial: Trial, lines: list[Told]) -> None:
    line = Message("WEATHER", {"sky": "blue", "wind": 3})
    news = [trial.table.told(line), trial.table.told(Message("Forecast", {}, (line,)))]
    for told in lines:
        message = told.message
        if message.type == "GameState":
            inside = (*message.lines[:1], line, *message.lines[1:])
            told = trial.table.told(replace(message, lines=inside))
        await plainly(trial, [told] if message.type == "BEGIN" else [*news, told])


async def _with_unknown_keys(trial: Trial, lines: list[Told]) -> None:
    def extended(message: Message) -> Message:
        if message.lines:
            return replace(message, lines=tuple(map(extended, message.lines)))
        return replace(message, data={**message.data, "weather": "fine"})

    for told in lines:
        if told.message.type in ("WELCOME", "Board", "GameState"):
            told = trial.table.told(extended(told.message))
        await trial.bot.tell(told.data)


async def _refused_move(trial: Trial) -> None:
    await trial.ask()
    example = trial.table.builtin_move().data.decode().strip()
    error = conversation.error(f"the check refuses this move. A correct example: {example}")
    trial.lines = [trial.table.told(error), trial.lines[-1]]
    await trial.play(1, _with_late_request)
    await trial.play(1)


async def _result(trial: Trial) -> None:
    """The built-in player takes over, so that a slow bot gets here too."""
    await trial.play(1)
    seen: list[Told] = []
    while not trial.table.is_over:
        seen += (t for t in trial.lines if t.message.type not in ("LegalMoves", "MOVE_REQUEST"))
        trial.table.play(trial.table.builtin_move().data)
        trial.lines = await trial.table.next_round()
    await trial.expect_exit(b"".join(told.data for told in (*seen, *trial.lines)))


async def _no_result(trial: Trial) -> None:
    await trial.play(1)
    error = conversation.error("the server closed the connection without a result")
    ending = (trial.table.told(message).data for message in (error, conversation.END_GAME))
    await trial.expect_exit(b"".join(ending) + trial.table.stream_end)


async def _end_of_input(trial: Trial) -> None:
    await trial.play(1)
    await trial.expect_exit(b"")


_READ_LINES = (
    "Read with a function that returns one whole line: readline() in Python and Java, fgets in C, "
    "std::getline in C++, the readline module in JavaScript"
)
_EXIT = "Leave the loop at END|Game and exit with status 0"

FIRST = Case("the first moves", _few_moves(plainly))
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
        may_complain=True,
    ),
    Case(
        "the end of input",
        _end_of_input,
        "Exit when there is nothing more to read, or the bot is left spinning: readline() gives '' "
        "in Python and null in Java, input() raises EOFError, fgets gives NULL",
        may_complain=True,
    ),
)


def after_the_first(seats: Sequence[str]) -> list[Case]:
    tried = seats if len(seats) <= _MOST_SEATS else (*seats[: _MOST_SEATS - 1], seats[-1])
    return [*(Case(f"playing as {seat}", _whole_game, seat=seat) for seat in tried), *_AWKWARD]
