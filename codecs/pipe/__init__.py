"""The `pipe` format: `TYPE|key:value;key:v1,v2`, and `BEGIN|Name` … `END|Name` for a block."""

from ..contract import Codec
from ..masking import SecretSyntax
from .decoder import PipeDecoder
from .encoder import PipeEncoder

_VALUE = rb"[^;\r\n]*"
SECRETS = SecretSyntax(
    [(rb"[|;.@] *NAME *[:=]", _VALUE), (rb"(?m:^) *NAME *\|(?:[^\n]*;)? *#text *[:=]", _VALUE)],
    boundary=b"\n",
)

CODEC = Codec(PipeDecoder, PipeEncoder, secrets=SECRETS, reads_columns=True)
