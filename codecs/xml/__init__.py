"""The `xml` format: XStream style, each message a child of one endless `<protocol>` element.

`framing` finds where a message ends, `elements` is the XML syntax, and `fields` maps typed data
to attributes and children.
"""

from ..contract import Codec
from ..masking import SecretSyntax
from .decoder import XmlDecoder
from .encoder import XmlEncoder

_SECRETS = SecretSyntax(
    [
        (rb'\sNAME\s*=\s*"', rb'[^<"]*'),
        (rb"\sNAME\s*=\s*'", rb"[^<']*"),
        (rb"<NAME(?:\s[^<>]*)?(?<!/)>", rb"[^<]*"),
    ],
    boundary=b"<",
    markup=rb"""<(?:[^"'>]|"[^"]*"|'[^']*')*""",
)

CODEC = Codec(XmlDecoder, XmlEncoder, secrets=_SECRETS, is_line_based=False)
