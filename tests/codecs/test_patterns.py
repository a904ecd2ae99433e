"""Possessive quantifiers and atomic groups match differently in Python 3.11.2 and 3.11.7."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("adapters", "codecs", "engines", "gateway")
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", re.DOTALL)
_UNPORTABLE = re.compile(r"(?:[*+?]|\{\d*,?\d*\})\+|\(\?>")
_CPLUSPLUS = re.compile(r"\b(?:[cCg]|gnu|clang)\+\+")


def unportable(source):
    """Every literal is looked at, because patterns are also put together from pieces."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            text = node.value if isinstance(node.value, str) else node.value.decode("latin-1")
            if _UNPORTABLE.search(_CPLUSPLUS.sub("", _ESCAPE_OR_SET.sub("x", text))):
                found.append(f"line {node.lineno}: {text}")
    return found


@pytest.mark.parametrize("package", PACKAGES)
def test_no_pattern_depends_on_the_python(package):
    files = list((ROOT / package).rglob("*.py"))
    found = {str(path): unportable(path.read_text(encoding="utf-8")) for path in files}
    assert files
    assert {path: lines for path, lines in found.items() if lines} == {}


@pytest.mark.parametrize(
    "literal", [r'r"\w++"', 'b"[a]*+"', '"(?:a)?+"', '"a{0,63}+"', '"(?>a)"', 'f"{name}*+"']
)
def test_the_scan_finds(literal):
    assert unportable(literal)


@pytest.mark.parametrize("literal", [r'r"\*+"', '"[*+]"', '"a+?"', '"C++ and g++"'])
def test_the_scan_passes(literal):
    assert not unportable(literal)
