"""CPU time that is planted in the fake driver's calls is found again, exactly or by sampling."""
import pytest

from harness import tolerance
from vulkan_support import run_on_fake

PLANTED_NS = {"draw": 9000, "descriptors": 5000, "constants": 1000, "pipeline": 2500}


def run_planted(folder, scenario, zones):
    """Returns the stages of the thread, and their shares as reported and as the driver saw them."""
    run = run_on_fake(folder, scenario, "--zones", zones,
                      **{f"{stage}_ns": ns for stage, ns in PLANTED_NS.items()})
    thread = run.thread("vulkan-scenario")
    reported = {stage: 100 * thread["stages"][stage]["ms"] / thread["ms"] for stage in PLANTED_NS}
    true = {stage: 100 * float(run.facts[f"{stage}_ms"]) / thread["ms"] for stage in PLANTED_NS}
    return run.report["stages"], reported, true


def test_sampled_calls_find_each_stages_share_within_three_points(tmp_path):
    stages, reported, true = run_planted(tmp_path, "busy_recording", "light")
    assert stages["draw"]["lead_in_ms"] is None
    with tolerance():
        assert reported == pytest.approx(true, abs=3)


def test_timed_calls_find_it_within_a_point_and_a_half(tmp_path):
    stages, reported, true = run_planted(tmp_path, "busy_recording briefly", "exact")
    assert stages["draw"]["lead_in_ms"] > 0
    with tolerance():
        assert reported == pytest.approx(true, abs=1.5)


def test_sampled_calls_still_catch_one_long_call(tmp_path):
    run = run_on_fake(tmp_path, "resubmit", "--zones", "light", draw_ns=60e6)
    draws = [ms for command, ms in run.dump.slow_calls if command == "vkCmdDraw"]
    assert len(draws) <= 3
    with tolerance():
        assert len(draws) == 3  # each needs a sample
        assert sum(draws) == pytest.approx(float(run.facts["draw_ms"]), rel=0.25)


@pytest.mark.parametrize("draw_ns, is_light", [(0, True), (100000, False)])
def test_auto_samples_calls_only_where_timing_would_cost_too_much(tmp_path, draw_ns, is_light):
    run = run_on_fake(tmp_path, "busy_recording briefly", draw_ns=draw_ns)
    with tolerance():
        assert (run.report["stages"]["draw"]["lead_in_ms"] is None) == is_light
