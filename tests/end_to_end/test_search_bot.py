from turnwire.examples.search_bot import SearchBot
from turnwire.gateway.bot import Gateway


def test_it_beats_random_play_from_either_seat():
    for seed, seat in enumerate(["ONE", "TWO"] * 2):
        flags = ["--engine", "blokus", "--seed", seed, "--seat", seat, "--no-timeout"]
        with Gateway(flags, SearchBot()) as gateway:
            result = gateway.wait()
        fewer, more = sorted(parts[1] for parts in result.scores.values())
        assert (result.outcome, more - fewer >= 40) == ("win", True), result
