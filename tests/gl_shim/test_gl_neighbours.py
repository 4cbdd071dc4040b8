"""drawprof before and after the preloaded libraries of other makers."""
import re
from functools import cache
from pathlib import Path

import pytest

from gl_support import PROGRAMS, check_scene, warnings
from harness import LIBRARY, Run, execute
from hud_support import show

pytestmark = pytest.mark.usefixtures("display")
LINKED_GLX = ("gl_scene_libGL", "linked", "glx", "compat")
OPENED_GLX = ("gl_scene", "dlsym", "glx", "core")
LINKED_EGL = ("gl_scene_libOpenGL", "linked", "x11", "core")
ASKED_EGL = ("gl_scene", "getproc", "x11", "es3")


def installed(*names):
    return next(path for name in names for path in Path("/usr/lib").glob(f"*/{name}"))


MANGOHUD = [installed("mangohud/libMangoHud_dlsym.so"),
            installed("mangohud/libMangoHud_opengl.so", "mangohud/libMangoHud.so")]


def tracer_for(scene):
    return installed(f"apitrace/wrappers/{'glx' if 'glx' in scene else 'egl'}trace.so")


def swap_of(scene):
    return "glXSwapBuffers" if "glx" in scene else "eglSwapBuffers"


@cache
def run_alone(scene):
    return execute(PROGRAMS / scene[0], *scene[1:])


def run_preloaded(folder, scene, *libraries):
    capture = folder / "run.dprof"
    result = execute(PROGRAMS / scene[0], *scene[1:], env={
        "LD_PRELOAD": ":".join(map(str, libraries)), "DRAWPROF_OUT": capture,
        "DRAWPROF_SAMPLE": "off", "HOME": folder, "TRACE_FILE": folder / "run.trace"})
    return Run(capture, result.stdout, result.stderr)


@pytest.mark.parametrize("scene", [LINKED_GLX, OPENED_GLX, ASKED_EGL], ids=" ".join)
def test_overlay_after_drawprof_runs_and_changes_no_count(tmp_path, scene):
    run = run_preloaded(tmp_path, scene, LIBRARY, *MANGOHUD)
    check_scene(run, run_alone(scene), swap_of(scene))
    assert "MANGOHUD" in run.stderr
    assert "LD_PRELOAD" not in warnings(run)


def test_overlay_before_drawprof_that_keeps_the_swaps_is_named(tmp_path):
    run = run_preloaded(tmp_path, LINKED_EGL, *MANGOHUD, LIBRARY)
    assert run.stdout == run_alone(LINKED_EGL).stdout
    assert (run.calls("glDrawArrays"), run.calls("glDrawElements")) == (15, 20)
    assert f"{MANGOHUD[1].name} comes before drawprof in LD_PRELOAD" in warnings(run)


def test_overlay_before_drawprof_that_keeps_all_look_ups_does_no_harm(tmp_path):
    run = run_preloaded(tmp_path, OPENED_GLX, *MANGOHUD, LIBRARY)
    assert run.stdout == run_alone(OPENED_GLX).stdout


@pytest.mark.parametrize("first", ["drawprof", "tracer"])
@pytest.mark.parametrize("scene", [LINKED_GLX, OPENED_GLX, ASKED_EGL], ids=" ".join)
def test_tracer_and_drawprof_each_see_every_call(tmp_path, scene, first):
    order = [LIBRARY, tracer_for(scene)]
    run = run_preloaded(tmp_path, scene, *(order if first == "drawprof" else reversed(order)))
    assert run.stdout == run_alone(scene).stdout
    assert (run.calls("glDrawArrays"), run.calls("glDrawElements")) == (15, 20)
    assert run.calls(swap_of(scene)) == run.report["frames"]["count"] == 5
    assert run.passes() == {"64x64 RGBA": 6, "96x80 window": 5, "upload": 5}
    assert ("comes before drawprof" in warnings(run)) == (first == "tracer")

    traced = execute("apitrace", "dump", "--color=never", tmp_path / "run.trace").stdout
    assert [traced.count(f" {name}(") for name in ["glDrawElements", swap_of(scene)]] == [20, 5]


@pytest.mark.parametrize("neighbour", [MANGOHUD, [tracer_for(OPENED_GLX)]],
                         ids=["overlay", "tracer"])
def test_panel_and_draw_times_before_a_neighbour(tmp_path, neighbour):
    run = show(tmp_path, "gl", "--gpu", "draw", snapshot=0, core=1,
               env={"LD_PRELOAD": ":".join(map(str, neighbour)), "HOME": tmp_path,
                    "TRACE_FILE": tmp_path / "run.trace"})
    assert re.search("MANGOHUD|apitrace: tracing", run.stderr) and not run.refusals()
    assert run.report["frames"]["count"] == 4
    assert run.report["overhead"]["hud_ms"] > 0
