"""The shim's assembly passes every argument and result on, for the processor of this build."""
import json
import os
from pathlib import Path

import pytest

from abi_support import check_frames, fake_gles
from harness import DRAWPROF, execute

EMULATOR = os.environ["DRAWPROF_TEST_EMULATOR"].split()
LIBRARY = os.environ["DRAWPROF_TEST_LIBRARY"]
PROGRAMS = Path(os.environ["DRAWPROF_TEST_PROGRAMS"])
INTERPOSER = PROGRAMS / "libabi_interposer.so"


def preloading(*libraries):
    """qemu is to hand the variable to the program, and not to load the libraries itself."""
    assignment = "LD_PRELOAD=" + ":".join(map(str, libraries))
    return [*EMULATOR, "-E", assignment] if EMULATOR else ["env", assignment]


@pytest.mark.parametrize("zones", ["exact", "light"])
@pytest.mark.parametrize("route", ["linked", "dlsym", "getproc"])
def test_calls_arrive_whole_and_are_counted(tmp_path, route, zones):
    capture = tmp_path / "run.dprof"
    execute(*preloading(LIBRARY), PROGRAMS / "abi-gl", route, env=fake_gles(PROGRAMS) | {
        "DRAWPROF_OUT": capture, "DRAWPROF_ZONES": zones, "DRAWPROF_SAMPLE": "off"})
    check_frames(json.loads(execute(*EMULATOR, DRAWPROF, "report", capture, "--json").stdout))


@pytest.mark.parametrize("case, libraries", [
    ("without_gl", [LIBRARY]),
    ("export_with_nothing_below", [LIBRARY]),
    ("interposed", [LIBRARY, INTERPOSER]),
    ("interposed", [INTERPOSER, LIBRARY]),
    ("hooked", [LIBRARY, PROGRAMS / "libabi_dlsym_hook.so"])])
def test_look_ups_answer_as_they_do_without_drawprof(case, libraries):
    assert execute(*preloading(*libraries), PROGRAMS / "abi-look-ups", case).stderr == ""
