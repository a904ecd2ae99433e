"""The browser pages: a viewer for recordings and live traffic, and play in the browser.

`site` serves routes behind the `guard`; a page and its WebSocket share one address. The
`viewer_worker` runs in its own process, so that it cannot hold up a game. It turns a recording into
`game_events`, which a `feed` stores and sends to pages. `live` gives it current traffic as a
recording. `person` seats a player whose moves come from a page. `export` writes pages as files.
"""

from importlib.util import find_spec

from ..errors import Failure


def require_extra(what: str) -> None:
    if not all(map(find_spec, ("hypercorn", "starlette"))):
        raise Failure(f'{what} needs Starlette and Hypercorn; run: pip install "turnwire[web]"')
