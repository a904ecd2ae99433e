import contextlib
import os
import signal
import sys
import time
from pathlib import Path

import pytest
import trio

from tests.support.programs import TIMEOUT, posix_only, python_bot
from turnwire.gateway.process.child import StderrTail, open_child

ESCAPE = """
import subprocess, sys
sleeper = [sys.executable, "-c", "import time; time.sleep(60)"]
print(subprocess.Popen(sleeper, start_new_session=True, env={environment}).pid)
"""


async def output_of(code):
    with trio.fail_after(TIMEOUT / 2):
        async with open_child(python_bot(code), StderrTail(100)) as child:
            output = b""
            while data := await child.transport.receive():
                output += data
    return output


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows who has left a group")
def test_a_child_takes_its_descendants_along_and_leaves_its_siblings():
    async def main():
        async with open_child(python_bot("print(input())"), StderrTail(100)) as sibling:
            pid = int(await output_of(ESCAPE.format(environment=None)))
            await sibling.transport.send(b"alive\n")
            assert (await sibling.transport.receive()).startswith(b"alive")
        return pid

    pid = trio.run(main)
    deadline = time.monotonic() + 10
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        while ") Z " not in Path(f"/proc/{pid}/stat").read_text():
            assert time.monotonic() < deadline
            time.sleep(0.02)


@posix_only
def test_the_output_ends_although_an_unmarked_stray_holds_the_pipe():
    os.kill(int(trio.run(output_of, ESCAPE.format(environment={}))), signal.SIGKILL)
