"""Telling from its difference to the last that a state is as expected, without reading it all."""

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT
from turnwire.engines.blokus import grid
from turnwire.engines.blokus.state import State

from . import wire


def shows(state: Message, position: State, previous: Message, before: State) -> bool:
    """May say no wrongly. `previous` shows `before`, which is one move before `position`."""
    index = before.turn % 4
    if not position.hands[index] or position.valid_colors != before.valid_colors:
        return False
    expected = {part.type: part for part in previous.lines if part.type != "lastMove"}
    if laid := position.covered[index] ^ before.covered[index]:
        squares, taken = list(expected["board"].lines), sum(position.covered)
        for x, y in grid.squares_in(laid):
            place = (taken & (1 << y * grid.STRIDE + x) - 1).bit_count()
            squares.insert(place, wire.write_square(x, y, before.color[0]))
        expected["board"] = Message("board", {}, tuple(squares))
        name, left = wire.HANDS[index], set(position.hands[index])
        shapes = [shape for shape in expected[name].lines if shape.data.get(TEXT) in left]
        expected[name] = Message(name, {}, tuple(shapes))
    turn = {"turn": str(position.turn), "round": str(position.round)}
    return state.data == previous.data | turn and state.lines[1:] == tuple(expected.values())
