"""`--web`, which loads the web server only if it is given."""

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


def page_person(game: Game, wire: Format) -> "PagePerson":
    web.require_extra("--web")
    from ..web.person import PagePerson
    from ..web.showing import VIEWER

    return PagePerson(game, wire, VIEWER)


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
    """Enter it before the first connection. With `may_stay`, it can outlast an unseen game."""
    if options.web is None:
        yield
        return
    web.require_extra("--web")
    from ..web.client import Doorway
    from ..web.showing import open_pages

    async with open_pages(
        options.web,
        traffic,
        common.limits_of(options),
        say,
        person=person,
        doorway=Doorway(*host) if host else None,
        may_stay=may_stay and not getattr(options, "stdio", False),
    ):
        yield
