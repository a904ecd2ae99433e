"""The pages: a viewer for recordings and live traffic, and play in the browser.

`site` serves routes behind the `guard`. A page and its WebSocket share one address. The viewer's
work is done by the `teller`, a process of its own, so that it cannot hold up a game: it cuts a
recording into `chapters`, which a `feed` keeps and hands to pages. `live` makes traffic such a
recording. A `person` is a bot whose moves come from a page, and `client` joins a page to a host.
"""

from importlib.util import find_spec

from ..errors import Failure


def require_extra(what: str) -> None:
    if not all(map(find_spec, ("hypercorn", "starlette"))):
        raise Failure(f'{what} needs Starlette and Hypercorn; run: pip install "turnwire[web]"')
