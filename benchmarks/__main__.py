"""All benchmarks in one table. Each also runs by itself, as `python -m benchmarks.load` does."""

import argparse
import itertools

from . import (
    against_socha,
    endless_stream,
    fallback_delay,
    growth,
    large_recording,
    load,
    match_speed,
    move_latency,
    proxy_latency,
    start_up,
    web_latency,
)
from .table import print_table

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--mitmdump", default="mitmdump", help="mitmproxy's program (%(default)s)")
print_table(
    itertools.chain(
        move_latency.rows(),
        fallback_delay.rows(),
        web_latency.rows(),
        proxy_latency.rows(mitmdump=parser.parse_args().mitmdump),
        start_up.rows(),
        endless_stream.rows(),
        against_socha.rows(),
        load.rows(),
        match_speed.rows(),
        growth.rows(),
        large_recording.rows(),
    )
)
