"""Makes a game of a description, which comes from a file, from flags or from a recording."""

import io
from collections.abc import Mapping
from typing import Any

from turnwire.adapters.game import Game, GameProtocol
from turnwire.codecs.text import to_text

from ..errors import Failure, UsageError, describe

ANY = "any"
"""The protocol of a server that has neither a plugin nor a description file."""

_LARGEST_DESCRIPTION = 1024 * 1024
_HINT = (
    'data that is not a line of JSON in our envelope, {"type": ..., "data": {...}}. Hint: name its '
    "own keys with --type-key and --data-key, and a length prefix or another delimiter with --frame"
)


def is_description(name: str) -> bool:
    return name.lower().endswith(".toml")


def any_protocol(table: Mapping[str, Any], over_websocket: bool = False) -> GameProtocol:
    """`table` is as much of a description as the flags give."""
    return described(ANY, table, "the flags", over_websocket, _HINT).protocol


def read_description(path: str) -> dict[str, Any]:
    import tomllib

    try:
        with open(path, "rb") as file:
            content = file.read(_LARGEST_DESCRIPTION + 1)
        if len(content) > _LARGEST_DESCRIPTION:
            raise UsageError(f"{path} is over the limit of {_LARGEST_DESCRIPTION} bytes")
        # A pattern that was copied from a web page may have no-break spaces, and would never fit.
        text = to_text(content).replace("\N{NO-BREAK SPACE}", " ")
        return tomllib.loads(io.StringIO(text, newline=None).read())
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{path} is not valid TOML: {error}. Write each text, and each key that holds more "
            'than letters, digits, _ and -, in plain "quotes"'
        ) from None


def described(
    name: str, table: object, place: str, over_websocket: bool, hint: str | None = None
) -> Game:
    from turnwire.adapters.described import DescriptionError, described_game

    try:
        return described_game(name, table, over_websocket, hint)
    except DescriptionError as error:
        raise UsageError(f"{place}: {error}") from None
