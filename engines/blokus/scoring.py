"""A colour's points."""

import functools

from .pieces import SIZES

_ALL_SQUARES = sum(SIZES.values())
_BONUS_FOR_ALL = 15
_BONUS_FOR_MONO_LAST = 5


@functools.lru_cache(maxsize=256)
def points_with(hand: tuple[str, ...], mono_last: bool) -> int:
    if hand:
        return _ALL_SQUARES - sum(map(SIZES.__getitem__, hand))
    return _ALL_SQUARES + _BONUS_FOR_ALL + _BONUS_FOR_MONO_LAST * mono_last
