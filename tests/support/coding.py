from turnwire.codecs import Catalogue, Limits, json, pipe, xml
from turnwire.gateway import plugins

CODECS = {"pipe": pipe.CODEC, "json": json.CODEC, "xml": xml.CODEC}
ALL_CODECS = {name: plugins.codec(name) for name in plugins.names("codecs")}
NOTHING_KNOWN = Catalogue({})
USUAL_LIMITS = Limits()


def decoder(format, catalogue=NOTHING_KNOWN, limits=USUAL_LIMITS, warn=lambda _: None):
    return ALL_CODECS[format].decoder(catalogue, limits, warn)


def decode(format, data, catalogue=NOTHING_KNOWN, step=None, **options):
    data = data.encode() if isinstance(data, str) else data
    reader = decoder(format, catalogue, **options)
    step = step or len(data) or 1
    found = [m for start in range(0, len(data), step) for m in reader.feed(data[start:][:step])]
    return [*found, *reader.finish()]


def encode(format, messages, catalogue=NOTHING_KNOWN):
    writer = ALL_CODECS[format].encoder(catalogue, print)
    return b"".join(map(writer.encode, messages)) + writer.finish()
