import socket


def socket_pair() -> tuple[socket.socket, socket.socket]:
    """Two connected ends within this process."""
    ends = socket.socketpair()
    for end in ends:
        if end.family in (socket.AF_INET, socket.AF_INET6):  # Windows builds it from TCP
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return ends
