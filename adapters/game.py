"""The contract of a plugin: `GameProtocol` and `Game` describe an adapter to the gateway."""

from argparse import ArgumentParser
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, Protocol

from turnwire.codecs import Catalogue, Codec, Limits, Message
from turnwire.codecs.masking import Mask

from . import conversation
from .console import Console
from .host import Host, HostOptions
from .moves import plain_move
from .playback import Playback
from .rules import Rules
from .rules_check import RulesCheck
from .seat import Seat, SeatOptions
from .server_check import ServerCheck
from .start import Start


class Position(Protocol):
    """An engine's state. It never changes, so keeping one is all the copying a search needs."""

    @property
    def player(self) -> str:
        """The seat to move."""

    @property
    def is_over(self) -> bool: ...

    def legal_moves(self) -> Sequence[Any]: ...

    def count_moves(self) -> int: ...

    def random_move(self, rng: Random, /) -> Any:
        """Each legal move is as likely. Raises IllegalMove if there is none."""

    def after(self, move: Any, /) -> "Position":
        """Raises IllegalMove."""


@dataclass(frozen=True)
class Model:
    """What a Python bot needs to search with a game's engine."""

    read_position: Callable[[Message, Message], Position]
    """From the conversation's Board block (empty in most games) and a GameState block."""

    move_line: Callable[[Any], Message]
    """One of the engine's moves as the MOVE that a bot writes."""

    has_any_moves: bool = False
    """Whether a move may be a text or a dict, which otherwise stand for a MOVE's fields."""


Setting = Literal["account", "password", "audience", "host", "port"]


@dataclass(frozen=True, kw_only=True)
class OverXmpp:
    """Settings for carrying a protocol's native lines as XMPP chat messages.

    The host has an account. Each account that writes to it is a connection, and its `peer`.
    """

    account: str
    """The host's usual account. The part before the @ is what users call the host."""

    password: str
    flags: Mapping[Setting, Sequence[str]]
    """How `turnwire serve` spells the settings of the host's login."""

    unsigned: Callable[[str, str], str]
    """From a client's line and its account to the body, as a stanza names its sender anyway."""


Player = Callable[[Message, Sequence[Message], Random], Message]
"""Sees a GameState and the legal moves, as a bot would, and picks one."""


FindRules = Callable[[str], type[Rules] | None]
"""From a game's name, as a peer or a recording gives it."""


class SetupError(Exception):
    """A host cannot start as its options say. The text is all that the user sees."""


def _no_options(parser: ArgumentParser) -> None:
    pass


def _any_move(state: Message, moves: Sequence[Message], random: Random) -> Message:
    return random.choice(moves)


@dataclass(frozen=True, kw_only=True)
class Described:
    """What a protocol brings along if it is made from a description, and so is not installed."""

    table: Mapping[str, Any]
    """The description without its secrets, which a recording carries."""

    codec: Codec
    """For the native format."""

    new_mask: Callable[[str, bool, Sequence[str], Limits], Mask]
    """Takes a stream's format, whether the server's side sends it, and values to hide."""

    secrets: Sequence[str]
    needs_password: bool


@dataclass(frozen=True, kw_only=True)
class GameProtocol:
    """A server's protocol, as a `turnwire.protocols` entry point names it."""

    name: str
    native_format: str
    catalogue: Catalogue
    port: int = 0
    """Where its servers usually listen; 0 if there is no such port."""

    move_time: float | None = None
    seat: Callable[[SeatOptions], Seat] | None = None
    """A seat that finds out by itself which game the server plays."""

    add_seat_options: Callable[[ArgumentParser], None] = _no_options
    client_picks_seat: bool = False
    secret_fields: tuple[str, ...] = ()
    """Fields whose values stay out of recordings and logs."""

    refusal: Callable[[str], Message] = conversation.error
    """From a reason to the message that turns a client away."""

    in_english: Callable[[Message], Message] = lambda result: result
    """A Result block with the server's words in English, for the pages and `show`."""

    prints_traffic: bool = False
    """Whether its server and its automatic client print each message on stdout."""

    playback: Callable[[], Playback] = Playback
    """What `show`, `replay` and `verify` need."""

    server_check: Callable[[], ServerCheck] | None = None
    """Tests somebody's server."""

    xmpp: OverXmpp | None = None
    """Its native lines can also travel as XMPP chat messages."""

    client_arguments: Callable[[str, int, str], Sequence[str]] | None = None
    """From host, port and reservation code to the arguments that start an ordinary client."""

    described: Described | None = None

    with_rules: "Callable[[FindRules], GameProtocol] | None" = None
    """For a protocol that carries any `Rules`: itself, with a referee that can look them up."""


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game, as a `turnwire.games` entry point names it."""

    name: str
    summary: str
    protocol: GameProtocol
    seat: Callable[[SeatOptions], Seat]
    lines: Catalogue
    """The conversation that the seat writes."""

    host: Callable[[HostOptions], Host] | None = None
    """None if we have no engine for the game."""

    seats: tuple[str, ...] = ()
    seats_with: Callable[[Mapping[str, Any]], tuple[str, ...]] | None = None
    """The seats under these host options, if they can change them; `seats` is the usual table."""

    add_host_options: Callable[[ArgumentParser], None] = _no_options
    recorded_options: tuple[str, ...] = ()
    """The host options that change the rules; a recording's header keeps them for the referee."""

    player: Player = _any_move
    greedy: Player | None = None
    """A simple strategy that clearly beats chance."""

    more_players: Mapping[str, Player] = field(default_factory=dict)
    """Further built-in players, each known as `builtin:NAME`."""

    model: Callable[[], Model] | None = None

    start: Callable[[], Start] | None = None
    """None unless the host can begin at a `HostOptions.position`."""

    rules_check: Callable[[], RulesCheck] | None = None
    """Tests a bot's own rules against the engine."""

    move_meaning: Callable[[Message], Message] = plain_move
    """A bot's MOVE in the one spelling that all which mean the same share. May raise BadMove."""

    console: Callable[[], Console] = Console

    web_folder: str | None = None
    """A package whose folder `web` holds the `drawing.js` that shows the game in a browser."""

    rules: type[Rules] | None = None
    """The class that the game is made from, if it is."""

    file: str | None = None
    """The full path of the Python file with that class, if the user has named one."""
