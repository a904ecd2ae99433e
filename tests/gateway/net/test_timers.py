import functools
import math

import trio
import trio.testing

from turnwire.gateway.net.timers import Timers


def test_timers_ring_by_deadline_and_can_be_replaced_or_stopped():
    async def main():
        timers, rung = Timers(), []

        def set_timer(key, seconds):
            timers.set(key, seconds, lambda: rung.append((key, trio.current_time())))

        async with trio.open_nursery() as nursery:
            nursery.start_soon(timers.run)
            for key, seconds in {"sooner": 9, "later": 2, "stopped": 3, "a": 4, "b": 4}.items():
                set_timer(key, seconds)
            await trio.sleep(1)
            for key, seconds in {"sooner": 0.5, "later": 5, "stopped": None}.items():
                set_timer(key, seconds)
            await trio.sleep(20)
            nursery.cancel_scope.cancel()
        return rung

    rung = trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))
    assert rung == [("sooner", 1.5), ("a", 4), ("b", 4), ("later", 6)]


def test_a_timer_that_is_set_again_and_again_takes_no_more_memory():
    now, rung = 0, []
    timers = Timers(lambda: now)
    timers.set("first", 1, functools.partial(rung.append, "first"))
    for number in range(1000):
        timers.set("move", 2, functools.partial(rung.append, number))
    assert len(timers._heap) < 20
    timers.ring_next()
    assert rung == []
    while (now := timers.next_deadline()) < math.inf:
        timers.ring_next()
    assert rung == ["first", 999]
