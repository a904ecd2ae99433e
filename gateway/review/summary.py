"""Works out how each game ended and how long the moves took."""

import heapq
from collections import Counter, deque
from dataclasses import dataclass, field

from turnwire.adapters.ending import BotReport, Ending, Forfeit, MatchGame, last_lines
from turnwire.adapters.moves import is_move
from turnwire.codecs import Message

from ..recording.tap import FALLBACK_NOTE, OPENING_NOTE, OPPONENT_NOTE
from .annotate import AnnotatedEvent, ClientState
from .timeline import Timeline

_SIGNS_OF_A_GAME = ("WELCOME", "GameState", "MOVE_REQUEST", "Result")
_SLOWEST = 5
_MOST_ENDINGS = 20
_STDERR_SIZE = 4096


@dataclass
class MoveTime:
    """The time from the server's request to the move that answered it, in seconds."""

    client: int
    seat: str | None
    turn: int | None
    asked: float
    total: float = 0.0
    bot: float | None = None
    """The bot's share, where its leg was recorded; the rest is the gateway's."""

    is_answered: bool = False
    is_fallback: bool = False


@dataclass
class PlayedGame:
    """One game as one client saw it."""

    client: int
    name: str
    turn: int | None
    ending: Ending
    closed: str = ""
    """Who hung up first, if somebody did before the end."""


@dataclass
class _OpenGame:
    played: PlayedGame
    seats: tuple[str, ...] = ()
    """Empty unless the game always has the same ones."""

    move: MoveTime | None = None
    last_move: MoveTime | None = None
    bot_asked: float | None = None
    last_sent: float | None = None
    stderr: str = ""


@dataclass
class Summary:
    """Collects the endings and move times of all games in a timeline."""

    timeline: Timeline
    match: MatchGame
    games: deque[PlayedGame] = field(default_factory=lambda: deque(maxlen=_MOST_ENDINGS))
    outcomes: Counter[str] = field(default_factory=Counter)
    moves: int = 0
    bot_time: float = 0.0
    gateway_time: float = 0.0
    move_time: float = 0.0
    waiting_time: float = 0.0
    slowest: list[MoveTime] = field(default_factory=list)
    _open: dict[ClientState, _OpenGame] = field(default_factory=dict)
    _early_stderr: dict[int, str] = field(default_factory=dict)
    """Of the latest client that wrote any before its game began."""

    _now: float | None = None
    _is_of_match: bool = False

    def add(self, item: AnnotatedEvent) -> MoveTime | None:
        """Takes the next event, and returns the move that it completes, answered or not."""
        client, event, done = item.client, item.event, None
        self._now = event.time
        self._is_of_match |= event.seed is not None
        # Without a witness, only the bot's leg says what happens.
        is_outer = event.leg == "server" or not self.timeline.is_witnessed
        for message in item.conversation if event.leg == "bot" else item.derived:
            # A game that never began has an ending too, which is an ERROR.
            if message.type == "ERROR" or (is_outer and message.type in _SIGNS_OF_A_GAME):
                self._begin(client, message)
            if game := self._open.get(client):
                game.played.turn, game.played.ending.seat = client.turn, client.seat
                done = self._time(game, message, is_outer) or done
                if self._is_evidence(item, message, game.played):
                    game.played.ending.hear(message, self.timeline.protocol.in_english)
        if game := self._open.get(client):
            done = self._follow(game, item) or done
            if client.has_left:
                done = self._end(self._open.pop(client)) or done
        elif event.kind == "stderr":
            text = self._early_stderr.get(client.number, "") + event.text
            self._early_stderr = {client.number: text[-_STDERR_SIZE:]}
        return done

    def finish(self) -> list[MoveTime]:
        """Ends the open games, and returns their unanswered moves."""
        moves = [self._end(game) for game in self._open.values()]
        self._open.clear()
        if self.match.forfeit and not self.games:  # a client that never joined
            name = str(self.timeline.header.get("game"))
            stderr = self._early_stderr.get(0, "")
            self._end(_OpenGame(PlayedGame(0, name, None, Ending()), stderr=stderr))
        return list(filter(None, moves))

    def ending_so_far(self, client: ClientState) -> Ending | None:
        """For a game whose connection is still open."""
        game = self._open.get(client)
        return game.played.ending if game else None

    def _begin(self, client: ClientState, message: Message) -> None:
        game = self._open.get(client)
        if game is None or message.type == "WELCOME":
            if game:
                self._end(game)
            name = client.game.name if client.game else self.timeline.protocol.name
            played = PlayedGame(client.number, name, client.turn, Ending(client.seat))
            seats = client.game.seats if client.game and not client.game.seats_with else ()
            stderr = self._early_stderr.pop(client.number, "")
            self._open[client] = _OpenGame(played, seats, stderr=stderr)

    def _is_evidence(self, item: AnnotatedEvent, message: Message, played: PlayedGame) -> bool:
        """A derived conversation blames the server for any ending without a result."""
        if item.event.leg == "bot" or message.type == "Result":
            return True
        is_file_end = item.event.time is None or item.event.is_end_of_file
        is_guess = is_file_end or played.closed.startswith("the client")
        return not (item.client.has_bot_leg or (is_guess and not item.event.message))

    def _follow(self, game: _OpenGame, item: AnnotatedEvent) -> MoveTime | None:
        """Takes what is not a message."""
        event, played = item.event, game.played
        if event.kind == "stderr":
            game.stderr = (game.stderr + event.text)[-_STDERR_SIZE:]
        elif event.kind == "note" and event.text.startswith(OPENING_NOTE):
            game.move = game.last_sent = None
        elif event.kind == "note" and event.text.startswith(FALLBACK_NOTE):
            played.ending.fallback_moves += 1
            if game.last_move:
                game.last_move.is_fallback = True
        elif event.kind == "note" and event.text.startswith(OPPONENT_NOTE):
            played.ending.reports = played.ending.reports or [
                BotReport("the opponent", [event.text.removeprefix(OPPONENT_NOTE)])
            ]
        elif event.kind in ("end", "close") and not played.ending.is_over:
            played.closed = played.closed or _who_closed(item)
            return self._finish_move(game) if played.closed and event.leg == "server" else None
        return None

    def _time(self, game: _OpenGame, message: Message, is_outer: bool) -> MoveTime | None:
        now, played = self._now, game.played
        if now is None:
            return None
        if message.type == "MOVE_REQUEST":
            if is_outer and game.move is None:
                self.waiting_time += 0 if game.last_sent is None else now - game.last_sent
                game.move = MoveTime(played.client, played.ending.seat, played.turn, now)
            if not is_outer:
                game.bot_asked = now
        elif is_move(message) and not is_outer:
            if game.move and game.bot_asked is not None:
                game.move.bot = (game.move.bot or 0) + now - game.bot_asked
            game.bot_asked = None
        elif is_outer and game.move and message.type in ("MOVE", "GameState", "Result"):
            game.move.is_answered = message.type == "MOVE"
            game.last_sent = now
            return self._finish_move(game)
        return None

    def _finish_move(self, game: _OpenGame) -> MoveTime | None:
        move = game.last_move = game.move
        game.move = None
        if move and self._now is not None:
            if game.bot_asked is not None:
                move.bot = (move.bot or 0) + self._now - game.bot_asked
            move.total, game.bot_asked = self._now - move.asked, None
            self.moves += 1
            self.move_time += move.total
            if move.bot is not None:
                self.bot_time += move.bot
                self.gateway_time += move.total - move.bot
            self.slowest = heapq.nlargest(_SLOWEST, [*self.slowest, move], lambda m: m.total)
        return move

    def _end(self, game: _OpenGame) -> MoveTime | None:
        played, ending = game.played, game.played.ending
        ending.add_match(self.match if self.match.bots else self._match_from_traffic(game))
        if not (ending.is_over or played.closed):
            ending.cause = self.timeline.end_of_file(played.turn)
            game.move = None  # its answer may have come after the cut
        if game.stderr.strip() and ending.outcome != "win":
            stderr = last_lines(game.stderr.rstrip().splitlines())
            ending.reports.append(BotReport("the bot", stderr=stderr))
        self.games.append(played)
        self.outcomes[ending.outcome] += 1
        return self._finish_move(game)

    def _match_from_traffic(self, game: _OpenGame) -> MatchGame:
        """For a recording outside its folder. A match records one seat alone if that forfeits."""
        ending = game.played.ending
        is_alone = self._is_of_match and self.timeline.has_one_connection and len(game.seats) != 1
        if is_alone and ending.seat and ending.is_over and ending.outcome == "unfinished":
            return MatchGame(dict.fromkeys(game.seats, ""), Forfeit(ending.seat, "", ending.cause))
        return MatchGame()


def _who_closed(item: AnnotatedEvent) -> str:
    event = item.event
    if event.time is None or event.is_end_of_file:
        return ""
    reason = f" ({event.text})" if event.text else ""
    return f"the {item.sender} closed the connection first{reason}"
