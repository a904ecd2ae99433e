"""A process of the local pool. It ends with its stdin, and so however the match ends."""

import contextlib
import functools
import gc
import os
import pickle
import queue
import threading
import time
from collections.abc import Callable
from typing import Any, BinaryIO, TypeVar

from ..errors import Failure
from ..log import report_fault
from .plan import Conditions
from .processes import Keeper
from .program import Abandoned
from .venue import Venue

_T = TypeVar("_T")
_SECONDS_BETWEEN_COLLECTIONS = 3.0
_keeper = functools.cache(Keeper)
_match_has_ended = threading.Event()


def in_venue(conditions: Conditions, task: Callable[..., _T], *arguments: Any) -> _T:
    return task(Venue(conditions, _keeper(), lambda: not _match_has_ended.is_set()), *arguments)


def serve() -> None:
    source, sink = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "r+b") as nothing:  # a plugin's print must not run into a reply
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    # A game's messages live until it ends, so the collector waits for the end of a batch.
    gc.set_threshold(200_000)
    next_collection = 0.0
    requests = queue.SimpleQueue[Any]()
    threading.Thread(target=_read_requests, args=[source, requests], daemon=True).start()
    with contextlib.closing(_keeper()), contextlib.suppress(OSError), sink:
        for function, arguments, keywords in iter(requests.get, None):
            try:
                reply = function(*arguments, **keywords)
            except (Failure, Abandoned) as error:
                reply = error
            except Exception as error:
                reply = Failure(report_fault(error))
            pickle.dump(reply, sink)
            sink.flush()
            if time.monotonic() > next_collection:
                gc.collect()
                next_collection = time.monotonic() + _SECONDS_BETWEEN_COLLECTIONS


def _read_requests(source: BinaryIO, requests: queue.SimpleQueue[Any]) -> None:
    try:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), source:
            while True:
                requests.put(pickle.load(source))
    finally:
        _match_has_ended.set()
        requests.put(None)
