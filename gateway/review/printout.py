"""Formats annotated events and summaries as text for a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from turnwire.adapters.console import Console
from turnwire.adapters.wording import counted
from turnwire.codecs import Catalogue, Message, raw

from ..formats import Format
from .annotate import AnnotatedEvent
from .events import VERBS
from .summary import MoveTime, PlayedGame, Summary
from .timeline import Timeline

_LONGEST_QUOTE = 400
_CR = "\r"
_INDENT = " " * 4


def spell(message: Message, format: Format, catalogue: Catalogue) -> str:
    """Encodes a single message, without a stream's opening or a line end."""
    encoder = format.encoder_in_mid_stream(catalogue)
    return encoder.encode(message).decode(errors="backslashreplace").rstrip("\r\n")


def quote(message: Message, format: Format, catalogue: Catalogue) -> str:
    """Spells a message on one line, shortened if necessary."""
    content = raw.unwrap(message)
    text = (
        spell(message, format, catalogue) if content is None else content.decode(errors="replace")
    )
    text = " ".join(text.strip().split("\n"))
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def place_of(item: AnnotatedEvent, turn: int | None) -> str:
    event = item.event
    parts = [f"line {event.line}", f"connection {event.connection}"] if event.line else []
    parts += [] if turn is None else [f"turn {turn}"]
    return ", ".join(parts) or "the start"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


@dataclass(frozen=True)
class Printer:
    """Formats one event as the lines of `turnwire show`."""

    timeline: Timeline
    format: Format
    lists_moves: bool
    folds_states: bool
    """Whether a server's state takes one line, because the bot's version of it follows."""

    def lines(self, item: AnnotatedEvent, move: MoveTime | None) -> Iterator[str]:
        event, turn = item.event, item.client.turn
        time = "" if event.time is None else f"{event.time:9.3f}  #{event.connection}  "
        head = f"{time}{'' if turn is None else f'turn {turn}':8}  "
        route = f"{item.sender} > {item.receiver}"
        if event.kind == "stderr":
            for line in event.text.removesuffix("\n").split("\n"):
                yield f"{head}{'stderr':17}{line.removesuffix(_CR)}"
        elif event.kind == "note":
            yield f"{head}{'gateway':17}({event.text})"
        elif event.message:
            first, *rest = self._text(item, event.message).split("\n")
            took = f"    (after {duration(move.total)})" if move and move.is_answered else ""
            yield f"{head}{route:17}{first}{took}"
            depth = 2
            for line in rest:
                depth -= line.startswith("END|")
                yield f"{'  ' * (depth + 1)}{line}"
                depth += line.startswith("BEGIN|")
        elif event.time is not None and not event.is_end_of_file:
            verb = VERBS.get(event.kind, "closes")
            yield f"{head}{route:17}({verb}{': ' + event.text if event.text else ''})"

    def _text(self, item: AnnotatedEvent, message: Message) -> str:
        timeline, format = self.timeline, self.format
        if (content := raw.unwrap(message)) is not None:
            text = content.decode(errors="backslashreplace").removesuffix("\n").replace("\n", "\\n")
            is_fixed_line = item.event.leg == "bot" and item.event.from_server
            return text if is_fixed_line else f"{text}    (no message: {message.data['problem']})"
        if item.event.leg != "bot":
            is_state = any(line.type in ("GameState", "Board") for line in item.derived)
            if self.folds_states and is_state and message.lines:
                return f"({timeline.playback.kind(message, True)}; --leg server shows it)"
            return spell(message, format, timeline.protocol.catalogue)
        if message.type == "LegalMoves" and not self.lists_moves:
            return f"({len(message.lines)} legal moves; --type LegalMoves lists them)"
        if format.codec.only_for:
            format = timeline.format_named("pipe")
        if format.name != "pipe":
            message = item.client.typed(message)
        return spell(message, format, timeline.lines)


def position_lines(console: Console) -> list[str]:
    try:
        return console.picture()
    except (LookupError, TypeError, ValueError, AttributeError):
        # A recording may hold a state that the game's own drawing cannot handle.
        return Console.draw(console)


def summary_lines(summary: Summary) -> Iterator[str]:
    if not summary.games:
        yield "No game begins in this file."
    if (games := summary.outcomes.total()) > len(summary.games):
        counts = ", ".join(f"{count} {outcome}" for outcome, count in summary.outcomes.items())
        yield f"{games} endings, one for each seat in each game: {counts}. The last ones:"
    for game in summary.games:
        yield from _ending_lines(game, summary.timeline.has_clients)
    if summary.moves:
        yield from _time_lines(summary)


def _ending_lines(game: PlayedGame, has_connections: bool) -> Iterator[str]:
    ending = game.ending
    who = f"#{game.client} " if has_connections else ""
    seat = f", seat {ending.seat}" if ending.seat else ""
    outcome = {"unfinished": "no result", "unknown": "over"}.get(ending.outcome, ending.outcome)
    when = "" if game.turn is None else f" in turn {game.turn}"
    yield f"{who}{game.name}{seat}: {outcome}{when}"
    scores = [f"{s.seat} {','.join(s.parts)} {s.fault}".rstrip() for s in ending.scores if s.parts]
    if ending.outcome == "unknown" and ending.winner:
        scores.append(f"winner {ending.winner}")
    details = {
        "Cause": ending.cause or ending.code,
        "Error": ending.refusal,
        "Scores": "; ".join(scores),
        "Players": "; ".join(f"{s.name} as {s.seat}" for s in ending.scores if s.name),
        "Closed": "" if ending.cause and ending.cause in game.closed else game.closed,
        "Fallback": ending.fallback_moves and counted(ending.fallback_moves, "move"),
    }
    yield from (f"{_INDENT}{label}: {text}" for label, text in details.items() if text)
    for report in ending.reports:
        whose = report.who.capitalize()
        yield from (f"{_INDENT}{whose}: {line}" for line in report.lines)
        if report.stderr:
            yield f"{_INDENT}{whose}'s last lines on stderr:"
            yield from (2 * _INDENT + line for line in report.stderr)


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
        words = [
            f"#{move.client}",
            f"{move.seat or '':5}",
            "" if move.turn is None else f"turn {move.turn:<3}",
        ]
        words.append(f"{duration(move.total):>9}")
        if limit:
            words.append(f"{move.total / limit:4.0%}")
        if move.bot is not None:
            words.append(
                f"bot {duration(move.bot)}, gateway {duration(max(0, move.total - move.bot))}"
            )
        words += ["too late"] if limit and move.total > limit else []
        words += [] if move.is_answered else ["no move came"]
        words += ["fallback"] if move.is_fallback else []
        yield _INDENT + "  ".join(words)
