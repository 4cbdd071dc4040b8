"""`drawprof run flatpak run`, with a stand-in for flatpak that needs no runtime."""
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from abi_support import check_frames, fake_gles
from harness import BUILD, DRAWPROF, ROOT, drawprof, environment, execute, report
from vulkan_support import fake_driver
from word_sizes import SIZE_64, copy_installation

HOST = BUILD / "tests/runtime/runtime-host"


@pytest.fixture
def hidden(monkeypatch):
    """A folder that the sandbox does not see. The stand-in lies there, and the default folder."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        program = Path(name, "flatpak")
        program.write_text(f"#!{sys.executable} -B\n"
                           + (ROOT / "tests/install/flatpak_stand_in.py").read_text())
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{name}:{os.environ['PATH']}")
        monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/support"))
        monkeypatch.setenv("XDG_STATE_HOME", f"{name}/state")
        yield Path(name)


def test_both_apis_are_recorded_into_the_default_folder(hidden):
    command, _ = copy_installation(hidden / "drawprof")
    script = f"{' '.join(map(str, SIZE_64.gl))} && {SIZE_64.tests}/layer/vulkan-scenario brief"
    result = execute(command, "run", "env", "flatpak", "run", "org.test.App", "sh", "-c", script,
                     env=fake_gles(SIZE_64.abi) | fake_driver())
    found = {each["apis"][0]: each for each in map(report, hidden.glob("state/drawprof/*"))}
    assert set(found) == {"gl", "vulkan"}
    check_frames(found["gl"])
    assert f"org.test.App may write in {hidden}/state/drawprof\n" in result.stderr
    assert "--allow=devel" in result.stderr


def test_the_app_keeps_its_own_lists_and_gets_no_more_than_is_needed(hidden):
    (hidden / "flatpak").write_text('#!/bin/sh\ncase $1 in\n'
                                    'info) printf "[Environment]\\nLD_PRELOAD=own.so\\n" ;;\n'
                                    '*) printf "%s\\n" "$@" ;; esac')
    result = drawprof("run", "-o", f"{hidden}/state/../a:b/", "flatpak", "--user", "run",
                      "--allow=devel", "--env=VK_INSTANCE_LAYERS=mine", "org.test.App", "--game")
    words = result.stdout.splitlines()
    assert words[:3] == ["--user", "run", "--allow=devel"]
    assert words[-2:] == ["org.test.App", "--game"]
    assert all(re.match("--env=|--filesystem=", word) for word in words[3:-2])
    assert [word for word in words if word.endswith(":rw")] == [rf"--filesystem={hidden}/a\:b:rw"]
    variables = dict(word.split("=", 2)[1:] for word in words if word.startswith("--env="))
    assert variables["LD_PRELOAD"].endswith("/libdrawprof.so:own.so")
    assert variables["VK_INSTANCE_LAYERS"] == "VK_LAYER_DRAWPROF_profiler:mine"
    assert variables["DRAWPROF_OUT"] == f"{hidden}/a:b/"
    assert "ptrace" not in result.stderr
    assert drawprof("run", "flatpak", "list", "run").stdout == "list\nrun\n"


def test_control_and_top_reach_into_the_sandbox(hidden):
    with subprocess.Popen([DRAWPROF, "run", "--log", "off", "flatpak", "run", "org.test.App", HOST,
                           "game"], env=environment(), stdin=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, start_new_session=True) as run:
        while drawprof("control", "mark", "inside", status=None).returncode:
            assert run.poll() is None
            time.sleep(0.02)
        [capture] = hidden.glob("state/drawprof/*.dprof")
        os.killpg(run.pid, signal.SIGSTOP)
        try:
            os.utime(capture, (time.time() - 5,) * 2)
            with subprocess.Popen([DRAWPROF, "top", "--once"], env=environment(),
                                  stdout=subprocess.PIPE, text=True) as top:
                assert "stopped" in top.stdout.read()
        finally:
            os.killpg(run.pid, signal.SIGCONT)
    assert [mark["text"] for mark in report(capture)["marks"]] == ["inside"]
