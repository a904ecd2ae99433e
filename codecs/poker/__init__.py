"""The `poker` format: one message a line, or each the body of a chat message in an XMPP stream.

A stream shows by its first bytes which it is. `bodies` has the messages themselves.
"""

from ..contract import Codec
from ..xmpp import SECRETS
from .decoder import PokerDecoder
from .encoder import PokerEncoder

CODEC = Codec(PokerDecoder, PokerEncoder, only_for="poker", secrets=SECRETS)
