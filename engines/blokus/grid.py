"""Sets of squares as integers: the square (x, y) is the bit `y * STRIDE + x`."""

import functools
from collections.abc import Iterable, Iterator

Square = tuple[int, int]

SIZE = 20
STRIDE = SIZE + 1
"""Each row ends in a bit that is off the board, so a shift never wraps into the next row."""

AREA = SIZE * STRIDE
ROW = (1 << SIZE) - 1
ALL = sum(ROW << y * STRIDE for y in range(SIZE))


def bits_of(squares: Iterable[Square]) -> int:
    return sum(1 << y * STRIDE + x for x, y in squares)


def is_on_board(x: int, y: int) -> bool:
    return 0 <= x < SIZE and 0 <= y < SIZE


def squares_in(bits: int) -> Iterator[Square]:
    """Row by row, from the top left."""
    while bits:
        lowest = bits & -bits
        y, x = divmod(lowest.bit_length() - 1, STRIDE)
        yield x, y
        bits ^= lowest


@functools.lru_cache(maxsize=4)
def drawn(layers: tuple[int, ...], marks: str) -> list[str]:
    """The rows, with `marks[0]` for a square in no layer, `marks[1]` for the first, and so on."""
    # Reading binary digits as hexadecimal ones makes room for each layer's number.
    digits = sum(number * int(f"{bits:b}", 16) for number, bits in enumerate(layers, 1))
    text = f"{digits:0{AREA}x}"[::-1].translate(dict(enumerate(marks, ord("0"))))
    return [text[start : start + SIZE] for start in range(0, len(text), STRIDE)]


def beside(bits: int) -> int:
    """The squares that share an edge with one of these."""
    return (bits << 1 | bits >> 1 | bits << STRIDE | bits >> STRIDE) & ALL


def diagonal_to(bits: int) -> int:
    sideways = (bits << 1 | bits >> 1) & ALL
    return (sideways << STRIDE | sideways >> STRIDE) & ALL


BORDER = (
    ROW | ROW << (SIZE - 1) * STRIDE | bits_of((x, y) for x in (0, SIZE - 1) for y in range(SIZE))
)
