"""`Ending`, the one account of how a game ended, which the log, `show` and every page present."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from turnwire.codecs import Message

from .wording import on_one_line

InEnglish = Callable[[Message], Message]
"""A Result block with the server's words in English. It is for people; a bot gets the original."""

_STDERR_LINES = 10
_LONGEST_LINE = 300

_REGULAR = "REGULAR"
_FAULTS = {
    "LEFT": "left the game",
    "SOFT_TIMEOUT": "moved too late",
    "HARD_TIMEOUT": "sent no move in time",
    "RULE_VIOLATION": "broke the rules",
}


class Score(Struct):
    seat: str
    name: str = ""
    fault: str = ""
    """The server's code for it, such as LEFT, or a match's, such as crash."""

    parts: list[str] = []


class BotReport(Struct):
    """What the gateway logged about one bot, and the end of that bot's stderr."""

    who: str
    """Such as "the opponent"."""

    lines: list[str] = []
    stderr: list[str] = []


class Forfeit(Struct, frozen=True):
    seat: str
    cause: str
    """Such as crash; empty if it is not known."""

    reason: str

    def in_words(self, name: str) -> str:
        """`name` is the bot's, or empty."""
        who = f"{name} as {self.seat}" if name else self.seat
        return f"{who} forfeits{f' ({self.cause})' if self.cause else ''}: {self.reason}"


class MatchGame(Struct, frozen=True):
    """What a match knows about one of its games, and the traffic does not show."""

    bots: dict[str, str] = {}
    """Each seat's bot, by name."""

    forfeit: Forfeit | None = None


class Ending(Struct):
    """How one game ended for one seat. It is built up by hearing the bot's conversation."""

    seat: str | None = None
    is_over: bool = False
    outcome: str = "unfinished"
    """`win`, `loss`, `draw`, `unknown` for an observer, or `unfinished`."""

    winner: str | None = None
    cause: str = ""
    code: str = ""
    """What the server gave in place of a sentence, such as LEFT or REGULAR."""

    refusal: str = ""
    """An error since the last position, unless that is the cause."""

    part_names: list[str] = []
    scores: list[Score] = []
    fallback_moves: int = 0
    reports: list[BotReport] = []

    def hear(self, message: Message, in_english: InEnglish) -> None:
        match message.type:
            case "WELCOME":
                self.seat = _text(message.data.get("seat")) or None
            case "ERROR":
                self.refusal = _text(message.data.get("message"))
            case "GameState":
                self.refusal = ""
            case "Result":
                self._read_result(in_english(message))
            case "END" if not self.is_over:
                self.is_over, self.cause, self.refusal = True, self.refusal, ""

    def add_match(self, game: MatchGame) -> None:
        """A match ends a game at a forfeit by itself, so its ruling replaces the server's."""
        scores = {score.seat: score for score in self.scores}
        for seat, name in game.bots.items():
            scores.setdefault(seat, Score(seat)).name = name
        if forfeit := game.forfeit:
            offender = scores.setdefault(forfeit.seat, Score(forfeit.seat))
            offender.fault = forfeit.cause or "forfeit"
            others = [seat for seat in scores if seat != forfeit.seat]
            # Only the offender's side of such a game is recorded.
            self.seat, self.is_over, self.outcome = forfeit.seat, True, "loss"
            self.winner = others[0] if len(others) == 1 else None
            self.cause = forfeit.in_words(offender.name)
        self.scores = list(scores.values())

    def log_line(self) -> str:
        """A code stays as it is here, because scripts look for it."""
        scores = "; ".join(f"{score.seat} {','.join(score.parts)}" for score in self.scores)
        seat = self.seat or "this seat"
        return f"{self.outcome} for {seat} ({self.code or self.cause}) Scores: {scores}"

    def _read_result(self, result: Message) -> None:
        outcome = (result.first("OUTCOME") or result).data
        winner = (result.first("WINNER") or Message("WINNER")).data
        self.is_over = True
        self.outcome = _text(outcome.get("result", "unknown"))
        self.winner = _text(winner.get("seat") or winner.get("color") or winner.get("team")) or None
        self.part_names = [_text(line.data.get("name")) for line in result.each("FRAGMENT")]
        self.scores = [_score(line, place) for place, line in enumerate(result.each("SCORE"), 1)]
        self.cause = _text(outcome.get("reason"))
        if self.cause in (_REGULAR, *_FAULTS):
            self.code = code = self.cause
            offenders = [score.seat for score in self.scores if score.fault == code]
            self.cause = "; ".join(f"{seat} {_FAULTS[code]}" for seat in offenders)


def last_lines(stderr: Sequence[str]) -> list[str]:
    """As much of a bot's stderr as an ending shows."""
    return [
        line if len(line) <= _LONGEST_LINE else f"...{line[-_LONGEST_LINE:]}"
        for line in stderr[-_STDERR_LINES:]
    ]


def _score(line: Message, place: int) -> Score:
    seat, name, fault = (_text(line.data.get(key)) for key in ("seat", "name", "cause"))
    parts = line.data.get("parts", [])
    return Score(
        seat or str(place),
        "" if name == seat else name,
        "" if fault == _REGULAR else fault,
        [_text(part).removesuffix(".0") for part in (parts if type(parts) is list else [parts])],
    )


def _text(value: object) -> str:
    return "" if value is None else on_one_line(str(value))
