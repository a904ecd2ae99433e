"""The terminal that one or two people play at."""

import shutil
import sys
from collections.abc import Iterable

from turnwire.adapters.jaipur import picture
from turnwire.engines.jaipur import State

from ...files import write_output
from ...log import printable

_LONGEST_LINE = 4096


def show(lines: Iterable[str]) -> None:
    write_output(None, ["".join(printable(line) + "\n" for line in lines).encode()])


def is_attended() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def ask(prompt: str) -> str | None:
    """None at the end of input."""
    write_output(None, [(prompt + (" " if is_attended() else "\n")).encode()])
    line = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
    return line.decode("utf-8-sig", "replace").strip() if line else None


def clear() -> None:
    """Takes the last player's hand off the screen, and out of what can be scrolled back to."""
    if not (sys.stdout and sys.stdout.isatty()):
        return
    from rich.console import Console

    console = Console()
    if console.is_dumb_terminal or console.legacy_windows:
        show([""] * shutil.get_terminal_size().lines)
    else:
        write_output(None, [b"\x1b[H\x1b[2J\x1b[3J"])


def show_to_both(state: State) -> None:
    view = state.view(state.player)
    show([*picture.news(view), *picture.table(view, is_public=True)])


def hand_over(state: State) -> str | None:
    """Returns what was typed."""
    return ask(f"{state.player}, press Enter to see your hand.")
