"""What counts, and for how many points."""

from typing import NamedTuple


class Standing(NamedTuple):
    sheep_in_play: int
    captured_sheep: int
    stolen_sheep: int
    gathered_flowers: int
    munched_flowers: int

    @property
    def points(self) -> int:
        carried = 8 * self.captured_sheep + 2 * self.gathered_flowers
        return carried + 16 * self.stolen_sheep + 4 * self.munched_flowers
