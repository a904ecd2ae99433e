"""One seat's View as a STATE message and as the bot's GameState, and back."""

from typing import Any

import msgspec

from turnwire.codecs import Message
from turnwire.engines.jaipur import SEATS, Played, RoundResult, Score, Sell, Stall, View
from turnwire.engines.jaipur.rules import BONUS_SIZES, rules_of

from ..conversation import line
from ..moves import BadMove
from . import messages
from .messages import STATE_LINES, Position
from .notation import move_line, read_move

_REPEATED = ("players", "tokens", "bonuses", "ended", "earned")


def state_message(view: View) -> Message:
    rules, bonuses = view.rules, zip(BONUS_SIZES, view.bonuses_left, strict=True)
    data = _known(
        current={"turn": view.turn, "player": view.player},
        round=_known(
            number=view.round, turn=view.round_turn, turnLimit=rules.turn_limit, rules=rules.name
        ),
        table={"market": list(view.market), "deck": view.deck_size, "sold": list(view.sold)},
        hand={"seat": view.seat, "cards": list(view.hand)},
        players=list(map(_player, SEATS, view.stalls)),
        tokens=[{"good": good, "values": list(left)} for good, left in view.tokens.items()],
        bonuses=[{"size": size, "left": left} for size, left in bonuses],
        last=view.last and _last(view.last),
    )
    if view.results:
        data["ended"] = [
            _known(round=result.number, ending=result.ending, winner=result.winner)
            for result in view.results
        ]
        data["earned"] = [
            _earned(result.number, seat, score)
            for result in view.results
            for seat, score in zip(SEATS, result.scores, strict=True)
        ]
    return Message("STATE", data)


def state_block(state: Message) -> Message:
    """From a STATE that `view_of_state` has taken."""
    lines = (
        Message(name, record)
        for key, (name, _) in STATE_LINES.items()
        if key in state.data
        for record in (state.data[key] if key in _REPEATED else [state.data[key]])
    )
    return Message("GameState", {}, tuple(lines))


def view_of_block(block: Message) -> View:
    data: dict[str, Any] = {}
    for key, (name, _) in STATE_LINES.items():
        if records := [found.data for found in block.each(name)]:
            data[key] = records if key in _REPEATED else records[0]
    return view_of_state(Message("STATE", data))


def view_of_state(state: Message) -> View:
    """Raises ValueError. What follows from other fields, such as the tokens left, is not read."""
    position = messages.read(state, Position)
    return View(
        seat=position.hand.seat,
        hand="".join(position.hand.cards),
        stalls=tuple(map(_stall, position.players)),
        deck_size=position.table.deck,
        bonuses_left=tuple(pile.left for pile in position.bonuses),
        rules=rules_of(position.round.rules, position.round.turn_limit),
        market="".join(position.table.market),
        sold="".join(position.table.sold),
        player=position.current.player,
        turn=position.current.turn,
        round=position.round.number,
        round_turn=position.round.turn,
        last=_played(position.last) if position.last else None,
        results=tuple(_result(ended, position.earned) for ended in position.ended),
    )


def _known(**fields: object) -> dict[str, Any]:
    return line("", **fields).data


def _player(seat: str, stall: Stall) -> dict[str, Any]:
    return _known(
        seat=seat,
        seals=stall.seals,
        cards=stall.cards,
        seen=list(stall.seen),
        herd=stall.herd,
        points=stall.points,
        goodsTokens=stall.goods_tokens,
        goodsPoints=stall.goods_points,
        bonusSizes=list(stall.bonus_sizes),
        bonuses=None if stall.bonuses is None else list(stall.bonuses),
    )


def _stall(player: messages.Player) -> Stall:
    bonuses = None if player.bonuses is msgspec.UNSET else tuple(player.bonuses)
    earned = player.goods_tokens, player.goods_points, tuple(player.bonus_sizes), bonuses
    return Stall(player.cards, "".join(player.seen), player.herd, *earned, player.seals)


def _last(played: Played) -> dict[str, Any]:
    return _known(
        seat=played.seat,
        **move_line(played.move).data,
        camels=played.camels or None,
        drawn=list(played.drawn) or None,
        tokens=list(played.tokens) if isinstance(played.move, Sell) else None,
        bonusSize=played.bonus_size,
    )


def _played(last: messages.Last) -> Played:
    try:
        move = read_move(messages.write("MOVE", last))
    except BadMove as fault:
        raise ValueError(f"{fault} - at `$.last`") from None
    drawn, tokens = "".join(last.drawn or ()), tuple(last.tokens or ())
    return Played(last.seat, move, last.camels or 0, drawn, tokens, last.bonus_size or None)


def _earned(round: int, seat: str, score: Score) -> dict[str, Any]:
    return {
        "round": round,
        "seat": seat,
        "points": score.points,
        "goodsTokens": score.goods_tokens,
        "goodsPoints": score.goods_points,
        "bonuses": list(score.bonuses),
        "camelPoints": score.camel_points,
    }


def _result(ended: messages.Ended, earned: list[messages.Earned]) -> RoundResult:
    scores = tuple(
        Score(row.goods_tokens, row.goods_points, tuple(row.bonuses), row.camel_points)
        for row in earned
        if row.round == ended.round
    )
    if len(scores) != len(SEATS):
        raise ValueError(f"round {ended.round} needs a score for each seat - at `$.earned`")
    return RoundResult(ended.round, ended.ending, scores)
