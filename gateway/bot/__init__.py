"""Bots as Python classes, and the gateway as a Python object.

Subclass `Bot` and implement `move_requested`. A `Gateway` plays one game from within a program,
and gives its `Result` or raises `GatewayError`.

Inside, a `View` reads the ordinary conversation, and `talk` answers it for a bot: through a
`Runner`, or on stdin and stdout.
"""

from .base import Bot
from .embedded import Gateway, GatewayError
from .view import Result

__all__ = ["Bot", "Gateway", "GatewayError", "Result"]
