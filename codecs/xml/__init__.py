"""The `xml` format: XStream style, each message a child of one endless `<protocol>` element.

`framing` finds where a message ends, `elements` is the XML syntax, and `fields` maps typed data
to attributes and children.
"""

from ..contract import Codec
from .decoder import XmlDecoder
from .encoder import XmlEncoder

CODEC = Codec(XmlDecoder, XmlEncoder)
