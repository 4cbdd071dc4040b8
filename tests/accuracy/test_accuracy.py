"""scripts/accuracy sets fair questions and marks them rightly, and the analysis passes."""
from dataclasses import replace

import pytest

from accuracy.marking import Answer, Result, mark_hitch, mark_verdict, meets_target
from accuracy.runs import Run, read_run, run_real, run_simulated
from accuracy.scenarios import LIMITS, PROFILES, make_scenario
from harness import BUILD, ROOT, execute

SCRIPT = [ROOT / "scripts/accuracy", "--build", BUILD]
GUEST_BOUND = make_scenario(LIMITS.index("guest thread"))


def test_the_seeds_cover_every_kind():
    scenarios = [make_scenario(seed) for seed in range(1000)]
    pairs = {(each.limit, each.pacing) for each in scenarios}
    assert len(pairs) == 7 * 5 - 1 and ("paced", "none") not in pairs
    assert len({(each.profile, each.threads, each.source) for each in scenarios}) == 8 * 3 * 3


def test_no_second_limit_is_near_the_first():
    for scenario in map(make_scenario, range(1000)):
        work = {"guest": scenario.guest_ms, "program": scenario.program_ms,
                "driver": scenario.driver_ms, "gpu": scenario.gpu_ms}
        limit_ms = work.pop(scenario.limit.split()[0], scenario.frame_ms)
        assert limit_ms >= 0.65 * scenario.frame_ms, scenario
        assert max(work.values()) <= 0.9 * scenario.frame_ms, scenario


@pytest.mark.parametrize("seed", range(len(LIMITS)))
def test_a_simulated_capture_holds_its_scenario(tmp_path, seed):
    scenario = make_scenario(seed)
    run_simulated(BUILD, scenario, tmp_path / "first.dprof")
    run = read_run(BUILD, scenario, tmp_path / "first.dprof")
    run_simulated(BUILD, scenario, tmp_path / "second.dprof")
    assert (tmp_path / "first.dprof").read_bytes() == (tmp_path / "second.dprof").read_bytes()
    assert run.why_spoiled is None
    assert run.report["complete"] and "skipped" not in " ".join(run.report["warnings"])
    assert run.report["gpu"]["busy_ms"] == pytest.approx(run.measured["gpu_work_ms"], rel=0.1)


@pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: f"{profile.api}-{profile.name}")
def test_the_program_plays_on_each_fake_driver(tmp_path, profile):
    scenario = next(each for each in map(make_scenario, range(1000))
                    if (each.profile, each.limit, each.hitch) == (profile, "gpu", "none"))
    run_real(BUILD, scenario, tmp_path / "run.dprof")
    run = read_run(BUILD, scenario, tmp_path / "run.dprof")
    present = "vkQueuePresentKHR" if profile.api == "vulkan" else "eglSwapBuffers"
    assert run.report["calls"][present]["count"] == scenario.frames
    assert run.measured["gpu_work_ms"] >= 0.6 * scenario.frames * scenario.gpu_ms


@pytest.mark.parametrize("bound, thread, mark", [
    ("cpu-app", "guest", "right"),
    ("cpu-app", "database", "wrong"),
    ("cpu-driver", "guest", "wrong"),
    ("paced", None, "wrong"),
    ("unknown", None, "unknown"),
])
def test_a_verdict_needs_the_right_bound_and_thread(bound, thread, mark):
    path = [{"what": "app", "thread": "game", "share": 0.3},
            {"what": bound.removeprefix("cpu-"), "thread": thread, "share": 0.7}]
    assert mark_verdict(GUEST_BOUND, {"bound": bound, "path": path}).mark == mark


def test_only_a_hitch_at_the_planted_frame_counts():
    scenario = replace(GUEST_BOUND, hitch="file", hitch_frame=30)
    elsewhere = {"frame": 10, "excess_ms": 500, "cause": "blocked"}
    there = {"frame": 31, "excess_ms": 90, "cause": "app"}
    assert mark_hitch(scenario, [elsewhere]).mark == "unknown"
    assert mark_hitch(scenario, [elsewhere, there]).mark == "wrong"
    assert mark_hitch(scenario, [there | {"cause": "blocked"}]).mark == "right"


@pytest.mark.parametrize("unknown, wrong, points, is_met", [
    (4, 1, -5, True), (5, 1, 0, False), (0, 2, 0, False), (0, 0, -5.1, False), (0, 0, None, False)])
def test_the_target(unknown, wrong, points, is_met):
    marks = ["unknown"] * unknown + ["wrong"] * wrong + ["right"] * (100 - unknown - wrong)
    results = [Result(GUEST_BOUND, Answer(mark, ""), None, 0) for mark in marks]
    results[-1].headroom_points = points
    assert meets_target(results) == is_met


@pytest.mark.parametrize("slowdown, core_wait, is_spoiled", [
    (1.02, 0.02, False), (1.2, 0.02, True), (0.9, 0.02, True), (1, 0.2, True)])
def test_a_spoiled_run_is_known_without_a_report(slowdown, core_wait, is_spoiled):
    measured = {"frame_ms": slowdown * GUEST_BOUND.frame_ms, "core_wait": core_wait}
    assert bool(Run(GUEST_BOUND, measured, {}).why_spoiled) == is_spoiled


def test_fresh_seeds_are_new_each_time():
    first, second = (execute(*SCRIPT, "--simulated", "--seeds", "fresh", "--count", 1,
                             status=None).stdout.split()[4] for _ in range(2))
    assert first != second and int(first.rstrip(",")) >= 2_000_000


def test_kept_captures_are_judged_again_without_a_run(tmp_path):
    command = [*SCRIPT, "--simulated", "--count", 2, "--keep", tmp_path]
    first = execute(*command).stdout
    written_ns = (tmp_path / "0.dprof").stat().st_mtime_ns
    assert execute(*command, "--reuse").stdout == first
    assert (tmp_path / "0.dprof").stat().st_mtime_ns == written_ns
    (tmp_path / "1.dprof").unlink()
    assert "1.dprof was not kept" in execute(*command, "--reuse", status=1).stderr


def test_the_analysis_meets_the_target_on_simulated_captures():
    execute(*SCRIPT, "--simulated", "--seeds", "reporting")
