"""The protocol `rules`, which serves any game that is a `Rules` class.

`progress` plays one game with such a class, for the host, the referee and the contract checks. The
host sends each seat its finished lines and its legal moves, so the seat, the witness, the console
and the drawing work without the class. `position` rebuilds a seat's view for Python bots, and
`start` a whole position for `--position`.
"""

import functools
import inspect
from argparse import ArgumentParser
from dataclasses import replace

from ..game import FindRules, Game, GameProtocol, Model
from ..options import whole_number
from ..rules import Rules
from .console import RulesConsole
from .host import RulesHost
from .messages import CATALOGUE, HIGHEST_MOVE_LIMIT, LINES
from .notation import move_line, move_meaning
from .playback import playback
from .position import builtin_player, read_position
from .progress import check_class
from .seat import RulesSeat
from .start import start_of


def _protocol_with(find: FindRules) -> GameProtocol:
    return replace(PROTOCOL, playback=lambda: playback(find))


PROTOCOL: GameProtocol = GameProtocol(
    name="rules",
    native_format="json",
    catalogue=CATALOGUE,
    move_time=Rules.move_time,
    client_picks_seat=True,
    playback=lambda: playback(lambda name: None),
    with_rules=_protocol_with,
)
GAME = Game(
    name="rules",
    summary="whichever game a server makes of a Rules class",
    protocol=PROTOCOL,
    seat=RulesSeat,
    lines=LINES,
    move_meaning=move_meaning,
    console=RulesConsole,
    web_folder=__name__,
)


def client_game(name: str, find: FindRules) -> Game:
    """What a client has of a game. `find` is called only once a bot asks for its position."""
    rules = functools.cache(lambda: find(name))
    model = Model(lambda _, state: read_position(rules(), state), move_line, has_any_moves=True)
    return replace(GAME, name=name, model=lambda: model)


def served_game(name: str, rules: type[Rules]) -> Game:
    """Raises RulesFault for a class that cannot work."""
    check_class(rules)
    summary = " ".join(inspect.cleandoc(_docstring(rules)).split("\n\n")[0].split())

    def add_options(parser: ArgumentParser) -> None:
        limit = whole_number(1, HIGHEST_MOVE_LIMIT, "number of moves")
        purpose = f"the moves after which a game is stopped ({rules.move_limit})"
        parser.add_argument("--move-limit", type=limit, metavar="N", help=purpose)

    players = {key: builtin_player(rules, choose) for key, choose in rules.opponents.items()}
    return replace(
        client_game(name, lambda _: rules),
        summary=summary or name,
        protocol=replace(_protocol_with(lambda _: rules), move_time=rules.move_time),
        host=lambda options: RulesHost(name, summary, rules, options),
        seats=tuple(rules.seats),
        add_host_options=add_options,
        greedy=players.pop("greedy", None),
        more_players=players,
        web_folder=rules.web_folder or __name__,
        start=(lambda: start_of(rules)) if rules.hides_nothing() else None,
        rules=rules,
    )


def _docstring(rules: type[Rules]) -> str:
    """A dataclass without one is given its signature instead."""
    text = rules.__doc__ or ""
    return "" if text.startswith(f"{rules.__name__}(") else text
