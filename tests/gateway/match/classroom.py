"""A folder of ZIPs as a teacher collects it."""

import shlex
import sys
import zipfile
from pathlib import Path

from .support import PATIENT, match

CLIENT = Path(__file__).with_name("client.py").read_text()
PYTHON = f"exec {shlex.quote(sys.executable)} -S"
START = f'#!/bin/sh\n{PYTHON} client.py "$@"\n'
PLAYING = ["Anna", "Ben", "Jörg & <b>Co", "Team Red", "mac", "official"]


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def play_class(root):
    """Eight ZIPs, two of them broken. The results go to `root/results`."""
    (folder := root / "class").mkdir()
    plain = {"start.sh": START, "client.py": CLIENT}
    zips = dict.fromkeys([*PLAYING, "cut off"], plain)
    zips["Ben"] = {f"bot\\{name}": text for name, text in plain.items()}
    zips["mac"] = {f"{top}/{name}": plain[name] for top in ("__MACOSX", "bot") for name in plain}
    from_above = f'{PYTHON} ./pkg/client.py "$@"\n'
    zips["official"] = {"pkg/start.sh": from_above, "pkg/client.py": CLIENT}
    zips["no numpy"] = plain | {"client.py": "import numpy"}
    for name, files in zips.items():
        write_zip(folder / f"{name}.zip", files)
    (folder / "cut off.zip").write_bytes((folder / "Anna.zip").read_bytes()[:300])
    (folder / "marks.txt").touch()
    words = ["piranhas", "--bots", folder, "--games", 1, "--seed", 1, "--jobs", 1, *PATIENT]
    words += ["--out", root / "results", "--record-all"]
    done = match(*words)
    assert done.returncode == 0, done.stderr
    return words, done
