"""Writing a command's result so that a failure leaves no half-written file."""

import contextlib
import gzip
import os
import shutil
import sys
from collections.abc import Iterable

from ..errors import Failure, describe


def write_output(path: str | None, pieces: Iterable[bytes]) -> None:
    """To stdout without a path. There, an empty piece says that the input is waiting: flush."""
    try:
        if path in (None, "-"):
            with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
                for piece in pieces:
                    stdout.write(piece) if piece else stdout.flush()
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.writelines(pieces)
        else:
            _replace(os.path.realpath(path), pieces)
    except BrokenPipeError:
        return  # whoever reads us, such as head, has seen enough
    except OSError as error:
        raise Failure(f"cannot write {path or 'stdout'}: {describe(error)}") from None


def _replace(path: str, pieces: Iterable[bytes]) -> None:
    draft = f"{path}.{os.getpid()}.part"
    try:
        with open(draft, "xb") as file:
            if path.endswith(".gz"):
                with gzip.GzipFile(path, "wb", fileobj=file) as compressed:
                    compressed.writelines(pieces)
            else:
                file.writelines(pieces)
        if os.path.exists(path):
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)
