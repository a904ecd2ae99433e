"""Loads a position from a file, for analysis and for a bot's own tests."""

import os

from turnwire.adapters.game import Position

from .. import plugins
from ..errors import Failure
from .embedded import GatewayError


def load_position(game: str, file: str | os.PathLike[str], turn: int | None = None) -> Position:
    """The position at which `--position FILE --from-turn TURN` starts. Raises GatewayError."""
    from ..review.positions import load_start  # a bot that only plays need not import it

    try:
        return load_start(plugins.game(game), os.fspath(file), turn, lambda _: None)
    except Failure as failure:
        raise GatewayError(str(failure)) from None
