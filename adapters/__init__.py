"""The protocols: one package for each, with no sockets, clocks or tasks.

A new game is one `Rules` class, which `rules_game` serves. A foreign protocol needs more:

A `Seat` turns a server's messages into the bot's conversation and the bot's moves into the
server's. A `Host` puts an engine behind the server's messages. Both are told what happened and
return what they want done. A `GameProtocol` and a `Game` describe them to the gateway.

Every protocol uses the same module names: `messages` (on the wire), `seat`, `lines` (for the bot),
`host`, `verify` (the referee), `playback` (recordings), `console`, `strategy` and `web`.
"""

from . import conversation
from .console import Console
from .game import Game, GameProtocol, SetupError
from .host import Close, Host, HostAction, HostOptions, Send, SetTimer, Stop
from .moves import BadMove, MoveDesk, move_values, whole_number
from .rules import GameFamily, Rules
from .seat import Fail, Finish, Notice, Seat, SeatAction, SeatOptions, TellBot, TellServer

__all__ = [
    "BadMove",
    "Close",
    "Console",
    "Fail",
    "Finish",
    "Game",
    "GameFamily",
    "GameProtocol",
    "Host",
    "HostAction",
    "HostOptions",
    "MoveDesk",
    "Notice",
    "Rules",
    "Seat",
    "SeatAction",
    "SeatOptions",
    "Send",
    "SetTimer",
    "SetupError",
    "Stop",
    "TellBot",
    "TellServer",
    "conversation",
    "move_values",
    "whole_number",
]
