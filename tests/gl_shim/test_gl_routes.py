"""One scene gives the same counts and pixels however it reaches GL."""
import subprocess
import time

import pytest

from gl_support import NO_SAMPLES, PROGRAMS, check_scene
from harness import LIBRARY, Run, execute, profile


def check_command(folder, program, *arguments, swap, env=None):
    command = [PROGRAMS / program, *arguments]
    check_scene(profile(folder, *command, settings=NO_SAMPLES, env=env),
                execute(*command, env=env), swap)


@pytest.mark.parametrize("program, route, platform, context", [
    ("gl_scene_libGL", "linked", "glx", "compat"),
    ("gl_scene_libOpenGL", "linked", "surfaceless", "core"),
    ("gl_scene_libGLESv2", "linked", "x11", "es2"),
    ("gl_scene", "dlsym", "glx", "core"),
    ("gl_scene", "dlsym", "x11", "compat"),
    ("gl_scene", "dlsym", "surfaceless", "es3"),
    ("gl_scene", "default", "glx", "compat"),
    ("gl_scene", "default", "surfaceless", "es2"),
    ("gl_scene", "getproc", "glx", "es2"),
    ("gl_scene", "getproc-arb", "glx", "core"),
    ("gl_scene", "getproc", "surfaceless", "no-error"),
    ("gl_scene", "getproc", "x11", "es3"),
])
def test_route(tmp_path, display, program, route, platform, context):
    check_command(tmp_path, program, route, platform, context,
                  swap="glXSwapBuffers" if platform == "glx" else "eglSwapBuffers")


def test_plugin_that_links_gl_into_a_local_scope(tmp_path):
    check_command(tmp_path, "gl_plugin_host", PROGRAMS / "libgl_scene_plugin.so", "linked",
                  "surfaceless", "es2", swap="eglSwapBuffers")


@pytest.mark.parametrize("platform, swap", [("glx", "glXCopySubBufferMESA"),
                                            ("surfaceless", "eglSwapBuffersWithDamageKHR"),
                                            ("surfaceless", "eglSwapBuffersWithDamageEXT")])
def test_other_swaps_end_frames(tmp_path, display, platform, swap):
    check_command(tmp_path, "gl_scene", "getproc", platform, "core", swap, swap=swap)


def test_wayland(tmp_path):
    weston = subprocess.Popen(["weston", "--backend=headless-backend.so", "--socket=wl",
                               "--shell=fullscreen-shell.so", "--no-config"],
                              stderr=subprocess.DEVNULL)
    try:
        while not (tmp_path / "wl").exists():
            assert weston.poll() is None, "weston did not start"
            time.sleep(0.02)
        check_command(tmp_path, "gl_scene", "getproc", "wayland", "es3", swap="eglSwapBuffers",
                      env={"WAYLAND_DISPLAY": "wl"})
    finally:
        weston.terminate()
        weston.wait()


def test_preloading_alone_is_enough(tmp_path):
    command = [PROGRAMS / "gl_scene", "dlsym", "surfaceless", "core"]
    capture = tmp_path / "run.dprof"
    result = execute(*command, env={"LD_PRELOAD": LIBRARY, "DRAWPROF_OUT": capture})
    check_scene(Run(capture, result.stdout, result.stderr), execute(*command), "eglSwapBuffers")


def test_program_built_with_address_sanitizer(tmp_path):
    check_command(tmp_path, "gl_scene_asan", "dlsym", "surfaceless", "core", swap="eglSwapBuffers",
                  env={"ASAN_OPTIONS": "detect_leaks=0"})


def test_gl_on_vulkan_is_counted_once(tmp_path, display):
    check_command(tmp_path, "gl_scene_libGL", "linked", "glx", "core", swap="glXSwapBuffers",
                  env={"LIBGL_ALWAYS_SOFTWARE": 1, "MESA_LOADER_DRIVER_OVERRIDE": "zink"})
