"""Runs a user's Python file, and finds the `Rules` class in it."""

import ast
import contextlib
import hashlib
import inspect
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec

from turnwire.codecs.text import to_text

from ..rules import Rules, RulesFault
from .faults import describe


def rules_in(path: str, content: bytes) -> type[Rules]:
    """`path` is absolute. Raises RulesFault."""
    folder, name = os.path.split(path)
    # Not the file's own name, which may be that of an installed module, such as `chess`.
    unique = f"turnwire_rules_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"
    module = module_from_spec(ModuleSpec(unique, SourceFileLoader(unique, path)))
    module.__file__ = path
    sys.modules[module.__name__] = module  # where dataclasses and msgspec look up its annotations
    if folder not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    try:
        tree = ast.parse(to_text(content), path)
        # A bot that was named by mistake would wait for its input for ever.
        if any(isinstance(node, ast.ClassDef) and node.bases for node in ast.walk(tree)):
            with contextlib.redirect_stdout(sys.stderr):
                exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError) and error.filename == path:
            raise RulesFault(f"{name}, line {error.lineno}: SyntaxError: {error.msg}") from None
        raise RulesFault(describe(error, {path}) or f"{name}: {error}") from error
    own = {
        value: None
        for value in vars(module).values()
        if inspect.isclass(value)
        and issubclass(value, Rules)
        and value.__module__ == module.__name__
    }
    games = [rules for rules in own if not any(rules in other.__mro__[1:] for other in own)]
    if len(games) != 1:
        found = " and ".join(rules.__name__ for rules in games) or "none"
        raise RulesFault(
            f"to be a game, {name} must define one subclass of turnwire.adapters.Rules, "
            f"but it has {found}"
        )
    return games[0]
