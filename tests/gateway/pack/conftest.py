import shutil
import subprocess

import pytest


@pytest.fixture
def island():
    """What to put before a command for a network of its own: only loopback, all ports free."""
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("unshare, nsenter or ip is not installed")
    script = "ip link set lo up && echo up && exec cat"
    command = ["unshare", "--map-root-user", "--net", "sh", "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if holder.stdout.readline() != b"up\n":
            pytest.skip("this system allows no network namespace")
        yield ["nsenter", "--target", holder.pid, "--user", "--net", "--preserve-credentials"]
