"""The referee, and what a name in a recording may lead to."""

import gzip
import json

import pytest

from tests.support.reviewed import changed, only, verified
from tests.support.rules import CARDS, NIM, recorded_game
from turnwire.gateway import plugins
from turnwire.gateway.bot.view import View
from turnwire.gateway.errors import Failure


def entries_of(path):
    return list(map(json.loads, gzip.decompress(recorded_game(path).recording).splitlines()))


def test_one_seats_recording_of_a_hidden_game_is_enough():
    tally = verified(only(entries_of(CARDS), 1))
    assert (tally.games, tally.moves, tally.states, tally.results) == (1, 12, 13, 1)


@pytest.mark.parametrize(
    ("pattern", "replacement", "sender", "words"),
    [
        (r'"sticks":\d+', '"sticks":99', "server", "sticks is 99"),
        (r'"moves":\["1","2","3"\]', '"moves":["1","2"]', "server", "the request of turn 0"),
        ('"outcome":"win"', '"outcome":"draw"', "server", "the result has a draw"),
        (r'"seed":\d+', '"seed":5', "server", "seed does not follow"),
        (r'"name":"\d"', '"name":"0"', "client", "ONE did not send the move"),
    ],
)
def test_a_changed_recording_is_caught(pattern, replacement, sender, words):
    entries = entries_of(NIM)
    server_leg = [entry for entry in entries if entry.get("leg") != "bot"]
    with pytest.raises(Failure, match=words):
        verified(changed(server_leg, pattern, replacement, sender=sender))


@pytest.mark.parametrize("name", ["other.py", "./other.py", "{}/other.py"])
def test_a_name_from_a_recording_or_a_peer_runs_no_file(tmp_path, monkeypatch, name):
    entries = entries_of(NIM)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.py").write_text(NIM.read_text("utf-8") + "open('ran', 'w').close()\n")
    name = name.format(tmp_path.as_posix())
    renamed = json.loads(json.dumps(entries).replace(NIM.name, name))
    with pytest.raises(Failure, match="never runs a file"):
        verified(renamed)
    with pytest.raises(Failure, match="there is no protocol"):
        verified([renamed[0] | {"protocol": name}, *renamed[1:]])
    view = View()
    view.read(b"WELCOME|game:%b;seat:ONE\n" % name.replace(":", "%3A").encode())
    for line in (b"BEGIN|GameState\n", b"POSITION|sticks:3;player:ONE\n", b"END|GameState\n"):
        view.read(line)
    assert (view.position(), (tmp_path / "ran").exists()) == (None, False)
    plugins.game(name)
    assert (tmp_path / "ran").exists()
