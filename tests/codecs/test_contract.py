import json
from dataclasses import replace

import pytest

from tests.support.coding import ALL_CODECS, CODECS, decode
from turnwire.codecs import Limits, Message, line_codec
from turnwire.codecs.testing import check_codec


@pytest.mark.parametrize("format", CODECS)
def test_our_general_formats(format):
    check_codec(CODECS[format])


def test_kierki():
    check_codec(ALL_CODECS["kierki"], messages=decode("kierki", "IAMN\r\nTAKEN12D6D9DQDW\r\n"))


def test_a_codec_that_loses_something_is_caught():
    lossy = line_codec(
        "lossy", lambda t: Message(*json.loads(t)), lambda m: json.dumps([m.type, m.data])
    )
    with pytest.raises(AssertionError, match=r"BLOCK.* came back as"):
        check_codec(lossy)


def test_a_codec_without_a_limit_is_caught():
    good = CODECS["json"]
    with pytest.raises(AssertionError, match="above the limit"):
        check_codec(
            replace(
                good, decoder=lambda catalogue, _, warn: good.decoder(catalogue, Limits(), warn)
            )
        )
