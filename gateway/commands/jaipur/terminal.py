"""Jaipur at a terminal: showing the table and hands, and playing a whole game in one run."""

import shutil
import sys
from collections.abc import Callable
from random import Random

from rich.console import Console

from turnwire.adapters.jaipur import picture
from turnwire.adapters.jaipur.notation import HOW_TO_MOVE, read_words
from turnwire.adapters.jaipur.strategy import best_move
from turnwire.adapters.moves import BadMove
from turnwire.codecs.text import to_text
from turnwire.engines.jaipur import Move, Refusal, State, View

from ...errors import Failure
from ...files import write_lines, write_output
from .rulebook import rulebook
from .saved_game import SavedGame

OPPONENTS: dict[str, Callable[[View, Random], Move]] = {
    "greedy": best_move,
    "random": lambda view, random: random.choice(view.legal_moves()),
}
_MAX_LINE_LENGTH = 4096
_HELP = f"{HOW_TO_MOVE}.", "Also: moves, board, rules, help, quit"


def play(
    game: SavedGame, opponent: str | None, seat: str, save: Callable[[SavedGame], None]
) -> None:
    """Play to the end or until someone quits. Against an opponent, the person has `seat`."""
    while not (state := game.state).is_over:
        view, typed_ahead = state.view(state.player), None
        if opponent and state.player != seat:
            write_lines(picture.news(view))
            move = OPPONENTS[opponent](view, Random(f"{state.seed} {state.turn}"))
        else:
            if opponent:
                write_lines([*picture.news(view), *picture.table(view)])
            else:
                clear()
                show_to_both(state)
                typed_ahead = hand_over(state)
            write_lines([*picture.hand(view), *(_HELP if state.turn < 2 else ())])
            if (chosen := _read_move(view, typed_ahead)) is None:
                return
            move = chosen
        save(game := game.after(move))
    show_to_both(game.state)


def _read_move(view: View, typed_ahead: str | None) -> Move | None:
    """Prompt until the person enters a legal move. None if they quit."""
    while True:
        text, typed_ahead = typed_ahead or _ask(f"{view.seat}'s move>"), None
        try:
            if move := read_words(text):
                view.check_move(move)
                return move
        except (BadMove, Refusal) as error:
            write_lines([f"Refused: {error}."])
            continue
        match text.lower():
            case "quit" | "q" | "exit":
                return None
            case "moves":
                write_lines(picture.choices(view.legal_moves()))
            case "board":
                write_lines([*picture.table(view), *picture.hand(view)])
            case "rules":
                write_lines(rulebook(view.rules))
            case other if other:
                write_lines(_HELP)


def is_interactive() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def _ask(prompt: str) -> str:
    write_output(None, [(prompt + (" " if is_interactive() else "\n")).encode()])
    line = sys.stdin.buffer.readline(_MAX_LINE_LENGTH) if sys.stdin else b""
    if not line:
        raise Failure("the input ended before the game did")
    return to_text(line).strip()


def clear() -> None:
    """Clear the screen and its scrollback, to hide the previous player's hand."""
    if not (sys.stdout and sys.stdout.isatty()):
        return
    console = Console()
    if console.is_dumb_terminal or console.legacy_windows:
        write_lines([""] * shutil.get_terminal_size().lines)
    else:
        write_output(None, [b"\x1b[H\x1b[2J\x1b[3J"])


def show_to_both(state: State) -> None:
    view = state.view(state.player)
    write_lines([*picture.news(view), *picture.table(view, is_public=True)])


def hand_over(state: State) -> str:
    """Wait for the next player, and return what they typed."""
    return _ask(f"{state.player}, press Enter to see your hand.")
