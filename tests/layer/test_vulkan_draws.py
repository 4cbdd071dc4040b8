"""GPU time of single draws, and pipeline statistics."""
import pytest

from harness import tolerance
from vulkan_support import (CANVAS, SITUATIONS, check_scenario, lavapipe_situations, run_bare,
                            run_on_fake, run_profiled)

PER_DRAW = ["--gpu", "draw"]
ARM = 0x13b5


@pytest.mark.parametrize("situation", lavapipe_situations(), ids=str)
def test_situation_passes_validation_with_everything_on(tmp_path, situation):
    # The validation layer does not know that a multiview timestamp fills a query for each view.
    per_draw = [] if "multiview" in situation.scenario else PER_DRAW
    check_scenario(tmp_path, situation.scenario, situation.passes | CANVAS, *per_draw, "--counters")


@pytest.mark.parametrize("situation", SITUATIONS, ids=str)
def test_each_draw_is_timed_right_or_said_to_be_missing(tmp_path, situation):
    run = run_on_fake(tmp_path, situation.scenario, *PER_DRAW, "--counters")
    assert run.passes() == situation.passes | CANVAS
    light = run.pipelines().get("light", {"draws": 0, "ms": 0})
    assert light["ms"] == pytest.approx(light["draws"] * 0.001, abs=0.0006)
    dropped = run.report["gpu"]["dropped"]
    assert light["draws"] + dropped == situation.executed_draws
    # A stamp in a secondary that may run twice within a pass cannot be reset in between.
    assert dropped == 0 or "secondary" in situation.scenario or "multiview" in situation.scenario
    assert run.warns("draws") == (dropped > 0)


def test_scripted_draws_are_summed_by_pipeline(tmp_path, display):
    run = run_on_fake(tmp_path, "scripted_frames", *PER_DRAW, valid_bits=36, period_ns=52.0833,
                      wrap_after_ms=100)
    assert [(label, entry["draws"], pytest.approx(entry["ms"], rel=0.001))
            for label, entry in run.pipelines().items()] == [
        ("heavy", 80, 74), ("scramble", 20, 20), ("light", 80, 8)]
    gpu = run.report["gpu"]
    assert gpu["draws_trusted"]
    assert gpu["busy_ms"] == pytest.approx(102, rel=0.001)
    assert (gpu["pipelines_created"], gpu["pipelines_first_used"]) == (3, 3)
    assert gpu["costliest_draws"][0] == {
        "label": "heavy", "hash": run.pipelines()["heavy"]["hash"], "frame": 7, "pass": "scene",
        "index": 5, "ms": pytest.approx(2.9, rel=0.001)}


def test_alternating_draws_go_to_the_right_pipelines(tmp_path):
    runs = [run_profiled(tmp_path, scenario, *PER_DRAW).pipelines()
            for scenario in ["alternating_draws", "alternating_draws heavy_first dynamic"]]
    for pipelines in runs:
        assert pipelines["heavy"]["draws"] == pipelines["light"]["draws"] == 30
    hashes = [(pipelines["heavy"]["hash"], pipelines["light"]["hash"]) for pipelines in runs]
    assert hashes[0] == hashes[1]
    assert len(set(hashes[0])) == 2
    with tolerance():
        for pipelines in runs:
            assert pipelines["heavy"]["ms"] > 3 * pipelines["light"]["ms"]


def test_on_many_tiles_lavapipes_draws_still_go_to_the_right_pipelines(tmp_path):
    run = run_profiled(tmp_path, "alternating_draws large", *PER_DRAW)
    assert run.report["gpu"]["draws_trusted"]
    with tolerance():
        assert run.pipelines()["heavy"]["ms"] > 3 * run.pipelines()["light"]["ms"]


def test_the_flushes_that_lavapipe_needs_are_not_charged_to_draws(tmp_path):
    run = run_on_fake(tmp_path, "alternating_draws large", *PER_DRAW, flush_us=300)
    assert [entry["ms"] for entry in run.pipelines().values()] == pytest.approx([3, 3], rel=0.001)


def test_on_a_tiler_the_report_says_that_draws_cannot_be_trusted(tmp_path):
    run = run_on_fake(tmp_path, "alternating_draws", *PER_DRAW, vendor=ARM)
    assert not run.report["gpu"]["draws_trusted"]
    assert run.warns("tile")


def test_the_capture_does_not_grow_with_the_draws(tmp_path):
    few = run_on_fake(tmp_path, "many_draws few", *PER_DRAW).capture.stat().st_size
    run = run_on_fake(tmp_path, "many_draws", *PER_DRAW)
    assert run.pipelines()["light"]["draws"] == 4 * 50000
    assert run.capture.stat().st_size < few + 20000


GEOMETRY_PASSES = {"covered": 4, "outside": 4, "blur": 4} | CANVAS


def test_counters_match_known_geometry(tmp_path):
    run = check_scenario(tmp_path, "known_geometry", GEOMETRY_PASSES, "--counters")
    # Mesa 22 counts whole blocks of pixels along the edges that clipping makes.
    fragments = run_bare("known_geometry own_query").numbers("own_fragments")[0]
    assert 3 * 64 * 64 <= fragments < 3.5 * 64 * 64
    expected = {"vertices": 4 * 24, "primitives": 4 * 8, "vertex_invocations": 4 * 24,
                "fragment_invocations": 4 * fragments, "compute_invocations": 4 * 2 * 64}
    assert {name: run.report["gpu"]["counters"][name] for name in expected} == expected


def test_counters_give_way_to_the_programs_own_queries(tmp_path):
    run = check_scenario(tmp_path, "known_geometry own_query", GEOMETRY_PASSES, "--counters")
    assert run.facts.numbers("own_vertices") == [9, 9, 9]
    assert run.warns("statistics|counters")


def test_counters_with_constants_for_stages_that_have_no_pipeline_yet(tmp_path):
    """Beginning a query at that point crashes the lavapipe of Mesa 22 and 25."""
    check_scenario(tmp_path, "constants_for_all_stages", {"scene": 1, "blur": 1} | CANVAS,
                   "--counters")


def test_counters_that_the_device_lacks_are_not_shown_as_zero(tmp_path):
    run = run_on_fake(tmp_path, "known_geometry", "--counters", statistics=0)
    assert run.passes() == GEOMETRY_PASSES
    assert not run.report["gpu"].get("counters")
    assert run.warns("statistics|counters")


def test_without_gpu_timing_calls_are_still_counted(tmp_path):
    run = run_on_fake(tmp_path, "resubmit", "--gpu", "off")
    assert (run.report.get("gpu") or {}).get("busy_ms") is None
    assert not run.dump.all_spans
