"""Changes to whole words and lines, which get past the syntax more often than changed bytes."""

import re
from random import Random

_WORD = re.compile(rb"[\w.-]+")
_PIECES = (
    _WORD,
    re.compile(rb"[^\n]*\n"),
    re.compile(rb"<(\w+)[^<>]*(?:/>|>.{0,300}?</\1>)", re.DOTALL),
    re.compile(rb' \w+="[^"]*"|"\w+": ?[^,{}\[\]]+,|\w+:[^;\n]*;'),
    re.compile(rb'"[^"]*"|\[[^\[\]]*\]|\{[^{}]*\}'),
)
_AWKWARD = (
    *b"0 -1 99 1.5 1e308 1e999 nan null true [] {} [[]] [null] RAW".split(),
    *(b"", b'""', b"9" * 30, b"9" * 5000, b"\\ud800", b"&#0;", b"%00", b"\xff", "²".encode()),
)


def mutate(data, most_bytes, seed, mutate_bytes):
    random = Random(seed)
    pieces = list(random.choice(_PIECES).finditer(data))
    if not pieces or random.random() < 0.3:
        return mutate_bytes(data, most_bytes)
    old, other = random.choice(pieces), random.choice(pieces)[0]
    new = random.choice([b"", other, old[0] + other, *random.sample(_AWKWARD, 2)])
    return (data[: old.start()] + new + data[old.end() :])[:most_bytes]
