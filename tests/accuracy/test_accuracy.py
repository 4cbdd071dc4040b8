"""scripts/accuracy sets fair questions and marks them rightly, and the analysis passes."""
import re
from dataclasses import replace

import pytest

from accuracy.marking import (Answer, Result, StutterResult, mark_cause, mark_function,
                              mark_verdict, meets_target, stutters_meet_target)
from accuracy.runs import Run, read_run, run_real, run_simulated
from accuracy.scenarios import LIMITS, PROFILES, SITES, Stutter, make_scenario
from accuracy.stutters import ROUTINES, make_stutter_scenario
from harness import BUILD, ROOT, execute
from sampler_support import require_source

SCRIPT = [ROOT / "scripts/accuracy", "--build", BUILD]
GUEST_BOUND = make_scenario(LIMITS.index("guest thread"))
VULKAN_SEED, GL_SEED = (next(seed for seed in range(100)
                             if make_stutter_scenario(seed).profile.api == api)
                        for api in ("vulkan", "gl"))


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
                    if (each.profile, each.limit, each.stutters) == (profile, "gpu", []))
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
    stutter = Stutter("file", 30, 90, "game", "load_level")
    elsewhere = {"frame": 10, "excess_ms": 500, "cause": "blocked"}
    there = {"frame": 31, "excess_ms": 90, "cause": "app"}
    assert mark_cause(stutter, [elsewhere]).mark == "unknown"
    assert mark_cause(stutter, [elsewhere, there]).mark == "wrong"
    assert mark_cause(stutter, [there | {"cause": "blocked"}]).mark == "right"


@pytest.mark.parametrize("kind, functions, mark", [
    ("branch", ["grow_table", "memcpy"], "right"),
    ("branch", ["memcpy", "grow_table"], "wrong"),
    ("branch", ["handle_miss", "grow_table"], "wrong"),
    ("branch", [], "unknown"),
    ("lock", ["machine_lock", "grow_table"], "right"),
    ("lock", ["grow_table", "memcpy", "machine_lock"], "right"),
    ("lock", ["grow_table"], "wrong"),
    ("lock", ["machine_lock"], "wrong"),
    ("lock", ["memcpy", "grow_table", "machine_lock"], "wrong"),
])
def test_the_planted_function_comes_first_and_a_lock_has_two_sides(kind, functions, mark):
    hitch = {"frame": 30, "excess_ms": 90, "functions": functions}
    assert mark_function(Stutter(kind, 30, 90, "game", "grow_table"), [hitch]).mark == mark


@pytest.mark.parametrize("wrong_causes, wrong_functions, is_met", [
    (3, 2, True), (3, 3, False), (6, 0, False)])
def test_each_source_has_to_meet_the_target_for_stutters(wrong_causes, wrong_functions, is_met):
    right, wrong = Answer("right", ""), Answer("wrong", "")
    with_timers = [(wrong, right)] * wrong_causes + [(right, wrong)] * wrong_functions
    with_timers += [(right, right)] * (100 - len(with_timers))
    results = [StutterResult(scenario, scenario.stutters[0], *answers)
               for scenario, marks in ((make_stutter_scenario(0), [(right, right)] * 100),
                                       (make_stutter_scenario(1), with_timers))
               for answers in marks]
    assert stutters_meet_target(results) == is_met


@pytest.mark.parametrize("longest_ms, is_spoiled", [(100, False), (15, True), (400, True)])
def test_a_spoiled_stutter_is_known_without_a_report(longest_ms, is_spoiled):
    run = Run(GUEST_BOUND, {"frame_ms": 10, "longest_30_ms": longest_ms}, {})
    assert bool(run.why_stutter_spoiled(Stutter("file", 30, 90, "game"))) == is_spoiled


def test_the_seeds_plant_every_routine_at_every_site():
    stutters = [each for seed in range(200) for each in make_stutter_scenario(seed).stutters]
    assert {(each.kind, each.routine) for each in stutters} == {
        (kind, routine) for kind, routines in ROUTINES.items() for routine in routines}
    assert {(each.thread, each.site) for each in stutters if each.kind.startswith("branch")} == {
        (thread, site) for thread in ("game", "guest", "worker") for site in SITES}
    assert all(30 <= each.ms <= 300 for each in stutters)


@pytest.mark.parametrize("play, seed", [(run_simulated, 0), (run_simulated, 1),
                                        (run_real, VULKAN_SEED), (run_real, GL_SEED)])
def test_a_planted_routine_runs_on_its_thread_and_holds_up_a_frame(tmp_path, play, seed):
    scenario = replace(make_stutter_scenario(seed), samples_all=True)
    if play is run_real:
        require_source(scenario.source)
    scenario.stutters = [replace(each, frame=10 + 10 * place, ms=100)
                         for place, each in enumerate(scenario.stutters)]
    play(BUILD, scenario, tmp_path / "run.dprof")
    run = read_run(BUILD, scenario, tmp_path / "run.dprof")
    folded = execute(BUILD / "bin/drawprof", "export", "folded", tmp_path / "run.dprof").stdout
    recorder = "submit" if scenario.draws_apart else "game"
    for stutter in scenario.stutters:
        thread = stutter.thread.replace("recorder", recorder)
        assert re.search(f"^{thread}\\b.*;{stutter.routine};", folded, re.MULTILINE), stutter
        assert run.measured[f"longest_{stutter.frame}_ms"] >= 40, stutter


@pytest.mark.parametrize("unknown, wrong, points, is_met", [
    (4, 1, -5, True), (5, 1, 0, False), (0, 2, 0, False), (0, 0, -5.1, False), (0, 0, None, False)])
def test_the_target(unknown, wrong, points, is_met):
    marks = ["unknown"] * unknown + ["wrong"] * wrong + ["right"] * (100 - unknown - wrong)
    results = [Result(GUEST_BOUND, Answer(mark, ""), [], 0) for mark in marks]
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
