"""With --flight the hot commands are the driver's own, and the rest is recorded as ever."""
import csv

import pytest

from harness import drawprof, tolerance
from vulkan_support import fake_driver, run_bare, run_profiled, validation

HOT = ("vkCmdDraw", "vkCmdBind", "vkCmdPushConstants", "vkCmdSet")


@pytest.mark.parametrize("scenario", ["secondary_contents", "suspended"])
def test_only_the_hot_calls_go_unseen(tmp_path, scenario):
    run = run_profiled(tmp_path, scenario, "--flight", env=validation())
    run.assert_no_messages()
    assert run.facts["pixels"] == run_bare(scenario)["pixels"]
    assert not [name for name in run.report["calls"] if name.startswith(HOT)]
    for name in ["vkQueueSubmit", "vkCreateGraphicsPipelines", "vkBeginCommandBuffer"]:
        assert run.calls(name) == run.facts.calls()[name]
    assert run.report["gpu"]["busy_ms"] > 0 == run.report["gpu"]["dropped"]


def test_asking_for_the_times_of_draws_keeps_their_wrappers(tmp_path):
    run_profiled(tmp_path, "resubmit", "--flight", "--gpu", "draw",
                 env=fake_driver()).assert_exact_calls()


def test_frames_follow_the_window_with_the_work(tmp_path, display):
    game, empty = run_profiled(tmp_path, "busy_and_empty_window", "--flight").dump.surfaces
    with tolerance():
        assert game.frames >= 27 and empty.frames <= 8


def test_the_seconds_hold_every_frame(tmp_path, display):
    run = run_profiled(tmp_path, "frames_in_flight", "--keep", "60", "--interval", "100")
    seconds = list(csv.DictReader(drawprof("export", "seconds", run.capture).stdout.splitlines()))
    assert sum(int(second["Frames"]) for second in seconds) == 30
