"""Hooks fit on a small stack, and a signal handler may exit in the middle of one."""
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from gl_support import PROGRAMS as GL_PROGRAMS
from harness import BUILD, DRAWPROF, LIBRARY, execute, report
from vulkan_support import fake_driver

FOLDER = BUILD / "tests/hooks"
DRIVERS = fake_driver(counters=1) | {"FAKE_GLES": GL_PROGRAMS / "libfake_gles.so"}
MOST_STACK_BYTES = 2048
MORE_THAN_ALL_MUTEXES = 12


def run(capture, options, *program, **variables):
    return execute(DRAWPROF, "run", "-o", capture, *options, "--", *program,
                   env=DRIVERS | variables).stdout


# The fake GL driver tells no size of its surface, so it gets no panel.
@pytest.mark.parametrize("api, options", [
    ("vulkan", "--flight"), ("vulkan", "--gpu draw --counters --hud"),
    ("gl", "--flight"), ("gl", "--gpu draw --counters")])
def test_a_hook_takes_little_of_its_callers_stack(tmp_path, display, api, options):
    # Lazy binding in the program and the drivers would count too.
    printed = run(tmp_path / "run.dprof", options.split(), FOLDER / "stack_use", api,
                  LD_BIND_NOW=1)
    used = {name: int(size) for name, size in re.findall(r"^(\w+) (\d+)$", printed, re.M)}
    assert used.keys() >= ({"frame"} if api == "gl" else {"vkQueueSubmit", "vkQueuePresentKHR"})
    assert {name: size for name, size in used.items() if size > MOST_STACK_BYTES} == {}
    assert report(tmp_path / "run.dprof")["gpu"]["passes"]


def test_no_function_is_bound_on_a_callers_stack():
    assert "BIND_NOW" in execute("readelf", "-d", LIBRARY).stdout


def test_an_exit_from_a_signal_handler_does_not_wait_for_its_own_lock(tmp_path):
    def exit_inside(mutex):
        return run(tmp_path / f"{mutex}.dprof", ["--sample", "off"], FOLDER / "exit_in_hook", mutex)

    with ThreadPoolExecutor(MORE_THAN_ALL_MUTEXES) as pool:
        printed = list(pool.map(exit_inside, range(MORE_THAN_ALL_MUTEXES)))
    assert "no such mutex" not in printed[3] and "no such mutex" in printed[-1]
    # A stuck disk is given 30 waits.
    assert max(text.count("waited in vain") for text in printed) < 30
