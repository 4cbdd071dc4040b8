"""Each way of turning the layer on attaches it once, to a program that is not ours."""
import re

import pytest

from harness import LIBRARY, Run, execute, layer_search_path, profile, tolerance
from vulkan_support import LAYER_NAME, SCENARIO, Facts, lavapipe, run_bare, validation

BY_NAME = {"VK_INSTANCE_LAYERS": LAYER_NAME}
BY_VARIABLE = {"DRAWPROF": 1}
WAYS = {"name": BY_NAME, "variable": BY_VARIABLE, "both": BY_NAME | BY_VARIABLE}
FRAMES = 60
VKCUBE = ["vkcube", "--c", FRAMES]


def assert_cube_is_counted(run):
    assert run.report["frames"]["count"] == run.calls("vkQueuePresentKHR") == FRAMES
    assert [entry["count"] for entry in run.report["gpu"]["passes"]
            if entry["kind"] == "pass"] == [FRAMES]
    assert run.report["gpu"]["dropped"] == 0


@pytest.mark.parametrize("way", WAYS)
def test_variables_alone_give_lines_and_a_capture(tmp_path, display, way):
    result = execute(*VKCUBE, env=lavapipe() | layer_search_path() | WAYS[way]
                     | {"DRAWPROF_INTERVAL": 0.1})
    [capture] = (tmp_path / "state" / "drawprof").glob("vkcube-*.dprof")
    assert_cube_is_counted(Run(capture, result.stdout, result.stderr))

    gpu_times = re.findall(r"^drawprof: [\d.]+ fps \| frame [\d.]+ ms \(max [\d.]+\) \| "
                           r"cpu [\d.]+ ms \| gpu ([\d.]+) ms", result.stderr, re.M)
    # Lines appear only if a window ends while the program draws.
    with tolerance():
        assert re.search(r"^drawprof: vkcube per second: .*app [\d.]+ ms", result.stderr, re.M)
        assert any(float(ms) > 0 for ms in gpu_times), result.stderr


def test_run_attaches(tmp_path, display):
    assert_cube_is_counted(profile(tmp_path, *VKCUBE, env=lavapipe()))


def test_disabling_wins(tmp_path, display):
    result = execute("vkcube", "--c", 3, env=lavapipe() | layer_search_path() | WAYS["both"]
                     | {"DRAWPROF_DISABLE": 1})
    assert "drawprof:" not in result.stderr
    assert not (tmp_path / "state").exists()


def test_a_program_that_only_asks_about_devices_leaves_no_capture(tmp_path):
    result = execute("vulkaninfo", "--summary", env=lavapipe() | layer_search_path() | BY_VARIABLE)
    assert "drawprof:" not in result.stderr
    assert not (tmp_path / "state").exists()


@pytest.mark.parametrize("enabled", [False, True])
def test_the_library_is_loaded_only_when_enabled(enabled):
    result = execute(SCENARIO, "can_nest", env=lavapipe() | layer_search_path()
                     | {"LD_DEBUG": "files"} | (BY_VARIABLE if enabled else {}))
    assert (LIBRARY.name in result.stderr) == enabled


def test_run_puts_the_layer_above_validation(tmp_path):
    run = profile(tmp_path, SCENARIO, "never_destroyed",
                  env=lavapipe() | validation() | {"VK_LOADER_DEBUG": "layer"})
    stack = run.stderr.partition("vkCreateDevice layer callstack")[2]
    assert stack.index(LAYER_NAME) < stack.index("VK_LAYER_KHRONOS_validation")


@pytest.mark.parametrize("variable, value, words", [
    ("DRAWPROF_GPU", "sideways", "DRAWPROF_GPU"),
    ("DRAWPROF_OUT", "/dev/null/run.dprof", "Not a directory"),
    ("DRAWPROF_LOG", "/dev/null/run.log", "Not a directory"),
])
def test_a_bad_setting_gives_one_message_and_the_program_runs_on(variable, value, words):
    result = execute(SCENARIO, "resubmit",
                     env=lavapipe() | layer_search_path() | BY_VARIABLE | {variable: value})
    assert result.stderr.count(words) == 1, result.stderr
    assert Facts(result.stdout)["pixels"] == run_bare("resubmit")["pixels"]
