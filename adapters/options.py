"""Reading option values that games and commands have in common."""

import math
from argparse import ArgumentTypeError


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value <= 1e6:
        raise ArgumentTypeError(f"'{text}' is no time in seconds, such as 2 or 0.5")
    return value
