"""The errors that end a command with one line and an exit status."""

import os


class Failure(Exception):
    """An expected failure. Its text gives the cause and what to try, and is all the user sees."""

    exit_status = 1


class UsageError(Failure):
    """The command line is wrong."""

    exit_status = 2


def describe(error: OSError) -> str:
    """The operating system's description of an error, without its number."""
    if isinstance(error.__cause__, ExceptionGroup):  # trio tried several addresses
        error = next((e for e in error.__cause__.exceptions if isinstance(e, OSError)), error)
    elif isinstance(error.__cause__, OSError):
        error = error.__cause__
    if os.name == "posix" and error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return error.strerror or str(error)
