"""Jaipur over our own JSON lines.

`host` seats players at `table`s. A STATE is one seat's View: `position` turns one into the other,
and `seat` hands it to a bot line by line. `notation` has the spellings of a move. `referee`
checks a recording, with a `follower` for each connection.
"""

from turnwire.codecs import Message
from turnwire.engines.jaipur import SEATS, State, imagine

from ..game import Game, GameProtocol, Model
from ..playback import Playback
from .console import JaipurConsole
from .host import JaipurHost
from .messages import CATALOGUE, LINES
from .notation import move_line, read_move
from .options import add_rule_options
from .playback import PLAYBACK
from .player import greedy
from .position import view_of_block
from .seat import JaipurSeat


def _read_position(board: Message, block: Message) -> State:
    view = view_of_block(block)
    return imagine(view, seed=view.turn)


PROTOCOL = GameProtocol(
    name="jaipur",
    native_format="json",
    catalogue=CATALOGUE,
    move_time=60.0,
    client_picks_seat=True,
    playback=lambda: PLAYBACK,
)
GAME = Game(
    name="jaipur",
    summary="a card game for two traders, with hidden hands",
    protocol=PROTOCOL,
    seat=JaipurSeat,
    lines=LINES,
    host=JaipurHost,
    seats=SEATS,
    add_host_options=add_rule_options,
    recorded_options=("rules_of", "turn_limit"),
    player=greedy,
    greedy=greedy,
    model=lambda: Model(_read_position, move_line),
    move_meaning=lambda move: move_line(read_move(move)),
    console=JaipurConsole,
    web_folder=__name__,
)
