"""`%XX` escapes, which make a plain split a correct parser."""

import re
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

# Beyond the separators: all that some language's line reader or trim() would stop at or eat.
_ALWAYS = r"[%|;:,\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]|\A\s|\s\Z"
_IN_VALUE = re.compile(_ALWAYS)
_IN_KEY = re.compile(_ALWAYS + r"|[.=]|\A@")
_IN_TYPE = re.compile(_ALWAYS + r"|\A#|\A/(?=/)|\AB(?=EGIN\Z)|\AE(?=ND\Z)")


def _percent(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def escape_value(text: str) -> str:
    return text if text.isalnum() else _IN_VALUE.sub(_percent, text)


def escape_key(text: str) -> str:
    return text if text.isidentifier() else _IN_KEY.sub(_percent, text)


def escape_type(text: str) -> str:
    return _IN_TYPE.sub(_percent, text)


def unescape(text: str, decode: Callable[[bytes], str] = bytes.decode) -> str:
    """A `%` without two hex digits stands for itself."""
    text = text.strip()
    # The space keeps an escaped U+FEFF at the start from being dropped as a BOM.
    return decode(unquote_to_bytes(" " + text))[1:] if "%" in text else text
