"""Described servers in tests: a description from its text, and traffic in its own terms."""

import tomllib

from turnwire.adapters.described import described_game
from turnwire.codecs import Limits
from turnwire.gateway import plugins

USUAL_LIMITS = Limits()


def game_of(description, **options):
    return described_game("test", tomllib.loads(description), **options)


def translate(protocol, data, source, target, step=None, limits=USUAL_LIMITS, from_server=True):
    reader, writer = (
        plugins.format(name, protocol, limits).sent_by(from_server) for name in (source, target)
    )
    decoder, encoder = reader.decoder(protocol.catalogue), writer.encoder(protocol.catalogue)
    step = step or len(data) or 1
    chunks = (data[start : start + step] for start in range(0, len(data), step))
    messages = [
        *(message for chunk in chunks for message in decoder.feed(chunk)),
        *decoder.finish(),
    ]
    return b"".join(map(encoder.encode, messages)) + encoder.finish()
