"""A starting position for `Rules` that hide nothing: the POSITION line of any seat's state."""

from random import Random

from turnwire.codecs import Message

from ..conversation import line
from ..rules import Rules, RulesFault
from ..start import Start, check_goes_on, only_line, read_block
from .faults import calling
from .messages import LINES
from .position import RulesPosition
from .progress import Progress


def start_of(rules: type[Rules]) -> Start:
    return Start(
        lambda state: RulesPosition(first_position(rules, state), Random(0)), _write, LINES
    )


def first_position(rules: type[Rules], state: Message | str) -> Rules:
    """Raises ValueError, also if the rules cannot make a first turn of it."""
    block = read_block(state, LINES) if isinstance(state, str) else state
    fields = only_line(block, "POSITION").data
    try:
        with calling(rules, "from_fields"):
            try:
                position = rules.from_fields(fields)
            except ValueError as error:
                raise RulesFault(f"its POSITION does not fit the game: {error}") from None
            if unknown := fields.keys() - (position.to_fields() or {}).keys():
                raise RulesFault(f"a POSITION line has no field {min(unknown)}")
        progress = Progress(rules, 0, 1, position)
        progress.state(rules.seats[0])
    except RulesFault as fault:
        raise ValueError(str(fault)) from None
    check_goes_on(position)
    return position


def _write(position: Rules) -> Message:
    lines = (line("CURRENT", turn=0), Message("POSITION", position.to_fields() or {}))
    return Message("GameState", {}, lines)
