"""A program sees nothing of drawprof in its contexts. The cases are in tests/gl_shim/cases_*.c."""
import pytest

from gl_support import profile_case, profile_fake, profile_unchanged_case, warnings

SURFACE_PASS = "96x80 window"


@pytest.mark.parametrize("context", ["compat", "core", "es1", "es2", "es3"])
def test_pending_error_stays_and_no_other_appears(tmp_path, context):
    assert profile_unchanged_case(tmp_path, "pending_error", context).calls("glGetError") == 2


def test_no_error_context_is_timed(tmp_path):
    run = profile_unchanged_case(tmp_path, "plain_frames", "no-error")
    assert run.passes() == {SURFACE_PASS: 3}


def test_errno_is_left_alone(tmp_path):
    assert profile_fake(tmp_path, "keeps_errno").passes()["upload"] == 3


@pytest.mark.parametrize("case, context, passes", [
    ("own_queries", "core", 6),
    ("chosen_names_first", "compat", 6),
    ("chosen_names_later", "compat", 6),
    ("unused_names_are_no_queries", "core", 6),
    ("deleting_unused_names", "core", 6),
    ("query_buffer", "core", 3),
    ("display_lists", "compat", 4),
    ("begin_end", "compat", 3),
    ("mistake_inside_begin", "compat", 1),
])
def test_program_is_undisturbed_and_every_pass_accounted_for(tmp_path, case, context, passes):
    run = profile_unchanged_case(tmp_path, case, context)
    assert run.passes()[SURFACE_PASS] + run.report["gpu"]["dropped"] == passes
    assert run.report["gpu"]["dropped"] <= 1


@pytest.mark.parametrize("case", ["list_with_half_a_primitive", "list_with_query"])
def test_list_that_cannot_be_followed_ends_gpu_timing_with_a_message(tmp_path, case):
    run = profile_unchanged_case(tmp_path, case)
    assert run.passes() == {SURFACE_PASS: 2}
    assert run.report["frames"]["count"] == 4
    assert "display list" in warnings(run)


def test_invalid_calls_reach_the_driver_and_upset_no_count(tmp_path):
    run = profile_unchanged_case(tmp_path, "invalid_calls")
    assert run.stdout.count("debug message") >= 15
    assert run.calls("glTexSubImage2D") == 3
    assert run.report["stages"]["upload"]["bytes"] == 32 + 12 + 16
    assert not run.report["stages"]["readback"].get("bytes")
    assert run.passes() == {"upload": 1, "16x16 RGBA": 3}


@pytest.mark.parametrize("platform", ["surfaceless", "glx"])
@pytest.mark.parametrize("case, passes", [("several_contexts", 12), ("moving_between_threads", 9),
                                          ("destroyed_while_current", 12),
                                          ("display_reopened", 6)])
def test_each_context_has_its_own_queries(tmp_path, display, case, passes, platform):
    run = profile_case(tmp_path, case, "core", platform)
    assert run.passes() == {SURFACE_PASS: passes}
    assert run.report["gpu"]["dropped"] == 0


def test_last_pass_is_read_before_its_context_goes(tmp_path):
    assert profile_case(tmp_path, "destroyed_with_work_in_flight").passes() == {"256x256 RGBA": 1}


def test_texture_from_a_sharing_context_describes_a_pass(tmp_path):
    assert profile_case(tmp_path, "shared_texture").passes() == {"32x16 RGBA16F": 1}


@pytest.mark.parametrize("zones", ["exact", "light"])
def test_frames_and_contexts_are_followed_after_a_callback_jumps_out_of_a_call(tmp_path, zones):
    run = profile_case(tmp_path, "jump_out_of_calls", "core", settings=("--zones", zones))
    assert run.report["frames"]["count"] == 6
    assert run.passes() == {SURFACE_PASS: 9}
    assert "glDepthFunc seems to have been left" in warnings(run)
    assert "glLinkProgram seems to have been left" in warnings(run)


def test_frames_and_passes_go_on_after_a_jump_out_of_a_swap(tmp_path):
    run = profile_fake(tmp_path, "jump_out_of_swap")
    assert run.report["frames"]["count"] == 6
    assert run.passes() == {"framebuffer 1": 5, "framebuffer 2": 5}
