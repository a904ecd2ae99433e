"""A story as text for a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from turnwire.adapters import conversation
from turnwire.adapters.console import Console
from turnwire.adapters.wording import counted
from turnwire.codecs import Catalogue, Message, raw

from ..formats import Format
from .annotate import AnnotatedEvent
from .summary import Ending, MoveTime, Summary
from .timeline import Timeline

_ANY_CONVERSATION = conversation.catalogue({})
_LONGEST_QUOTE = 400
_CR = "\r"
_INDENT = " " * 4


def spell(message: Message, wire: Format, catalogue: Catalogue) -> str:
    """One message by itself, without the opening and the line end of a stream."""
    encoder = wire.encoder_in_mid_stream(catalogue)
    return encoder.encode(message).decode(errors="backslashreplace").rstrip("\r\n")


def quote(message: Message, wire: Format, catalogue: Catalogue) -> str:
    """On one line, and not too long."""
    content = raw.unwrap(message)
    text = spell(message, wire, catalogue) if content is None else content.decode(errors="replace")
    text = " ".join(text.strip().split("\n"))
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def place_of(scene: AnnotatedEvent, turn: int | None) -> str:
    moment = scene.moment
    parts = [f"line {moment.line}", f"connection {moment.connection}"] if moment.line else []
    parts += [] if turn is None else [f"turn {turn}"]
    return ", ".join(parts) or "the start"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


@dataclass(frozen=True)
class Printer:
    timeline: Timeline
    wire: Format
    lists_moves: bool
    folds_states: bool
    """Whether a server's state takes one line, because the bot's version of it follows."""

    def lines(self, scene: AnnotatedEvent, move: MoveTime | None) -> Iterator[str]:
        moment, turn = scene.moment, scene.party.turn
        time = "" if moment.time is None else f"{moment.time:9.3f}  #{moment.connection}  "
        head = f"{time}{'' if turn is None else f'turn {turn}':8}  "
        route = f"{scene.sender} > {scene.receiver}"
        if moment.kind == "stderr":
            for line in moment.text.removesuffix("\n").split("\n"):
                yield f"{head}{'stderr':17}{line.removesuffix(_CR)}"
        elif moment.kind == "note":
            yield f"{head}{'gateway':17}({moment.text})"
        elif moment.message:
            first, *rest = self._text(scene, moment.message).split("\n")
            took = f"    (after {duration(move.total)})" if move and move.is_answered else ""
            yield f"{head}{route:17}{first}{took}"
            depth = 2
            for line in rest:
                depth -= line.startswith("END|")
                yield f"{'  ' * (depth + 1)}{line}"
                depth += line.startswith("BEGIN|")
        elif moment.time is not None:
            verb = {"open": "connects", "end": "ends its stream"}.get(moment.kind, "closes")
            yield f"{head}{route:17}({verb}{': ' + moment.text if moment.text else ''})"

    def _text(self, scene: AnnotatedEvent, message: Message) -> str:
        timeline, wire = self.timeline, self.wire
        if (content := raw.unwrap(message)) is not None:
            text = content.decode(errors="backslashreplace").removesuffix("\n").replace("\n", "\\n")
            is_fixed_line = scene.moment.leg == "bot" and scene.moment.from_server
            return text if is_fixed_line else f"{text}    (no message: {message.data['problem']})"
        if scene.moment.leg != "bot":
            is_state = any(told.type in ("GameState", "Board") for told in scene.retold)
            if self.folds_states and is_state and message.lines:
                return f"({timeline.playback.kind(message, True)}; --leg server shows it)"
            return spell(message, wire, timeline.protocol.catalogue)
        if message.type == "LegalMoves" and not self.lists_moves:
            return f"({len(message.lines)} legal moves; --type LegalMoves lists them)"
        if wire.codec.only_for:
            wire = timeline.wire("pipe")
        if wire.name != "pipe":
            message = scene.party.typed(message)
        return spell(message, wire, _ANY_CONVERSATION)


def position_lines(console: Console) -> list[str]:
    try:
        return console.picture()
    except (LookupError, TypeError, ValueError, AttributeError):
        # A recording may hold any state at all, and a drawing expects its game's.
        return Console.draw(console)


def summary_lines(summary: Summary) -> Iterator[str]:
    if not summary.endings:
        yield "No game begins in this file."
    if (games := summary.outcomes.total()) > len(summary.endings):
        counts = ", ".join(f"{count} {outcome}" for outcome, count in summary.outcomes.items())
        yield f"{games} endings, one for each seat in each game: {counts}. The last ones:"
    for ending in summary.endings:
        yield from _ending_lines(ending, summary.timeline.has_clients)
    if summary.moves:
        yield from _time_lines(summary)


def _ending_lines(ending: Ending, has_connections: bool) -> Iterator[str]:
    who = f"#{ending.party} " if has_connections else ""
    seat = f", seat {ending.seat}" if ending.seat else ""
    outcome = {"unfinished": "no result", "unknown": "over"}.get(ending.outcome, ending.outcome)
    when = "" if ending.turn is None else f" in turn {ending.turn}"
    yield f"{who}{ending.game}{seat}: {outcome}{when}"
    details = {"Cause": ending.cause, "Error": ending.refusal, "Scores": ending.scores}
    if ending.closed and not (ending.cause and ending.cause in ending.closed):
        details["Closed"] = ending.closed
    yield from (f"{_INDENT}{label}: {text}" for label, text in details.items() if text)
    if ending.stderr and ending.outcome != "win":
        yield f"{_INDENT}The bot's last lines on stderr:"
        yield from (2 * _INDENT + line for line in ending.stderr.split("\n"))


def _time_lines(summary: Summary) -> Iterator[str]:
    shares = [f"{duration(summary.move_time)} for {counted(summary.moves, 'move')}"]
    if summary.bot_time:
        shares[0] += (
            f" (bot {duration(summary.bot_time)}, gateway {duration(summary.gateway_time)})"
        )
    yield f"Time: {shares[0]}; {duration(summary.waiting_time)} waiting for server and opponents"
    limit = summary.timeline.move_time
    yield f"Slowest moves, {f'against the limit of {limit:g} s' if limit else 'with no limit'}:"
    for move in summary.slowest:
        words = [f"#{move.party}", f"{move.seat or '':5}", f"turn {move.turn!s:3}"]
        words.append(f"{duration(move.total):>9}")
        if limit:
            words.append(f"{move.total / limit:4.0%}")
        if move.bot is not None:
            words.append(
                f"bot {duration(move.bot)}, gateway {duration(max(0, move.total - move.bot))}"
            )
        words += ["too late"] if limit and move.total > limit else []
        words += [] if move.is_answered else ["no move came"]
        yield _INDENT + "  ".join(words)
