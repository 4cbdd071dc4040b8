"""The panel in GL and GLES contexts, which must stay as the program left them."""
import re

import pytest

from gl_support import require_context
from harness import execute, profile
from hud_support import PROGRAMS, show

pytestmark = pytest.mark.usefixtures("display")
CHECKSUM = re.compile(r"^[0-9a-f]{12,16}$", re.M)
ES2 = {"MESA_GLES_VERSION_OVERRIDE": "2.0"}
NO_SRGB_CONTROL = {"MESA_EXTENSION_OVERRIDE": "-GL_EXT_sRGB_write_control"}


@pytest.mark.parametrize("options, env", [
    ({}, {}), ({"core": 1}, {}), ({"core": 1, "srgb": 1}, {}), ({"core": 1, "samples": 4}, {}),
    ({"es": 3}, {}), ({"es": 3, "samples": 4}, {}), ({"es": 3, "srgb": 1}, {}),
    ({"es": 3, "srgb": 1}, NO_SRGB_CONTROL), ({"es": 2}, ES2),
    ({"es": 3, "samples": 4}, {"MESA_GLES_VERSION_OVERRIDE": "3.0"})], ids=str)
def test_panel_is_drawn_through_any_state_and_changes_none(tmp_path, options, env):
    run = show(tmp_path, "gl", "--hud-scale", "2", env=env, disturb=1, frames=2, **options)
    run.snapshot().panel(8, 8, 2)
    assert run.facts["es3"] == str(int(options.get("es") == 3))
    assert not run.refusals()


@pytest.mark.parametrize("options, env", [
    ({}, {}), ({"core": 1, "samples": 4}, {}), ({"es": 3}, {}), ({"es": 2}, ES2)], ids=str)
def test_see_through_panel_is_blended_through_any_state_and_changes_none(tmp_path, options, env):
    run = show(tmp_path, "gl", "--hud-opacity", "60", env=env, disturb=1, frames=1, **options)
    panel = run.snapshot().panel(opacity=0.6)
    assert "outline" in panel.inks[3]
    assert not run.refusals() and not run.why_opaque()


@pytest.mark.parametrize("options, env, reason", [
    ({"core": 1, "query": 1}, {}, "query"), ({"core": 1, "subroutine": 1}, {}, "subroutines"),
    ({"core": 1}, {"MESA_GL_VERSION_OVERRIDE": "3.3"}, "4.3")], ids=str)
def test_panel_stays_opaque_where_the_program_would_notice_a_draw(tmp_path, options, env, reason):
    run = show(tmp_path, "gl", "--hud-opacity", "60", env=env, frames=2, **options)
    run.snapshot().panel()
    [why] = run.why_opaque()
    assert reason in why


@pytest.mark.parametrize("options", [{"core": 1}, {"es": 3}], ids=str)
def test_blit_is_not_counted_by_the_programs_query(tmp_path, options):
    show(tmp_path, "gl", query=1, **options).snapshot().panel()


@pytest.mark.parametrize("options, env, reason", [
    ({"es": 3, "samples": 4, "query": 1}, {}, "query"),
    ({"es": 2, "disturb": 1, "deleted": 1}, ES2, "deleted"),
    ({"core": 1, "samples": 4}, {"MESA_GL_VERSION_OVERRIDE": "3.3"}, "multisampled")], ids=str)
def test_panel_steps_aside_where_the_program_would_notice(tmp_path, options, env, reason):
    run = show(tmp_path, "gl", env=env, frames=2, **options)
    run.snapshot().assert_untouched()
    [refusal] = run.refusals()
    assert reason in refusal
    assert run.report["frames"]["count"] == 2


def test_swap_of_a_destroyed_surface_raises_only_the_drivers_own_x_errors(tmp_path):
    without = show(tmp_path, "gl", vanish=1, hud=False).facts.lists["x_error"]
    run = show(tmp_path, "gl", vanish=1)
    assert run.facts.lists["x_error"] == without
    assert "size" in run.refusals()[0]


def run_case(folder, case, context, platform):
    require_context(context)
    command = [PROGRAMS / "hud-gl-cases", case, context, platform]
    run = profile(folder, *command, settings=["--sample", "off", "--hud"])
    # Some end with a checksum of what is left on the surface after a swap, which holds the panel.
    assert CHECKSUM.sub("", run.stdout) == CHECKSUM.sub("", execute(*command).stdout)
    return run


@pytest.mark.parametrize("case, context, platform", [
    *(("pending_error", context, "x11") for context in ["compat", "core", "es2", "es3"]),
    ("plain_frames", "no-error", "x11"),
    *((case, "core", "glx") for case in [
        "own_queries", "unused_names_are_no_queries", "deleting_unused_names", "query_buffer",
        "several_contexts", "moving_between_threads",
        "destroyed_while_current", "display_reopened"]),
    *((case, "compat", "x11") for case in [
        "chosen_names_first", "chosen_names_later", "display_lists", "begin_end",
        "mistake_inside_begin", "invalid_calls"])])
def test_cases_of_the_shim_pass_with_the_panel_on(tmp_path, case, context, platform):
    run = run_case(tmp_path, case, context, platform)
    assert "no panel" not in run.stderr
    assert run.report["overhead"]["hud_ms"] > 0


@pytest.mark.parametrize("case, context, reason", [
    ("pending_error", "es1", "ES 1"), ("list_with_half_a_primitive", "compat", "display list"),
    ("list_with_query", "compat", "display list")])
def test_context_that_cannot_take_the_panel_gets_a_message(tmp_path, case, context, reason):
    [refusal] = [line for line in run_case(tmp_path, case, context, "x11").stderr.splitlines()
                 if line.startswith("drawprof: A window gets no panel")]
    assert reason in refusal
