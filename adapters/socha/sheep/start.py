"""A starting position of sheep, from a GameState block that may have been edited."""

from turnwire.codecs import Message
from turnwire.engines.sheep.consistency import check_position
from turnwire.engines.sheep.state import COLORS, State

from ... import start
from . import messages
from .seat import state_block
from .strategy import MODEL


def _read(block: Message) -> State:
    start.check_lines(
        block,
        CURRENT="turn player",
        PLAYER="displayName color munchedFlowers stolenSheeps",
        SHEEP="index owner dog sheeps1 sheeps2 flowers node target",
        FLOWERS="node amount",
        DIE="value",
    )
    current = start.only_line(block, "CURRENT")
    turn = start.number_in(current, "turn")
    start.check_mover(current, "player", COLORS[turn % 2], turn)
    state = MODEL.read_position(Message("Board"), block)
    assert isinstance(state, State)
    if len(state.flowers) < len(list(block.each("FLOWERS"))):
        raise ValueError("a node has two FLOWERS lines")
    if len(state.stocks) < len(list(block.each("PLAYER"))):
        raise ValueError("a colour has two PLAYER lines")
    check_position(state)
    start.check_goes_on(state)
    return state


def _write(state: State) -> Message:
    return state_block(messages.write_state(state, {color: color for color in COLORS}))


START = start.Start(_read, _write)
