"""The local game in which a bot is checked."""

from dataclasses import dataclass
from random import Random

from turnwire.adapters.game import Game
from turnwire.adapters.host import HostOptions, fault_of
from turnwire.adapters.seat import SeatOptions
from turnwire.codecs import Message

from ..errors import Failure
from ..formats import Format
from ..server.server import new_host
from ..session.local_game import LocalGame, Player


@dataclass(frozen=True)
class GameSetup:
    """What the games of one check have in common."""

    game: Game
    host_options: HostOptions
    bot_format: Format
    move_time: float
    """What the bot is told. The host has no limit, because the check times the moves."""


@dataclass(frozen=True, slots=True)
class Line:
    """A line or block for the bot, with the bytes that the gateway writes for it."""

    message: Message
    data: bytes


class CheckedGame(Player):
    """The bot's seat in a game against built-in players. It keeps the bot's lines for the check."""

    def __init__(self, setup: GameSetup, name: str) -> None:
        game, bot_format = setup.game, setup.bot_format
        seats = {
            seat: game.seat(SeatOptions(bot_format.spell_move, setup.move_time, seat=seat))
            for seat in game.seats
        }
        super().__init__(name, seats.pop(name), bot_format.name)
        self._choose = game.player
        self._encoder = bot_format.encoder(self.seat.catalogue)
        self._extra_encoder = bot_format.encoder_in_mid_stream(game.lines)
        self._lines: list[Line] = []
        self._randoms = {seat: Random(f"{setup.host_options.seed} {seat}") for seat in seats}
        opponents = [Player(name, seat, bot_format.name) for name, seat in seats.items()]
        self._host = new_host(game, setup.host_options)
        self._game = LocalGame(self._host, [*opponents, self])
        for player in self._game.players:
            self._game.join(player, [*player.seat.bot_attached(), *player.seat.server_connected()])

    @property
    def stream_end(self) -> bytes:
        return self._extra_encoder.finish()

    def line(self, message: Message) -> Line:
        """Encode a message that the check has made up."""
        return Line(message, self._extra_encoder.encode(message))

    def builtin_move(self) -> Line:
        return self.line(self._choose(self.state, self.legal_moves, Random(0)))

    def play(self, move: Message) -> None:
        self._game.submit(self, self.seat.desk.from_bot(move))

    def next_lines(self) -> list[Line]:
        """The bot's lines up to its next request, or up to the end of the game."""
        while self.is_playing and (player := self._game.player_to_move()) and player is not self:
            move = self._choose(player.state, player.legal_moves, self._randoms[player.name])
            self._game.submit(player, player.seat.desk.from_bot(move))
        if fault := fault_of(self._host):
            raise Failure(f"the check cannot go on after {fault}")
        lines, self._lines = self._lines, []
        return lines

    def on_told(self, message: Message) -> None:
        self._lines.append(Line(message, self._encoder.encode(message)))

    def on_left(self, reason: str) -> None:
        last = self._lines.pop()
        self._lines.append(Line(last.message, last.data + self._encoder.finish()))
