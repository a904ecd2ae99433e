"""Reading option values that games and commands have in common."""

import math
import re
from argparse import ArgumentTypeError
from collections.abc import Callable


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value <= 1e6:
        raise ArgumentTypeError(f"'{text}' is not a time in seconds, such as 2 or 0.5")
    return value


def whole_number(low: int, high: int, what: str) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (re.fullmatch(r"\s*[0-9]{1,20}\s*", text) and low <= int(text) <= high):
            raise ArgumentTypeError(f"'{text}' is not a valid {what} from {low} to {high}")
        return int(text)

    return read
