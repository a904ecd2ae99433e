"""The check's connections to the server, and the game as the server tells it on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from msgspec import Struct

from turnwire.codecs import Decoder, Limits, Message, ProtocolError, raw
from turnwire.codecs.kierki import CODEC
from turnwire.engines.kierki import rules
from turnwire.engines.kierki.rules import SEATS

from ...server_check import ServerUnderTest
from .. import messages
from ..messages import encode, quote
from .game_check import GameCheck

PATIENCE = 3.0
"""For what a server should send at once."""

MOMENT = 0.3
"""For a server to notice something that it does not answer."""

_LIMITS = Limits(size=4096)
_MOST_QUOTED = 4
# A deal may end once its points are taken, so they are kept back while there is more to try.
_CAREFUL_TRICKS = 4


class Stuck(Exception):
    """The game cannot go on. The text says what was seen."""


@dataclass
class Client:
    number: int
    decoder: Decoder
    seat: str | None = None
    """The seat that it has asked for."""

    is_newcomer: bool = False
    """Whether it came in mid-deal, and is still being told what has been."""

    is_closed: bool = False
    heard: list[Message] = field(default_factory=list)
    tail: bytes = b""

    def each(self, type: str) -> list[Message]:
        return [message for message in self.heard if message.type == type]

    def describe(self) -> str:
        """What the server did here, to follow the words "the server"."""
        events = []
        if self.heard:
            last = ", ".join(map(quote, self.heard[-_MOST_QUOTED:]))
            events.append(f"sent {'..., ' * (len(self.heard) > _MOST_QUOTED)}{last}")
        if self.decoder.pending:
            events.append(f"sent {quote(self.tail[-self.decoder.pending :])} without CR LF")
        if self.is_closed:
            events.append("closed the connection")
        return " and ".join(events) or "sent nothing"


@dataclass
class Turn:
    seat: str
    number: int
    table: list[str]
    request: Message
    card: str = ""
    is_over: bool = False


class Clients:
    """All our connections, and the hands and turn that follow from what they receive."""

    def __init__(self, server: ServerUnderTest, timeout: float) -> None:
        self.server = server
        self.timeout = timeout
        self.game_check = GameCheck()
        self.players: dict[str, Client] = {}
        self.hands: dict[str, list[str]] = {}
        self.history: dict[str, list[Message]] = {seat: [] for seat in SEATS}
        """Each seat's DEAL and every TAKEN since, which is what a newcomer must be told."""

        self.turn: Turn | None = None
        self._deals = dict.fromkeys(SEATS, 0)
        self._steps: set[tuple[int, int, str | None]] = set()
        self._clients: dict[int, Client] = {}

    @property
    def is_dealt(self) -> bool:
        return len(self.hands) == len(SEATS) and len(set(self._deals.values())) == 1

    @property
    def time_to_notice(self) -> float:
        """For a server that learns of a hang-up from a failed write. The first one succeeds."""
        return 2 * self.timeout + PATIENCE

    @property
    def has_sent_busy(self) -> bool:
        return any(client.each("BUSY") for client in self._clients.values())

    async def connect(self, seat: str | None = None) -> Client:
        """Asks for `seat`, if one is given."""
        decoder = CODEC.decoder(messages.CATALOGUE, _LIMITS, lambda _: None)
        client = Client(await self.server.connect(), decoder, seat, is_newcomer=bool(self.hands))
        self._clients[client.number] = client
        if seat:
            self.server.send(client.number, encode(Message("IAM", {"seat": seat})))
        return client

    async def close(self, client: Client) -> None:
        await self.server.close(client.number)

    def forget(self) -> None:
        for client in self.players.values():
            client.heard.clear()

    def choose(self, seat: str, table: list[str]) -> str:
        if not self.hands.get(seat):
            raise Stuck(f"The server asked {seat} for a card when {seat} held none")
        return _choose(self.history[seat][0].data["type"], self.hands, seat, table)

    async def until(self, is_done: Callable[[], object], seconds: float = PATIENCE) -> bool:
        deadline = self.server.now() + seconds
        while not is_done():
            if not (read := await self.server.receive(deadline)):
                return False
            self._read(self._clients[read[0]], read[1])
        return True

    async def pause(self, seconds: float = MOMENT) -> None:
        await self.until(lambda: False, seconds)

    def _read(self, client: Client, data: bytes) -> None:
        client.is_closed = not data
        client.tail = (client.tail + data)[-_LIMITS.size :]
        try:
            for message in client.decoder.feed(data):
                client.heard.append(message)
                if client.seat:
                    self._follow(client, client.seat, message)
        except ProtocolError:
            raise Stuck(f"The server sent over {_LIMITS.size} bytes without CR LF") from None

    def _follow(self, client: Client, seat: str, message: Message) -> None:
        parsed: Struct | None = None if message.type == raw.RAW else messages.read(message)
        if isinstance(parsed, messages.Deal):
            self.players[seat] = client  # a server that forgets BUSY may have given it the seat
        if self.players.get(seat) is not client or encode(message).startswith((b"WRONG", b"BUSY")):
            return
        history, deal = self.history[seat], self._deals[seat]
        match parsed:
            case messages.Deal() | None if client.is_newcomer:
                return
            case messages.Taken(number) if client.is_newcomer and number < len(history):
                return
            case messages.Deal(_, _, hand):
                self._deals[seat] += 1
                self.hands[seat], self.history[seat] = list(hand), [message]
            case messages.Taken(number):
                client.is_newcomer = False
                history.append(message)
                if self._is_new(deal, number, None):
                    self._begin(None)
            case messages.Trick(number, table):
                if self._is_new(deal, number, seat):
                    self._requested(Turn(seat, number, table, message))
                return
        self.game_check.hear(seat, message, from_server=True)

    def _is_new(self, deal: int, number: int, asked: str | None) -> bool:
        is_new = (deal, number, asked) not in self._steps
        self._steps.add((deal, number, asked))
        return is_new

    def _requested(self, turn: Turn) -> None:
        self.game_check.hear(turn.seat, turn.request, from_server=True)
        # A server that kept a card sent out of turn asks two seats at once, in either order.
        if self.turn and self.turn.number == turn.number and len(turn.table) < len(self.turn.table):
            self._end(turn)
        else:
            self._begin(turn)

    def _begin(self, following: Turn | None) -> None:
        """Only the next request, or TAKEN, shows that a card was accepted."""
        if self.turn:
            self._end(self.turn)
        self.turn = following

    def _end(self, turn: Turn) -> None:
        turn.is_over = True
        card = turn.card or self.choose(turn.seat, turn.table)
        self.hands[turn.seat] = [held for held in self.hands[turn.seat] if held != card]
        played = messages.write(messages.Trick(turn.number, [card]))
        self.game_check.hear(turn.seat, played, from_server=False)


def _choose(
    deal_type: int, hands: Mapping[str, Sequence[str]], seat: str, table: Sequence[str]
) -> str:
    """The legal card that the check plays: always the same in the same position."""
    cards = rules.playable(hands[seat], table)
    Random("".join((*cards, *table))).shuffle(cards)
    if len(hands[seat]) <= rules.TRICKS - _CAREFUL_TRICKS:
        return cards[0]
    if table:
        return min(cards, key=lambda card: rules.card_points(deal_type, card))

    def as_lead(card: str) -> tuple[int, bool]:
        others = [hand for other, hand in hands.items() if other != seat and hand]
        forced = (
            min(rules.card_points(deal_type, c) for c in rules.playable(hand, [card]))
            for hand in others
        )
        can_fail_to_follow = any(off_suit(hand, [card]) for hand in others)
        return rules.card_points(deal_type, card) + sum(forced), not can_fail_to_follow

    return min(cards, key=as_lead)


def off_suit(hand: Sequence[str], table: Sequence[str]) -> list[str]:
    """The cards in hand that may not be played."""
    return [card for card in hand if card not in rules.playable(hand, table)]
