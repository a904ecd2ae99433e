"""Writing a command's result to a file or stdout, so that a failure leaves nothing half-written."""

import contextlib
import errno
import gzip
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from .errors import Failure, describe
from .log import printable

# Windows keeps readers out of a locked byte, so it lies beyond the end of any file.
_LOCKED_BYTE = 2**40


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Whatever happens meanwhile, the file holds either all that is old or all that is new."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.getpid()}.part"
    try:
        with open(draft, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)


def claim(file: BinaryIO) -> bool:
    """False if another writer has claimed it. Closing gives it up, as does any end of ours."""
    try:
        if sys.platform == "win32":
            import msvcrt

            position = file.tell()
            try:
                file.seek(_LOCKED_BYTE)
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            finally:
                file.seek(position)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in (errno.EACCES, errno.EAGAIN)  # some drives have no locks
    return True


def write_output(
    path: str | None, pieces: Iterable[bytes], before_terminal: Callable[[], None] = lambda: None
) -> None:
    """To stdout without a path. There, an empty piece says that the input is waiting: flush."""
    try:
        if path in (None, "-"):
            with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
                is_terminal = stdout.isatty()
                for piece in pieces:
                    if piece and is_terminal:
                        before_terminal()
                    stdout.write(piece)
                    if is_terminal or not piece:
                        stdout.flush()
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.writelines(pieces)
        else:
            _replace(path, pieces)
    except BrokenPipeError:
        return  # whoever reads us, such as head, has seen enough
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and path in (None, "-"):
            return  # Windows' name for the same
        raise Failure(f"cannot write {path or 'stdout'}: {describe(error)}") from None


def write_lines(lines: Iterable[str], before_terminal: Callable[[], None] = lambda: None) -> None:
    """For a person. Whatever a peer put into them cannot steer the terminal."""
    pieces = (f"{printable(line)}\n".encode(errors="backslashreplace") for line in lines)
    write_output(None, pieces, before_terminal)


def _replace(path: str, pieces: Iterable[bytes]) -> None:
    with replacing(path) as file:
        if path.endswith(".gz"):
            with gzip.GzipFile(path, "wb", fileobj=file) as compressed:
                compressed.writelines(pieces)
        else:
            file.writelines(pieces)
