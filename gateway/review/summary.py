"""How the games of a story ended, and where their time went."""

import heapq
import itertools
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from turnwire.adapters.moves import is_move
from turnwire.codecs import Message

from .annotate import AnnotatedEvent, Party
from .timeline import Timeline

_SLOWEST = 5
_MOST_ENDINGS = 20
_LAST_WORDS = 5
_LONGEST_WORDS = 4096


@dataclass
class MoveTime:
    """From the server's request to the move that was sent, in seconds."""

    party: int
    seat: str | None
    turn: int | None
    asked: float
    limit: float | None
    waited: float | None = None
    """For the server and the other players, since this seat's last move."""

    total: float = 0.0
    bot: float | None = None
    """The bot's share, where its leg was recorded; the rest is the gateway's."""

    is_answered: bool = False


@dataclass
class Ending:
    party: int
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
    limit: float | None
    move: MoveTime | None = None
    bot_asked: float | None = None
    last_sent: float | None = None
    is_over: bool = False


@dataclass
class Summary:
    timeline: Timeline
    endings: deque[Ending] = field(default_factory=lambda: deque(maxlen=_MOST_ENDINGS))
    outcomes: Counter[str] = field(default_factory=Counter)
    moves: int = 0
    bot_time: float = 0.0
    gateway_time: float = 0.0
    move_time: float = 0.0
    waiting_time: float = 0.0
    _slowest: list[tuple[float, int, MoveTime]] = field(default_factory=list)
    _order: Iterator[int] = field(default_factory=itertools.count)
    _games: dict[Party, _Game] = field(default_factory=dict)
    _now: float | None = None

    @property
    def slowest(self) -> list[MoveTime]:
        return [move for *_, move in sorted(self._slowest, reverse=True)]

    def hear(self, scene: AnnotatedEvent) -> MoveTime | None:
        """Returns the move that this scene completes, answered or not."""
        party, moment, done = scene.party, scene.moment, None
        self._now = moment.time
        for message in (*scene.retold, *(() if scene.told is scene.retold else scene.told)):
            is_outer = moment.leg == "server" or not self.timeline.has_server_leg
            # A game that never began has an ending too, which is an ERROR.
            if message.type == "ERROR" or (is_outer and message.type in ("WELCOME", "GameState")):
                self._begin(party, message)
            if game := self._games.get(party):
                game.ending.turn, game.ending.seat = party.turn, party.seat
                done = self._time(game, message, is_outer) or done
                if scene.told and not (moment.leg == "server" and self.timeline.has_conversation):
                    self._note(game, message)
        if game := self._games.get(party):
            if moment.kind == "stderr":
                game.ending.stderr = (game.ending.stderr + moment.text)[-_LONGEST_WORDS:]
            elif moment.kind in ("end", "close") and not game.is_over:
                game.ending.closed = game.ending.closed or _who_closed(scene)
                done = done or (self._settle(game) if moment.leg == "server" else None)
            if party.has_left:
                done = self._end(self._games.pop(party)) or done
        return done

    def finish(self) -> list[MoveTime]:
        """Returns the moves that were still awaited."""
        moves = [self._end(game) for game in self._games.values()]
        self._games.clear()
        return list(filter(None, moves))

    def _begin(self, party: Party, message: Message) -> None:
        game = self._games.get(party)
        if game is None or message.type == "WELCOME":
            if game:
                self._end(game)
            name = party.game.name if party.game else self.timeline.protocol.name
            ending = Ending(party.number, name, party.seat, party.turn)
            self._games[party] = _Game(ending, self.timeline.move_time)

    def _time(self, game: _Game, message: Message, is_outer: bool) -> MoveTime | None:
        now, ending = self._now, game.ending
        if now is None:
            return None
        if message.type == "MOVE_REQUEST":
            if is_outer and game.move is None:
                waited = None if game.last_sent is None else now - game.last_sent
                game.move = MoveTime(
                    ending.party, ending.seat, ending.turn, now, game.limit, waited
                )
            if not is_outer:
                game.bot_asked = now
        elif is_move(message) and not is_outer:
            if game.move and game.bot_asked is not None:
                game.move.bot = (game.move.bot or 0) + now - game.bot_asked
            game.bot_asked = None
        elif is_outer and game.move and message.type in ("MOVE", "GameState", "Result"):
            game.move.is_answered = message.type == "MOVE"
            game.last_sent = now
            return self._settle(game)
        return None

    def _settle(self, game: _Game) -> MoveTime | None:
        move, game.move = game.move, None
        if move and self._now is not None:
            if game.bot_asked is not None:
                move.bot = (move.bot or 0) + self._now - game.bot_asked
            move.total, game.bot_asked = self._now - move.asked, None
            self.moves += 1
            self.move_time += move.total
            self.waiting_time += move.waited or 0
            if move.bot is not None:
                self.bot_time += move.bot
                self.gateway_time += move.total - move.bot
            heapq.heappush(self._slowest, (move.total, -next(self._order), move))
            if len(self._slowest) > _SLOWEST:
                heapq.heappop(self._slowest)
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
            # A seat that only listens in takes every ending for the server's doing.
            if self.timeline.has_conversation or not ending.closed.startswith("the client"):
                ending.cause = ending.refusal
            ending.refusal = ""

    def _end(self, game: _Game) -> MoveTime | None:
        ending = game.ending
        if not (game.is_over or ending.closed):
            ending.cause = "the file ends in the middle of the game"
        ending.stderr = "\n".join(ending.stderr.splitlines()[-_LAST_WORDS:])
        self.endings.append(ending)
        self.outcomes[ending.outcome] += 1
        return self._settle(game)


def _who_closed(scene: AnnotatedEvent) -> str:
    moment = scene.moment
    if moment.time is None:
        return ""
    reason = f" ({moment.text})" if moment.text else ""
    return f"the {scene.sender} closed the connection first{reason}"


def _score(line: Message) -> str:
    cause = _text(line.data.get("cause"))
    words = (line.data.get("seat"), line.data.get("parts"), "" if cause == "REGULAR" else cause)
    return " ".join(filter(None, map(_text, words)))


def _text(value: object) -> str:
    parts = value if isinstance(value, list) else [] if value is None else [value]
    return " ".join(",".join(map(str, parts)).replace("\\n", " ").split())
