import pytest
import trio

from turnwire.gateway.log import Throttle
from turnwire.gateway.server.drain import Drain, GuessFromTraffic


@pytest.mark.parametrize(
    ("news", "minutes"),
    [([], 0), ([0], 5), ([0, 4, 8], 13), (range(100), 60)],
    ids=["never spoken to", "silent", "playing slowly", "chatting for ever"],
)
async def test_how_long_a_client_of_unknown_business_seems_to_play(clock, far_end, news, minutes):
    client = far_end().near
    is_in_game = GuessFromTraffic(client)
    for minute in range(100):
        if minute in news:
            client.send_now(b"x")
        if not is_in_game():
            break
        clock.jump(60)
    assert minute == minutes


async def test_a_connection_has_five_seconds_to_begin_and_goes_when_its_game_ends(clock):
    drain, left = Drain(print), {}

    async def stay(start, end):
        def is_in_game():
            return start <= trio.current_time() < end

        with trio.CancelScope() as scope, drain.watching(is_in_game, scope.cancel):
            await trio.sleep_forever()
        left[start] = trio.current_time()

    async with trio.open_nursery() as handlers:
        handlers.start_soon(stay, 4, 7)
        handlers.start_soon(stay, 6, 9)
        await drain.wait_for_games(handlers)
    assert left == {4: 7, 6: 5}


async def test_what_happens_often_is_logged_seldom_and_counted(clock):
    log = []
    throttled = Throttle(log.append, trio.current_time)
    for _ in range(21):
        throttled.say("full")
        await trio.sleep(1)
    assert log == ["full", *["full; 9 more since the last such line"] * 2]
