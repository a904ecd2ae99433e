"""How a game on our server ended, as its `result` message and as a line of the log."""

from turnwire.codecs import Message

from .dialects import Ending, Forfeit, Standing
from .match import Match, Rules
from .messages import classed, element, text_element


def ending_of(
    rules: Rules, match: Match, winner: str | None, reason: str, forfeit: Forfeit | None
) -> Ending:
    standings = [
        Standing(seat, match.player(seat), [_win_points(seat, winner), *match.parts(seat)])
        for seat in rules.seats
    ]
    return Ending(standings, winner, reason, forfeit)


def write_result(rules: Rules, ending: Ending) -> Message:
    fragments = (
        element(
            "fragment",
            text_element("aggregation", fragment.aggregation),
            text_element("relevantForRanking", fragment.relevant_for_ranking),
            name=fragment.name,
        )
        for fragment in rules.fragments
    )
    definition = element("definition", *fragments)
    return classed("data", "result", definition, *rules.dialect.result(ending))


def summary(ending: Ending) -> str:
    if forfeit := ending.forfeit:
        verdict = f"{ending.winner} wins" if ending.winner else "nobody wins"
        return f"{verdict}; {forfeit.seat} forfeits ({forfeit.cause}): {forfeit.detail}"
    points = ", ".join(f"{seat} {parts[-1]}" for seat, _, parts in ending.standings)
    return f"{ending.winner} wins; {points}" if ending.winner else f"a draw; {points}"


def _win_points(seat: str, winner: str | None) -> int:
    return 1 if winner is None else 2 if seat == winner else 0
