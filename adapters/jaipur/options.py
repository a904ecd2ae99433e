"""The flags that choose the rules."""

from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import replace

from turnwire.engines.jaipur import PUBLISHED, Rules
from turnwire.engines.jaipur.rules import RULES

HIGHEST_TURN_LIMIT = 10_000


def add_rule_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules-of", type=str.lower, choices=RULES, help=f"whose rules ({PUBLISHED.name})")
    purpose = f"the moves after which a round is scored as it stands ({PUBLISHED.turn_limit})"
    add("--turn-limit", type=_turn_limit, metavar="N", help=purpose)


def rules_of(name: str | None, turn_limit: int | None) -> Rules:
    rules = RULES[name or PUBLISHED.name]
    return replace(rules, turn_limit=turn_limit or rules.turn_limit)


def _turn_limit(text: str) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= HIGHEST_TURN_LIMIT):
        raise ArgumentTypeError(f"'{text}' is no number of moves from 1 to {HIGHEST_TURN_LIMIT}")
    return int(text)
