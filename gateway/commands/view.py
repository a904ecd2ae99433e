"""The `turnwire view` command."""

import argparse
import functools
import os
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from turnwire.adapters.game import Game
from turnwire.codecs import Limits

from .. import plugins, web
from ..log import Log
from ..match.folder import game_recorded_in
from ..net.tcp import Address
from ..server.server import new_host
from ..session.seating import Local, Seating
from ..web.export import Export
from ..web.viewer_worker import Request
from . import common, reviewing, running
from .arguments import Parser, listen_address

if TYPE_CHECKING:
    from starlette.routing import BaseRoute


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """See a recording or a match in the browser, or play a game there."""
    parser = Parser("turnwire view", run.__doc__ or "", "%(prog)s [FILE] [OPTIONS]")
    add = parser.add_argument
    kinds = "a recording, a contest's replay file, a traffic log or a match's folder"
    reviewing.add_file(parser, f"{kinds} (none: play)", nargs="?")
    add("--listen", type=listen_address, metavar="[HOST:]PORT", help="(a free port on loopback)")
    add("--no-browser", action="store_true", help="only print the address")
    reviewing.add_connections(parser)
    add("--export", metavar="DIR", help="write the pages there as files, and serve nothing")
    add("--with-details", action="store_true", help="also export stderr, paths and commands")
    options = parser.parse_args(arguments)
    if options.export is None and options.with_details:
        parser.error("--with-details needs --export DIR")
    if options.export is not None and (not options.export or not options.file or options.listen):
        parser.error("--export DIR needs a file or a match's folder, and takes no --listen")
    if options.protocol:
        plugins.protocol(options.protocol)
    if options.export:
        export = Export(options.export, _request(options), options.with_details, log.say)
        log.say(f"open {export.write(Path(options.file))} in a browser")
        return 0
    web.require_extra("turnwire view")
    return running.run_until_stopped(functools.partial(_serve, options, log))


def _request(options: argparse.Namespace) -> Request:
    connections, limits = tuple(options.conn or ()), common.limits_of(options)
    match = game_recorded_in(options.file, options.with_details or not options.export)
    return Request(options.file, options.protocol, connections, limits.size, limits.depth, match)


async def _serve(options: argparse.Namespace, log: Log) -> None:
    from ..web.site import open_site

    async with trio.open_nursery() as nursery:
        routes = await _routes(options, nursery, log)
        async with open_site(options.listen or Address(None, 0), routes, log.say) as url:
            log.say(f"listening on {url.split('/')[2]} for browsers: open {url} (Ctrl-C stops)")
            if not options.no_browser and _has_screen():
                # Some browsers return only when they are closed.
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            await trio.sleep_forever()


async def _routes(
    options: argparse.Namespace, nursery: trio.Nursery, log: Log
) -> "list[BaseRoute]":
    from ..web import feed, home, match, pages

    if (path := options.file) is None:
        return home.Home(_seating, nursery, log.say).routes()
    wanted = _request(options)
    if os.path.isdir(path):  # noqa: ASYNC240
        return match.MatchPages(path, wanted).routes()
    recording = feed.Feed(os.path.basename(path), wanted)
    nursery.start_soon(recording.run)
    await recording.wait_until_open()
    return pages.page("/", "viewer", lambda _: recording.serve_page)


def _seating(game: Game, seat: str) -> Seating:
    """The same seating as for `turnwire play GAME --human --seat SEAT`."""
    parser = argparse.ArgumentParser()
    game.add_host_options(parser)
    parser.set_defaults(seed=None, no_timeout=True)
    host_options = common.host_options(game, parser.parse_args([]), "")
    new_host(game, host_options)  # raises Failure if the game needs a missing extra
    pipe, native = (plugins.format(name, game.protocol, Limits()) for name in ("pipe", "native"))
    return Seating(
        protocol=game.protocol,
        new_seat=game.seat,
        seat=seat,
        seat_options={},
        legal_moves=True,
        move_time=None,
        bot_format=pipe,
        builtin_format=pipe,
        server_format=native,
        server=Local(game, host_options, None),
    )


def _has_screen() -> bool:
    """Whether there is a display. Without one, `webbrowser` would take over this terminal."""
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, variables))
