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
# These ask the dynamic linker, or start the recorder.
ONCE = {"look_up", "first_linked_call", "vkCreateCommandPool"}
MOST_STACK_BYTES_ONCE = 6144
PLACES = {"vulkan": 12, "gl": 10}  # more than there are


def run(capture, options, *program, **variables):
    return execute(DRAWPROF, "run", "-o", capture, *options, "--", *program,
                   env=DRIVERS | variables).stdout


def stack_use(printed):
    return {name: int(size) for name, size in re.findall(r"^(\w+) (\d+)$", printed, re.M)}


# The fake GL driver tells no size of its surface, so it gets no panel.
@pytest.mark.parametrize("options", [
    "--flight", "--gpu draw --counters --hardware-counters auto --hud"])
@pytest.mark.parametrize("api, step", [("vulkan", "vkQueuePresentKHR"), ("gl", "swap")])
def test_a_hook_takes_little_of_its_callers_stack(tmp_path, display, api, step, options):
    program = [FOLDER / "stack_use", api]
    # Lazy binding in the program and the drivers would count too.
    bare = stack_use(execute(*program, env=DRIVERS | {"LD_BIND_NOW": 1}).stdout)
    used = stack_use(run(tmp_path / "run.dprof", [*options.split(), "--shader-dir", tmp_path],
                         *program, LD_BIND_NOW=1))
    assert step in used

    # Where the loader or Xlib goes deep, a hook may add its own frames.
    def limit(name):
        return MOST_STACK_BYTES_ONCE if name in ONCE else max(MOST_STACK_BYTES, bare[name] + 512)
    assert {name: size for name, size in used.items() if size > limit(name)} == {}
    assert report(tmp_path / "run.dprof")["gpu"]["passes"]


def test_no_function_is_bound_on_a_callers_stack():
    assert "BIND_NOW" in execute("readelf", "-d", LIBRARY).stdout


@pytest.mark.parametrize("api", PLACES)
def test_a_signal_handler_may_exit_in_a_hook_and_exit_handlers_call_others(tmp_path, api):
    def exit_inside(number):
        capture = tmp_path / f"{number}.dprof"
        printed = run(capture, ["--sample", "off"], FOLDER / "exit_in_hook", api, number)
        # An exit that has waited in vain leaves the capture without its end.
        assert report(capture)["complete"], number
        return printed

    with ThreadPoolExecutor(8) as pool:
        printed = list(pool.map(exit_inside, range(3 * PLACES[api])))
    assert "no such place" not in printed[11] and "no such place" in printed[-1]
