"""The `turnwire show` command."""

import argparse
import re
from collections.abc import Iterator, Sequence

from turnwire.adapters.console import Console

from ..errors import Failure
from ..files import write_lines
from ..log import Log
from ..match.folder import game_recorded_in
from ..review import printout
from ..review.annotate import AnnotatedEvent, ClientState, annotate, turn_of
from ..review.summary import Summary
from ..review.timeline import Timeline
from . import common, reviewing, running
from .arguments import Parser

_MOST_PICTURES = 8
_MOST_NAMES = 50


def _turns(text: str) -> range:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*(?:(-|\.\.)\s*(\d{1,9})?\s*)?", text, re.ASCII)):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not a turn or a range, such as 7, 7-12 or 7-"
        )
    first, dash, last = match.groups()
    return range(int(first), int(last or (10**9 if dash else first)) + 1)


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Print a recording as a timeline, with how the game ended and the slowest moves."""
    parser = Parser("turnwire show", run.__doc__ or "", "%(prog)s FILE [OPTIONS]")
    reviewing.add_file(parser)
    add = parser.add_argument
    add("--format", default="pipe", metavar="F", help=f"{common.format_choices()} (pipe)")
    add("--summary", action="store_true", help="only the ending and the slowest moves")
    add("--turn", type=_turns, metavar="N[-M]", help="only these turns; a single one is drawn")
    reviewing.add_connections(parser)
    add("--type", action="append", metavar="T", help="only these messages, as in MOVE,stderr")
    add("--leg", choices=("server", "bot"), help="only this side of the gateway")
    options = parser.parse_args(arguments)
    with reviewing.open_timeline(options, log.say) as (timeline, bar):
        write_lines(_Show(timeline, options).lines(), bar.close)
    return 0


class _Show:
    """Selects the events that the options ask for, and prints them."""

    def __init__(self, timeline: Timeline, options: argparse.Namespace) -> None:
        self._timeline = timeline
        self._options = options
        self._types = {t.strip().casefold() for text in options.type or () for t in text.split(",")}
        self._printer = printout.Printer(
            timeline,
            timeline.format_named(options.format),
            lists_moves="legalmoves" in self._types,
            folds_states=timeline.has_conversation and not (options.leg or options.type),
        )
        self._turns: range | None = options.turn
        self._is_drawing = options.turn is not None and len(options.turn) == 1
        self._consoles: dict[ClientState, Console] = {}
        self._pictures: dict[tuple[str, ...], str] = {}
        self._seen: dict[str, dict[object, None]] = {"connections": {}, "types": {}}
        self._last_turn: int | None = None

    def lines(self) -> Iterator[str]:
        options, is_empty = self._options, True
        summary = Summary(self._timeline, game_recorded_in(options.file))
        is_derived = options.leg == "bot" and "bot_format" not in self._timeline.header
        for item in annotate(self._timeline, legal_moves=is_derived and self._printer.lists_moves):
            self._remember("connections", item.event.connection)
            if options.conn and not {item.event.connection, item.client.number} & {*options.conn}:
                continue
            move = summary.add(item)
            if self._turns and self._is_drawing:
                self._draw(item, self._turns.start)
            for shown in item.on_bot_leg() if is_derived else [item]:
                if self._is_wanted(shown):
                    is_empty = False
                    yield from () if options.summary else self._printer.lines(shown, move)
        summary.finish()
        if is_empty:
            raise Failure(self._nothing_found())
        for picture, title in self._pictures.items():
            yield from ("", title, *picture)
        if options.summary or not (options.turn or options.type):
            yield from [] if options.summary else [""]
            yield from printout.summary_lines(summary)

    def _is_wanted(self, item: AnnotatedEvent) -> bool:
        event, options, turn = item.event, self._options, item.client.turn
        names: list[str] = [event.kind]
        if event.message:
            names = [event.message.type]
            if event.leg != "bot":
                names.append(self._timeline.playback.kind(event.message, event.from_server))
        self._remember("types", names[-1])
        if turn is not None:
            self._last_turn = max(turn, self._last_turn or 0)
        return (
            (not options.leg or (options.leg == "server") == (event.leg == "server"))
            and (self._turns is None or (turn is not None and turn in self._turns))
            and (not self._types or any(name.casefold() in self._types for name in names))
        )

    def _draw(self, item: AnnotatedEvent, turn: int) -> None:
        client = item.client
        if not self._pictures and (client.turn or 0) > turn:
            # A seat is not shown every turn of every game; the next one is the nearest.
            turn = client.turn or 0
            self._turns = range(turn, turn + 1)
        for message in item.derived if self._timeline.has_server_leg else item.conversation:
            is_wanted = message.type == "GameState" and turn_of(message) == turn
            if message.type == "WELCOME":
                self._consoles.pop(client, None)
            if message.type == "Board" or (is_wanted and len(self._pictures) < _MOST_PICTURES):
                new_console = client.game.console if client.game else Console
                console = self._consoles.setdefault(client, new_console())
                console.seat = client.seat or ""
                if not is_wanted:
                    console.board = client.typed(message)
                else:
                    console.state = client.typed(message)
                    title = f"Turn {turn}" + (f", {client.mover} to move" if client.mover else "")
                    self._pictures.setdefault(tuple(printout.position_lines(console)), title)
        if client.has_left:
            self._consoles.pop(client, None)

    def _remember(self, what: str, name: object) -> None:
        if len(self._seen[what]) < _MOST_NAMES:
            self._seen[what][name] = None

    def _nothing_found(self) -> str:
        has = [
            f"the {what} {', '.join(map(str, seen))}" for what, seen in self._seen.items() if seen
        ]
        has += [] if self._last_turn is None else [f"turns up to {self._last_turn}"]
        if not has:
            return f"{self._timeline.name} contains no traffic"
        return f"nothing in {self._timeline.name} matches the filters. It has {'; '.join(has)}"
