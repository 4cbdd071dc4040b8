"""With --flight draws have no wrappers, and passes, frames and the main window are still found."""
import pytest

from gl_support import NO_SAMPLES, PROGRAMS, profile_case, profile_unchanged_case
from harness import execute, profile, tolerance
from vulkan_support import Dump

FLIGHT = ("--flight",)


@pytest.mark.parametrize("program, route", [("gl_scene", "getproc"), ("gl_scene_libGL", "linked")])
def test_only_the_hot_calls_go_unseen(tmp_path, display, program, route):
    command = [PROGRAMS / program, route, "glx", "compat"]
    run = profile(tmp_path, *command, settings=(*NO_SAMPLES, *FLIGHT))
    assert run.stdout == execute(*command).stdout
    assert not {"glDrawArrays", "glUniform4f", "glUseProgram", "glBindBuffer"} & set(
        run.report["calls"])
    assert (run.calls("glLinkProgram"), run.calls("glTexSubImage2D")) == (1, 5)
    assert run.report["frames"]["count"] == 5


@pytest.mark.parametrize("driver", ["iris", "panfrost"])
def test_gpu_time_is_found_without_seeing_a_draw(tmp_path, driver):
    run = profile_case(tmp_path, "vsync", "es3", settings=FLIGHT, env={
        "FAKE_GLES": PROGRAMS / "libfake_gles.so", "FAKE_PROFILE": driver, "FAKE_GLES_COUNTS": 1,
        "FAKE_REFRESH_HZ": 75})
    assert "forced_flushes 0" in run.stdout and "blocked_polls 0" in run.stdout
    with tolerance():
        assert run.report["gpu"]["busy_ms"] == pytest.approx(2 * 20, rel=0.15)


@pytest.mark.parametrize("case", ["display_lists", "begin_end", "list_with_query",
                                  "chosen_names_later", "pinned_memory"])
def test_the_program_is_undisturbed(tmp_path, case):
    profile_unchanged_case(tmp_path, case, settings=FLIGHT)


def test_flushes_of_unseen_draws_end_frames(tmp_path, display):
    run = profile(tmp_path, PROGRAMS / "gl_frames", "single_buffer",
                  settings=(*NO_SAMPLES, *FLIGHT))
    assert run.report["frames"]["count"] == 30


def test_a_toolbar_ends_no_frame(tmp_path, display):
    run = profile(tmp_path, PROGRAMS / "gl_frames", "toolbar", settings=(*NO_SAMPLES, *FLIGHT))
    with tolerance():
        assert [surface.frames for surface in Dump(run.capture).surfaces] == [30, 0]
