"""The one sentence on whether a difference is real."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .standings import Standings
from .statistics import RISK, Decision, Elo


class Verdict(NamedTuple):
    bots: tuple[int, int]
    elo: Elo
    """Of the first against the second."""

    decision: Decision | None
    sentence: str


def signed(elo: float) -> str:
    return f"{elo:+.0f}" if abs(elo) > 0.5 else "0"


def judge(
    standings: Standings, names: Sequence[str], chosen: int, sprt_margin: float | None
) -> Verdict:
    """Compares the first two bots; if more than two were `chosen` by the user, the best two."""
    one, other = (0, 1) if chosen <= 2 else [b for b in standings.ranking() if b < chosen][:2]
    sample = standings.samples()[one, other]
    # Any two could have come out on top, so each pair gets only its part of the risk.
    elo = sample.elo(RISK / max(1, math.comb(chosen, 2)))
    decision: Decision | None = "better" if elo.low > 0 else "worse" if elo.high < 0 else None
    if sprt_margin:
        decision = sample.decision(sprt_margin)
    ahead, behind = (names[b] for b in ((one, other) if elo.value >= 0 else (other, one)))
    size = f" by about {abs(elo.value):.0f} Elo" if math.isfinite(elo.value) else ""
    if not standings.games:
        sentence = "No game has been played."
    elif standings.repeats_itself:
        decision = None
        sentence = (
            "The same few games were played over and over, so they cannot show which bot is "
            "better; let a bot choose at random between equal moves."
        )
    elif decision == "equal":
        sentence = f"{ahead} and {behind} are less than {sprt_margin:g} Elo apart."
    elif decision:
        sentence = f"{ahead} is stronger than {behind}{size}, and the difference is real."
    elif elo.value == 0:
        sentence = f"{ahead} and {behind} are level, so these games show no difference."
    else:
        where = " in their own games" if chosen > 2 else ""
        sentence = f"{ahead} leads {behind}{where}{size}, but that may be luck; play more games."
    return Verdict((one, other), elo, decision, sentence)
