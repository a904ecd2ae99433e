"""Who takes part: names for all, built-in bots for empty seats, and a trial start."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..log import Say
from . import runner, tasks
from .plan import RANDOM, Conditions, Entrant
from .results import Forfeit
from .tasks import Workers

_FILLER = Entrant(RANDOM, RANDOM)


def line_up(entrants: Sequence[Entrant], seats: int) -> list[Entrant]:
    """Bots of one name are told apart by a number."""
    named: dict[str, Entrant] = {}
    for entrant in [*entrants, *[_FILLER] * (seats - len(entrants))]:
        name, copies = entrant.name, 1
        while name in named:
            copies += 1
            name = f"{entrant.name} ({copies})"
        named[name] = replace(entrant, name=name)
    return list(named.values())


def find_broken(
    conditions: Conditions,
    must_move: bool,
    workers: Workers,
    interruption: runner.Interruption,
    say: Say,
) -> list[Entrant]:
    """Says what is wrong with each. Unless they `must_move`, it is enough that they execute."""
    task = tasks.try_first_move if must_move else tasks.check_start
    trials = {
        bot: workers.submit(replace(conditions, bots=(bot, _FILLER), records_all=False), task)
        for bot in conditions.bots
    }
    broken = []
    for bot, trial in trials.items():
        if runner.finished([trial], workers, interruption) and (fault := runner.result_of(trial)):
            broken.append(bot)
            if isinstance(fault, Forfeit):
                say(f"{bot.name} fails its trial start ({fault.cause}): {fault.reason}")
                say_stderr(fault, say)
            else:
                say(fault)
    return broken


def say_stderr(forfeit: Forfeit, say: Say) -> None:
    for line in forfeit.stderr:
        say(f"  stderr: {line}")
