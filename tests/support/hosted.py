"""A host with XML on its connections and no sockets."""

from collections import defaultdict

from turnwire.adapters.host import Close, HostOptions, Send, SetTimer
from turnwire.adapters.socha import PROTOCOL
from turnwire.adapters.socha.host import SochaHost

from .captures import elements
from .coding import CODECS, decoder


class Hosted:
    def __init__(self, rules, seed=1):
        self.host = SochaHost(rules, HostOptions(seed, 2.0, float))
        self.sent = defaultdict(bytes)
        self.closed = set()
        self.timers = {}
        self._decoders, self._encoders = {}, {}

    def say(self, connection, data):
        if connection not in self._decoders:
            self._decoders[connection] = decoder("xml", PROTOCOL.catalogue)
            self._encoders[connection] = CODECS["xml"].encoder(PROTOCOL.catalogue, print)
            self._do(self.host.opened(connection, None, "here"))
        reader = self._decoders[connection]
        for message in reader.feed(data.encode() if isinstance(data, str) else data):
            if connection not in self.closed:
                self._do(self.host.received(connection, message))
        if reader.ended:
            self.hang_up(connection)

    def hang_up(self, connection):
        if connection in self._decoders and connection not in self.closed:
            self._do(self.host.closed(connection, None))

    def wait(self, seconds):
        for key in list(self.timers):
            left = seconds
            while key in self.timers and self.timers[key] <= left:
                left -= self.timers.pop(key)
                self._do(self.host.time_is_up(key))
            if key in self.timers:
                self.timers[key] -= left

    def heard(self, connection):
        return elements(self.sent[connection])

    def kinds(self, connection):
        return [e[0].get("class") if e.tag == "room" else e.tag for e in self.heard(connection)]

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
                    self.timers[key] = seconds
