import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.coding import decode
from turnwire.codecs import Limits, Message, documents
from turnwire.codecs.text import Recoder, to_text

TEXTS = st.text("ab |:\r\näß€…", max_size=20)


@given(TEXTS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]))
def test_unicode_needs_no_warning(text, encoding):
    marked = "\ufeff" + text if encoding == "utf-16-be" else text
    assert to_text(marked.encode(encoding), pytest.fail) == text


@given(TEXTS)
def test_other_text_is_windows_1252(text):
    warnings = []
    assert to_text(f"{text}ö".encode("cp1252"), warnings.append) == f"{text}ö"
    assert len(warnings) == 1


@given(st.binary(max_size=8))
def test_any_bytes_give_a_text_that_can_be_written(data):
    assert to_text(b"a" + data).encode().startswith(b"a")


@pytest.mark.parametrize(
    ("data", "expected"),
    [("a€😀".encode("utf-16"), "a€😀".encode()), (b"\xffa", b"\xffa"), (b"\xfe", b"\xfe")],
)
def test_a_stream_is_recoded_byte_by_byte(data, expected):
    recoder = Recoder()
    assert b"".join(recoder.feed(bytes([byte])) for byte in data) + recoder.finish() == expected


@pytest.mark.parametrize(
    ("declared", "real"),
    [("ISO-8859-2", "latin2"), ("UTF-8", "utf-8-sig"), ("UTF-16", "utf-8"), ("nothing", "utf-8")],
)
def test_an_xml_declaration_is_honoured_where_it_fits(declared, real):
    data = f"<?xml version='1.0' encoding='{declared}'?>\n<team><town>Łódź</town></team>"
    data = data.encode(real)
    converted = documents.xml_to_json(data, Limits(), pytest.fail)
    assert json.loads(converted) == {"team": {"town": "Łódź"}}
    assert decode("xml", data, warn=pytest.fail) == [Message("town", {"#text": "Łódź"})]
