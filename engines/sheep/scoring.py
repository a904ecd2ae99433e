"""Points, and who has won."""

from typing import NamedTuple

from .state import COLORS, Color, State, opponent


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


def standing(state: State, color: Color) -> Standing:
    flocks = state.flocks_of(color)
    return Standing(
        sheep_in_play=len(flocks),
        captured_sheep=sum(flock.animals(opponent(color)) for flock in flocks),
        stolen_sheep=state.stocks[color].stolen_sheep,
        gathered_flowers=sum(flock.flowers for flock in flocks),
        munched_flowers=state.stocks[color].munched_flowers,
    )


def winner(state: State) -> Color | None:
    """Of a finished game; None for a draw. Whoever has no sheep left loses, whatever the points."""
    if not state.flocks_of(state.player):
        return opponent(state.player)
    red, blue = (standing(state, color).points for color in COLORS)
    return None if red == blue else "RED" if red > blue else "BLUE"
