"""Sets up each game of a job, and clears it away."""

import contextlib
import hashlib
import os
import socket
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from random import Random

import msgspec

from turnwire.adapters.game import SetupError
from turnwire.adapters.host import HostOptions
from turnwire.adapters.seat import Seat, SeatOptions
from turnwire.codecs import Limits

from .. import plugins
from ..errors import Failure
from ..process import launch
from .client import Client
from .commands import Launch, read_command
from .line_bot import LineBot
from .plan import Conditions, Fixture
from .players import Builtin, Player
from .processes import Keeper, Process
from .program import Program, Surroundings
from .results import Forfeit, GameResult, Outcome, Played, SeatResult
from .table import LOOPBACK, Offence, Table
from .transcript import write_recording

if sys.platform == "win32":
    from .threaded_pipes import ThreadedPipes as NewPipes
else:
    from .polled_pipes import PolledPipes as NewPipes

_TIME_TO_EXIT = 2.0


class CannotStart(Failure):
    pass


class Venue:
    def __init__(
        self, conditions: Conditions, keeper: Keeper, is_wanted: Callable[[], bool]
    ) -> None:
        self.game = plugins.game(conditions.game)
        self.seats = conditions.seats
        self._conditions = conditions
        self._keeper = keeper
        self._is_wanted = is_wanted
        self._bots = [read_command(bot.command, self.game) for bot in conditions.bots]
        self._bot_wire = plugins.wire(conditions.bot_format, self.game.protocol, Limits())
        usual = conditions.usual_folder
        self._usual_folder = usual if os.path.isdir(usual) and usual != os.getcwd() else ""

    def play(self, fixture: Fixture, until_move_of: int | None = None) -> Played:
        conditions, game = self._conditions, self.game
        assert game.host
        try:
            host = game.host(
                HostOptions(fixture.seed, conditions.move_time, time.time, conditions.options)
            )
        except SetupError as error:
            raise Failure(str(error)) from None
        with contextlib.ExitStack() as stack:
            pipes = stack.enter_context(contextlib.closing(NewPipes()))
            surroundings = Surroundings(conditions, pipes, self._is_wanted)
            players = [
                self._new_player(bot, seat, fixture.seed, surroundings, stack)
                for bot, seat in zip(fixture.bots, self.seats, strict=True)
            ]
            table = Table(host, self.seats, players)
            offence = table.play(until_move_of)
            deadline = time.perf_counter() + _TIME_TO_EXIT
            seated = zip(fixture.bots, players, strict=True)
            lingering = [bot for bot, player in seated if not player.see_off(deadline)]
            if offence and isinstance(offender := players[offence.player], Program):
                offender.await_exit()
        self._keeper.sweep(at_once=bool(offence))
        result = _result(fixture, self.seats, players, table.moves, offence)
        recorded = [players[offence.player]] if offence else players * conditions.records_all
        recording = self._recording(fixture, recorded) if recorded else None
        return Played(result, recording, [] if offence else lingering)

    def check_start(self, bot: int) -> None:
        """Only whether the system can execute it."""
        if isinstance(command := self._bots[bot], Launch):
            with self._start(bot, command.words, 0, merges_output=False) as process:
                self._keeper.end(process)

    def _new_player(
        self, bot: int, name: str, seed: int, around: Surroundings, stack: contextlib.ExitStack
    ) -> Player:
        command, conditions, protocol = self._bots[bot], self._conditions, self.game.protocol
        random = Random(f"{seed} {name}")
        if not isinstance(command, Launch):
            return Builtin(self._new_seat(name, True), conditions.bot_format, command, random)
        words = command.words
        if command.is_client:
            assert protocol.client_arguments
            listener = stack.enter_context(socket.create_server((LOOPBACK, 0)))
            port = listener.getsockname()[1]
            words = command.with_arguments(
                protocol.client_arguments(LOOPBACK, port, str(uuid.uuid4()))
            )
        own_seed = random.randrange(2**31)
        process = self._start(bot, words, own_seed, command.is_client)
        stack.callback(self._keeper.end, process)
        if command.is_client:
            seat, codec = self._new_seat(name, False), plugins.codec(protocol.native_format)
            return Client(seat, process, around, listener, codec, protocol.catalogue)
        seat = self._new_seat(name, conditions.legal_moves)
        return LineBot(seat, process, around, self._bot_wire.codec, own_seed)

    def _start(self, bot: int, words: Sequence[str], seed: int, merges_output: bool) -> Process:
        entrant = self._conditions.bots[bot]
        folder = entrant.folder or self._usual_folder
        try:
            return self._keeper.start(words, folder, seed, merges_output)
        except OSError as error:
            whose = "" if entrant.name.startswith(entrant.command) else f" of {entrant.name}"
            cause = launch.explain(words[0], error, folder)
            raise CannotStart(f"cannot start the bot '{words[0]}'{whose}: {cause}") from None

    def _new_seat(self, name: str, legal_moves: bool) -> Seat:
        return self.game.seat(
            SeatOptions(
                self._bot_wire.spell_move, self._conditions.move_time, legal_moves, seat=name
            )
        )

    def _recording(self, fixture: Fixture, players: Sequence[Player]) -> bytes:
        conditions, game = self._conditions, self.game
        rules = {name: conditions.options.get(name) for name in game.recorded_options}
        header = {
            "protocol": game.protocol.name,
            "format": "native",
            "game": game.name,
            "seed": fixture.seed,
            "options": {"move_time": conditions.move_time, **rules},
            "bot_format": conditions.bot_format,
        }
        transcripts = [player.transcript for player in players]
        server_codec = plugins.codec(game.protocol.native_format)
        return write_recording(transcripts, header, game, server_codec, self._bot_wire.codec)


def _result(
    fixture: Fixture,
    seats: Sequence[str],
    players: Sequence[Player],
    moves: int,
    offence: Offence | None,
) -> GameResult:
    lines, forfeit = [], None
    for number, (seat, bot, player) in enumerate(zip(seats, fixture.bots, players, strict=True)):
        outcome: Outcome = "win" if len(seats) == 2 else "draw"
        score = None
        if offence and number == offence.player:
            outcome, stderr = "loss", player.transcript.last_lines()
            forfeit = Forfeit(seat, bot, offence.cause, offence.reason, player.exit_status, stderr)
        elif player.result and not offence:
            outcome = player.result.lines[-1].data["result"]
            own = next(line for line in player.result.each("SCORE") if line.data["seat"] == seat)
            score = float(own.data["parts"][-1])
        times = round(player.slowest_move, 6), round(player.startup, 6)
        lines.append(SeatResult(seat, bot, outcome, score, *times))
    ending = msgspec.json.encode([moves, *(player.state for player in players)])
    fingerprint = hashlib.blake2b(ending, digest_size=8).hexdigest()
    return GameResult(fixture.number, fixture.seed, lines, moves, fingerprint, forfeit)
