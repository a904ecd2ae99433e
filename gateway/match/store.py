"""Writing a match's folder, so that the match can be stopped at any moment and resumed."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import msgspec

from ..errors import Failure, UsageError, describe
from ..files import locked, write_output
from ..output import write_all
from . import folder, resuming
from .folder import Description, GameResult
from .positions import PositionFile

_LONGEST_RESULT = 1024 * 1024


class Store:
    """The folder of `--out`. Without one, only recorded games are kept, in a temporary folder.

    It keeps the file of `--export` in step with the results.
    """

    def __init__(self, path: str | None, export: str | None = None) -> None:
        self._positions = PositionFile(export) if export else None
        self.path = Path(path) if path else None
        self.earlier: Description | None = None
        self._is_wanted = bool(path)
        self._files = contextlib.ExitStack()
        self._results: BinaryIO | None = None

    def open(self) -> None:
        if self.path:
            self._open_folder(self.path)
        if self._positions:
            self._files.callback(self._positions.close)
            self._positions.open()

    def _open_folder(self, path: Path) -> None:
        with self._writing():
            if path.exists() and not path.is_dir():
                raise Failure(f"{path} is a file; --out needs a folder")
            path.mkdir(parents=True, exist_ok=True)
            if not self._files.enter_context(locked(path / folder.RESULTS)):
                raise Failure(f"another match is using {path}")
        if folder.is_match_folder(path):
            self.earlier = folder.read_match(path)[0]
            return
        for name in (folder.RESULTS, folder.RECORDINGS, folder.STANDINGS):
            if (path / name).exists():
                raise Failure(f"{path} has a {name} but no match.json; name another folder")

    def close(self) -> None:
        self._files.close()

    def saved_results(self, description: Description) -> Iterator[GameResult]:
        """Refuses a folder that holds games of another match."""
        if self.path and self.earlier:
            if difference := resuming.difference(self.earlier, description):
                raise UsageError(
                    f"{self.path} holds a match with {difference}; repeat that command to resume "
                    "it, or name another folder"
                )
            if self._positions:
                self._positions.resume(folder.read_match(self.path)[1])
            yield from folder.read_match(self.path)[1]

    def save(
        self,
        description: Description,
        result: GameResult,
        recording: bytes | None,
        positions: bytes,
    ) -> GameResult:
        """Returns the result with the name of its recording, which is written first.

        A game without a result is left out of the results, so a resumed match plays it again.
        """
        is_kept = self._is_wanted or bool(recording)
        if is_kept and not self.path:
            with self._writing():
                self.path = Path(tempfile.mkdtemp(prefix="turnwire-match-"))
        # Only with the first result, so that a mistyped command does not claim the folder.
        if self.path and is_kept and description != self.earlier:
            content = msgspec.json.format(msgspec.json.encode(description)) + b"\n"
            write_output(str(self.path / folder.DESCRIPTION), [content])
            self.earlier = description
        if self._positions:
            self._positions.append(positions)
        with self._writing():
            if self.path and recording:
                name = folder.recording_name(result.number)
                (self.path / folder.RECORDINGS).mkdir(exist_ok=True)
                (self.path / name).write_bytes(recording)
                result = msgspec.structs.replace(result, recording=name)
            if self.path and is_kept and result.seats:
                self._results = self._results or self._open_results(self.path / folder.RESULTS)
                write_all(self._results, msgspec.json.encode(result) + b"\n")
        return result

    def _open_results(self, path: Path) -> BinaryIO:
        file = self._files.enter_context(open(path, "a+b", buffering=0))  # noqa: SIM115
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - _LONGEST_RESULT))
        file.truncate(start + file.read().rfind(b"\n") + 1)  # drops a torn last line
        return file

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            where = self.path or tempfile.gettempdir()
            raise Failure(f"cannot write to {where}: {describe(error)}") from None
