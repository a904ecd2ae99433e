"""The lines of a kierki bot: a deal as one seat knows it, and the card that it plays."""

from collections.abc import Mapping

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.kierki import rules

from .. import conversation
from ..conversation import line, line_fields
from ..moves import BadMove, MoveRules, move_values
from . import messages

LINES = conversation.catalogue(
    {
        "DEAL": line_fields(number=int, type=int, leader=str),
        "HAND": line_fields(cards=list[str]),
        "TAKEN": line_fields(number=int, leader=str, cards=list[str], taker=str),
        "TRICK": line_fields(number=int, leader=str, cards=list[str]),
        "POINTS": line_fields(seat=str, deal=int, total=int),
        "MOVE": line_fields(card=str),
    }
)


def move_meaning(move: Message) -> Message:
    [card] = move_values(move, "card")
    return Message("MOVE", {"card": card.upper()})


class View(MoveRules):
    """A deal as the bot's GameState, and the cards that it may play."""

    def __init__(self, deal: messages.Deal, number: int, turn: int, totals: Mapping[str, int]):
        """`turn` and `totals` are as they stood before this deal."""
        self.number = number
        self.tricks: list[rules.Trick] = []
        self.table: list[str] = []
        self._deal = deal
        self._first_turn = turn
        self._totals = totals

    @property
    def trick_number(self) -> int:
        return len(self.tricks) + 1

    @property
    def turn(self) -> int:
        return self._first_turn + len(rules.SEATS) * len(self.tricks) + len(self.table)

    @property
    def hand(self) -> list[str]:
        # From the tricks and not from our moves: whoever sat here before may have played, too.
        played = {card for trick in self.tricks for card in trick.cards}
        return [card for card in self._deal.cards if card not in played]

    def block(self) -> Message:
        leaders = [self._deal.leader, *(trick.taker for trick in self.tricks)]
        lines = [
            line("CURRENT", turn=self.turn, player=rules.seat_after(leaders[-1], len(self.table))),
            line("DEAL", number=self.number, type=self._deal.type, leader=self._deal.leader),
            line("HAND", cards=self.hand),
        ]
        for number, (cards, taker) in enumerate(self.tricks, 1):
            lines.append(
                line("TAKEN", number=number, leader=leaders[number - 1], cards=cards, taker=taker)
            )
        if self.hand:
            lines.append(
                line("TRICK", number=self.trick_number, leader=leaders[-1], cards=self.table)
            )
        for seat, points in rules.deal_points(self._deal.type, self.tricks).items():
            lines.append(line("POINTS", seat=seat, deal=points, total=self._totals[seat] + points))
        return Message("GameState", {}, tuple(lines))

    def legal_moves(self) -> list[Message]:
        return [Message("MOVE", {"card": card}) for card in rules.playable(self.hand, self.table)]

    def encode_move(self, move: Message) -> Message:
        card = move_meaning(move).data["card"]
        if card not in rules.DECK:
            raise BadMove(f"'{card}' is no card")
        encoded = messages.write(messages.Trick(self.trick_number, [card]))
        try:
            rules.check(card, self.hand, self.table)
        except IllegalMove as fault:
            raise BadMove(str(fault), encoded) from None
        return encoded
