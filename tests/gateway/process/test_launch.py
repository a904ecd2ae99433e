import sys

import pytest

from turnwire.gateway.errors import UsageError
from turnwire.gateway.process.launch import split_command


def test_a_command_is_split_by_this_systems_rules():
    if sys.platform == "win32":
        assert split_command(r'"C:\my bots\b.exe" a\b "c d"') == [
            r"C:\my bots\b.exe",
            r"a\b",
            "c d",
        ]
    else:
        assert split_command(r"'my bots/b' a\ b $HOME;") == ["my bots/b", "a b", "$HOME;"]


def test_an_empty_command_is_a_usage_error():
    with pytest.raises(UsageError, match="empty"):
        split_command("  ")
