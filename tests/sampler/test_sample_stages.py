"""A sample whose stack does not reach a wrapper has the stage of the moment at which it was taken.

A rule claims only samples that lie in no API call, so its time tells how they were attributed.
"""
import pytest

from harness import tolerance
from sampler_support import FOLDER, both_sources, sample, time_under

SHORT_CALLS = 100_000
LONG_CALLS = 200_000_000  # some 80 ms, of which the last round of up to 6 ms is read too late


def shares_outside_calls(folder, source, rounds, *settings):
    """Of the samples in the program's function and in the driver's."""
    rules = folder / "rules.ini"
    rules.write_text("[program]\nmatch = program_work\n[driver]\nmatch = driver_work\n")
    run = sample(folder, rounds, source=source, settings=["--stages", rules, *settings],
                 program=FOLDER / "deep_calls" / "deep-calls")
    [thread] = run.report["threads"]
    shares = []
    for name in ("program", "driver"):
        sampled_ms = time_under(run.stacks, "[incomplete stack]", f"{name}_work")
        with tolerance():
            assert sampled_ms > 50
        shares.append(thread["stages"].get(name, {"ms": 0})["ms"] / sampled_ms)
    return shares


@both_sources
def test_the_programs_work_is_not_taken_for_a_call_that_follows_it(tmp_path, source):
    program, _ = shares_outside_calls(tmp_path, source, SHORT_CALLS)
    with tolerance():
        assert program == pytest.approx(1, abs=0.05)


def test_a_timer_knows_the_call_however_short_it_is(tmp_path):
    _, driver = shares_outside_calls(tmp_path, "timer", SHORT_CALLS)
    assert driver == 0


@pytest.mark.parametrize("zones", ["exact", "light"])
def test_perf_knows_a_call_that_is_still_open(tmp_path, zones):
    _, driver = shares_outside_calls(tmp_path, "perf", LONG_CALLS, "--zones", zones)
    with tolerance():
        assert driver < 0.3
