"""What the server refuses, and what it keeps from a page."""

import json
import os
import sys

import pytest

from tests.support.browser import url_of
from tests.support.captures import DATA
from tests.support.programs import TURNWIRE, XML_PROXY, posix_only, run
from turnwire.gateway.match.folder import recording_name

from .support import PageSocket, get, play_first_moves

RECORDING = DATA / "recordings" / "version-1.jsonl.gz"


def test_only_its_own_names_pages_and_files_are_served(stage):
    url = url_of(stage.turnwire("view", RECORDING, "--no-browser"))
    assert url.startswith("http://127.0.0.1:")
    status, headers, _ = get(url)
    assert status == 200
    assert "default-src 'none'" in headers["content-security-policy"]
    for host in ("localhost:8000", "[::1]:8000"):
        assert get(url, Host=host)[0] == 200
        assert PageSocket(stage, url, host=host).is_accepted
    for host in ("other.example", "127.0.0.1.example", "192.0.2.1", "[", "other.example@localhost"):
        assert get(url, Host=host)[0] in (400, 403), host
    assert not PageSocket(stage, url, host="other.example").is_accepted
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert get(url, Origin=origin)[0] == 403
        assert not PageSocket(stage, url, origin=origin).is_accepted
    assert get(url, "/static/page.js")[1]["content-type"].startswith("text/javascript")
    for path in (
        "/static/../guard.py",
        "/static/%2e%2e/guard.py",
        f"/static/{RECORDING}",
        "/games/gomoku/../host.py",
        "/games/nothing/drawing.js",
        f"/{RECORDING.name}",
    ):
        assert get(url, path)[0] == 404, path


@posix_only
def test_a_match_folder_serves_only_its_own_recordings(stage, tmp_path):
    about = {"match": 1, "game": "sheep", "seats": [], "bots": [], "skipped": []}
    about |= {"games_each": 1, "seed": 1, "settings": {}}
    (tmp_path / "match.json").write_text(json.dumps(about))
    (tmp_path / "results.jsonl").write_text("oops\n")
    (tmp_path / "recordings").mkdir()
    (tmp_path / recording_name(1)).write_bytes(RECORDING.read_bytes())
    (tmp_path / recording_name(2)).symlink_to(RECORDING)
    url = url_of(stage.turnwire("view", tmp_path, "--no-browser"))
    assert [get(url, f"/game/{number}")[0] for number in (1, 2, 3)] == [200, 404, 404]
    assert "damaged in line 1" in PageSocket(stage, url).receive()["problem"]


def test_a_page_can_name_a_game_and_a_seat_but_no_command(stage, tmp_path):
    url = url_of(stage.turnwire("view", "--no-browser"))
    home = PageSocket(stage, url)
    for wish in ("{", {"game": "socha", "seat": "ONE"}, {"game": "sheep", "seat": "--opponent"}):
        home.send(wish)
        home.until(event="problem")
    command = f"{sys.executable} -c \"open(r'{tmp_path / 'ran'}', 'w')\""
    home.send({"game": "gomoku", "seat": "black", "opponent": command})
    page = PageSocket(stage, url + home.until(event="seated")["address"][1:])
    assert "Result" in [line["type"] for line in play_first_moves(page)]
    assert not (tmp_path / "ran").exists()
    assert get(url, "/play/guessed")[0] == 404


def test_a_players_page_and_its_viewer_get_that_seats_traffic_alone(stage, tmp_path):
    seed = 918273645546372
    flags = ["--seed", seed, "--turn-limit", 6, "--record", tmp_path / "own.jsonl"]
    game = stage.turnwire("play", "jaipur", "--human", "--web", 0, *flags)
    url = url_of(game)
    viewer, page = PageSocket(stage, url + "watch"), PageSocket(stage, url)
    lines = play_first_moves(page)
    viewer.until(event="end")
    states = [line for line in lines if line["type"] == "GameState"]
    assert len(states) > 6
    assert [event["state"] for event in viewer.each("position")] == states
    assert {event["connection"] for event in viewer.each("trace")} == {0}
    assert str(seed) in (tmp_path / "own.jsonl").read_text()
    assert str(seed) not in json.dumps([page.heard, viewer.heard])


def test_a_stale_or_bad_move_from_a_page_does_no_harm(stage):
    page = PageSocket(stage, url_of(stage.turnwire("play", "gomoku", "--human", "--web", 0)))

    def send(request, **data):
        page.send({"request": request, "move": {"type": "MOVE", "data": data}})

    def next_line(type):
        while (line := page.until(event="line")["line"])["type"] != type:
            pass
        return line["data"]

    next_line("MOVE_REQUEST")
    for junk in ("", "[" * 5000, '{"request":1,"move":7}', '{"request":1,"move":{"type":"END"}}'):
        page.send(junk)
    for request in range(1, 6):
        send(request - 1, x=1, y=1)
        send(request, x="7\nMOVE|x:1", y=99)
        assert next_line("ERROR")["message"]
        next_line("MOVE_REQUEST")
    send(6, x=7, y=7)
    assert next_line("GameState")["#lines"][0]["data"]["turn"] == 1
    assert len(page.each("moved")) == 6


@pytest.mark.parametrize("format", ["native", "pipe"])
def test_a_page_joins_the_host_but_needs_the_key_to_see_all_traffic(stage, format):
    server = stage.turnwire("serve", "gomoku", "--listen", 0, "--web", 0, "--format", format)
    url, watch_url = url_of(server, "play at"), url_of(server, "watch at")
    page, other = PageSocket(stage, url), stage.connect(server.port)
    page.send({"type": "CREATE_ROOM", "data": {"room_name": "a|b", "player_name": "Ann"}})
    page.until(type="SUCCESS")
    other.send("LIST_ROOMS|\n" if format == "pipe" else '{"type":"LIST_ROOMS","data":{}}\n')
    assert "Ann" in other.through("Ann")
    for locked in (url + "watch", url + "watch?key=%C3%A9"):
        assert get(locked)[0] == 403
        assert not PageSocket(stage, locked).is_accepted
    assert "Ann" in PageSocket(stage, watch_url).until(name="CREATE_ROOM")["text"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [(None, "cannot read"), ("", "is empty"), ('{"recording":9}\n', "version 9 recording")],
)
def test_a_file_that_cannot_be_opened_is_refused_at_once(tmp_path, content, problem):
    if content is not None:
        (tmp_path / "file").write_text(content)
    done = run([*TURNWIRE, "view", tmp_path / "file", "--no-browser"])
    assert done.returncode == 1
    assert problem in done.stderr


def test_a_port_in_use_is_reported_before_the_game(stage):
    done = run([*XML_PROXY, "--engine", "sheep", "--stdio", "--web", stage.port])
    assert (done.returncode, done.stdout) == (1, "")
    assert "already in use" in done.stderr


@pytest.mark.parametrize(
    ("words", "status"),
    [("view", 1), ("play gomoku --human --web 0", 1), ("play gomoku -a", 0)],
)
def test_without_the_extra_only_the_pages_are_missing(words, status):
    code = (
        "import sys; sys.modules['starlette'] = sys.modules['hypercorn'] = None;"
        "from turnwire.gateway.commands.turnwire import main; sys.exit(main())"
    )
    done = run([sys.executable, "-c", code, *words.split()])
    assert done.returncode == status
    assert ('pip install "turnwire[web]"' in done.stderr) == bool(status)


@posix_only
def test_the_browser_is_opened_at_the_printed_address(stage, tmp_path):
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "asked for $1" >&2\n')
    browser.chmod(0o755)
    viewer = stage.turnwire("view", RECORDING, env=os.environ | {"BROWSER": str(browser)})
    assert url_of(viewer, "asked for") == url_of(viewer)
