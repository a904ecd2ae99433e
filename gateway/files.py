"""Writing files so that neither a failure nor a second writer spoils them."""

import contextlib
import errno
import os
import shutil
import sys
from collections.abc import Iterator
from typing import BinaryIO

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
