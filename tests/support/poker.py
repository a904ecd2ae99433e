"""A poker host with seats and built-in players around it, and no sockets."""

from collections import deque
from random import Random

from turnwire.adapters import HostOptions, SeatOptions, Send, TellBot, TellServer
from turnwire.adapters.playback import Passed, Tally
from turnwire.adapters.poker import GAME, PROTOCOL
from turnwire.adapters.poker.options import RULE_OPTIONS


def any_move(state, moves, random):
    return random.choice(moves)


def first_move(state, moves, random):
    return moves[0]


class Tournament:
    """`passed` is the traffic, and `read` what each bot was told."""

    def __init__(self, players, seed, **rules):
        extra = {"players": len(players), **rules}
        self.options = {name: extra.get(name) for name in RULE_OPTIONS}
        self.host = GAME.host(HostOptions(seed, None, float, extra))
        self.passed, self.read = [], [[] for _ in players]
        names, random = GAME.seats_with(extra), Random(seed)
        seats = [GAME.seat(SeatOptions(str, None, seat=name)) for name in names]
        pending = deque()
        for number, seat in reversed(list(enumerate(seats))):
            self.host.opened(number, names[number], "here")
            pending += ((number, action) for action in seat.server_connected())
        while pending:
            number, action = pending.popleft()
            read, follows = self.read[number], []
            match action:
                case TellServer(message):
                    self.passed.append(Passed(None, number, False, message))
                    sends = [a for a in self.host.received(number, message) if isinstance(a, Send)]
                    self.passed += (Passed(None, a.connection, True, a.message) for a in sends)
                    pending += ((send.connection, send) for send in sends)
                case Send(_, message):
                    follows = seats[number].from_server(message)
                case TellBot(message) if message.type == "MOVE_REQUEST":
                    move = players[number](read[-2], read[-1].lines, random)
                    follows = seats[number].desk.from_bot(move)
                case TellBot(message) if not (read and read[-1].type == "Result"):
                    read.append(message)
            pending += ((number, follow) for follow in follows)

    def outcome(self, number):
        return self.read[number][-1].first("OUTCOME").data["result"]


def refereed(traffic, options):
    tally = Tally()
    referee = PROTOCOL.playback().referee(tally, options)
    for passed in traffic:
        referee.hear(passed)
    referee.finish()
    return tally
