"""Telling from a file's first bytes what kind of program it is."""

import re
import struct
from pathlib import PurePosixPath

_ELF = b"\x7fELF"
_ELF_64_LITTLE_ENDIAN = _ELF + b"\x02\x01"
_X86_64 = b"\x3e\x00"
_NAMES_A_LOADER = 3
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe")
# A Java class starts in the same way, but goes on with its version, which is 45 or more.
_MACH_O_OF_SEVERAL = re.compile(rb"\xca\xfe\xba\xbe\0\0\0[\x01-\x10]")


def is_executable(content: bytes) -> bool:
    return content.startswith((_ELF, b"#!"))


def foreign_system(content: bytes) -> str | None:
    """What a program was built for, unless that is the contest's Linux or it is no program."""
    if content.startswith(b"MZ") and b"\0" in content[:64]:
        return "Windows"
    if content.startswith(_MACH_O) or _MACH_O_OF_SEVERAL.match(content):
        return "macOS"
    is_ours = content.startswith(_ELF_64_LITTLE_ENDIAN) and content[18:20] == _X86_64
    return "another processor" if content.startswith(_ELF) and not is_ours else None


def needs_shared_libraries(content: bytes) -> bool:
    if not content.startswith(_ELF_64_LITTLE_ENDIAN) or len(content) < 64:
        return False
    start, size, count = struct.unpack_from("<Q14xHH", content, 32)
    kinds = (content[at : at + 4] for at in (start + size * index for index in range(count)))
    return _NAMES_A_LOADER.to_bytes(4, "little") in kinds


def interpreter_of(content: bytes) -> str | None:
    """The program that a script's #! line names."""
    if not content.startswith(b"#!"):
        return None
    words = content[2:200].partition(b"\n")[0].decode(errors="replace").split()
    names = (PurePosixPath(word).name for word in words if not word.startswith("-"))
    return next((name for name in names if name != "env"), None)
