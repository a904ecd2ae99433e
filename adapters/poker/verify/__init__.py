"""Checks a recording of poker: each client by the rules, and all of them against each other."""

from collections.abc import Mapping
from typing import Any

from turnwire.codecs import Message, raw

from ...playback import CannotVerify, Disagreement, Passed, Tally
from .. import messages
from ..messages import Dealing
from ..options import RULE_OPTIONS, structure_of
from .client import ClientCheck, Context, TournamentRecord
from .xmpp import Routes


class PokerReferee:
    """Keeps a `ClientCheck` for each connection or XMPP account."""

    def __init__(self, tally: Tally, options: Mapping[str, Any]) -> None:
        if not all(type(options.get(name) or 0) is int for name in RULE_OPTIONS):
            raise CannotVerify("the rules in the recording's header are not whole numbers")
        # Without the rules, the dealer was not ours, and the move time is only our guess.
        structure = structure_of(options) if "hands" in options else None
        move_time = options.get("move_time") if structure else None
        self._context = Context(tally, structure, move_time, self._find_record)
        self._routes = Routes()
        self._clients: dict[int | str, ClientCheck] = {}
        self._records: list[TournamentRecord] = []

    def hear(self, passed: Passed, /) -> None:
        message = passed.message
        key: int | str = passed.connection
        from_dealer = passed.from_server
        if message and _is_torn(message):
            return
        if self._routes.carries(passed):
            if message and message.type == raw.RAW:
                raise Disagreement(f"expected XMPP: {message.data.get('problem')}")
            if (route := self._routes.follow(passed)) is None:
                return
            key, from_dealer = route
        if message is None:
            if from_dealer:
                self._forget(key)
            return
        if key not in self._clients:
            self._clients[key] = ClientCheck(self._context, key if isinstance(key, str) else None)
        client, parsed = self._clients[key], messages.read(message)
        if not from_dealer:
            client.says(parsed)
            return
        client.hears(parsed, passed.time)
        if isinstance(key, str) and client.is_done:
            self._forget(key)  # the account may play again

    def finish(self) -> None:
        for key in list(self._clients):
            self._forget(key)

    def _forget(self, key: int | str) -> None:
        client = self._clients.pop(key, None)
        if client and (record := client.record):
            record.clients -= 1
            if not record.clients:
                self._records.remove(record)
                if not record.has_result:
                    self._context.tally.gap("results of unfinished games")

    def _find_record(
        self, opening: Dealing, name: str | None, chips: int | None
    ) -> TournamentRecord:
        structure = self._context.structure
        waiting = (p.chips for p in self._clients.values() if p.chips and not p.record)
        for record in self._records:
            if record.opening == opening and not (record.has_result or name in record.names):
                if chips not in (None, record.chips):
                    raise Disagreement(f"this player got {chips} chips, another {record.chips}")
                break
        else:
            chips = chips or next(waiting, None) or (structure.chips if structure else None)
            if not chips:
                raise CannotVerify("only the audience is recorded, which is never told the stacks")
            self._records.append(record := TournamentRecord(opening, chips))
            self._context.tally.games += 1
        record.clients += 1
        record.names.update([name] if name else [])
        return record


def _is_torn(message: Message) -> bool:
    return message.type == raw.RAW and "middle of a message" in str(message.data.get("problem"))
