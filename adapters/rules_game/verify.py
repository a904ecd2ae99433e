"""The referee for any `Rules`: it plays each game again, and compares what each seat was sent.

One seat's messages do not show the chance or the hidden moves, so a connection is checked when its
RESULT reveals them. Without a result, the header's seed and the visible moves take their place.
"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from turnwire.codecs import Message

from ..game import FindRules
from ..playback import CannotVerify, Disagreement, Passed, Tally
from ..rules import Rules, RulesFault
from ..wording import first_difference, shortened
from . import messages
from .messages import Result, Score, Welcome
from .progress import Progress, game_seed
from .start import first_position

_T = TypeVar("_T")


@dataclass
class _Turn:
    """One state, and what passed at that seat until the next."""

    state: Message
    request: Message | None = None
    move: Message | None = None


@dataclass
class _Client:
    welcome: Welcome
    rules: type[Rules]
    turns: list[_Turn] = field(default_factory=list)


@dataclass
class _Game:
    """What the connections of one game have in common."""

    clients: int = 0
    moves_checked: int = 0
    result: Result | None = None


class RulesReferee:
    def __init__(self, find: FindRules, tally: Tally, options: Mapping[str, Any]) -> None:
        self._find = find
        self._tally = tally
        self._host_seed = options.get("seed")
        self._position = options.get("position")
        self._clients: dict[int, _Client] = {}
        self._games: dict[int, _Game] = {}

    def hear(self, passed: Passed, /) -> None:
        message, client = passed.message, self._clients.get(passed.connection)
        if client is None:
            if message and passed.from_server and message.type == "WELCOME":
                self._clients[passed.connection] = self._begin(_read(message, Welcome))
        elif not passed.from_server:
            turn = client.turns[-1] if client.turns else None
            if message and message.type == "MOVE" and turn and turn.request:
                turn.move = turn.move or message
        elif message is None or message.type in ("RESULT", "ABORT"):
            result = _read(message, Result) if message and message.type == "RESULT" else None
            self._end(self._clients.pop(passed.connection), result)
        elif message.type == "GameState":
            if len(client.turns) > client.welcome.move_limit:
                raise Disagreement("the game goes on after its move limit")
            client.turns.append(_Turn(message))
        elif message.type == "MOVE_REQUEST":
            if not client.turns or client.turns[-1].request:
                raise Disagreement("a move is asked for without a new state")
            client.turns[-1].request = message

    def finish(self) -> None:
        while self._clients:
            self._end(self._clients.popitem()[1], None)

    def _begin(self, welcome: Welcome) -> _Client:
        if (rules := self._find(welcome.game)) is None:
            raise CannotVerify(
                f"it needs the rules of {shortened(welcome.game)}. A recording never runs a file "
                "by itself, so name them with --protocol FILE.py, or install their plugin"
            )
        if welcome.seat not in rules.seats:
            raise Disagreement(f"the game has no seat {shortened(welcome.seat)}")
        if welcome.game_id not in self._games:
            self._games[welcome.game_id] = _Game()
            self._tally.games += 1
        self._games[welcome.game_id].clients += 1
        return _Client(welcome, rules)

    def _end(self, client: _Client, result: Result | None) -> None:
        number = client.welcome.game_id
        game = self._games[number]
        game.clients -= 1
        if not game.clients:
            del self._games[number]
        seed = game_seed(self._host_seed, number) if isinstance(self._host_seed, int) else None
        if result and seed not in (None, result.seed):
            raise Disagreement("the result's seed does not follow from the header's")
        if result and game.result not in (None, result):
            raise Disagreement("the seats of one game were told different results")
        seed = result.seed if result else seed
        if seed is None:
            self._tally.gap("connections without a result, which alone gives the seed")
        elif client.turns or result:
            try:
                self._play_again(client, game, seed, result)
            except RulesFault as fault:
                raise CannotVerify(f"there is {fault.as_cause()}") from None

    def _start(self, client: _Client) -> Rules | None:
        """The header's position. Another server's is taken from the first state that it sent."""
        state: Message | str
        if self._position:
            state = str(self._position)
        elif client.welcome.from_position and client.turns and self._host_seed is None:
            state = client.turns[0].state
        else:
            return None
        try:
            return first_position(client.rules, state)
        except ValueError as error:
            raise Disagreement(f"the starting position cannot be: {error}") from None

    def _play_again(self, client: _Client, game: _Game, seed: int, result: Result | None) -> None:
        seat = client.welcome.seat
        progress = Progress(client.rules, seed, client.welcome.move_limit, self._start(client))
        names = result.moves if result else _visible_moves(client.turns)
        if result and len(client.turns) != len(names) + 1:
            states = len(client.turns)
            raise Disagreement(f"the result lists {len(names)} moves, but {states} states came")
        for number, turn in enumerate(client.turns[: len(names) + 1]):
            if number:
                _play(progress, names[number - 1], client.turns[number - 1], seat)
                if number > game.moves_checked:
                    game.moves_checked = number
                    self._tally.moves += 1
            _compare(f"the state of turn {number}", progress.state(seat), turn.state)
            if turn.request:
                if progress.player != seat:
                    raise Disagreement(f"{seat} was asked in turn {number}, which is not its own")
                _compare(f"the request of turn {number}", progress.request(), turn.request)
            self._tally.states += 1
        for _ in client.turns[len(names) + 1 :]:
            self._tally.gap("states after a hidden move, in a game without a result")
        if result:
            _check_result(progress, result, seat, client.turns[-1])
            self._tally.results += game.result is None
            game.result = result


def _read(message: Message, kind: type[_T]) -> _T:
    try:
        return messages.read(message, kind)
    except ValueError as error:
        raise Disagreement(f"it cannot be read: {error}") from None


def _visible_moves(turns: list[_Turn]) -> list[str]:
    """Up to the first that this seat neither made nor was told."""
    names = []
    for before, turn in itertools.pairwise(turns):
        if (move := before.move or turn.state.first("LAST")) is None:
            break
        names.append(str(move.data.get("name")))
    return names


def _play(progress: Progress, name: str, turn: _Turn, seat: str) -> None:
    number, shown = len(progress.played), shortened(name)
    if name not in progress.moves:
        raise Disagreement(f"the move '{shown}' of turn {number} is not legal")
    if progress.player == seat and not (turn.move and turn.move.data.get("name") == name):
        raise Disagreement(f"{seat} did not send the move '{shown}' in turn {number}")
    progress.play(name)


def _compare(what: str, expected: Message, found: Message) -> None:
    if difference := first_difference(expected, found):
        raise Disagreement(f"{what} is not what the rules give: {difference}")


def _check_result(progress: Progress, result: Result, seat: str, last: _Turn) -> None:
    culprit = next((score for score in result.scores if score.cause != "REGULAR"), None)
    if (culprit is None) != (progress.player is None):
        raise Disagreement(f"the game is {'already' if culprit else 'not'} over")
    if culprit and culprit.cause != "LEFT" and culprit.seat != progress.player:
        raise Disagreement(f"{shortened(culprit.seat)} forfeits, but is not to move")
    if culprit and culprit.cause == "RULE_VIOLATION" and culprit.seat == seat:
        name = last.move and last.move.data.get("name")
        if last.move is None or (isinstance(name, str) and name in progress.moves):
            raise Disagreement(f"{seat} forfeits, but made no illegal move")
    expected = progress.result(culprit.seat, culprit.cause) if culprit else progress.result()
    for ours, theirs in itertools.zip_longest(_read(expected, Result).scores, result.scores):
        if ours != theirs:
            raise Disagreement(
                f"the result has {_spell(theirs)} where the rules give {_spell(ours)}"
            )


def _spell(score: Score | None) -> str:
    if score is None:
        return "nothing"
    return f"a {score.outcome} with {score.points} for {shortened(score.seat)}"
