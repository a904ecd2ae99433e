"""The `turnwire jaipur` command, which takes the emulator's flags."""

import argparse
import os
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from turnwire.adapters.jaipur import picture
from turnwire.adapters.jaipur.host import add_rule_options
from turnwire.adapters.jaipur.notation import move_of
from turnwire.adapters.moves import BadMove
from turnwire.engines.jaipur import SEATS, Move, Refusal, Rules, new_game
from turnwire.engines.jaipur.rules import rules_of

from ...errors import Failure, UsageError
from ...files import write_lines
from ...log import Log
from .. import common, running
from ..arguments import Parser
from . import saved_game, terminal
from .rulebook import rulebook
from .saved_game import SavedGame

_MOVES = ("take", "camels", "sell", "exchange")


def _parser() -> Parser:
    parser = Parser("turnwire jaipur", run.__doc__ or "", "%(prog)s [ACTION] [OPTIONS]")
    letters = "d diamond, g gold, s silver, p spice, h cloth, l leather, c camel"
    add = parser.add_argument_group("actions, for whoever is to move", letters).add_argument
    add("-t", "--take", action="append", nargs=1, metavar="GOOD", help="take one good: -t g")
    add("-c", "--camels", action="append", nargs="*", metavar="N", help="take all the camels")
    add("-s", "--sell", action="append", nargs=2, metavar=("GOOD", "COUNT"), help="sell: -s l 2")
    add(
        *("-e", "--exchange"),
        action="append",
        nargs="+",
        metavar="CARDS",
        help="give, then take: -e dgc ppp; or with the camels as a number: -e dg 1 ppp",
    )
    add("-S", "--state", action="store_true", help="show the position (the default)")
    add("-r", "--reset", action="store_true", help="start a new game")
    add("-u", "--rules", action="store_true", help="print the rules of the saved game")
    add("-v", "--version", action="store_true", help="print the version")
    add("-i", "--interactive", action="store_true", help="play a whole game in this run")
    add = parser.add_argument
    add("--file", type=Path, help="the saved game (jaipur.json in your own state folder)")
    add("--seed", type=int, metavar="N", help="the same seed gives the same deals")
    add_rule_options(parser)
    add = parser.add_argument_group("with --interactive").add_argument
    add(
        "--opponent",
        nargs="?",
        const="greedy",
        type=lambda name: name.lower().removeprefix("builtin:"),
        choices=terminal.OPPONENTS,
        help="play against a built-in trader (greedy), not a second person",
    )
    add("--seat", type=str.upper, choices=SEATS, help="your seat against it (A)")
    return parser


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Play the card game Jaipur, one action per call or a whole game in one run."""
    parser = _parser()
    options = parser.parse_args(arguments)
    move = _chosen_move(parser, options)
    if options.version:
        write_lines([f"turnwire {metadata.version('turnwire')}"])
    elif options.rules:
        write_lines(rulebook(_rules_in_force(options)))
    elif options.interactive:
        _play_whole_game(options)
    else:
        _run_action(options, move, log)
    return 0


def _chosen_move(parser: Parser, options: argparse.Namespace) -> Move | None:
    moves = [(verb, words) for verb in _MOVES for words in getattr(options, verb) or ()]
    others = (options.state, options.rules, options.version, options.reset or options.interactive)
    if len(moves) + sum(others) > 1:
        parser.error("give only one action per call")
    if (options.opponent and not options.interactive) or (options.seat and not options.opponent):
        parser.error("--opponent needs --interactive, and --seat needs --opponent")
    try:
        return move_of(*moves[0]) if moves else None
    except BadMove as error:
        parser.error(str(error))


def _rules_in_force(options: argparse.Namespace) -> Rules:
    """The saved game's rules, unless --rules-of asks for others."""
    try:
        path = options.file or saved_game.default_path()
    except Failure:  # without a home folder there is no saved game
        path = None
    if options.rules_of or not (game := path and saved_game.load(path)):
        return rules_of(options.rules_of, options.turn_limit)
    rules = game.state.rules
    return rules_of(rules.name, options.turn_limit or rules.turn_limit)


def _run_action(options: argparse.Namespace, move: Move | None, log: Log) -> None:
    path = options.file or saved_game.default_path()
    saved = _load_game(path, options)
    if move and not saved and options.seed is None:
        raise Failure(f"there is no saved game in {path}; start one with --reset")
    game = saved or _new_game(options)
    if move:
        try:
            game = game.after(move)
        except Refusal as error:
            advice = "; start a new one with --reset" if game.state.is_over else ""
            raise Failure(f"the move is refused: {error}{advice}") from None
    if game is not saved:
        saved_game.save(path, game)
    if move:
        terminal.clear()
    if not saved:
        log.say(f"a new game is saved in {path}")
    terminal.show_to_both(state := game.state)
    if state.is_over:
        return
    if terminal.is_interactive():
        try:
            terminal.hand_over(state)
        except Failure:  # Ctrl-D leaves the hand hidden
            return
    write_lines(picture.hand(state.view(state.player)))


def _play_whole_game(options: argparse.Namespace) -> None:
    def save(game: SavedGame) -> None:
        if options.file:
            saved_game.save(options.file, game)

    game = _load_game(options.file, options) if options.file else None
    if game is None:
        save(game := _new_game(options))
    terminal.play(game, options.opponent, options.seat or SEATS[0], save)


def _new_game(options: argparse.Namespace) -> SavedGame:
    rules = rules_of(options.rules_of, options.turn_limit)
    return SavedGame(new_game(common.seed_of(options), rules))


def _load_game(path: Path, options: argparse.Namespace) -> SavedGame | None:
    """The game to continue. --reset reads the file too, so as not to overwrite a foreign one."""
    if options.reset and os.path.isfile(path) and not os.path.getsize(path):
        return None
    game = saved_game.load(path)
    if game is None or options.reset:
        return None
    rules = game.state.rules
    for flag, wanted, present in (
        ("--seed", options.seed, game.state.seed),
        ("--rules-of", options.rules_of, rules.name),
        ("--turn-limit", options.turn_limit, rules.turn_limit),
    ):
        if wanted not in (None, present):
            raise UsageError(
                f"the game in {path} was not started with {flag} {wanted}; add --reset to restart"
            )
    return game
