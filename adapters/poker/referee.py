"""Checks a recording of poker: each party by the rules, and all of them against each other."""

from collections.abc import Mapping
from typing import Any

from turnwire.codecs import Message, raw

from ..playback import CannotVerify, Disagreement, Passed, Tally
from . import messages
from .messages import Dealing
from .options import RULE_OPTIONS, rules_of
from .party import Party, Setting
from .routes import Routes
from .sitting import Sitting


class PokerReferee:
    def __init__(self, tally: Tally, options: Mapping[str, Any]) -> None:
        if not all(type(options.get(name) or 0) is int for name in RULE_OPTIONS):
            raise CannotVerify("the rules in the recording's header are no whole numbers")
        # Without the rules, the dealer was not ours, and the move time is only our guess.
        rules = rules_of(options) if "hands" in options else None
        move_time = options.get("move_time") if rules else None
        self._setting = Setting(tally, rules, move_time, self._find_sitting)
        self._routes = Routes()
        self._parties: dict[int | str, Party] = {}
        self._sittings: list[Sitting] = []

    def hear(self, passed: Passed, /) -> None:
        message = passed.message
        key: int | str = passed.connection
        from_dealer = passed.from_server
        if message and _is_torn(message):
            return
        if self._routes.carries(passed):
            if message and message.type == raw.RAW:
                raise Disagreement(f"expected XMPP: {message.data.get('problem')}")
            if (exchange := self._routes.follow(passed)) is None:
                return
            key, from_dealer = exchange
        if message is None:
            if from_dealer:
                self._dismiss(key)
            return
        if key not in self._parties:
            self._parties[key] = Party(self._setting, key if isinstance(key, str) else None)
        party, news = self._parties[key], messages.read(message)
        if not from_dealer:
            party.says(news)
            return
        party.hears(news, passed.time)
        if isinstance(key, str) and party.is_done:
            self._dismiss(key)  # the account may play again

    def finish(self) -> None:
        for key in list(self._parties):
            self._dismiss(key)

    def _dismiss(self, key: int | str) -> None:
        party = self._parties.pop(key, None)
        if party and (sitting := party.sitting):
            sitting.parties -= 1
            if not sitting.parties:
                self._sittings.remove(sitting)
                if not sitting.has_result:
                    self._setting.tally.gap("results of unfinished games")

    def _find_sitting(self, opening: Dealing, name: str | None, chips: int | None) -> Sitting:
        rules = self._setting.rules
        waiting = (p.chips for p in self._parties.values() if p.chips and not p.sitting)
        for sitting in self._sittings:
            if sitting.opening == opening and not (sitting.has_result or name in sitting.names):
                if chips not in (None, sitting.chips):
                    raise Disagreement(f"this player got {chips} chips, another {sitting.chips}")
                break
        else:
            chips = chips or next(waiting, None) or (rules.chips if rules else None)
            if not chips:
                raise CannotVerify("only the audience is recorded, which is never told the stacks")
            self._sittings.append(sitting := Sitting(opening, chips))
            self._setting.tally.games += 1
        sitting.parties += 1
        sitting.names.update([name] if name else [])
        return sitting


def _is_torn(message: Message) -> bool:
    return message.type == raw.RAW and "middle of a message" in str(message.data.get("problem"))
