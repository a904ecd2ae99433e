"""Plays the games of a match inside a job process or on a cluster's worker."""

import contextlib
import hashlib
import os
import socket
import time
import uuid
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import msgspec
import trio

from turnwire.adapters.ending import last_lines
from turnwire.adapters.game import Player as Strategy
from turnwire.adapters.host import HostOptions, fault_of
from turnwire.adapters.rules import RulesFault
from turnwire.adapters.seat import SeatOptions
from turnwire.codecs import Limits, Message

from .. import plugins
from ..errors import Failure
from ..log import only_failure
from ..net.tcp import LOOPBACK
from ..process.child import CannotStart
from ..server.server import new_host
from ..session.local_game import LocalGame, Player
from .client_player import ClientPlayer
from .entrants import Entrant, Program, read_command
from .folder import Forfeit, GameResult, Outcome, SeatResult
from .line_player import LinePlayer
from .opening import draw_opening
from .players import BuiltinPlayer, Forfeited, MatchPlayer, ProgramPlayer
from .positions import Turn, encode_rows
from .schedule import Conditions, Fixture
from .transcript import write_recording

_TIME_TO_EXIT = 2.0


class PlayedGame(NamedTuple):
    result: GameResult
    recording: bytes | None
    """Gzipped."""

    lingering: list[int]
    """The bots that had to be killed after the game."""

    positions: bytes
    """Its rows for `--export`."""

    fault: str | None = None
    """Where the game's own rules failed. Its result then has no seats."""


class GameRunner:
    """Starts the bots of each game, plays it, ends them, and makes the result."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._game = plugins.game(conditions.game)
        self._bot_format = plugins.format(conditions.bot_format, self._game.protocol, Limits())
        usual = conditions.usual_folder
        self._usual_folder = usual if os.path.isdir(usual) and usual != os.getcwd() else ""
        self._bots = [self._read_command(bot) for bot in conditions.bots]

    def _read_command(self, bot: Entrant) -> Strategy | Program:
        command = read_command(bot.command, self._game)
        if isinstance(command, Program) and self._game.protocol.client_arguments:
            return command.recognised_in(bot.folder or self._usual_folder)
        return command

    async def play_batch(
        self, fixtures: Sequence[Fixture], seconds: float
    ) -> tuple[list[PlayedGame], float]:
        """The games, and the time that they took.

        After `seconds`, the rest is left unplayed, so that no result waits long to be saved.
        """
        start, played = time.perf_counter(), []
        for fixture in fixtures:
            try:
                played.append(await self.play(fixture))
            except Exception as error:
                if isinstance(cause := only_failure(error), CannotStart):
                    raise cause from None
                game = f"game {fixture.number} (seed {fixture.seed})"
                raise Failure(f"{game} failed: {cause}") from None
            if time.perf_counter() - start > seconds:
                break
        return played, time.perf_counter() - start

    async def try_first_bot(self, must_move: bool) -> Forfeit | None:
        """A trial start, with the second bot at all other seats. Raises CannotStart.

        Unless it `must_move`, it is enough that the system executes it.
        """
        fixture = Fixture(0, 0, (0, *[1] * (len(self._conditions.seats) - 1)))
        if must_move:
            return (await self.play(fixture, is_trial=True)).result.forfeit
        async with contextlib.AsyncExitStack() as stack:
            await self._start_player(0, self._conditions.seats[0], 0, stack)
        return None

    async def play(self, fixture: Fixture, is_trial: bool = False) -> PlayedGame:
        """A trial ends with the first seat's first move."""
        await trio.lowlevel.checkpoint()  # built-in players never wait
        conditions = self._conditions
        options = HostOptions(
            fixture.seed, conditions.move_time, time.time, conditions.options, conditions.position
        )
        host, opening = new_host(self._game, options), self._opening(options)
        async with contextlib.AsyncExitStack() as stack:
            players = [
                await self._start_player(bot, seat, fixture.seed, stack)
                for bot, seat in zip(fixture.bots, conditions.seats, strict=True)
            ]
            game = LocalGame(host, players)
            try:
                turns, offence = await _play(game, opening, is_trial)
                fault = fault_of(host)
            except RulesFault as error:  # in one of their own opponents
                turns, offence, fault = [], None, error.as_cause()
                game.remove(players, fault)
            if not (offence or fault or is_trial):
                _require_results(players)
            deadline = trio.current_time() + _TIME_TO_EXIT
            seated = zip(fixture.bots, players, strict=True)
            lingering = [bot for bot, player in seated if not await player.finish(deadline)]
        if fault:
            result = GameResult(fixture.number, fixture.seed, [], 0, "")
            return PlayedGame(result, self._recording(fixture, players), [], b"", fault)
        result, positions = _result(fixture, players, len(turns), offence), b""
        if conditions.exports_positions:
            positions = encode_rows(self._game, conditions.bots, result, turns)
        if offence:
            return PlayedGame(result, self._recording(fixture, [offence.player]), [], positions)
        recording = self._recording(fixture, players) if conditions.records_all else None
        return PlayedGame(result, recording, lingering, positions)

    def _opening(self, options: HostOptions) -> list[Message]:
        conditions = self._conditions

        def new_game() -> LocalGame[Player]:
            players = [
                Player(name, self._game.seat(self._seat_options(name, conditions)), "")
                for name in conditions.seats
            ]
            return LocalGame(new_host(self._game, options), players)

        length = conditions.opening_moves
        return draw_opening(new_game, length, options.seed) if length else []

    async def _start_player(
        self, bot: int, name: str, seed: int, stack: contextlib.AsyncExitStack
    ) -> MatchPlayer:
        command, protocol = self._bots[bot], self._game.protocol
        conditions = self._conditions.for_bot(bot)
        options = self._seat_options(name, conditions)
        random = Random(f"{seed} {name}")
        if not isinstance(command, Program):
            return BuiltinPlayer(name, self._game.seat(options), conditions, command, random)
        player: ProgramPlayer
        if command.is_client:
            assert protocol.client_arguments
            listener = stack.enter_context(socket.create_server((LOOPBACK, 0)))
            port, reservation = listener.getsockname()[1], str(uuid.uuid4())
            words = command.with_arguments(protocol.client_arguments(LOOPBACK, port, reservation))
            options = replace(options, legal_moves=False)
            seat, codec = self._game.seat(options), plugins.codec(protocol.native_format)
            new_witness = protocol.playback().witness if conditions.exports_positions else None
            witness = new_witness(options) if new_witness else None
            player = ClientPlayer(
                name, seat, conditions, codec, protocol.catalogue, listener, witness
            )
        else:
            words = command.words
            seat = self._game.seat(replace(options, legal_moves=conditions.legal_moves))
            may_be_client = protocol.client_arguments and command.looks_like_client
            prefix = protocol.name if may_be_client else None
            player = LinePlayer(name, seat, conditions, self._bot_format.codec, prefix)
        entrant = conditions.bots[bot]
        folder = entrant.folder or self._usual_folder
        try:
            await player.start(words, folder, random.randrange(2**31), stack)
        except CannotStart as failure:
            program, cause = failure.args
            whose = "" if entrant.name.startswith(entrant.command) else f" of {entrant.name}"
            raise CannotStart(program + whose, cause) from None
        return player

    def _seat_options(self, name: str, conditions: Conditions) -> SeatOptions:
        return SeatOptions(self._bot_format.spell_move, conditions.move_time, seat=name)

    def _recording(self, fixture: Fixture, players: Sequence[MatchPlayer]) -> bytes:
        conditions, game = self._conditions, self._game
        rules = {name: conditions.options.get(name) for name in game.recorded_options}
        rules |= {"position": conditions.position} if conditions.position else {}
        # The header has room for one limit; each bot's WELCOME has its own.
        move_time = max((player.move_time or 0 for player in players), default=0) or None
        header = {
            "protocol": game.protocol.name,
            "format": "native",
            "game": game.name,
            "seed": fixture.seed,
            "options": {"move_time": move_time, **rules},
            "bot_format": conditions.bot_format,
        }
        transcripts = [player.transcript for player in players]
        return write_recording(transcripts, header, game, self._bot_format.codec)


async def _play(
    game: LocalGame[MatchPlayer], opening: Sequence[Message], is_trial: bool
) -> tuple[list[Turn], Forfeited | None]:
    """The moves that were made, and the forfeit that ended the game, if one did."""
    turns: list[Turn] = []
    unplayed = deque(opening)
    for each in game.players:
        each.opening = unplayed
    try:
        for joining in game.players:
            game.join(joining, await joining.connect())
        while unplayed and (player := game.player_to_move()):
            turns.append(Turn(player.name, player.state, unplayed[0], is_opening=True))
            game.submit(player, player.make_opening_move())
        for each in game.players:
            each.end_opening()
        while player := game.player_to_move():
            state = player.state
            await _take_turn(game, player)
            turns.append(Turn(player.name, state, player.last_move, is_opening=False))
            if is_trial and player is game.players[0]:
                game.remove(game.players, "the trial is over")
                return turns, None
    except Forfeited as error:
        game.remove([error.player], str(error))
        game.remove(game.players, f"the opponent at {error.player.name} left the game")
        return turns, error
    return turns, None


def _require_results(players: Sequence[MatchPlayer]) -> None:
    for player in players:
        if player.failure:
            raise Failure(f"seat {player.name} got no result: {player.failure}")


async def _take_turn(game: LocalGame[MatchPlayer], player: MatchPlayer) -> None:
    desk, is_retry = player.seat.desk, False
    while True:
        times_asked, player.bad_move, player.error = desk.times_asked, None, None
        actions = await player.answer(is_retry)
        player.error = None
        game.submit(player, actions)
        is_retry = desk.awaits_move and bool(desk.times_asked == times_asked or player.error)
        if not is_retry:
            break
    player.end_turn()
    if reason := player.bad_move or (not player.is_playing and _ruling_against(player)):
        raise Forfeited(player, "illegal", reason)
    if player.failure:
        raise Forfeited(player, "crash", "the bot left before the game was over")


def _ruling_against(player: MatchPlayer) -> str | None:
    """The host's reason, if it has ended the game over this player's move."""
    for score in player.result.each("SCORE") if player.result else ():
        if player.result and score.data["seat"] == player.name and score.data["cause"] != "REGULAR":
            return str(player.result.lines[-1].data["reason"])
    return None


def _result(
    fixture: Fixture, players: Sequence[MatchPlayer], moves: int, offence: Forfeited | None
) -> GameResult:
    seats, forfeit = [], None
    for bot, player in zip(fixture.bots, players, strict=True):
        outcome: Outcome = "win" if len(players) == 2 else "draw"
        score = None
        if offence and player is offence.player:
            outcome, cause = "loss", offence.cause
            stderr = last_lines(player.transcript.stderr.lines())
            forfeit = Forfeit(player.name, bot, cause, str(offence), player.exit_status, stderr)
        elif player.result and not offence:
            outcome = player.result.lines[-1].data["result"]
            scores = {line.data["seat"]: line.data["parts"] for line in player.result.each("SCORE")}
            score = float(scores[player.name][-1])
        times = round(player.slowest_move, 6), round(player.startup, 6)
        seats.append(SeatResult(player.name, bot, outcome, score, *times))
    ending = msgspec.json.encode([moves, *(player.state for player in players)], enc_hook=tuple)
    fingerprint = hashlib.blake2b(ending, digest_size=8).hexdigest()
    return GameResult(fixture.number, fixture.seed, seats, moves, fingerprint, forfeit)
