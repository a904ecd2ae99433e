from dataclasses import dataclass

from turnwire.adapters import conversation
from turnwire.codecs import Codec, Limits, Message, raw

_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Wire:
    """How messages are spelled on one side of the gateway."""

    format: str
    codec: Codec
    limits: Limits

    def spell_move(self, message: Message) -> str:
        """A bot's line as it would write it, to be quoted in an error."""
        content = raw.unwrap(message)
        if content is None:
            encoder = self.codec.encoder(conversation.FROM_BOT, lambda _: None)
            encoder.encode(conversation.MOVE_REQUEST)  # gets the stream's opening out of the way
            content = encoder.encode(message)
        text = content.decode(errors="replace").strip().replace("\n", " ")
        return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
