"""A whole game in one run: two people at one screen, or one against a built-in trader."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from turnwire.adapters.jaipur import picture
from turnwire.adapters.jaipur.notation import HOW_TO_MOVE, read_words
from turnwire.adapters.jaipur.strategy import best_move
from turnwire.adapters.moves import BadMove
from turnwire.engines.jaipur import Move, Refusal, View

from ...errors import Failure
from . import screen
from .rulebook import rulebook
from .saved_game import SavedGame

OPPONENTS: dict[str, Callable[[View, Random], Move]] = {
    "greedy": best_move,
    "random": lambda view, random: random.choice(view.legal_moves()),
}
_HELP = f"{HOW_TO_MOVE}.", "Also: moves, board, rules, help, quit"


@dataclass(frozen=True)
class Opponent:
    name: str
    seat: str


def play(game: SavedGame, opponent: Opponent | None, keep: Callable[[SavedGame], None]) -> None:
    """Until the game is over or somebody quits. `keep` gets the game after each move."""
    while not (state := game.state).is_over:
        view, typed_ahead = state.view(state.player), None
        if opponent and opponent.seat == state.player:
            screen.show(picture.news(view))
            move = OPPONENTS[opponent.name](view, Random(f"{state.seed} {state.turn}"))
        else:
            if opponent:
                screen.show([*picture.news(view), *picture.table(view)])
            else:
                screen.clear()
                screen.show_to_both(state)
                typed_ahead = _answered(screen.hand_over(state))
            screen.show([*picture.hand(view), *(_HELP if state.turn < 2 else ())])
            if (chosen := _persons_move(view, typed_ahead)) is None:
                return
            move = chosen
        keep(game := game.after(move))
    screen.show_to_both(game.state)


def _persons_move(view: View, typed_ahead: str | None) -> Move | None:
    """None if they quit."""
    while True:
        text, typed_ahead = typed_ahead or _answered(screen.ask(f"{view.seat}'s move>")), None
        try:
            if move := read_words(text):
                view.check_move(move)
                return move
        except (BadMove, Refusal) as fault:
            screen.show([f"Refused: {fault}."])
            continue
        match text.lower():
            case "quit" | "q" | "exit":
                return None
            case "moves":
                screen.show(picture.choices(view.legal_moves()))
            case "board":
                screen.show([*picture.table(view), *picture.hand(view)])
            case "rules":
                screen.show(rulebook(view.rules))
            case other if other:
                screen.show(_HELP)


def _answered(line: str | None) -> str:
    if line is None:
        raise Failure("the input ended before the game did")
    return line
