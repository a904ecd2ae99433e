"""A team's own parameters among the contest's flags. Nothing is started here."""

import pytest

from turnwire.gateway.errors import UsageError
from turnwire.gateway.pack.parameters import sort_arguments

GATEWAY = ["--host=server", "--port=13051", "--reservation=a=b"]


@pytest.mark.parametrize(
    "contest",
    [
        "-h server -p 13051 -r a=b",
        "--host server --port 13051 --reservation a=b",
        " ".join(GATEWAY),
    ],
)
@pytest.mark.parametrize(
    "own",
    [
        *("-i 100", "--seed 5", "-level 3", "-heuristic", "3", "--depth 3", "-random", "-p3"),
        *("-pp 3", "-v", "--help", "--stdio", "--engine minimax", "-- x", "-p 0.5", "-r", "-h=1"),
    ],
)
def test_a_team_s_parameters_go_to_the_bot(contest, own):
    for mixed in (f"{own} {contest}", f"{contest} {own}"):
        assert sort_arguments(mixed.split()) == (GATEWAY, own.split())


def test_a_short_flag_beside_its_long_form_is_the_team_s():
    assert sort_arguments(["-p", "3", *GATEWAY, "-r", "1"]) == (GATEWAY, ["-p", "3", "-r", "1"])


def test_a_flag_that_cannot_be_told_from_the_contest_s_is_an_error():
    with pytest.raises(UsageError, match="-p is given twice"):
        sort_arguments(["-p", "13051", "-p", "3"])


def test_the_zip_can_be_tried_at_home():
    mixed = ["--engine", "blokus", "", "--fallback-after", "1"]
    assert sort_arguments(mixed) == (["--engine=blokus", "--fallback-after=1"], [""])
