"""Fuzzes one target with atheris, as in: python -m tests.fuzz pipe corpus --minutes 3

The corpus grows in FOLDER/TARGET. For each place that raises what is not our own error, the input
and the traceback go to FOLDER/found, and the fuzzing goes on.
"""

import argparse
import sys
import traceback
from pathlib import Path

import atheris

from .mutation import mutate

# The import hook stays, since plugins load only when they are used.
atheris.instrument_imports(include=["turnwire"]).__enter__()


def main():
    from .targets import TARGETS

    parser = argparse.ArgumentParser("python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=3)
    options = parser.parse_args()
    check, seeds = TARGETS[options.target]
    corpus, found = options.folder / options.target, options.folder / "found"
    for folder in (corpus, found):
        folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)

    def try_one(data):
        try:
            check(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            name = f"{options.target}-{Path(place.filename).stem}-{place.lineno}"
            if not (found / name).exists():
                (found / name).write_bytes(data)
                (found / f"{name}.txt").write_text(traceback.format_exc(), errors="replace")

    flags = [f"-max_total_time={options.minutes * 60:.0f}", f"-artifact_prefix={found}/"]
    flags += [f"-max_len={max(path.stat().st_size for path in corpus.iterdir())}"]
    flags += ["-timeout=60", "-print_final_stats=1", "-close_fd_mask=3"]
    atheris.Setup(
        [sys.argv[0], str(corpus), *flags],
        try_one,
        custom_mutator=lambda data, size, seed: mutate(data, size, seed, atheris.Mutate),
    )
    atheris.Fuzz()


main()
