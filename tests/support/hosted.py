"""A host with its native format on its connections, and no sockets or real clock."""

from collections import defaultdict

from turnwire.adapters import Close, HostOptions, Send, SetTimer, Stop, socha
from turnwire.adapters.socha.host import SochaHost

from .captures import elements
from .coding import ALL_CODECS, decoder


class Hosted:
    def __init__(self, host, protocol):
        self.host = host
        self.sent = defaultdict(bytes)
        self.closed = set()
        self.timers = {}
        self.now = 0
        self.has_stopped = False
        self._format, self._catalogue = protocol.native_format, protocol.catalogue
        self._decoders, self._encoders = {}, {}

    def open(self, connection, peer="here"):
        self._decoders[connection] = decoder(self._format, self._catalogue)
        self._encoders[connection] = ALL_CODECS[self._format].encoder(self._catalogue, print)
        self._do(self.host.opened(connection, None, peer))

    def say(self, connection, data):
        if connection not in self._decoders:
            self.open(connection)
        reader = self._decoders[connection]
        for message in [
            *reader.feed(data.encode() if isinstance(data, str) else data),
            *reader.pause(),
        ]:
            if connection not in self.closed:
                self._do(self.host.received(connection, message))
        if reader.ended:
            self.hang_up(connection)

    def hang_up(self, connection):
        if connection in self._decoders and connection not in self.closed:
            self._do(self.host.closed(connection, None))

    def wait(self, seconds):
        end = self.now + seconds
        while self.timers and min(self.timers.values()) <= end:
            key = min(self.timers, key=self.timers.get)
            self.now = self.timers.pop(key)
            self._do(self.host.time_is_up(key))
        self.now = end

    def act_out(self, entry):
        """Do what the recorded client did."""
        self.wait(entry.t - self.now)
        if entry.sender == "client":
            if entry.event:
                (self.open if entry.event == "open" else self.hang_up)(entry.conn)
            else:
                self.say(entry.conn, entry.content)

    def _do(self, actions):
        for action in actions:
            match action:
                case Send(connection, message):
                    assert connection not in self.closed
                    self.sent[connection] += self._encoders[connection].encode(message)
                case Close(connection, _, abrupt):
                    self.closed.add(connection)
                    self.sent[connection] += b"" if abrupt else self._encoders[connection].finish()
                case SetTimer(key, None):
                    self.timers.pop(key, None)
                case SetTimer(key, seconds):
                    self.timers[key] = self.now + seconds
                case Stop():
                    self.has_stopped = True


class HostedSocha(Hosted):
    def __init__(self, rules):
        super().__init__(SochaHost(rules, HostOptions(1, 2.0, float)), socha.PROTOCOL)

    def heard(self, connection):
        return elements(self.sent[connection])

    def kinds(self, connection):
        return [e[0].get("class") if e.tag == "room" else e.tag for e in self.heard(connection)]


def hosted(game, **extra):
    options = HostOptions(1, game.protocol.move_time, lambda: 1.8e9, extra)
    return Hosted(game.host(options), game.protocol)
