"""Writing a command's result so that a failure leaves no half-written file."""

import errno
import gzip
import os
import sys
from collections.abc import Callable, Iterable

from ..errors import Failure, describe
from ..files import replacing
from ..log import printable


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
