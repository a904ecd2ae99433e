"""The class that a Python bot extends."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from turnwire.codecs import Message

from .program import run_program
from .view import Result, View


class Bot(ABC):
    """A player. Implement `move_requested`; the other methods are optional.

    class FirstMove(Bot):
        def move_requested(self):
            return self.legal_moves[0]

    if __name__ == "__main__":
        FirstMove.main()
    """

    # Set for each game, so that a subclass need not call our __init__.
    _turnwire_view: View | None = None

    @abstractmethod
    def move_requested(self) -> object:
        """Return one of `legal_moves`, or a move's fields as a dict or a text: `"x:7;y:7"`."""

    def game_started(self) -> None:
        """Called once, when the first state arrives. The clock may already be running."""
        return

    def game_ended(self, result: Result) -> None:
        """Called once, if the game ends with a result."""
        return

    def rules_requested(self) -> Iterable[tuple[object, Mapping[str, object]]]:
        """Only for `turnwire check --rules`: each legal move, and the fields of what it leads to.

        There is no default, as `position` is turnwire's engine and would pass for any bot.
        """
        raise NotImplementedError(
            f"{type(self).__name__} does not define rules_requested. A bot that uses self.position "
            "has turnwire's own rules, and does not need this check"
        )

    @property
    def game(self) -> str:
        """The game's name, as `turnwire list` shows it."""
        return str(self.__view.welcome.get("game", ""))

    @property
    def seat(self) -> str:
        """The bot's side, such as `ONE`, `RED` or `black`."""
        return str(self.__view.welcome.get("seat", ""))

    @property
    def time_limit(self) -> float | None:
        """Seconds for each move; None if there is no limit."""
        limit = self.__view.welcome.get("timeLimit")
        return limit / 1000 if limit else None

    @property
    def state(self) -> Message:
        """The lines of the latest state, as in `self.state.first("CURRENT").data["turn"]`."""
        return self.__view.block("GameState")

    @property
    def board(self) -> Any:
        """The board of `position`: a grid's rows, or a map. Without one, the Board block."""
        return self.__view.board()

    @property
    def position(self) -> Any:
        """The state for a search; None in a game that has no model.

        It has `player`, `is_over`, `legal_moves()` and `after(move)`, which gives the next
        position and leaves this one as it is. Each game adds names of its own.
        """
        return self.__view.position()

    @property
    def legal_moves(self) -> list[Any]:
        """A new list each time: the moves of `position`, or without one the listed MOVE lines."""
        position = self.__view.position()
        # A server with new rules may ask when our engine thinks the game is over.
        return list((position and position.legal_moves()) or self.__view.block("LegalMoves").lines)

    @property
    def refusal(self) -> str | None:
        """Why our last move was refused, while `move_requested` is called again for it."""
        return self.__view.refusal

    @classmethod
    def main(cls, flags: Sequence[str] | None = None) -> NoReturn:
        """Play one game as the command line says, and exit.

        The flags are those of `xml_proxy`, or a game's name and those of `turnwire play`.
        With just `--stdio`, or without flags on a pipe, it plays as a line bot on stdin and stdout.
        """
        sys.exit(run_program(cls, sys.argv[1:] if flags is None else flags))

    @property
    def __view(self) -> View:
        if self._turnwire_view is None:
            raise RuntimeError(
                "the game has not started yet; use this in game_started or move_requested"
            )
        return self._turnwire_view
