"""The hook on dlsym and the exports change nothing for the rest of the process."""
import pytest

from gl_support import PROGRAMS
from harness import LIBRARY, execute, report

LOOK_UPS = PROGRAMS / "gl_look_ups"
INTERPOSER = PROGRAMS / "libgl_interposer.so"


def preloading(*libraries):
    return {"LD_PRELOAD": ":".join(map(str, libraries))}


@pytest.mark.parametrize("case", ["without_gl", "local_then_global", "plugin_scope",
                                  "pointer_named_like_function", "closed_library",
                                  "two_implementations"])
def test_look_ups_answer_as_they_do_without_drawprof(case):
    execute(LOOK_UPS, case)
    assert execute(LOOK_UPS, case, env=preloading(LIBRARY)).stderr == ""


def test_export_with_nothing_below_returns_zero():
    execute(LOOK_UPS, "export_with_nothing_below", env=preloading(LIBRARY))


@pytest.mark.parametrize("order", [(LIBRARY, INTERPOSER), (INTERPOSER, LIBRARY)])
def test_next_symbol_is_relative_to_the_real_caller(order):
    execute(LOOK_UPS, "interposed", env=preloading(*order))


def test_another_hook_on_dlsym_still_sees_look_ups():
    execute(LOOK_UPS, "hooked", env=preloading(LIBRARY, PROGRAMS / "libgl_dlsym_hook.so"))


@pytest.mark.parametrize("opens_egl", [None, 1])
@pytest.mark.parametrize("order", [(LIBRARY, INTERPOSER), (INTERPOSER, LIBRARY)])
def test_overlay_and_drawprof_each_see_every_swap_once(tmp_path, order, opens_egl):
    capture = tmp_path / "run.dprof"
    result = execute(PROGRAMS / "gl_scene_libGLESv2", "linked", "surfaceless", "es2",
                     env=preloading(*order) | {"INTERPOSER_OPENS_EGL": opens_egl,
                                               "DRAWPROF_OUT": capture})
    assert result.stdout.count("overlay") == 5
    found = report(capture)
    assert found["calls"]["eglSwapBuffers"]["count"] == 5
    assert "two implementations" not in str(found["warnings"])
