import pytest

from benchmarks import growth
from tests.support.programs import benchmark


def test_every_case_runs():
    _, *rows = benchmark("growth", "--scale", 0.001).splitlines()
    assert len(rows) > 50
    assert all(row.endswith(": met") for row in rows)


@pytest.mark.parametrize(("power", "verdict", "status"), [(1, "met", 0), (2, "MISSED", 1)])
def test_a_quadratic_case_fails(capsys, power, verdict, status):
    """The clock counts the job's steps, so that the machine's load has no say."""
    steps = []

    def prepare(count):
        return lambda: steps.extend(range(count**power))

    row = growth.measure(("steps", 100, prepare), clock=steps.__len__)
    assert growth.report([row]) == status
    assert capsys.readouterr().out.endswith(f": {verdict}\n")
