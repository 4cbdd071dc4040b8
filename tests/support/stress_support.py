"""Runs tests/stress with the sampler on. The sanitizers' presets run these tests too.

DRAWPROF_TEST_STRESS=real takes lavapipe and llvmpipe in place of the fake drivers.
DRAWPROF_TEST_PERCENT scales the numbers of cycles and threads, and is 10 in the preset for TSan.
DRAWPROF_TEST_STOP_S sets how long a process stays stopped, and DRAWPROF_TEST_KILLS how many die.
"""
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from gl_support import PROGRAMS as GL_PROGRAMS
from harness import BUILD, LIBRARY, TIMEOUT_S, environment
from vulkan_support import ScenarioRun, fake_driver, lavapipe

PROGRAM = BUILD / "tests/stress/stress-program"
TSAN_SUPPRESSIONS = Path(__file__).with_name("tsan_suppressions.txt")
ON_REAL_DRIVERS = os.environ.get("DRAWPROF_TEST_STRESS") == "real"
WATCHDOG_S = 30 * TIMEOUT_S if ON_REAL_DRIVERS else 4 * TIMEOUT_S

both_sources = pytest.mark.parametrize("source", ["perf", "timer"])


def scaled(count):
    return count * int(os.environ.get("DRAWPROF_TEST_PERCENT", 100)) // 100


def drivers():
    if ON_REAL_DRIVERS:
        return lavapipe() | {"LIBGL_ALWAYS_SOFTWARE": 1}
    return fake_driver() | {"FAKE_GLES": GL_PROGRAMS / "libfake_gles.so"}


def sanitizers(folder):
    """Reports go to files, since drawprof's threads have no standard error and tests break it."""
    report = f"log_path={folder}/sanitizer"
    return {"ASAN_OPTIONS": f"{drivers()['ASAN_OPTIONS']}:handle_abort=1:quarantine_size_mb=32:"
                            f"{report}",
            "UBSAN_OPTIONS": f"abort_on_error=1:{report}",
            "TSAN_OPTIONS": f"atexit_sleep_ms=0:suppressions='{TSAN_SUPPRESSIONS}':{report}"}


@contextmanager
def running(folder, *case, settings=None, launcher=(), **options):
    """The program, started in `folder`. Afterwards no sanitizer may have reported anything."""
    settings = {"out": folder / "run.dprof", "interval": 0.1, "sample": "all"} | (settings or {})
    variables = {f"DRAWPROF_{name.upper()}": value for name, value in settings.items()}
    variables |= {"DRAWPROF": 1, "LD_PRELOAD": LIBRARY, "XDG_DATA_DIRS": BUILD / "share"}
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([str(word) for word in (*launcher, PROGRAM, *case)], cwd=folder,
                          env=environment(**variables | drivers() | sanitizers(folder)),
                          text=True, **streams | options) as program:
        try:
            yield program
        finally:
            program.kill()
            reports = "".join(path.read_text() for path in folder.glob("sanitizer.*"))
            assert not reports, reports


def finish(program, folder):
    """Ends its input and waits for its success. The drivers must have found no broken rule."""
    stdout, stderr = program.communicate(timeout=WATCHDOG_S)
    assert program.returncode == 0, f"{stdout}\n{(stderr or '')[-2000:]}"
    run = ScenarioRun(folder / "run.dprof", stdout, stderr)
    run.assert_no_messages()
    return run


def stress(folder, *case, **options):
    with running(folder, *case, **options) as program:
        return finish(program, folder)


def await_frames(program, count):
    """Waits until the case `steady` tells of at least that many frames, and returns how many."""
    while (frames := int(os.read(program.stdout.fileno(), 1 << 20).split()[-1])) < count:
        pass
    return frames
