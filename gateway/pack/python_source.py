"""Static analysis of a bot's Python files: which class plays, and what may fail in the contest.

Classes are told apart by name alone, which is enough for the few files of a bot.
"""

import ast
import sys
import warnings
from collections.abc import Iterator
from importlib import resources
from pathlib import PurePosixPath

from . import Files

_API = "turnwire.gateway.bot"
_READS_STDIN = {"stdin", "__stdin__", "input", "fileinput"}
_NOT_ON_LINUX = {"msvcrt", "winreg", "winsound"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Program:
    """A main file together with the bot's other files that it imports."""

    def __init__(self, main_file: str, files: Files) -> None:
        trees = _imported_files(main_file, files)
        self._main = trees[main_file]
        self._others = [tree for name, tree in trees.items() if name != main_file]
        self._nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        self.reads_stdin = any(map(_reads_stdin, self._nodes))
        classes = [node for node in self._nodes if isinstance(node, ast.ClassDef)]
        moving = [found for found in classes if _has_move_requested(found)]
        roots = {"Bot"} if any(map(_imports_api, trees.values())) else set()
        if not self.reads_stdin:  # then Bot may be behind a base class from some package
            roots |= {found.name for found in moving if found.bases}
        self._bots = self._with_subclasses(roots)
        self._gateways = self._with_subclasses({"Gateway"})
        self._playable = self._bots & self._with_subclasses({found.name for found in moving})

    @property
    def uses_api(self) -> bool:
        """False for a line bot, even if it imports from a file that has a bot class."""
        if _imports_api(self._main) or self._bots & set(_class_names(self._main)):
            return True
        return bool(self._bots) and (not self.reads_stdin or self.starts_itself)

    @property
    def starts_itself(self) -> bool:
        """Whether it starts a game, and only by calling a bot's main() without flags."""
        unguarded = [
            part for tree in self._others for part in tree.body if not _is_main_guard(part)
        ]
        used = {_last_name(node) for node in self._nodes}
        used |= {node.name for node in self._nodes if isinstance(node, ast.alias)}
        starts = [
            call
            for part in [*self._main.body, *unguarded]
            if not isinstance(part, _FUNCTIONS) or part.name in used
            for call in self._starts_in(part)
        ]
        return bool(starts) and all(
            _last_name(call.func) == "main" and not (call.args or call.keywords) for call in starts
        )

    @property
    def line_that_plays_on_import(self) -> int | None:
        deferred = (*_FUNCTIONS, ast.ClassDef, ast.If)
        parts = (part for part in self._main.body if not isinstance(part, deferred))
        return next((call.lineno for part in parts for call in self._starts_in(part)), None)

    @property
    def bot_classes(self) -> list[str]:
        """The main file's classes that can move, or else those that it imports by name."""
        own = [name for name in _class_names(self._main) if name in self._playable]
        imports = (part for part in self._main.body if isinstance(part, ast.ImportFrom))
        imported = (alias.asname or alias.name for part in imports for alias in part.names)
        return own or [name for name in imported if name in self._playable]

    def _starts_in(self, statement: ast.stmt) -> Iterator[ast.Call]:
        for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
            is_main = isinstance(call.func, ast.Attribute) and call.func.attr == "main"
            owner = getattr(call.func, "value", None)
            owner = owner.func if isinstance(owner, ast.Call) else owner  # MyBot().main()
            is_gateway = _last_name(call.func) in self._gateways
            if is_gateway or (is_main and _last_name(owner) in self._bots):
                yield call

    def _with_subclasses(self, names: set[str]) -> set[str]:
        """The classes, their subclasses, and all other names for them."""
        links = [link for node in self._nodes for link in _links(node)]
        while more := {name for name, origin in links if origin in names} - names:
            names = names | more
        return names


def _links(node: ast.AST) -> Iterator[tuple[str, str | None]]:
    """Pairs of a new name and the name that it extends or stands for."""
    if isinstance(node, ast.ClassDef):
        yield from ((node.name, _last_name(base)) for base in node.bases)
    elif isinstance(node, ast.alias) and node.asname:
        yield node.asname, node.name
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        yield node.targets[0].id, _last_name(node.value)


def _last_name(node: ast.AST | None) -> str | None:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else None


def _class_names(tree: ast.Module) -> list[str]:
    return [part.name for part in tree.body if isinstance(part, ast.ClassDef)]


def _has_move_requested(found: ast.ClassDef) -> bool:
    return any(getattr(part, "name", None) == "move_requested" for part in found.body)


def _is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test)


def _reads_stdin(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and _last_name(node.func) in ("open", "fdopen", "read"):
        return bool(node.args) and ast.unparse(node.args[0]) in ("0", "'/dev/stdin'")
    return _last_name(node) in _READS_STDIN


def _imports_api(tree: ast.Module) -> bool:
    return any(f"{module}.".startswith(f"{_API}.") for module in _modules(tree))


def _modules(tree: ast.Module) -> Iterator[str]:
    """Each name that may be an imported module, without the dots of a relative import."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names)


def _imported_files(main_file: str, files: Files) -> dict[str, ast.Module]:
    """The imported files, in any folder (a bot may extend sys.path) or among our examples."""
    modules = {
        name: "." + ".".join(PurePosixPath(name).with_suffix("").parts).removesuffix(".__init__")
        for name in files
        if name.endswith(".py")
    }
    ours = (file for file in resources.files("turnwire.examples").iterdir() if file.is_file())
    examples = {f"turnwire/examples/{file.name}": file.read_bytes() for file in ours}
    files = examples | files
    trees: dict[str, ast.Module] = {}
    waiting = {main_file}
    while waiting:
        name = waiting.pop()
        try:
            trees[name] = _parse(files[name])
        except (SyntaxError, ValueError):  # `portability_warnings` reports it
            trees[name] = ast.Module([], [])
        paths = [module.split(".") for module in _modules(trees[name])]
        endings = tuple("." + ".".join(path[: n + 1]) for path in paths for n in range(len(path)))
        waiting |= {file for file in modules if modules[file].endswith(endings)}
        waiting |= {"/".join(path[:3]) + ".py" for path in paths} & set(examples)
        waiting -= set(trees)
    return trees


def portability_warnings(bot: Files, lib: Files, python: str) -> Iterator[str]:
    """Reasons why a file may fail in the contest, although it works here."""
    paths = [PurePosixPath(name) for name in bot]
    present = {part.partition(".")[0] for path in paths for part in path.parts}
    present |= {name.partition("/")[0].partition(".")[0] for name in lib}
    present |= sys.stdlib_module_names - _NOT_ON_LINUX
    for name in (str(path) for path in paths if path.suffix == ".py"):
        if "node_modules/" in name:
            continue
        try:
            tree = _parse(bot[name], (3, int(python.partition(".")[2])))
        except (SyntaxError, ValueError) as error:
            yield f"{name} may not be valid in Python {python}: {error}"
            continue
        for module in sorted(
            {found.partition(".")[0] for found in _required_imports(tree.body)} - present
        ):
            yield (
                f"{name} imports {module}, which is not in the ZIP; "
                "if the bot needs it, add its package to requirements.txt"
            )


def _required_imports(statements: list[ast.stmt]) -> Iterator[str]:
    """The absolute imports, except those in a `try`, which are allowed to fail."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and not statement.level:
            yield from (f"{statement.module}.{alias.name}" for alias in statement.names)
        elif not isinstance(statement, ast.Try):
            yield from _required_imports(
                getattr(statement, "body", []) + getattr(statement, "orelse", [])
            )


def _parse(source: bytes, version: tuple[int, int] | None = None) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, "the file", feature_version=version)
