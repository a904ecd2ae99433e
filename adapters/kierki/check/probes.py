"""What is tried on the server. A probe raises Failed or Unusual, or returns a remark."""

from collections.abc import Sequence

from turnwire.codecs import Message
from turnwire.engines.kierki.rules import SEATS, seat_after

from ..messages import card_message, encode, quote
from .clients import MOMENT, PATIENCE, Client, Clients, Turn

_BETWEEN_BYTES = 0.02
_REPEATS = 2
_JUNK = b"HELLO\r\n"
_LONGEST_PAUSE = 1.0


class Failed(Exception):
    """The text says what the server did."""


class Unusual(Exception):
    """Not as the protocol has it, but a client copes."""


class Unanswered(Failed):
    """A bad card got no proper answer, and did no harm either."""


async def busy_seat(clients: Clients, seat: str) -> None:
    await _expect_busy(clients, await clients.connect(seat), f"a second IAM{seat}")


async def iam_in_pieces(clients: Clients, seat: str) -> None:
    """A seat that is taken, because only a refusal shows at once that IAM was understood."""
    rival = await clients.connect()
    await _trickle(clients, rival, encode(Message("IAM", {"seat": seat})))
    await clients.until(lambda: rival.heard or rival.is_closed)
    await clients.close(rival)
    if not rival.each("BUSY"):
        raise Failed(f"A second IAM{seat} came byte by byte, and the server {rival.describe()}")


async def silent_client(clients: Clients) -> str:
    start, wait = clients.server.now(), clients.timeout + PATIENCE
    client = await clients.connect()
    await clients.until(lambda: client.is_closed, wait)
    seconds = clients.server.now() - start
    await clients.close(client)
    if not client.is_closed:
        raise Unusual(f"A client sent nothing, and was still connected after {wait:g} s")
    await _expect_others_to_stay(clients, f"A client sent nothing for {seconds:.1f} s")
    return f"closed after {seconds:.1f} s"


async def junk_before_iam(clients: Clients, seat: str) -> None:
    """An IAM for a taken seat follows, so that the timeout cannot pass for the right answer."""
    client, seen = await clients.connect(), f"A new client sent {quote(_JUNK)}"
    clients.server.send(client.number, _JUNK)
    if not await clients.until(lambda: client.is_closed, MOMENT):
        clients.server.send(client.number, encode(Message("IAM", {"seat": seat})))
        await clients.until(lambda: client.is_closed)
    await clients.close(client)
    if client.heard or not client.is_closed:
        raise Unusual(f"{seen}, and then IAM{seat}. The server {client.describe()}")
    await _expect_others_to_stay(clients, seen)


async def junk_from_player(clients: Clients, turn: Turn) -> None:
    client, seen = clients.players[turn.seat], f"{turn.seat} sent {quote(_JUNK)}"
    clients.forget()
    clients.server.send(client.number, _JUNK)
    await clients.until(lambda: client.is_closed or turn.is_over)
    if turn.is_over:
        clients.game_check.stop_following()
        raise Failed(f"{seen}, and the server took it for a card")
    if not client.is_closed:
        raise Unusual(f"{seen}, and stayed connected. The server {client.describe()}")
    await _expect_others_to_stay(clients, seen, but=client)
    try:
        client = await retake(clients, turn.seat)
    except Failed as failure:
        raise Failed(f"{seen} and was dropped, but its seat was not freed. {failure}") from None
    await clients.until(lambda: client.each("TRICK"), PATIENCE + clients.timeout)


async def _expect_others_to_stay(clients: Clients, seen: str, but: Client | None = None) -> None:
    await clients.pause()
    others = [client for client in clients.players.values() if client is not but]
    if others and all(client.is_closed for client in others):
        raise Failed(f"{seen}, and the server closed the seated players' connections too")


async def full_table(clients: Clients, turn: Turn) -> None:
    rival = await clients.connect()
    await clients.until(lambda: rival.heard or rival.is_closed)
    if not (is_prompt := bool(rival.heard)):
        await clients.close(rival)
        rival = await clients.connect(seat_after(turn.seat, -1))
    await _expect_busy(clients, rival, "a fifth client")
    if not is_prompt:
        raise Unusual("BUSY came only after the fifth client had sent IAM")


async def _expect_busy(clients: Clients, rival: Client, what: str) -> None:
    await clients.until(lambda: rival.is_closed)
    taken = [seat for seat in SEATS if seat in clients.players]
    lists = [sorted(busy.data["seats"]) for busy in rival.each("BUSY")]
    if lists or rival.is_closed:
        await clients.close(rival)
    if lists != [sorted(taken)] or len(rival.heard) > 1:
        raise Failed(f"For {what}, BUSY{''.join(taken)} was due. The server {rival.describe()}")
    if not rival.is_closed:
        raise Failed(f"The server sent BUSY to {what}, but left the connection open")


async def repeated_request(clients: Clients, turn: Turn) -> str:
    client, wait = clients.players[turn.seat], clients.timeout + PATIENCE
    for repeat in range(_REPEATS):
        clients.forget()
        start = clients.server.now()
        await clients.until(lambda: client.heard or client.is_closed or turn.is_over, wait)
        if turn.is_over:
            clients.game_check.stop_following()
            raise Failed(f"{turn.seat} did not answer, and the game went on without its card")
        if not client.heard or any(message != turn.request for message in client.heard):
            what = f"{'the repeat of ' * repeat}{quote(turn.request)}"
            raise Failed(
                f"{turn.seat} did not answer {what}. Within {wait:g} s "
                f"the server {client.describe()}"
            )
    return f"after {clients.server.now() - start:.1f} s"


async def refusal(clients: Clients, turn: Turn, seat: str, number: int, card: str) -> None:
    """`seat` plays a card that must be refused."""
    client, legal_card, data = clients.players[seat], turn.card, card_message(number, card)
    due = Message("WRONG", {"number": turn.number})
    clients.forget()
    turn.card = card if seat == turn.seat else legal_card  # in case it is accepted
    clients.server.send(client.number, data)
    await clients.until(lambda: client.each("WRONG") or client.is_closed or turn.is_over)
    await clients.pause(MOMENT / 3)
    turn.card = legal_card
    seen = f"In trick {turn.number}, with {turn.seat} to play, {seat} sent {quote(data)}"
    if turn.is_over:
        if card != legal_card:
            clients.game_check.stop_following()
        raise Failed(f"{seen}, and the server accepted it")
    if client.is_closed:
        raise Failed(f"{seen}. The server {client.describe()}")
    if client.each("WRONG") != [due]:
        raise Unanswered(f"{seen}, so {quote(due)} was due. The server {client.describe()}")
    if any(other.each("WRONG") for other in clients.players.values() if other is not client):
        raise Unanswered(f"{seen}, and other seats got the WRONG as well")


async def card_in_pieces(clients: Clients, turn: Turn) -> None:
    client, data = clients.players[turn.seat], card_message(turn.number, turn.card)
    clients.forget()
    await _trickle(clients, client, data)
    await clients.until(lambda: turn.is_over or client.is_closed)
    if not turn.is_over or client.each("WRONG"):
        raise Failed(f"{turn.seat} sent {quote(data)} byte by byte. The server {client.describe()}")


async def joined_cards(clients: Clients, turn: Turn, bad: bytes, expects_wrong: bool) -> None:
    client, good = clients.players[turn.seat], card_message(turn.number, turn.card)
    clients.forget()
    clients.server.send(client.number, bad + good)
    if not await clients.until(
        lambda: turn.is_over and (client.each("WRONG") or not expects_wrong)
    ):
        lost = "first" if turn.is_over else "second"
        raise Failed(
            f"{turn.seat} sent the bad card {quote(bad)} and the good {quote(good)} in one write, "
            f"and the {lost} was lost. The server {client.describe()}"
        )


async def _trickle(clients: Clients, client: Client, data: bytes) -> None:
    for byte in data:
        await clients.pause(_BETWEEN_BYTES)
        if not client.is_closed:
            clients.server.send(client.number, bytes([byte]))


async def retake_when_asked(clients: Clients, turn: Turn) -> None:
    due = [*clients.history[turn.seat], turn.request]
    await clients.close(clients.players[turn.seat])
    await clients.pause()
    try:
        client, delay = await retake(clients, turn.seat, MOMENT), None
    except Failed:
        start = clients.server.now()
        client = await retake(clients, turn.seat, clients.time_to_notice)
        delay = clients.server.now() - start + 2 * MOMENT
    is_prompt = await clients.until(lambda: client.each("TRICK") or client.is_closed)
    await clients.until(lambda: client.each("TRICK") or client.is_closed, clients.timeout)
    _expect_history(client, due)
    if not is_prompt:
        raise Unusual(f"The new {turn.seat} got its TRICK only when the timeout had run out")
    if delay:
        raise Unusual(f"{turn.seat} left, and its seat was free only after {delay:.1f} s")


async def retake_after_card(clients: Clients, turn: Turn) -> None:
    seat = seat_after(turn.seat, -1)
    due = list(clients.history[seat])
    await clients.close(clients.players[seat])
    await clients.pause()
    clients.server.send(clients.players[turn.seat].number, card_message(turn.number, turn.card))
    went_on = await clients.until(lambda: turn.is_over, MOMENT)
    try:
        client = await retake(clients, seat)
    except Failed as failure:
        raise Failed(f"{failure}{', and played on without it' * went_on}") from None
    await clients.until(lambda: len(client.heard) >= len(due) or client.is_closed)
    await clients.pause()
    _expect_history(client, due)
    if went_on:
        raise Failed(f"While {seat} was empty, the server went on with {turn.seat}'s card")
    if not await clients.until(lambda: turn.is_over):
        raise Unusual(f"The card that {turn.seat} sent while {seat} was empty was not played")


async def retake(clients: Clients, seat: str, seconds: float = PATIENCE) -> Client:
    """Keeps trying, because a server may take a while to notice that the seat is free."""
    deadline, pause = clients.server.now() + seconds, MOMENT
    while True:
        client = await clients.connect(seat)
        await clients.until(lambda: client.heard or client.is_closed)  # noqa: B023
        if not (client.each("BUSY") or client.is_closed):
            clients.players[seat] = client
            return client
        await clients.close(client)
        if clients.server.now() >= deadline:
            break
        await clients.pause(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
    clients.players[seat] = client
    client.is_closed = True
    raise Failed(f"{seat} left, and a new client sent IAM{seat}. The server {client.describe()}")


def _expect_history(client: Client, due: Sequence[Message]) -> None:
    def plain(message: Message) -> object:
        if message.type == "DEAL":
            return message.data | {"cards": sorted(message.data["cards"])}
        return message

    # A request may have been repeated by now.
    told = [m for i, m in enumerate(client.heard) if m.type != "TRICK" or m not in client.heard[:i]]
    if list(map(plain, told)) != list(map(plain, due)):
        raise Failed(
            f"{client.seat} left and came back, so {', '.join(map(quote, due))} were due. "
            f"The server {client.describe()}"
        )
