"""Recorded traffic of a described server."""

from functools import partial

from turnwire.codecs import Message
from turnwire.codecs.described.json_syntax import UNTYPED

from ..playback import Passed, Playback
from ..seat import Fail, Finish, SeatOptions, TellBot
from .description import Description
from .seat import (
    DescribedSeat,
    conversation_lines,
    for_the_bot,
    lines_from_bot,
    merged,
    nested,
    without,
)
from .templates import FROM_MOVE, MISSING, Template, field_of, fields_of


class _Witness:
    """Retells a connection by the `[bot]` table, and reads a client's move out of its template."""

    def __init__(self, description: Description, options: SeatOptions) -> None:
        self._description = description
        self._seat = DescribedSeat(description, options)
        self._untold = list(self._seat.bot_attached())
        self._is_over = False

    def hear(self, passed: Passed, /) -> list[Message]:
        message, seat = passed.message, self._seat
        if self._is_over:
            return []
        if not passed.from_server:
            return self._from_client(message) if message else []
        actions = [*self._untold, *(seat.from_server(message) if message else seat.server_closed())]
        self._untold = []
        if isinstance(ending := actions[-1], Finish | Fail):
            self._is_over = True
            actions += seat.close(ending.reason if isinstance(ending, Fail) else None)
        told = [action.message for action in actions if isinstance(action, TellBot)]
        # Here a MOVE is the client's, so one from the server needs another name.
        return [for_the_bot(line, ["MOVE"]) for line in told]

    def _from_client(self, message: Message) -> list[Message]:
        for template in self._description.bot.templates():
            path = template.where("name") if template.describes(message) else None
            if path and (name := field_of(message, path)) is not MISSING:
                self._seat.values.known["name"] = name
        desk = self._seat.desk
        if not (desk.awaits_move and (request := desk.request)):
            return []
        template = request.template
        if not self._is_move(message, template):
            return []
        data = without(message.data, [path for path, _ in fields_of(template.message)])
        for key in request.keys:
            if (path := template.where(FROM_MOVE + key)) is not None:
                value = field_of(message, path) if path else message.type
                if value is not MISSING:
                    data = merged(nested(key.split("."), value), data, [])
        move = Message("MOVE", data, message.lines)
        desk.overhear(move, message)
        return [move]

    def _is_move(self, message: Message, template: Template) -> bool:
        """Another client's move may differ from the template, if its type leaves no doubt."""
        rules = self._description.bot
        moves = [move for _, move in rules.ask]
        others = [other for other in rules.templates() if other not in moves]
        if "{" in template.type:
            return not any(other.describes(message) for other in others)
        is_shared = template.type in (UNTYPED, *(other.type for other in others))
        return template.describes(message) if is_shared else message.type == template.type


def playback(description: Description) -> Playback:
    rules = description.bot

    def meaning(message: Message, from_server: bool) -> Message | None:
        is_heartbeat = rules.every and not from_server and rules.every[1].describes(message)
        return None if is_heartbeat else message

    return Playback(
        witness=partial(_Witness, description) if rules.lines() else None,
        meaning=meaning,
        lines=conversation_lines(description),
        from_bot=lines_from_bot(description),
    )
