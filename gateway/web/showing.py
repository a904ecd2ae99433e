"""`--web`: the pages beside a command that runs games."""

import contextlib
import secrets
import sys
from collections.abc import AsyncIterator

import trio
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from turnwire.codecs import Limits

from ..log import Say
from ..net.tcp import Address
from ..recording.tap import Traffic
from . import files
from .client import Doorway
from .guard import is_loopback
from .live import Live
from .pages import Talk, page
from .person import PagePerson
from .site import open_site

VIEWER = "/watch"


@contextlib.asynccontextmanager
async def open_pages(
    address: Address,
    traffic: Traffic,
    limits: Limits,
    say: Say,
    *,
    person: PagePerson | None = None,
    doorway: Doorway | None = None,
    may_stay: bool = True,
) -> AsyncIterator[None]:
    """The first page is the person's, or the client of the host behind `doorway`, or the viewer."""
    title = traffic.header.get("game") or traffic.header["protocol"]
    live = Live(title, traffic.header, limits)
    traffic.viewer = live
    has_client = doorway is not None and "client.js" in files.files_of(doorway.game)
    # A host's traffic holds every seat's secrets, so those who may be players need a key.
    is_locked = has_client or (doorway is not None and not is_loopback(address.host))
    key = secrets.token_urlsafe(12) if is_locked else None

    def viewer(request: HTTPConnection) -> Talk:
        given = request.query_params.get("key", "")
        if key and not secrets.compare_digest(given.encode(), key.encode()):
            raise HTTPException(403, "To watch, use the link that turnwire serve printed.")
        return live.feed.talk

    routes = page(VIEWER, "viewer", viewer)
    if person:
        routes += page("/", "play", lambda _: person.talk)
    elif doorway and has_client:
        routes += _client_routes(doorway)
    else:
        routes += page("/", "viewer", viewer)
    async with open_site(address, routes, say) as url, trio.open_nursery() as nursery:
        nursery.start_soon(live.run)
        is_for_players = person or has_client
        watch_url = url + VIEWER[1:] if is_for_players else url
        watch_url += f"?key={key}" if key else ""
        if is_for_players:
            say(f"play at {url}")
        if not person:
            say(f"watch at {watch_url}")
        may_stay = may_stay and _is_at_a_terminal()
        problem, has_promised_to_stay = None, False
        try:
            yield
            # The person's page must know now whether its link to the viewer will last.
            has_promised_to_stay = may_stay and person is not None and not live.feed.news.pages
        except Exception:
            problem = "turnwire could not go on; its terminal says why"
            raise
        finally:
            live.end()
            if person:
                person.end(problem, site_stays=has_promised_to_stay)
                await person.news.see_pages_off()
            await live.feed.see_pages_off()
        if has_promised_to_stay or (may_stay and not live.feed.was_seen):
            say(f"the game can be watched at {watch_url} until you press Ctrl-C")
            await trio.sleep_forever()
        nursery.cancel_scope.cancel()


def _client_routes(doorway: Doorway) -> list[BaseRoute]:
    async def which_game(request: Request) -> Response:
        return JSONResponse({"game": doorway.game.name})

    return [*page("/", "client", lambda _: doorway.talk), Route("/client.json", which_game)]


def _is_at_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
