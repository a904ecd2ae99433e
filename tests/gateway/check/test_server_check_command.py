import re

import pytest

from tests.support.programs import TURNWIRE, run


def test_our_own_server_passes_and_ends_its_game(stage, tmp_path):
    server = stage.turnwire("serve", "kierki", "-p", 0, "-t", 0.5, "--seed", 1)
    done = run([*TURNWIRE, "check", "kierki", "--connect", f":{server.port}"], cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "19 passed"), done.stdout
    server.process.stdout.read()
    assert server.status() == 0
    assert not list(tmp_path.iterdir())


def test_a_failure_comes_with_a_recording_that_show_opens(stage, tmp_path):
    check = stage.turnwire("check", "kierki", "--connect", f"127.0.0.1:{stage.port}", cwd=tmp_path)
    stage.accept().send("Welcome\x1b[2J\r\n")
    assert check.status() == 1
    report = check.process.stdout.read().decode()
    assert r"the server sent Welcome\x1b[2J" in report
    assert report.endswith("\n1 failed, 18 not checked\n")
    shown = run([*TURNWIRE, *re.search(r"See: turnwire (.*)", report)[1].split()], cwd=tmp_path)
    assert shown.returncode == 0
    assert "Welcome" in shown.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sheep"], "there is no check for sheep servers"),
        (["kierki", "--seed", 1], "--seed is only for checking a bot"),
        (["kierki", "--recordings", __file__], "takes a folder"),
        (["kierki", "--skip", "split,scores"], "'scores' is not a point that --skip can leave out"),
        (["kierki", "--", "bot"], "either"),
    ],
)
def test_wrong_use(stage, words, message):
    done = run([*TURNWIRE, "check", "--connect", f"127.0.0.1:{stage.port}", *words])
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
