"""Keeps the targets working; the fuzzing itself is too slow for the test suite."""

import pytest

from .targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_seeds(name):
    check, seeds = TARGETS[name]
    some = list(seeds())[::2]
    assert some
    for seed in some:
        check(seed)
