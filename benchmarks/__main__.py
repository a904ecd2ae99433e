"""All benchmarks in one table. Each also runs by itself, as `python -m benchmarks.load` does."""

import argparse
import itertools

from . import (
    against_socha,
    described_cost,
    endless_stream,
    fallback_delay,
    growth,
    large_recording,
    load,
    making_moves,
    match_speed,
    move_latency,
    openspiel_cost,
    playouts,
    proxy_latency,
    starters,
    web_latency,
)
from .rig import add_baseline
from .table import print_table

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--mitmdump", default="mitmdump", help="mitmproxy's program (%(default)s)")
add_baseline(parser)
making_moves.add_socha_2026(parser)
options = parser.parse_args()
print_table(
    itertools.chain(
        move_latency.rows(baseline=options.baseline),
        fallback_delay.rows(),
        web_latency.rows(),
        proxy_latency.rows(mitmdump=options.mitmdump, baseline=options.baseline),
        described_cost.rows(),
        endless_stream.rows(),
        against_socha.rows(),
        making_moves.rows(socha_2026=options.socha_2026),
        playouts.rows(),
        openspiel_cost.rows(),
        starters.rows(),
        load.rows(),
        match_speed.rows(baseline=options.baseline),
        growth.rows(),
        large_recording.rows(),
    )
)
