"""Listening and connecting over TCP."""

import contextlib
import errno
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NamedTuple

import trio

from ..errors import Failure, describe
from ..log import Say, Throttle, report_fault
from .transport import SocketTransport

LOOPBACK = "127.0.0.1"
_RETRY_PAUSE = 0.25
_BACKLOG = 0xFFFF  # the system cuts it down to the most that it allows
_ACCEPTED_AT_ONCE = 16  # a rush of newcomers must not hold up the games
# For many programs "localhost" means ::1 first, and :: usually stands for IPv4 as well.
_OTHER_FAMILY = {None: "::1", "::": "0.0.0.0"}
_IN_FAMILY = {socket.AF_UNSPEC: "", socket.AF_INET: " in IPv4", socket.AF_INET6: " in IPv6"}

Handle = Callable[[SocketTransport], Awaitable[object]]


class Address(NamedTuple):
    """A host and a port."""

    host: str | None
    """None is loopback."""

    port: int

    def __str__(self) -> str:
        host = self.host or LOOPBACK
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"


@contextlib.asynccontextmanager
async def listening(
    address: Address, purpose: str, say: Say
) -> AsyncIterator[list[trio.SocketListener]]:
    try:
        listeners = await trio.open_tcp_listeners(
            address.port, host=address.host or LOOPBACK, backlog=_BACKLOG
        )
    except UnicodeError:
        raise Failure(f"cannot listen on {address}: that is not a host name") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(
                f"cannot listen on {address}: the port is already in use. "
                "Stop the program that has it, or choose another port"
            ) from None
        raise Failure(f"cannot listen on {address}: {describe(error)}") from None
    try:
        bound = Address(*listeners[0].socket.getsockname()[:2])
        if twin := _OTHER_FAMILY.get(address.host):
            with contextlib.suppress(OSError):
                listeners += await trio.open_tcp_listeners(bound.port, host=twin, backlog=_BACKLOG)
        say(f"listening on {bound} {purpose}")
        yield listeners
    finally:
        for listener in listeners:
            listener.socket.close()


async def accept_one(listeners: list[trio.SocketListener]) -> SocketTransport:
    accepted: list[SocketTransport] = []

    async def accept(listener: trio.SocketListener) -> None:
        accepted.append(SocketTransport.adopt(await listener.accept()))
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for listener in listeners:
            nursery.start_soon(accept, listener)
    for surplus in accepted[1:]:
        surplus.close()
    return accepted[0]


async def accept_all(listeners: list[trio.SocketListener], handle: Handle, say: Say) -> None:
    async with trio.open_nursery() as handlers:
        await accept_until(trio.Event(), listeners, lambda _: handle, handlers, say)


async def accept_until(
    closing_time: trio.Event,
    listeners: list[trio.SocketListener],
    choose: Callable[[SocketTransport], Handle],
    handlers: trio.Nursery,
    say: Say,
) -> None:
    """Accept clients until `closing_time`, then close the listeners. The handlers go on.

    `choose` is asked in the order of arrival, which trio does not keep between tasks.
    """
    throttled = Throttle(say, trio.current_time)

    async def handle_alone(handle: Handle, transport: SocketTransport) -> None:
        try:
            await handle(transport)
        except Exception as error:  # a fault on one connection must not end the others
            say(f"a connection ended with an {report_fault(error)}")
        finally:
            transport.close()

    def accept_waiting(listener: socket.socket, most: int) -> bool:
        """False if the system is out of resources; the next client then stays in the backlog."""
        for _ in range(most):
            try:
                transport = SocketTransport.accept(listener)
            except BlockingIOError:
                break
            except ConnectionError:  # it has left already
                continue
            except OSError as error:
                throttled.say(f"warning: new connections have to wait: {describe(error)}")
                return False
            else:
                handlers.start_soon(handle_alone, choose(transport), transport)
        return True

    async def keep_accepting(listener: socket.socket) -> None:
        while True:
            await trio.lowlevel.wait_readable(listener)
            if not accept_waiting(listener, _ACCEPTED_AT_ONCE):
                await trio.sleep(_RETRY_PAUSE)

    with contextlib.ExitStack() as stack:
        plain = [stack.enter_context(socket.socket(fileno=it.socket.detach())) for it in listeners]
        async with trio.open_nursery() as accepting:
            for listener in plain:
                listener.setblocking(False)
                stack.callback(trio.lowlevel.notify_closing, listener)
                accepting.start_soon(keep_accepting, listener)
            await closing_time.wait()
            accepting.cancel_scope.cancel()
        for listener in plain:  # those in the backlog take themselves for connected
            accept_waiting(listener, _BACKLOG)


async def _in_family(host: str, family: socket.AddressFamily) -> str:
    if family == socket.AF_UNSPEC:
        return host
    if host == "localhost":  # not every hosts file lists both
        return LOOPBACK if family == socket.AF_INET else "::1"
    return str((await trio.socket.getaddrinfo(host, None, family, socket.SOCK_STREAM))[0][4][0])


async def connect(
    address: Address,
    patience: float,
    say: Say,
    advice: str,
    family: socket.AddressFamily = socket.AF_UNSPEC,
) -> SocketTransport:
    return SocketTransport.adopt(await open_stream(address, patience, say, advice, family))


async def open_stream(
    address: Address, patience: float, say: Say, advice: str, family: socket.AddressFamily
) -> trio.SocketStream:
    """Keep trying for `patience` seconds. `advice` tells the user what else they could do."""
    cause = None
    with trio.move_on_after(patience):
        while True:
            try:
                host = await _in_family(address.host or "localhost", family)
                return await trio.open_tcp_stream(host, address.port)
            except (socket.gaierror, UnicodeError):
                raise Failure(
                    f"cannot find the server {address.host}{_IN_FAMILY[family]}; check its name"
                ) from None
            except OSError as error:
                if cause is None:
                    say(f"no server at {address} yet; trying again for {patience:g} s. {advice}")
                cause = describe(error)
            await trio.sleep(_RETRY_PAUSE)
    raise Failure(
        f"cannot connect to the server at {address} ({cause or 'no answer'}); "
        f"gave up after {patience:g} s. {advice}"
    )
