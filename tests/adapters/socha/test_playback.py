import pytest

from tests.support.coding import decode
from turnwire.adapters.socha import PROTOCOL

PIECE = '<piece color="RED" kind="{}" rotation="{}">{}</piece>'
PIECE = f'<data class="sc.plugin2027.SetMove">{PIECE}</data>'
AT = '<position x="1" y="0"/>'


def meaning(data, from_server=False):
    [message] = decode("xml", f'<protocol><room roomId="R">{data}</room>', PROTOCOL.catalogue)
    return PROTOCOL.playback().meaning(message, from_server)


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (
            '<data class="m" id="1" a="1" b="up"><hint content="x"/></data>',
            '<data class="m"><b>UP</b><a>1</a></data>',
            True,
        ),
        ('<data class="m" a="1"/>', '<data class="m" a="2"/>', False),
        ('<data class="m" a="1"/>', '<data class="M" a="1"/>', False),
        ("<data><c>A</c><c>B</c></data>", "<data><c>B</c><c>A</c></data>", False),
        (PIECE.format("PENTO_X", "NONE", AT), PIECE.format("PENTO_X", "LEFT", AT), True),
        (PIECE.format("PENTO_L", "NONE", AT), PIECE.format("PENTO_L", "LEFT", AT), False),
    ],
)
def test_two_spellings_of_a_move(one, other, is_same):
    assert (meaning(one) == meaning(other)) == is_same


def test_the_order_of_a_results_entries_means_nothing():
    def result(*scores):
        entry = '<entry><player team="{}"/><score><part>{}</part></score></entry>'
        entries = "".join(entry.format(*score) for score in scores)
        return meaning(f'<data class="result"><scores>{entries}</scores></data>', True)

    assert result(("ONE", 2), ("TWO", 0)) == result(("TWO", 0), ("ONE", 2))
    assert result(("ONE", 2), ("TWO", 0)) != result(("TWO", 2), ("ONE", 0))
