"""The shim in launch scripts, child processes and real programs."""
import shutil

import pytest

from gl_support import CASES, PROGRAMS, profile_case, profile_fake
from harness import BUILD, DRAWPROF, LIBRARY, drawprof, execute, profile, report

SCENE = [PROGRAMS / "gl_scene", "dlsym", "surfaceless", "core"]


def captures_in(folder):
    return sorted(folder.rglob("*.dprof"))


@pytest.mark.parametrize("command", [
    ["sh", "-c", "echo one | grep -c one | awk '{ print }'"],
    [CASES, "no_drawing", "es2"],
])
def test_process_that_draws_nothing_gets_no_thread_file_or_message(tmp_path, command):
    result = execute(*command, env={"LD_PRELOAD": LIBRARY})
    assert (result.stdout, result.stderr) == (execute(*command).stdout, "")
    assert captures_in(tmp_path) == []


@pytest.mark.parametrize("setting", [{"DRAWPROF_DISABLE": 1}, {"DRAWPROF_API": "vulkan"}])
@pytest.mark.parametrize("command", [
    SCENE, [PROGRAMS / "gl_scene_libOpenGL", "linked", "surfaceless", "core"]])
def test_preloaded_but_turned_off(tmp_path, setting, command):
    assert execute(*command, env={"LD_PRELOAD": LIBRARY} | setting).stderr == ""
    assert captures_in(tmp_path) == []


def test_api_vulkan_preloads_nothing():
    def maps(*options):
        return drawprof("run", *options, "--", "cat", "/proc/self/maps", status=None).stdout
    assert "libdrawprof" in maps()
    assert "libdrawprof" not in maps("--api", "vulkan")


def test_launch_script_that_changes_folder_and_execs(tmp_path):
    drawprof("run", "-o", "here.dprof", "--", "sh", "-c", 'ls >/dev/null && cd / && exec "$@"',
             "sh", *SCENE, cwd=tmp_path)
    assert captures_in(tmp_path) == [tmp_path / "here.dprof"]
    assert report(tmp_path / "here.dprof")["frames"]["count"] == 5


def test_children_leave_the_capture_alone(tmp_path):
    run = profile_fake(tmp_path, "fork_and_exec")
    assert captures_in(tmp_path) == [run.capture]
    assert run.report["complete"]
    assert run.passes() == {"640x480 window": 4}
    assert run.calls("glDepthMask") == 0


def test_installation_in_a_path_with_a_space(tmp_path):
    prefix = tmp_path / "my tools"
    for part in DRAWPROF, LIBRARY:
        (prefix / part.relative_to(BUILD)).parent.mkdir(parents=True)
        shutil.copy(part, prefix / part.relative_to(BUILD))
    shutil.copytree(BUILD / "share", prefix / "share")
    execute(prefix / "bin/drawprof", "run", "-o", tmp_path / "run.dprof", "--", *SCENE)
    assert report(tmp_path / "run.dprof")["frames"]["count"] == 5


def test_both_apis_share_one_capture(tmp_path):
    run = profile_case(tmp_path, "with_vulkan", "core")
    assert captures_in(tmp_path) == [run.capture]
    assert sorted(run.report["apis"]) == ["gl", "vulkan"]
    assert run.calls("vkQueueSubmit") == run.calls("glDrawArrays") == 3


def test_calls_inside_a_swap_make_no_frame_and_no_pass(tmp_path):
    run = profile_fake(tmp_path, "nested_swaps")
    assert run.report["frames"]["count"] == 3
    assert run.passes() == {"framebuffer 1": 3}


def test_rare_swaps_end_frames_unless_they_fail(tmp_path):
    run = profile_fake(tmp_path, "rare_swaps")
    assert run.report["frames"]["count"] == 4 * 3
    assert run.passes() == {"framebuffer 1": 4 * 4}
    for swap in ["eglSwapBuffersRegionNOK", "eglSwapBuffersRegion2NOK", "eglPostSubBufferNV",
                 "glXSwapBuffersMscOML"]:
        assert run.calls(swap) == 4


def test_get_proc_address_gives_null_for_what_the_driver_lacks(tmp_path):
    assert profile_fake(tmp_path, "missing_function").report["frames"]["count"] == 1


@pytest.mark.parametrize("program, swap", [("glmark2", "glXSwapBuffers"),
                                           ("glmark2-es2", "eglSwapBuffers")])
def test_glmark2(tmp_path, display, program, swap):
    run = profile(tmp_path, program, "-s", "320x240", "-b", "build:nframes=20")
    assert run.report["frames"]["count"] == run.calls(swap) >= 20
    assert run.report["stages"]["draw"]["count"] >= 20
    assert run.passes()["320x240 window"] >= 20
    assert run.report["gpu"]["busy_ms"] > 0
