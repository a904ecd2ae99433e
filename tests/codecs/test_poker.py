import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import captures
from tests.support.coding import CODECS, decode, encode
from turnwire.adapters.poker.messages import CATALOGUE
from turnwire.codecs import Limits, Message, ProtocolError, poker, raw, xmpp
from turnwire.codecs.testing import check_codec

OPENING = "<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>"


def read(text, **options):
    return decode("poker", text, CATALOGUE, **options)


def test_the_contract():
    lines = "JOIN\nDEALING a@h b@h\n7\nWON a b 1 14H,8C highestCard\nGame Over\n"
    check_codec(poker.CODEC, CATALOGUE, read(lines))


@pytest.mark.parametrize(
    ("line", "type", "data"),
    [
        ("\ufeffJOINING now\r", "JOIN", {}),
        ("007", "ANSWER", {"amount": 7}),
        ("DEALING a@h, b@h,c@h", "DEALING", {"players": ["a@h", "b@h", "c@h"]}),
        (
            "WON a b 5 14H 8C",
            "WON",
            {"winner": "a", "loser": "b", "amount": 5, "cards": ["14H", "8C"]},
        ),
        *((text, "TEXT", {"text": text}) for text in ("-5", "1.5", "", " 5", "5 ", "²", "join")),
    ],
)
def test_spellings(line, type, data):
    [message] = read(line + "\n")
    assert (message.type, message.data) == (type, data)


def test_half_a_line_is_no_bet():
    assert [message.type for message in read("10")] == [raw.RAW]


WORDS = st.sampled_from(["JOIN", "WON", "DEALING", "CARD", "BET", " ", ",", "0", "7", "14H", "é|;"])


@given(st.lists(WORDS).map("".join), st.sampled_from(list(CODECS)))
def test_any_line_survives_any_format(line, format):
    again = decode(format, encode(format, read(line + "\n"), CATALOGUE), CATALOGUE)
    assert encode("poker", again, CATALOGUE).decode() == line + "\n"


def test_a_text_cannot_become_two_lines():
    assert encode("poker", [Message("TEXT", {"text": "1\n2"})], CATALOGUE).count(b"\n") == 1


@pytest.mark.parametrize("entries", captures.each(captures.connections("poker")))
def test_real_streams_are_read_however_they_are_cut_and_survive_any_format(entries):
    for sender in ("client", "server"):
        data = captures.stream(entries, sender)
        messages = read(data)
        assert read(data[:4000], step=1)[:-1] == read(data[:4000])[:-1]
        assert sum(m.type in CATALOGUE for m in messages) == data.count(b"<body>")
        assert [m.type for m in messages if m.type in (xmpp.OPENING, raw.RAW)] == [xmpp.OPENING] * 2
        assert {m.data["#text"] for m in messages if m.type in xmpp.LOGIN_STEPS} == {"***"}
        for format in CODECS:
            again = decode(format, encode(format, messages, CATALOGUE), CATALOGUE)
            assert read(encode("poker", again, CATALOGUE)) == messages


@pytest.mark.parametrize(
    ("stanza", "type"),
    [
        ("<message><body>GO</body></message>", "GO"),
        ("<message xmlns='jabber:client' type='chat'><body>G&#79;</body></message>", "GO"),
        ("<message type='headline'><body>GO</body></message>", "message"),
        ("<message><body>GO</body><delay xmlns='urn:xmpp:delay'/></message>", "message"),
        ("<message type='chat'/>", "message"),
    ],
)
def test_only_fresh_chat_is_part_of_the_game(stanza, type):
    assert [m.type for m in read(f"{OPENING} \n{stanza} ")] == [xmpp.OPENING, type]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("<?xml version='1.0'?><!DOCTYPE x>" + OPENING, "DOCTYPE"),
        (OPENING + "<!DOCTYPE x>", "DOCTYPE"),
        (OPENING + "<message><body>" + "x" * 1000, "too large"),
        ("<stream:stream a='" + "x" * 1000, "too large"),
        (OPENING + "<a>" * 70 + "</a>" * 70, "deeper"),
    ],
)
def test_refusals(text, problem):
    for step in (None, 1):
        with pytest.raises(ProtocolError, match=problem):
            read(text, limits=Limits(size=900), step=step)


@pytest.mark.parametrize("rest", ["<auth>secret", "</wrong><auth>secret</auth>"])
def test_a_login_stays_hidden_in_a_broken_stream(rest):
    assert "secret" not in str(read(OPENING + rest))


@pytest.mark.parametrize("inside", ["<a>" * 3000 + "</a>" * 3000, f"<{'n' * 200}/>"], ids=len)
def test_a_strangers_outlandish_stanza_does_not_end_a_live_stream(inside):
    reader = xmpp.StanzaReader(Limits(), skips_unfit=True)
    text = f"{OPENING}<message>{inside}</message><presence/>"
    assert [m.type for m in reader.feed(text.encode())] == [xmpp.OPENING, "unfit", "presence"]
