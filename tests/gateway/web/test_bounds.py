"""A game waits for no viewer, and the viewer's memory is bounded."""

import io
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
import trio

from tests.support.browser import url_of
from tests.support.captures import KEPT
from tests.support.programs import TURNWIRE, posix_only
from tests.support.recorded import bot, record
from turnwire.codecs import Limits
from turnwire.gateway.recording.tap import Traffic
from turnwire.gateway.web import feed, game_events, live, viewer_worker
from turnwire.gateway.web.viewer_worker import Request

from .support import PageSocket
from .support import record as record_game

TWO_SEATS = str(KEPT / "gomoku" / "win.jsonl.gz")


def events_of(path=TWO_SEATS, **options):
    output = io.BytesIO()
    viewer_worker.ViewerWorker(Request(str(path), **options), output).run()
    return [json.loads(line.partition(b" ")[2]) for line in output.getvalue().splitlines()]


def each(events, kind):
    return [event for event in events if event["event"] == kind]


def test_the_move_that_a_crash_left_unanswered_has_its_time(tmp_path):
    crash = record(tmp_path / "crash.jsonl", bot(thinking="turn == 4 and 1 / 0"))
    times = [(event["turn"], event["answered"]) for event in each(events_of(crash), "time")]
    assert times == [(0, True), (2, True), (4, False)]


class Page:
    """Stands in for a page's socket, and asks for nothing."""

    def __init__(self):
        self.events = []

    async def receive(self):
        while not each(self.events, "end"):  # noqa: ASYNC110
            await trio.sleep(0.01)
        return {"type": "websocket.disconnect"}

    async def send_text(self, text):
        self.events += map(json.loads, text.split("\n"))


async def watch(traffic_of_games):
    viewer, page = live.Live("", {"protocol": "gomoku"}, Limits()), Page()
    traffic_of_games(Traffic(viewer=viewer))
    viewer.end()
    await viewer.run()
    await viewer.feed.serve_page(page)
    return page.events


def five_chatty_connections(traffic):
    for _ in range(5):
        tap = traffic.new_tap()
        tap.opened()
        tap.passed("server", b'{"type":"ERROR","data":{"message":"%s"}}\n' % (b"x" * 1000))


@posix_only
def test_serving_goes_on_and_the_command_stops_while_a_page_reads_nothing(stage):
    gateway = stage.turnwire("serve", "gomoku", "--listen", 0, "--web", 0)
    _stuck, reading = (PageSocket(stage, url_of(gateway, "watch at")) for _ in range(2))
    client = stage.connect(gateway.port)
    for _ in range(400):  # far more than the buffers of a socket hold
        client.send('{"type":"LIST_ROOMS","data":{"padding":"%s"}}\n' % ("x" * 30_000))
        client.through("ROOM_LIST")
    client.hang_up()
    reading.until(name="closes")
    gateway.process.send_signal(signal.SIGINT)
    assert gateway.status() == 130


def test_a_stuck_page_does_not_keep_the_command_from_ending(stage):
    gateway = stage.turnwire("play", "jaipur", "--human", "--web", 0, "--move-time", 0.1)
    assert PageSocket(stage, url_of(gateway)).is_accepted
    assert gateway.status() == 0


@posix_only
def test_in_a_terminal_a_game_that_nobody_saw_can_still_be_watched(stage):
    ours, terminal = os.openpty()
    words = [*TURNWIRE, "play", "gomoku", "-a", "--web", "0"]
    with (
        open(ours, "rb") as screen,
        subprocess.Popen(words, stdin=terminal, stderr=terminal) as game,
    ):
        os.close(terminal)
        try:
            offer = next(line for line in screen if b"until you press Ctrl-C" in line).decode()
            assert PageSocket(stage, re.search(r"http://\S+", offer)[0]).until(event="result")
        finally:
            game.send_signal(signal.SIGINT)
    assert game.returncode == 130


async def test_connections_are_left_out_when_the_worker_falls_behind(monkeypatch):
    monkeypatch.setattr(live, "BACKLOG_LIMIT", 4000)
    events = await watch(five_chatty_connections)
    assert [event["connection"] for event in each(events, "trace")] == [0, 1]
    assert each(events, "problem")[0]["text"].endswith("connections left out: 3")


async def test_the_oldest_live_games_make_room(monkeypatch):
    monkeypatch.setattr(feed, "LARGEST_LIVE", 3500)
    events = await watch(five_chatty_connections)
    assert [event["connection"] for event in each(events, "trace")] == [3, 4]
    assert each(events, "dropped") == [{"event": "dropped", "through": 2}]


def test_damage_in_a_small_gzip_file_hides_nothing_before_it(tmp_path):
    (tmp_path / "game.gz").write_bytes(Path(TWO_SEATS).read_bytes() + b"not gzip")
    events = events_of(tmp_path / "game.gz")
    assert "is damaged at byte" in each(events, "problem")[0]["text"]
    assert each(events, "position") == each(events_of(), "position") != []


def test_the_ruby_proxys_lines_are_drawn_although_they_name_no_game():
    entry = each(events_of(KEPT / "sheep" / "ruby-proxy-pipe.jsonl.gz"), "trace")[-1]
    assert (entry["game"], entry["drawn"]) == ("sheep", True)


def test_a_game_that_is_too_large_keeps_its_last_position(monkeypatch):
    whole = events_of(connections=(1,))
    monkeypatch.setattr(game_events, "LARGEST_TRACE", 8000)
    cut = events_of(connections=(1,))
    assert each(cut, "trace")[-1]["cut"]
    assert len(each(cut, "position")) < len(each(whole, "position"))
    assert each(cut, "position")[-1] == each(whole, "position")[-1]
    assert each(cut, "result") == each(whole, "result") != []


def test_long_move_lists_are_whole(tmp_path):
    events = events_of(record_game(tmp_path / "r", "blokus", "-a"))
    lists = [event["text"] for event in each(events, "message") if event["name"] == "LegalMoves"]
    assert max(map(len, lists)) > 32 * 1024
    assert all(text.endswith("END|LegalMoves") and "left out" not in text for text in lists)


@pytest.mark.parametrize("limit", ["_LONGEST_TEXT", "LARGEST_TRACE"])
def test_the_end_of_stderr_outlasts_each_limit(monkeypatch, tmp_path, limit):
    monkeypatch.setattr(game_events, limit, 500)
    noisy = "print('x' * 9000, file=sys.stderr) or turn == 4 and 1 / 0"
    events = events_of(record(tmp_path / "crash.jsonl", bot(thinking=noisy)))
    stderr = "".join(event["text"] for event in each(events, "stderr"))
    assert stderr.endswith("ZeroDivisionError: division by zero\n")


def test_a_file_that_is_too_large_says_where_it_is_cut(monkeypatch):
    monkeypatch.setattr(viewer_worker, "LARGEST_FILE", 10_000)
    events = events_of()
    assert "everything after line" in each(events, "problem")[0]["text"]
    assert each(events, "position")
    assert not each(events, "result")


def test_a_file_with_too_many_games_says_what_is_left_out(monkeypatch):
    monkeypatch.setattr(viewer_worker, "MOST_TRACES", 1)
    events = events_of()
    assert "connection 1" in each(events, "problem")[0]["text"]
    assert {event["connection"] for event in each(events, "trace")} == {0}
    assert each(events, "result")[0]["trace"] == 0
