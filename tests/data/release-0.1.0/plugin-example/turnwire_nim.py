"""A game for turnwire: two take 1 to 3 sticks in turn, and whoever takes the last one wins.

The server sends SEAT once and PILE after each move, and a player answers its turn with TAKE.
"""

from collections.abc import Hashable

from msgspec import Struct

from turnwire import adapters
from turnwire.adapters import Close, HostAction, SeatAction, Send, TellBot, conversation
from turnwire.codecs import Catalogue, Message

SEATS = ("ONE", "TWO")


class Pile(Struct):
    sticks: int
    turn: int


class Take(Struct):
    sticks: int


def may_take(pile: int) -> range:
    return range(1, min(3, pile) + 1)


class NimHost:
    """Plays one game and stops."""

    def __init__(self, options: adapters.HostOptions) -> None:
        self.players: dict[str, int] = {}
        self.sticks, self.turn = 15 + options.seed % 7, 0

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        free = [name for name in SEATS if name not in self.players and seat in (None, name)]
        if not free:
            return [Close(connection, "the table is full")]
        self.players[free[0]] = connection
        welcome = Send(connection, Message("SEAT", {"name": free[0]}))
        return [welcome, *self.tell_pile()] if len(self.players) == len(SEATS) else [welcome]

    def received(self, connection: int, message: Message) -> list[HostAction]:
        sticks = message.data.get("sticks") if message.type == "TAKE" else None
        is_on_turn = len(self.players) == 2 and connection == self.players[SEATS[self.turn % 2]]
        if not (is_on_turn and type(sticks) is int and sticks in may_take(self.sticks)):
            return self.closed(connection, "an illegal move")
        self.sticks, self.turn = self.sticks - sticks, self.turn + 1
        return self.tell_pile() + ([] if self.sticks else self.closed(connection, None))

    def closed(self, connection: int, fault: str | None) -> list[HostAction]:
        return [*(Close(player, fault or "") for player in self.players.values()), adapters.Stop()]

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        return []  # it sets no timers

    def tell_pile(self) -> list[HostAction]:
        pile = Message("PILE", {"sticks": self.sticks, "turn": self.turn})
        return [Send(player, pile) for player in self.players.values()]


class NimSeat:
    catalogue = conversation.catalogue({"PILE": Take, "MOVE": Take})

    def __init__(self, options: adapters.SeatOptions) -> None:
        self.desk = adapters.MoveDesk(options)
        self.seat, self.sticks, self.has_begun = "", 0, False

    def bot_attached(self) -> list[SeatAction]:
        return [TellBot(conversation.BEGIN_GAME)]

    def server_connected(self) -> list[SeatAction]:
        return []

    def from_server(self, message: Message) -> list[SeatAction]:
        match message.type, message.data:
            case "SEAT", {"name": str(name)}:
                self.seat = name
                return [TellBot(conversation.welcome("nim", self.seat, None))]
            case "PILE", {"sticks": int(sticks), "turn": int(turn)}:
                return self.new_pile(sticks, turn)
        return []

    def new_pile(self, sticks: int, turn: int) -> list[SeatAction]:
        self.sticks, self.has_begun, player = sticks, True, SEATS[turn % 2]
        current = conversation.line("CURRENT", turn=turn, player=player)
        state = TellBot(
            Message("GameState", {}, (current, conversation.line("PILE", sticks=sticks)))
        )
        if sticks:
            return [state, *self.desk.ask(self)] if player == self.seat else [state]
        winner, parts = SEATS[(turn - 1) % 2], dict.fromkeys(SEATS, ())
        return [state, *conversation.finish(self.seat, [winner], "the last stick", [], parts)]

    def server_closed(self) -> list[SeatAction]:
        return [adapters.Fail("the server closed the connection without a result")]

    def close(self, error: str | None) -> list[SeatAction]:
        return conversation.goodbye(error)

    # What the desk needs in order to list moves and refuse bad ones:

    def legal_moves(self) -> list[Message]:
        return [Message("MOVE", {"sticks": count}) for count in may_take(self.sticks)]

    def example_move(self) -> Message:
        return self.legal_moves()[0]

    def encode_move(self, move: Message) -> Message:
        count = adapters.whole_number("sticks", *adapters.move_values(move, "sticks"))
        take = Message("TAKE", {"sticks": count})
        if count not in may_take(self.sticks):
            raise adapters.BadMove(f"take 1 to {max(may_take(self.sticks))} sticks", take)
        return take


PROTOCOL = adapters.GameProtocol(
    name="nim",
    native_format="json",
    catalogue=Catalogue({"SEAT": None, "PILE": Pile, "TAKE": Take}, native_format="json"),
)
GAME = adapters.Game(
    name="nim",
    summary="take the last stick",
    protocol=PROTOCOL,
    seat=NimSeat,
    lines=NimSeat.catalogue,
    host=NimHost,
    seats=SEATS,
    web_folder="turnwire_nim_web",
)
