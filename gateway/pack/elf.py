"""Reads and strips programs and shared libraries for Linux on x86-64."""

import struct
from typing import NamedTuple

MAGIC = b"\x7fELF"
_64_BIT_LITTLE_ENDIAN = MAGIC + b"\x02\x01"
_X86_64 = b"\x3e\x00"
_HEADER_SIZE = 64
_SEGMENT = struct.Struct("<I4xQQ8xQ")
_PT_LOAD, _PT_DYNAMIC, _PT_INTERP = 1, 2, 3
_DT_NEEDED, _DT_STRTAB = 1, 5


class _Segment(NamedTuple):
    kind: int
    offset: int
    address: int
    size: int


def is_for_x86_64(content: bytes) -> bool:
    return content.startswith(_64_BIT_LITTLE_ENDIAN) and content[18:20] == _X86_64


def needs_shared_libraries(content: bytes) -> bool:
    """Whether a program names a dynamic loader."""
    return any(segment.kind == _PT_INTERP for segment in _segments(content))


def needed_libraries(content: bytes) -> list[str]:
    """The file names of the shared libraries that are loaded with this file."""
    segments = _segments(content)
    tables = (content[s.offset : s.offset + s.size] for s in segments if s.kind == _PT_DYNAMIC)
    entries = [entry for table in tables for entry in struct.iter_unpack("<QQ", table)]
    addresses = [dict(entries)[_DT_STRTAB] + value for tag, value in entries if tag == _DT_NEEDED]
    offsets = (
        address - segment.address + segment.offset
        for address in addresses
        for segment in segments
        if segment.kind == _PT_LOAD and 0 <= address - segment.address < segment.size
    )
    return [content[offset : content.index(0, offset)].decode() for offset in offsets]


def stripped(content: bytes) -> bytes:
    """The file without what follows its last segment: debugging data and the section table."""
    if not (segments := _segments(content)):
        return content
    kept = bytearray(content[: max(segment.offset + segment.size for segment in segments)])
    kept[40:48], kept[60:64] = bytes(8), bytes(4)  # where the header points to the section table
    return bytes(kept)


def _segments(content: bytes) -> list[_Segment]:
    """Empty for other files."""
    if not is_for_x86_64(content) or len(content) < _HEADER_SIZE:
        return []
    start, size, count = struct.unpack_from("<Q14xHH", content, 32)
    offsets = (start + size * index for index in range(count))
    last = len(content) - _SEGMENT.size
    return [_Segment(*_SEGMENT.unpack_from(content, at)) for at in offsets if at <= last]
