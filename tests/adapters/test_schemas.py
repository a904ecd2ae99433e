import json

import jsonschema
import pytest

from specs.generate_schemas import FOLDER, PROTOCOLS, schema_text
from tests.support import captures
from tests.support.coding import decode, encode
from turnwire.gateway import plugins


def validator(name):
    return jsonschema.Draft202012Validator(json.loads((FOLDER / f"{name}.json").read_text()))


def test_each_protocol_has_a_current_schema():
    assert list(PROTOCOLS) == plugins.names("protocols")
    for name in PROTOCOLS:
        assert (FOLDER / f"{name}.json").read_text() == schema_text(name), "run: make schemas"
        jsonschema.Draft202012Validator.check_schema(validator(name).schema)


REAL = {n: p for n, p in captures.captures("kierki", "gomoku").items() if "bad_json" not in n}


@pytest.mark.parametrize(
    "path", captures.each(REAL | {"socha": captures.kept("sheep/illegal-move")})
)
def test_what_the_real_servers_say_is_valid(path):
    protocol = plugins.protocol(captures.read_header(path)["protocol"])
    heard = captures.stream([e for e in captures.read_entries(path) if e.conn == 1], "server")
    messages = decode(protocol.native_format, heard, protocol.catalogue)
    check = validator(protocol.name)
    for line in encode("json", messages[:60]).splitlines():
        check.validate(json.loads(line))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kierki", {"type": "TRICK", "data": {"number": 1, "cards": ["1H"]}}),
        ("gomoku", {"type": "PLACE_STONE", "data": {"x": "7", "y": 7}}),
        ("socha", {"type": "room", "data": {"#lines": [{"data": {}}]}}),
    ],
)
def test_nonsense_is_not(name, message):
    assert not validator(name).is_valid(message)
