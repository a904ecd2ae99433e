"""A message format as one side of the gateway uses it: a codec with its name and limits."""

from dataclasses import dataclass, replace

from turnwire.adapters import conversation
from turnwire.codecs import Catalogue, Codec, Decoder, Encoder, Limits, Message, raw
from turnwire.codecs.contract import Warn

_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Format:
    """A codec, the name that it is installed under, and the limits for its messages."""

    name: str
    codec: Codec
    limits: Limits

    @property
    def is_described(self) -> bool:
        """Whether a description gives this format, which then has no name but `native`."""
        return self.name == "native"

    def sent_by(self, server: bool) -> "Format":
        """The format of one direction, as the two may be framed differently."""
        codec = None if server else self.codec.for_client
        return replace(self, codec=codec) if codec else self

    def decoder(self, catalogue: Catalogue, warn: Warn = lambda _: None) -> Decoder:
        return self.codec.decoder(catalogue, self.limits, warn)

    def encoder(self, catalogue: Catalogue, warn: Warn = lambda _: None) -> Encoder:
        return self.codec.encoder(catalogue, warn)

    def encoder_in_mid_stream(self, catalogue: Catalogue) -> Encoder:
        """An encoder that has already written its opening, such as XML's root tag."""
        encoder = self.encoder(catalogue)
        encoder.encode(conversation.MOVE_REQUEST)
        return encoder

    def spell_move(self, message: Message) -> str:
        """A bot's move in this format, on one line, for quoting in an error."""
        content = raw.unwrap(message)
        if content is None:
            content = self.encoder_in_mid_stream(conversation.FROM_BOT).encode(message)
        text = content.decode(errors="replace").strip().replace("\n", " ")
        return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
