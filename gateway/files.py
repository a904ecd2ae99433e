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


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Replace a file atomically: it holds either its old content or all of the new."""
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


@contextlib.contextmanager
def locked(path: str | os.PathLike[str], wait: bool = False) -> Iterator[bool]:
    """Keep other turnwire processes from writing a file. Gives False if one is doing so.

    The lock is a file beside it, because on Windows a lock on the file itself would stop readers.
    """
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        yield True  # filelock would create the folder; opening the file will report it
        return
    import filelock  # slow to load, and most runs lock nothing

    lock = filelock.FileLock(f"{os.path.realpath(path)}.lock", blocking=wait, thread_local=False)
    try:
        lock.acquire()
        is_ours = True
    except OSError as error:  # a drive that has no locks must not cost a game
        is_ours = not isinstance(error, filelock.Timeout)
    try:
        yield is_ours
    finally:
        if lock.is_locked:
            with contextlib.suppress(OSError):
                os.remove(lock.lock_file)
            lock.release()


def write_output(
    path: str | None, pieces: Iterable[bytes], before_terminal: Callable[[], None] = lambda: None
) -> None:
    """Write to a file, or to stdout without a path. On stdout, an empty piece flushes."""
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
    """Print lines on stdout, with control characters escaped."""
    pieces = (f"{printable(line)}\n".encode(errors="backslashreplace") for line in lines)
    write_output(None, pieces, before_terminal)


def _replace(path: str, pieces: Iterable[bytes]) -> None:
    with replacing(path) as file:
        if path.endswith(".gz"):
            with gzip.GzipFile(path, "wb", fileobj=file) as compressed:
                compressed.writelines(pieces)
        else:
            file.writelines(pieces)
