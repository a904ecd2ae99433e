"""Finds a starting position in a recording, a contest's replay or a file of GameState blocks."""

import re
from collections.abc import Iterator

import msgspec

from turnwire.adapters.game import Game, Position
from turnwire.adapters.start import GameIsOver, Start, read_block, write_block
from turnwire.codecs import Limits, Message, ProtocolError, raw
from turnwire.codecs.text import to_text

from .. import plugins
from ..errors import Failure, UsageError
from ..log import Say
from ..recording.reader import is_header
from ..recording.source import Source, guess_format, open_source
from .annotate import ClientState, annotate, turn_of
from .timeline import Timeline

_LARGEST_TEXT = 16 * 1024 * 1024
_HEAD = 64 * 1024
# What stands around a block does not count, so that the output of `show` will do.
_PIPE_BLOCK = re.compile(r"(?si)BEGIN *\| *GameState\b(.*?)(?:END *\| *GameState|\Z)")
_OTHER_BLOCK = re.compile(rb'<GameState\b|"GameState"')


def load_start(game: Game, path: str, turn: int | None, say: Say) -> Position:
    """The position of that turn, or else the last in which the game goes on. Raises Failure."""
    if game.start is None:
        games = ", ".join(name for name in plugins.games_with_engines() if plugins.game(name).start)
        raise UsageError(
            f"{game.name} cannot start from a position; only {games} and Rules classes that hide "
            "nothing can. That takes a GameState block which shows the whole game"
        )
    start = game.start()
    with open_source(path) as source:
        first = source.first_line()
        try:
            if is_header(first) or (first == "<" and not _OTHER_BLOCK.search(source.peek(_HEAD))):
                blocks = list(_recorded_blocks(game, start, source).values())
            else:
                blocks = list(_written_blocks(game, start, source, first))
            chosen = _of_turn(blocks, turn)
            try:
                position = _agreed(start, chosen)
            except GameIsOver:
                if turn is not None or len(chosen) == len(blocks):
                    raise
                chosen = _of_turn([block for block in blocks if block not in chosen], None)
                position = _agreed(start, chosen)
        except (ValueError, ProtocolError) as reason:
            raise Failure(f"cannot play {game.name} on from {source.name}: {reason}") from None
    if turn is None and len(chosen) < len(blocks):
        say(
            f"playing on from turn {turn_of(chosen[0])}, the last in {source.name} with a move "
            "to make; --from-turn N picks another"
        )
    return position


def _agreed(start: Start, blocks: list[Message]) -> Position:
    position: Position = start.read(blocks[0])
    if any(start.read(block) != position for block in blocks[1:]):
        raise ValueError(f"it holds different positions of turn {turn_of(blocks[0])}; keep one")
    return position


def _recorded_blocks(game: Game, start: Start, source: Source) -> dict[int | None, Message]:
    """The states of the file's first game, by turn."""
    blocks: dict[int | None, Message] = {}
    player: ClientState | None = None
    for item in annotate(Timeline(source, Limits(), lambda _: None)):
        for message in item.derived or item.conversation:
            if message.type == "GameState" and item.client is (player := player or item.client):
                if (found := item.client.game) and found.name != game.name:
                    unknown = "another game, or its first state is damaged"
                    what = f"a game of {found.name}" if found.host or found.model else unknown
                    raise ValueError(f"it holds {what}")
                blocks[turn_of(message)] = read_block(
                    write_block(message, start.lines), start.lines
                )
            elif message.type == "Result" and item.client is player:
                return blocks
    return blocks


def _written_blocks(game: Game, start: Start, source: Source, first_line: str) -> Iterator[Message]:
    content = source.peek(_LARGEST_TEXT + 1)
    if len(content) > _LARGEST_TEXT:
        raise ValueError(f"it is not a recording, and larger than {_LARGEST_TEXT} bytes")
    if bodies := _PIPE_BLOCK.findall(to_text(content)):
        for body in bodies:
            lines = filter(None, map(str.strip, body.splitlines()))
            yield read_block("\n".join(["BEGIN|GameState", *lines, "END|GameState\n"]), start.lines)
    elif (format_name := guess_format(first_line)) in ("json", "xml"):
        if first_line.strip() == "{":  # indented for editing, but the format has a message a line
            content = msgspec.json.format(to_text(content), indent=-1).encode()
        decoder = plugins.format(format_name, game.protocol, Limits()).decoder(game.lines)
        for message in (*decoder.feed(content), *decoder.finish()):
            if message.type == raw.RAW:
                raise ValueError(message.data["problem"])
            if message.type == "GameState":
                yield message


def _of_turn(blocks: list[Message], turn: int | None) -> list[Message]:
    if not blocks:
        raise ValueError(
            "it holds no recorded state, and no block that starts with BEGIN|GameState"
        )
    wanted = turn_of(blocks[-1]) if turn is None else turn
    if found := [block for block in blocks if turn_of(block) == wanted]:
        return found
    turns = sorted({turn_of(block) or 0 for block in blocks}, key=lambda n: abs(n - (turn or 0)))
    nearest = " or ".join(map(str, sorted(turns[:2])))
    raise ValueError(f"it has no position of turn {turn}; try turn {nearest}")
