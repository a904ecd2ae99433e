"""The poker protocol: a dealer, its players and an audience, over plain lines or XMPP."""

from turnwire.codecs.xmpp import LOGIN_STEPS

from ..game import Game, GameProtocol
from . import options
from .console import PokerConsole
from .host import PokerHost
from .lines import LINES, move_meaning
from .messages import CATALOGUE
from .playback import PLAYBACK
from .seat import PokerSeat
from .strategy import bet_on_good_cards

PROTOCOL = GameProtocol(
    name="poker",
    native_format="poker",
    catalogue=CATALOGUE,
    move_time=10.0,
    add_seat_options=options.add_seat_options,
    secret_fields=LOGIN_STEPS,
    xmpp=options.XMPP,
    playback=lambda: PLAYBACK,
)
GAME = Game(
    name="poker",
    summary="a no-limit hold'em tournament",
    protocol=PROTOCOL,
    seat=PokerSeat,
    lines=LINES,
    host=PokerHost,
    seats=options.seats_with({}),
    seats_with=options.seats_with,
    add_host_options=options.add_host_options,
    recorded_options=options.RULE_OPTIONS,
    player=bet_on_good_cards,
    greedy=bet_on_good_cards,
    move_meaning=move_meaning,
    console=PokerConsole,
    web_folder=__name__,
)
