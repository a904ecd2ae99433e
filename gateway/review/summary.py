"""Works out how each game ended and how long the moves took."""

import heapq
from collections import Counter, deque
from dataclasses import dataclass, field

from turnwire.adapters.moves import is_move
from turnwire.codecs import Message

from ..recording.tap import OPENING_NOTE
from .annotate import AnnotatedEvent, ClientState
from .timeline import Timeline

_SIGNS_OF_A_GAME = ("WELCOME", "GameState", "MOVE_REQUEST", "Result")
_SLOWEST = 5
_MOST_ENDINGS = 20
_STDERR_LINES = 5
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


@dataclass
class Ending:
    """How one game ended for one seat."""

    client: int
    game: str
    seat: str | None
    turn: int | None
    outcome: str = "unfinished"
    """`win`, `loss`, `draw`, `unknown` for an observer, or `unfinished`."""

    cause: str = ""
    scores: str = ""
    refusal: str = ""
    closed: str = ""
    stderr: str = ""


@dataclass
class _Game:
    ending: Ending
    move: MoveTime | None = None
    bot_asked: float | None = None
    last_sent: float | None = None
    is_over: bool = False


@dataclass
class Summary:
    """Collects the endings and move times of all games in a timeline."""

    timeline: Timeline
    endings: deque[Ending] = field(default_factory=lambda: deque(maxlen=_MOST_ENDINGS))
    outcomes: Counter[str] = field(default_factory=Counter)
    moves: int = 0
    bot_time: float = 0.0
    gateway_time: float = 0.0
    move_time: float = 0.0
    waiting_time: float = 0.0
    slowest: list[MoveTime] = field(default_factory=list)
    _games: dict[ClientState, _Game] = field(default_factory=dict)
    _now: float | None = None

    def add(self, item: AnnotatedEvent) -> MoveTime | None:
        """Takes the next event, and returns the move that it completes, answered or not."""
        client, event, done = item.client, item.event, None
        self._now = event.time
        for message in (
            *item.derived,
            *(() if item.conversation is item.derived else item.conversation),
        ):
            is_outer = event.leg == "server" or not self.timeline.has_server_leg
            # A game that never began has an ending too, which is an ERROR.
            if message.type == "ERROR" or (is_outer and message.type in _SIGNS_OF_A_GAME):
                self._begin(client, message)
            if game := self._games.get(client):
                game.ending.turn, game.ending.seat = client.turn, client.seat
                done = self._time(game, message, is_outer) or done
                if item.conversation and not (
                    event.leg == "server" and self.timeline.has_conversation
                ):
                    self._note(game, message)
        if game := self._games.get(client):
            if event.kind == "stderr":
                game.ending.stderr = (game.ending.stderr + event.text)[-_STDERR_SIZE:]
            elif event.kind == "note" and event.text.startswith(OPENING_NOTE):
                game.move = game.last_sent = None
            elif event.kind in ("end", "close") and not game.is_over:
                game.ending.closed = game.ending.closed or _who_closed(item)
                done = done or (self._finish_move(game) if event.leg == "server" else None)
            if client.has_left:
                done = self._end(self._games.pop(client)) or done
        return done

    def finish(self) -> list[MoveTime]:
        """Ends the open games, and returns their unanswered moves."""
        moves = [self._end(game) for game in self._games.values()]
        self._games.clear()
        return list(filter(None, moves))

    def _begin(self, client: ClientState, message: Message) -> None:
        game = self._games.get(client)
        if game is None or message.type == "WELCOME":
            if game:
                self._end(game)
            name = client.game.name if client.game else self.timeline.protocol.name
            ending = Ending(client.number, name, client.seat, client.turn)
            self._games[client] = _Game(ending)

    def _time(self, game: _Game, message: Message, is_outer: bool) -> MoveTime | None:
        now, ending = self._now, game.ending
        if now is None:
            return None
        if message.type == "MOVE_REQUEST":
            if is_outer and game.move is None:
                self.waiting_time += 0 if game.last_sent is None else now - game.last_sent
                game.move = MoveTime(ending.client, ending.seat, ending.turn, now)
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

    def _finish_move(self, game: _Game) -> MoveTime | None:
        move, game.move = game.move, None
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

    def _note(self, game: _Game, message: Message) -> None:
        ending = game.ending
        if message.type == "ERROR":
            ending.refusal = _text(message.data.get("message"))
        elif message.type == "GameState":
            ending.refusal = ""
        elif message.type == "Result":
            outcome = (message.first("OUTCOME") or message).data
            game.is_over, ending.outcome = True, _text(outcome.get("result", "unknown"))
            ending.cause = _text(outcome.get("reason"))
            ending.scores = "; ".join(map(_score, message.each("SCORE")))
            if ending.outcome == "unknown" and (winner := message.first("WINNER")):
                ending.scores += f"; winner {winner.data.get('seat') or winner.data.get('color')}"
        elif message.type == "END" and not game.is_over:
            game.is_over = True
            # A derived conversation blames the server even when the client closed first.
            if self.timeline.has_conversation or not ending.closed.startswith("the client"):
                ending.cause = ending.refusal
            ending.refusal = ""

    def _end(self, game: _Game) -> MoveTime | None:
        ending = game.ending
        if not (game.is_over or ending.closed):
            ending.cause = "the file ends in the middle of the game"
        ending.stderr = "\n".join(ending.stderr.splitlines()[-_STDERR_LINES:])
        self.endings.append(ending)
        self.outcomes[ending.outcome] += 1
        return self._finish_move(game)


def _who_closed(item: AnnotatedEvent) -> str:
    event = item.event
    if event.time is None:
        return ""
    reason = f" ({event.text})" if event.text else ""
    return f"the {item.sender} closed the connection first{reason}"


def _score(line: Message) -> str:
    cause = _text(line.data.get("cause"))
    words = (line.data.get("seat"), line.data.get("parts"), "" if cause == "REGULAR" else cause)
    return " ".join(filter(None, map(_text, words)))


def _text(value: object) -> str:
    parts = value if isinstance(value, list) else [] if value is None else [value]
    return " ".join(",".join(map(str, parts)).replace("\\n", " ").split())
