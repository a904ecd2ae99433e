"""The flags that choose the rules."""

from argparse import ArgumentParser
from dataclasses import replace

from turnwire.engines.jaipur import PUBLISHED, Rules
from turnwire.engines.jaipur.rules import RULES

from ..options import whole_number

HIGHEST_TURN_LIMIT = 10_000


def add_rule_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules-of", type=str.lower, choices=RULES, help=f"whose rules ({PUBLISHED.name})")
    purpose = f"the moves after which a round is scored as it stands ({PUBLISHED.turn_limit})"
    limit = whole_number(1, HIGHEST_TURN_LIMIT, "number of moves")
    add("--turn-limit", type=limit, metavar="N", help=purpose)


def rules_of(name: str | None, turn_limit: int | None) -> Rules:
    rules = RULES[name or PUBLISHED.name]
    return replace(rules, turn_limit=turn_limit or rules.turn_limit)
