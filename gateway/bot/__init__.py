"""Bots as Python classes, and the gateway as a Python object.

Subclass `Bot` and implement `move_requested`. A `Gateway` plays one game from within a program,
and returns its `Result` or raises `GatewayError`. `load_position` reads a position from a file.

Internally, a `View` reads the gateway's lines and `driver` calls the bot's methods. The lines come
from stdin (`program`) or from a socket (`runner`).
"""

from .base import Bot
from .embedded import Gateway, GatewayError
from .positions import load_position
from .view import Result

__all__ = ["Bot", "Gateway", "GatewayError", "Result", "load_position"]
