import pytest

from tests.support.coding import decode, encode
from turnwire.adapters.conversation import FROM_BOT
from turnwire.codecs import Catalogue, Message, raw

MOVE = Message("MOVE", {"a": "1", "b": ["x", "y"]})


@pytest.mark.parametrize(
    "text",
    [
        "MOVE|a:1;b:x,y\n",
        "MOVE|a:1;b:x,y",
        "\ufeffMOVE|a:1;b:x,y\r\n",
        "\n  \n// one\n  # two\n MOVE | a : 1 ;\tb : x , y ; \n\n",
    ],
)
def test_what_people_type(text):
    assert decode("pipe", text) == decode("pipe", text, step=1) == [MOVE]


@pytest.mark.parametrize(
    "data",
    [
        b"move|a:1;b:x,y\n",
        b"Move - a:1;b:x,y\n",
        b"MOVE|a:1;b:x,y\r",
        "MOVE|a:1;b:x,y\r\n".encode("utf-16"),
        "\ufeffMOVE|a:1;b:x,y\r\n".encode("utf-16-be"),
    ],
)
def test_what_bots_may_write_as_well(data):
    assert decode("pipe", data, FROM_BOT) == decode("pipe", data, FROM_BOT, step=1) == [MOVE]


def test_a_stray_begin_from_a_bot_does_not_swallow_its_move():
    assert decode("pipe", "BEGIN|thinking\nMOVE|a:1;b:x,y\n", FROM_BOT)[1:] == [MOVE]


def test_a_plain_split_parses_any_text():
    message = Message("A|", {"k;.": " 100%: a,b|c;\n\u2028é "})
    assert encode("pipe", [message]).decode() == (
        "A%7C|k%3B%2E:%20100%25%3A a%2Cb%7Cc%3B%0A%E2%80%A8é%20\n"
    )


@pytest.mark.parametrize("relaxed", [True, False])
@pytest.mark.parametrize("value", ["a;b", "a\n", "%s", " ", "a:b"])
def test_states_are_escaped_like_everything_else(relaxed, value):
    message = Message("A%", {"k%": value, "plain": "1"})
    assert decode("pipe", encode("pipe", [message], Catalogue({}, relaxed=relaxed))) == [message]


def test_a_percent_sign_without_digits_and_a_second_colon_are_text():
    assert decode("pipe", "A|a:50%;b:sit:move\n")[0].data == {"a": "50%", "b": "sit:move"}


def test_repeated_keys_become_lines_in_their_order():
    [message] = decode("pipe", "A|a.n:1;b.n:2;a.n:3\n")
    texts = [(line.type, line.lines[0].data["#text"]) for line in message.lines]
    assert texts == [("a", "1"), ("b", "2"), ("a", "3")]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("HELLO\n", "no |"),
        ("A|b\n", "no colon"),
        ("A|b=up\n", "not JSON"),
        ("END|A\n", "does not close"),
        ("BEGIN|A\nB|\nEND|C\n", "does not close"),
        ("BEGIN|A\nB|\n", "ended inside the block A"),
        ("A|#lines:1\n", "#lines"),
    ],
)
def test_what_does_not_parse_says_why_and_keeps_its_bytes(text, problem):
    [message] = decode("pipe", text)
    assert problem in message.data["problem"]
    assert raw.unwrap(message) == text.encode()


def test_a_long_key_is_not_repeated_for_each_field_under_it():
    message = Message("A", {"k" * 1000: {f"f{number}": "1" for number in range(100)}})
    written = encode("pipe", [message])
    assert len(written) < 3000
    assert decode("pipe", written) == [message]
