"""Each way of recording and submitting is counted and timed exactly, and comes to no harm."""
import pytest

from harness import drawprof
from vulkan_support import (CANVAS, check_scenario, lavapipe_situations, run_bare, run_profiled,
                            scene_passes, validation)


@pytest.mark.parametrize("situation", lavapipe_situations(), ids=str)
def test_situation_is_reported_exactly(tmp_path, situation):
    run = check_scenario(tmp_path, situation.scenario, situation.passes | CANVAS)
    assert run.calls("vkCmdDraw") == situation.recorded_draws


def test_validation_would_see_a_hazard(tmp_path):
    run = run_profiled(tmp_path, "hazard", env=validation())
    assert any("WRITE-AFTER-WRITE" in message for message in run.facts.messages)


def test_each_recording_thread_has_its_own_calls(tmp_path):
    names = [f"recorder {number}" for number in range(1, 5)]
    run = check_scenario(tmp_path, "threads", dict.fromkeys(names, 10) | CANVAS)
    assert [run.thread(name)["stages"]["draw"]["count"] for name in names] == [50, 100, 150, 200]
    assert run.thread("vulkan-scenario")["stages"]["submit"]["count"] == 42


def test_several_instances_and_devices(tmp_path):
    run = check_scenario(tmp_path, "several_devices", {"dispatch": 7, "third": 10, "fourth": 40})
    assert len({span.queue for span in run.dump.all_spans}) == 4


def work_by_kind(run):
    return sorted((entry["kind"], entry["count"]) for entry in run.report["gpu"]["passes"]
                  if entry["kind"] != "barriers")


def test_without_any_feature_work_is_named_for_what_it_is(tmp_path):
    run = run_profiled(tmp_path, "no_extra_feature", env=validation())
    run.assert_no_messages()
    run.assert_exact_calls()
    assert run.facts["pixels"] == run_bare("no_extra_feature")["pixels"]
    assert run.report["gpu"]["dropped"] == 0
    assert work_by_kind(run) == [("dispatch", 10), ("pass", 10), ("transfer", 12)]
    [name] = set(run.passes()) - {"dispatch", "transfer"}
    assert "64x64" in name and "B8G8R8A8" in name


def test_a_pass_a_dispatch_or_a_label_ends_a_run_of_transfers(tmp_path):
    run = run_profiled(tmp_path, "transfer_runs dynamic")
    passes = run.passes()
    assert (passes.pop("transfer"), passes.pop("named"), passes.pop("dispatch")) == (4, 1, 1)
    [name] = set(passes) - set(CANVAS)
    assert "64x64" in name and "B8G8R8A8" in name


def test_labels_stay_text(tmp_path):
    run = run_profiled(tmp_path, "awkward_labels")
    passes = run.passes()
    assert passes['"quoted" \\ café %s'] == passes["after"] == 1
    assert sum(passes.values()) == 6
    text = drawprof("report", run.capture, "--all").stdout
    assert "erase" in text and "\x1b" not in text + run.stderr


@pytest.mark.parametrize("scenario, frames, submitted, canvases", [
    ("frames_in_flight", 30, 30, 1),
    ("swapchain_recreated", 40, 40, 1),
    ("device_recreated", 60, 60, 2),
    ("two_windows", 30, 40, 1),
])
def test_frames_are_counted(tmp_path, display, scenario, frames, submitted, canvases):
    passes = scene_passes(submitted) | {"show": submitted} | dict.fromkeys(CANVAS, canvases)
    run = check_scenario(tmp_path, scenario, passes)
    assert run.report["frames"]["count"] == frames
    if frames == submitted:
        assert [span.frame for span in run.dump.spans("scene")] == list(range(frames))
