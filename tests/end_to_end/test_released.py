"""Programs rely on these, so none may go. Add a new one to the list on purpose."""

import argparse
import importlib
from collections import defaultdict

import pytest

from tests.support.captures import DATA
from turnwire.gateway import plugins
from turnwire.gateway.commands import xml_proxy

MODULES = (
    *("adapters", "adapters.conversation", "adapters.testing", "codecs", "codecs.testing"),
    *("engines", "engines.jaipur", "gateway.bot"),
)
TAKE_A_GAME = ("check", "match", "play", "serve")


class Found(BaseException):
    pass


def flags_of(run, words, monkeypatch):
    def stop(parser, *arguments):
        raise Found({flag for action in parser._actions for flag in action.option_strings})

    for method in ("parse_known_args", "parse_known_intermixed_args"):
        monkeypatch.setattr(argparse.ArgumentParser, method, stop)
    with pytest.raises(Found) as caught:
        run([*words, "--help"])
    return caught.value.args[0]


def surface(monkeypatch):
    found = {
        f"the {group}": set(plugins.names(group)) for group in ("codecs", "games", "protocols")
    }
    found["xml_proxy"] = flags_of(xml_proxy.main, [], monkeypatch)
    for name in plugins.names("commands"):
        run = plugins.command(name)
        common = found[f"turnwire {name}"] = flags_of(run, [], monkeypatch)
        subjects = plugins.names("games") if name in TAKE_A_GAME else ()
        for subject in plugins.names("protocols") if name == "proxy" else subjects:
            if own := flags_of(run, [subject], monkeypatch) - common:
                found[f"turnwire {name} {subject}"] = own
    for module in MODULES:
        found[f"turnwire.{module}"] = set(importlib.import_module(f"turnwire.{module}").__all__)
    return found


def test_the_commands_flags_and_exported_names(monkeypatch):
    listed = defaultdict(set)
    for line in (DATA / "released.txt").read_text().splitlines():
        if not line.startswith(" "):
            heading = line
        else:
            listed[heading].update(line.split())
    assert surface(monkeypatch) == listed
