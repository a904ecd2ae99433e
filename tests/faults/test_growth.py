import sys

from tests.support.programs import ROOT, run


def test_the_benchmark_runs():
    done = run([sys.executable, "-m", "benchmarks.growth", "--scale", 0.001], cwd=ROOT)
    assert (done.returncode, done.stdout.count(" ms ")) == (0, 36)
