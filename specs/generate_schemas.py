"""Writes schemas/ anew from the protocols' catalogues; `make schemas` runs it."""

import json
from importlib import metadata
from pathlib import Path

from turnwire.codecs.catalogue import json_schema
from turnwire.gateway import plugins

FOLDER = Path(__file__).parent / "schemas"
_OUR_PLUGINS = metadata.distribution("turnwire").entry_points
PROTOCOLS = sorted(_OUR_PLUGINS.select(group="turnwire.protocols").names)


def schema_text(name: str) -> str:
    schema = json_schema(plugins.protocol(name).catalogue, f"One {name} message in turnwire's JSON")
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    for name in PROTOCOLS:
        (FOLDER / f"{name}.json").write_bytes(schema_text(name).encode())
