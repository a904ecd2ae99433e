"""The Jaipur protocol, which is our own: JSON lines between two players and the host.

A STATE message is one seat's `View`; `lines` converts between the two. `notation` reads and writes
a move.
"""

from turnwire.codecs import Message
from turnwire.engines.jaipur import SEATS, State, imagine

from ..game import Game, GameProtocol, Model
from .console import JaipurConsole
from .host import JaipurHost, add_rule_options
from .lines import view_of_block
from .messages import CATALOGUE, LINES
from .notation import move_line, read_move
from .playback import PLAYBACK
from .seat import JaipurSeat
from .strategy import greedy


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
