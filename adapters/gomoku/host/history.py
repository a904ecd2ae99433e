"""What a Gomoku room remembers for a client that returns or comes late."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from turnwire.codecs import Message

from ..messages import message

_MOST_LINES = 50
_LONGEST_LINE = 200

Identity = tuple[str, str]
"""A name and an address. The original client can prove no more."""


class History:
    """A room's latest game and its recent chat, gathered from what the room is told."""

    def __init__(self) -> None:
        self._game: dict[str, Any] = {}
        self._chat: deque[tuple[dict[str, Any], tuple[Identity, ...]]] = deque(maxlen=_MOST_LINES)

    @property
    def has_result(self) -> bool:
        return "result" in self._game

    def note(self, sent: Message, audience: Iterable[Identity]) -> None:
        data = sent.data
        match sent.type:
            case "GAME_START":
                self._game = {key: data[key] for key in ("players", "board") if key in data}
            case "BOARD_UPDATE":
                self._game.update(board=data["board"], last_move={"x": data["x"], "y": data["y"]})
            case "FORFEIT":
                self._game["forfeit_reason"] = data["reason"]
            case "GAME_END":
                self._game["result"] = data
            case "CHAT_MESSAGE" | "SPECTATOR_CHAT" if isinstance(text := data["message"], str):
                short = text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…"
                self._chat.append(({"type": sent.type, **data, "message": short}, tuple(audience)))

    def game_end(self) -> Message:
        return message("GAME_END", **self._game["result"])

    def fields_for(self, reader: Identity) -> dict[str, Any]:
        """Anybody may know the game, but a chat line only those who were in the room for it."""
        return {**self._game, "chat": [line for line, heard in self._chat if reader in heard]}
