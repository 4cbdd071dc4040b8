"""What ends a frame in Vulkan, and which work it shows."""
import pytest

from vulkan_support import Surface, lavapipe_situations, run_profiled

MODES = [(), ("--gpu", "off"), ("--gpu", "draw"), ("--zones", "light")]
CANVAS_BYTES = 64 * 64 * 4


def draws(run):
    return [work.draws for work in run.dump.work]


@pytest.mark.parametrize("settings", MODES, ids=" ".join)
def test_work_counts_for_the_frame_that_submits_it(tmp_path, display, settings):
    run = run_profiled(tmp_path, "recorded_ahead", *settings)
    assert draws(run) == [1, 2, 3, 4, 5, 6] * 2
    set_up = [CANVAS_BYTES] + [0] * 11
    assert [work.upload_bytes - more for work, more in zip(run.dump.work, set_up)] == [
        4, 8, 12, 16, 20, 24] * 2


@pytest.mark.parametrize("settings", MODES, ids=" ".join)
def test_secondaries_and_multi_draws_count_each_time_they_run(tmp_path, display, settings):
    run = run_profiled(tmp_path, "recorded_once", *settings)
    assert draws(run) == [2 * (3 + 4) * times for times in range(6)]
    assert (sum(run.dump.called_draws), run.calls("vkCmdDrawIndirect")) == (3 + 4, 2)


@pytest.mark.parametrize("situation", lavapipe_situations(), ids=str)
def test_frames_hold_all_executed_draws(tmp_path, situation):
    run = run_profiled(tmp_path, situation.scenario, "--frame-end", "submit", "--gpu", "off")
    assert sum(draws(run)) == situation.executed_draws


def test_frames_follow_the_window_with_the_work(tmp_path, display):
    game, empty = run_profiled(tmp_path, "busy_and_empty_window").dump.surfaces
    assert (game.presents, empty.presents) == (30, 87)
    assert game.frames >= 29 and empty.frames <= 2


def test_a_swapchain_or_window_that_is_made_again_is_the_same_surface(tmp_path, display):
    run = run_profiled(tmp_path, "swapchain_recreated")
    assert run.dump.surfaces == [Surface(208, 208, 40, 40)]


@pytest.mark.parametrize("frame_end, expected", [
    ("auto", []), ("submit", [0, *[3] * 10, 0]), ("flush", [0, *[6] * 5, 0])])
def test_frame_end_gives_frames_without_a_window(tmp_path, frame_end, expected):
    """The first and the last are the canvas's set-up and its readback."""
    run = run_profiled(tmp_path, "offscreen", "--frame-end", frame_end)
    assert run.report["frames"]["count"] == len(expected)
    assert draws(run) == expected
    assert run.warns(f"Frames end at .*--frame-end {frame_end}") == bool(expected)
    assert [work.readback_bytes for work in run.dump.work[-1:]] == [CANVAS_BYTES] * bool(expected)


def test_with_frames_at_submits_a_present_ends_none(tmp_path, display):
    run = run_profiled(tmp_path, "frames_in_flight", "--frame-end", "submit")
    assert run.report["frames"]["count"] == run.calls("vkQueueSubmit")
    assert run.dump.surfaces == [Surface(208, 208, 30, 0)]
