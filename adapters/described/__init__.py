"""Servers that have no plugin: a description of a few lines becomes a `Game` and its protocol.

`description` checks the table and chooses the codec. `seat` plays by its `[bot]` table, whose lines
`templates` matches and fills.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial

from turnwire.codecs import Catalogue, Limits, json, pipe
from turnwire.codecs.described import NATIVE, Syntax
from turnwire.codecs.described.framing import Delimiter
from turnwire.codecs.described.general_syntax import GeneralSyntax
from turnwire.codecs.described.masking import AsServerReads, FrameMask, UnknownStreamMask
from turnwire.codecs.masking import Mask

from ..game import Described, Game, GameProtocol
from .description import Description
from .playback import playback
from .seat import USUAL_NAME, DescribedSeat, conversation_lines
from .templates import DescriptionError

__all__ = ["DescriptionError", "described_game"]


def described_game(
    name: str, table: object, over_websocket: bool = False, hint: str | None = None
) -> Game:
    """Raises DescriptionError. `hint` is a warning for JSON that has no type."""
    description = Description(table, over_websocket, hint)
    protocol = GameProtocol(
        name=name,
        native_format=NATIVE,
        catalogue=description.catalogue,
        add_seat_options=_add_seat_options,
        secret_fields=description.secrets.keys,
        playback=partial(playback, description),
        described=Described(
            table=description.for_recording(),
            codec=description.codec(),
            new_mask=partial(_new_mask, description),
            secrets=description.secrets.values,
            needs_password=any("password" in line.names for line in description.bot.lines()),
        ),
    )
    return Game(
        name=name,
        summary="a described server",
        protocol=protocol,
        seat=partial(DescribedSeat, description),
        lines=conversation_lines(description),
    )


def _add_seat_options(parser: ArgumentParser) -> None:
    parser.add_argument("--name", help=f"what {{name}} stands for ({USUAL_NAME})")


def _new_mask(
    description: Description, format: str, from_server: bool, values: Sequence[str], limits: Limits
) -> Mask:
    secrets = description.secrets.knowing(values)
    if format == NATIVE and description.is_unknown:
        return UnknownStreamMask(secrets)
    if format == NATIVE and not description.stream:
        return FrameMask(description.syntax, description.framing(from_server), secrets, limits)
    # An XML element with children is a block of lines, whose fields FrameMask could not place.
    if description.shape and (codec := {"pipe": pipe.CODEC, "json": json.CODEC}.get(format)):
        syntax: Syntax = GeneralSyntax(codec, Catalogue({}, untyped=description.shape))
        if description.syntax.is_verbatim and not from_server:
            syntax = AsServerReads(syntax, description.syntax)
        return FrameMask(syntax, Delimiter(b"\n"), secrets, limits)
    return secrets.stream_mask()
