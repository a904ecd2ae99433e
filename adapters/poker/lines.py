"""The lines of a poker bot: the table as it reads it, and its bets."""

from turnwire.codecs import Message

from .. import conversation
from ..conversation import line, line_fields
from ..moves import BadMove, MoveRules, move_values, whole_number
from . import messages
from .table import KnownTable

_ROUNDS = {0: "preflop", 3: "flop", 4: "turn", 5: "river"}
_OPENING_BETS_IN_A_STACK = 50


LINES = conversation.catalogue(
    {
        "HAND": line_fields(number=int, round=str, cards=list[str]),
        "TABLE": line_fields(pot=int, board=list[str]),
        "BLINDS": line_fields(small=int, big=int),
        "PLAYER": line_fields(seat=str, position=int, stack=int, stake=int, status=str),
        "RANGE": line_fields(seat=str, call=int, max=int),
        "LAST": line_fields(seat=str, action=str, amount=int),
        "SHOWDOWN": line_fields(hand=int, seat=str, cards=list[str], name=str, takes=int),
        "MOVE": line_fields(bet=int),
    }
)


def bet_move(amount: int) -> Message:
    return Message("MOVE", {"bet": amount})


def move_meaning(move: Message) -> Message:
    [text] = move_values(move, "bet")
    return bet_move(whole_number("bet", text))


class View(MoveRules):
    """The table as one seat's GameState, and the bets that it may make."""

    def __init__(self, table: KnownTable, seat: str) -> None:
        self._table = table
        self._seat = seat

    @property
    def _range(self) -> tuple[int, int]:
        hand, seat = self._table.hand, self._seat
        if not self._table.can_bet(seat) or self._table.is_settled:
            return 0, 0
        return hand.to_call(seat), hand.stacks[seat]

    @property
    def _pot(self) -> int:
        return sum(self._table.hand.stakes.values())

    def block(self) -> Message:
        table, hand = self._table, self._table.hand
        round = "showdown" if table.is_settled else _ROUNDS.get(len(table.board))
        positions = {name: position for position, name in enumerate(hand.stacks, 1)}
        lines = [
            line("CURRENT", turn=table.turn, player=hand.player),
            line("HAND", number=table.hand_number, round=round, cards=table.hole),
            line("TABLE", pot=self._pot, board=table.board),
        ]
        if table.blinds:
            lines.append(line("BLINDS", small=table.blinds[0], big=table.blinds[1]))
        lines += (
            line(
                "PLAYER",
                seat=name,
                position=positions.get(name),
                stack=hand.stacks.get(name, 0),
                stake=hand.stakes.get(name, 0),
                status=table.status(name),
            )
            for name in table.seats
        )
        call, most = self._range
        lines.append(line("RANGE", seat=self._seat, call=call, max=most))
        if table.last:
            lines.append(line("LAST", **table.last._asdict()))
        lines += (
            line(
                "SHOWDOWN", hand=s.hand_number, seat=name, cards=s.cards, name=s.name, takes=s.takes
            )
            for name, s in table.shown.items()
        )
        return Message("GameState", {}, tuple(lines))

    def legal_moves(self) -> list[Message]:
        """Call or check, fold, raise by half the pot and by the pot, and all in."""
        call, most = self._range
        pot = max(self._pot + call, 2 * self._table.chips // _OPENING_BETS_IN_A_STACK, 2)
        amounts = (call, 0, call + pot // 2, call + pot, most)
        return [bet_move(amount) for amount in dict.fromkeys(min(a, most) for a in amounts)]

    def encode_move(self, move: Message) -> Message:
        amount: int = move_meaning(move).data["bet"]
        call, most = self._range
        if amount < 0:
            raise BadMove("a bet cannot be negative")
        encoded = messages.write(messages.Answer(amount))
        if amount > most:
            raise BadMove(f"{amount} is more than your stack of {most}", encoded)
        if 0 < amount < call:
            raise BadMove(f"{amount} is less than the {call} to call (0 folds)", encoded)
        return encoded
