"""A starting position of Piranhas, from a GameState block that may have been edited."""

from turnwire.codecs import Message
from turnwire.engines.piranhas.consistency import check_position
from turnwire.engines.piranhas.grid import SIZE
from turnwire.engines.piranhas.state import FIELDS, TEAMS, State

from ... import start
from . import lines


def _read(block: Message) -> State:
    start.check_lines(
        block,
        CURRENT="turn player",
        ROW="y fields",
        TEAM="team score firstUnion",
        LAST="from direction",
    )
    current = start.only_line(block, "CURRENT")
    teams = (line for line in block.each("TEAM") if start.flag_in(line, "firstUnion", False))
    first = [start.name_in(line, "team", TEAMS) for line in teams]
    if len(first) > 1:
        raise ValueError("only one team can have the first union")
    rows = start.rows_in(block, "y", "fields", SIZE, FIELDS)
    state = State.of(rows, start.number_in(current, "turn"), *first)
    start.check_mover(current, "player", state.player, state.turn)
    check_position(state)
    start.check_goes_on(state)
    return state


START = start.Start(_read, lambda state: lines.write_state(state, None))
