"""The `pipe` format: `TYPE|key:value;key:v1,v2`, and `BEGIN|Name` … `END|Name` for a block."""

from ..contract import Codec
from .decoder import PipeDecoder
from .encoder import PipeEncoder

CODEC = Codec(PipeDecoder, PipeEncoder)
