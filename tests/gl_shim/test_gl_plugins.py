"""Plug-ins that find GL before the shim, and captures that look as if one had."""
import os

import pytest

from gl_support import NO_SAMPLES, PROGRAMS, check_scene, warnings
from harness import execute, profile

HOST = PROGRAMS / "gl_plugin_host"
DEEP = {"PLUGIN_FLAGS": os.RTLD_DEEPBIND | os.RTLD_NOW}


@pytest.mark.parametrize("route", ["linked", "dlsym", "getproc"])
def test_a_deeply_bound_plugin_is_counted(tmp_path, route):
    command = [HOST, PROGRAMS / "libgl_scene_plugin.so", route, "surfaceless", "es2"]
    check_scene(profile(tmp_path, *command, settings=NO_SAMPLES, env=DEEP),
                execute(*command, env=DEEP), "eglSwapBuffers")


@pytest.mark.parametrize("flags", [os.RTLD_DEEPBIND | os.RTLD_NOW, os.RTLD_DEEPBIND | os.RTLD_LAZY,
                                   os.RTLD_LAZY])
def test_so_is_a_library_that_it_brings_in(tmp_path, display, flags):
    run = profile(tmp_path, HOST, PROGRAMS / "libgl_frames_plugin.so", "made_again",
                  settings=NO_SAMPLES, env={"PLUGIN_FLAGS": flags})
    assert run.calls("glXSwapBuffers") == 30 and run.calls("glRectf") == 600
    assert "partial" not in warnings(run)


@pytest.mark.parametrize("case, settings, is_partial", [
    ("no_draws", [], True), ("blits", [], False), ("made_again", ["--flight"], False)])
def test_swaps_without_draws_are_called_partial(tmp_path, display, case, settings, is_partial):
    run = profile(tmp_path, PROGRAMS / "gl_frames", case, settings=[*NO_SAMPLES, *settings])
    assert ("looks partial: it has 30 swaps" in warnings(run)) == is_partial
    assert ("looks partial" in run.stderr) == is_partial
