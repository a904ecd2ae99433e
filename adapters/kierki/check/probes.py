"""What is tried on the server. A probe raises Failed or Unusual, or returns a remark."""

from collections.abc import Sequence

from turnwire.codecs import Message
from turnwire.engines.kierki.rules import SEATS, seat_after

from .table import MOMENT, PATIENCE, Client, Table, Turn
from .wording import card_message, encode, quote

_BETWEEN_BYTES = 0.02
_REPEATS = 2
_TRIES_FOR_A_SEAT = 8


class Failed(Exception):
    """The text says what the server did."""


class Unusual(Exception):
    """Not as the protocol has it, but a client copes."""


class Ignored(Failed):
    """A bad card got no proper answer, and did no harm either."""


async def busy_seat(table: Table, seat: str) -> None:
    await _expect_busy(table, await table.connect(seat), f"a second IAM{seat}")


async def iam_in_pieces(table: Table, seat: str) -> None:
    """A seat that is taken, because only a refusal shows at once that IAM was understood."""
    rival = await table.connect()
    await _trickle(table, rival, encode(Message("IAM", {"seat": seat})))
    await table.until(lambda: rival.heard or rival.is_closed)
    await table.close(rival)
    if not rival.each("BUSY"):
        raise Failed(f"A second IAM{seat} came byte by byte, and the server {rival.account()}")


async def full_table(table: Table, turn: Turn) -> None:
    rival = await table.connect()
    await table.until(lambda: rival.heard or rival.is_closed)
    if not (is_prompt := bool(rival.heard)):
        await table.close(rival)
        rival = await table.connect(seat_after(turn.seat, -1))
    await _expect_busy(table, rival, "a fifth client")
    if not is_prompt:
        raise Unusual("BUSY came only after the fifth client had sent IAM")


async def _expect_busy(table: Table, rival: Client, what: str) -> None:
    await table.until(lambda: rival.is_closed)
    taken = [seat for seat in SEATS if seat in table.players]
    lists = [sorted(busy.data["seats"]) for busy in rival.each("BUSY")]
    if lists or rival.is_closed:
        await table.close(rival)
    if lists != [sorted(taken)] or len(rival.heard) > 1:
        raise Failed(f"For {what}, BUSY{''.join(taken)} was due. The server {rival.account()}")
    if not rival.is_closed:
        raise Failed(f"The server sent BUSY to {what}, but left the connection open")


async def repeated_request(table: Table, turn: Turn) -> str:
    client, wait = table.players[turn.seat], table.timeout + PATIENCE
    for repeat in range(_REPEATS):
        table.forget()
        start = table.bench.now()
        await table.until(lambda: client.heard or client.is_closed or turn.is_over, wait)
        if turn.is_over:
            table.judge.excuse()
            raise Failed(f"{turn.seat} did not answer, and the game went on without its card")
        if not client.heard or any(message != turn.request for message in client.heard):
            what = f"{'the repeat of ' * repeat}{quote(turn.request)}"
            raise Failed(
                f"{turn.seat} did not answer {what}. Within {wait:g} s "
                f"the server {client.account()}"
            )
    return f"after {table.bench.now() - start:.1f} s"


async def refusal(table: Table, turn: Turn, seat: str, number: int, card: str) -> None:
    """`seat` plays a card that must be refused."""
    client, legal_card, data = table.players[seat], turn.card, card_message(number, card)
    due = Message("WRONG", {"number": turn.number})
    table.forget()
    turn.card = card if seat == turn.seat else legal_card  # in case it is accepted
    table.bench.send(client.number, data)
    await table.until(lambda: client.each("WRONG") or client.is_closed or turn.is_over)
    await table.pause(MOMENT / 3)
    turn.card = legal_card
    seen = f"In trick {turn.number}, with {turn.seat} to play, {seat} sent {quote(data)}"
    if turn.is_over:
        if card != legal_card:
            table.judge.excuse()
        raise Failed(f"{seen}, and the server accepted it")
    if client.is_closed:
        raise Failed(f"{seen}. The server {client.account()}")
    if client.each("WRONG") != [due]:
        raise Ignored(f"{seen}, so {quote(due)} was due. The server {client.account()}")
    if any(other.each("WRONG") for other in table.players.values() if other is not client):
        raise Ignored(f"{seen}, and other seats got the WRONG as well")


async def card_in_pieces(table: Table, turn: Turn) -> None:
    client, data = table.players[turn.seat], card_message(turn.number, turn.card)
    table.forget()
    await _trickle(table, client, data)
    await table.until(lambda: turn.is_over or client.is_closed)
    if not turn.is_over or client.each("WRONG"):
        raise Failed(f"{turn.seat} sent {quote(data)} byte by byte. The server {client.account()}")


async def joined_cards(table: Table, turn: Turn, bad: bytes, expects_wrong: bool) -> None:
    client, good = table.players[turn.seat], card_message(turn.number, turn.card)
    table.forget()
    table.bench.send(client.number, bad + good)
    if not await table.until(lambda: turn.is_over and (client.each("WRONG") or not expects_wrong)):
        lost = "first" if turn.is_over else "second"
        raise Failed(
            f"{turn.seat} sent the bad card {quote(bad)} and the good {quote(good)} in one write, "
            f"and the {lost} was lost. The server {client.account()}"
        )


async def _trickle(table: Table, client: Client, data: bytes) -> None:
    for byte in data:
        await table.pause(_BETWEEN_BYTES)
        if not client.is_closed:
            table.bench.send(client.number, bytes([byte]))


async def retake_when_asked(table: Table, turn: Turn) -> None:
    due = [*table.stories[turn.seat], turn.request]
    await table.close(table.players[turn.seat])
    await table.pause()
    client = await retake(table, turn.seat)
    is_prompt = await table.until(lambda: client.each("TRICK") or client.is_closed)
    await table.until(lambda: client.each("TRICK") or client.is_closed, table.timeout)
    _expect_story(client, due)
    if not is_prompt:
        raise Unusual(f"The new {turn.seat} got its TRICK only when the timeout had run out")


async def retake_after_card(table: Table, turn: Turn) -> None:
    seat = seat_after(turn.seat, -1)
    due = list(table.stories[seat])
    await table.close(table.players[seat])
    await table.pause()
    table.bench.send(table.players[turn.seat].number, card_message(turn.number, turn.card))
    went_on = await table.until(lambda: turn.is_over, MOMENT)
    client = await retake(table, seat)
    await table.until(lambda: len(client.heard) >= len(due) or client.is_closed)
    await table.pause()
    _expect_story(client, due)
    if went_on:
        raise Failed(f"While {seat} was empty, the server went on with {turn.seat}'s card")
    if not await table.until(lambda: turn.is_over):
        raise Unusual(f"The card that {turn.seat} sent while {seat} was empty was not played")


async def retake(table: Table, seat: str) -> Client:
    """Tries a few times, because a server may take a while to notice that the seat is free."""
    for _ in range(_TRIES_FOR_A_SEAT):
        client = await table.connect(seat)
        await table.until(lambda: client.heard or client.is_closed)  # noqa: B023
        if not (client.each("BUSY") or client.is_closed):
            table.players[seat] = client
            return client
        await table.close(client)
        await table.pause()
    table.players[seat] = client
    client.is_closed = True
    raise Failed(f"{seat} left, and a new client sent IAM{seat}. The server {client.account()}")


def _expect_story(client: Client, due: Sequence[Message]) -> None:
    def plain(message: Message) -> object:
        if message.type == "DEAL":
            return message.data | {"cards": sorted(message.data["cards"])}
        return message

    # A request may have been repeated by now.
    told = [m for i, m in enumerate(client.heard) if m.type != "TRICK" or m not in client.heard[:i]]
    if list(map(plain, told)) != list(map(plain, due)):
        raise Failed(
            f"{client.seat} left and came back, so {', '.join(map(quote, due))} were due. "
            f"The server {client.account()}"
        )
