from tests.support.programs import benchmark


def test_the_benchmark_runs():
    assert benchmark("growth", "--scale", 0.001).count(" ms ") == 36
