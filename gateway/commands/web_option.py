"""The `--web` option. The web server is an optional extra, so it is imported only on use."""

import argparse
import contextlib
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from turnwire.adapters.game import Game

from .. import web
from ..formats import Format
from ..log import Say
from ..recording.tap import Traffic
from ..server.server import Server
from . import common

if TYPE_CHECKING:
    from ..web.person import PagePerson


def page_person(game: Game, format: Format) -> "PagePerson":
    web.require_extra("--web")
    from ..web.person import PagePerson
    from ..web.showing import VIEWER

    return PagePerson(game, format, VIEWER)


@contextlib.asynccontextmanager
async def showing(
    options: argparse.Namespace,
    traffic: Traffic,
    say: Say,
    *,
    person: "PagePerson | None" = None,
    host: tuple[Game, Server, Format] | None = None,
    may_stay: bool = True,
) -> AsyncIterator[None]:
    """Serves the pages; enter it before the first connection. See `open_pages` for `may_stay`."""
    if options.web is None:
        yield
        return
    web.require_extra("--web")
    from ..web.showing import ClientBridge, open_pages

    bridge, limits = ClientBridge(*host) if host else None, common.limits_of(options)
    may_stay = may_stay and not getattr(options, "stdio", False)
    async with open_pages(options.web, traffic, limits, say, person, bridge, may_stay):
        yield
