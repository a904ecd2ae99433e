"""A seat with codecs on both sides and no sockets, so that a test reads as the dialogue."""

from turnwire.adapters import conversation
from turnwire.adapters.seat import Fail, Finish, Notice, Reconnect, SeatOptions, TellBot, TellServer
from turnwire.adapters.socha import PROTOCOL
from turnwire.codecs import raw

from .coding import decode, decoder, encode


def _spell(message):
    content = raw.unwrap(message) or encode("pipe", [message], conversation.FROM_BOT)
    return content.decode().strip()


class Seated:
    def __init__(
        self,
        new_seat=PROTOCOL.seat,
        format="pipe",
        legal_moves=True,
        protocol=PROTOCOL,
        seat=None,
        **extra,
    ):
        self.seat = new_seat(SeatOptions(_spell, 2.0, legal_moves, extra, seat))
        self.format = format
        self._decoder = decoder(protocol.native_format, protocol.catalogue)
        self._native = protocol.native_format
        self.to_server, self.notices, self.ending = [], [], None

    def server(self, text):
        """Returns the lines for the bot, as do `bot` and `do`."""
        messages = self._decoder.feed(text.encode() if isinstance(text, str) else text)
        return self.do(
            [action for message in messages for action in self.seat.from_server(message)]
        )

    def bot(self, text):
        messages = decode(self.format, text + "\n", conversation.FROM_BOT)
        return self.do(
            [action for message in messages for action in self.seat.desk.from_bot(message)]
        )

    def _native_line(self, message):
        return encode(self._native, [message]).decode().splitlines()[self._native == "xml"]

    def do(self, actions):
        to_bot = []
        for action in actions:
            match action:
                case TellBot(message):
                    to_bot.append(message)
                case TellServer(message):
                    self.to_server.append(self._native_line(message))
                case Notice(text):
                    self.notices.append(text)
                case Finish() | Fail() | Reconnect():
                    self.ending = action
        return encode(self.format, to_bot, self.seat.catalogue).decode().split("\n")[:-1]
