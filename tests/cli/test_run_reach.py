"""`run` delivers a signal once, brings its own layer, and says why there is no capture."""
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness import BUILD, DRAWPROF, LIBRARY, drawprof, environment, execute
from vulkan_support import SCENARIO, fake_driver
from word_sizes import copy_installation

HOST = BUILD / "tests/runtime/runtime-host"

# Prints the sender of each SIGUSR1. SIGUSR2 ends it, and `run` passes that on last.
LISTENER = """
import os, signal, sys
awaited = {signal.SIGUSR1, signal.SIGUSR2}
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
if sys.argv[1] == "own group":
    os.setpgid(0, 0)
    if os.fork():
        signal.sigwait([signal.SIGUSR2])
        os.kill(0, signal.SIGUSR2)
        sys.exit()
print(os.getpid(), flush=True)
while (got := signal.sigwaitinfo(awaited)).si_signo == signal.SIGUSR1:
    print(got.si_pid, flush=True)
"""


def listen(where):
    return subprocess.Popen([DRAWPROF, "run", "-o", "off", sys.executable, "-c", LISTENER, where],
                            env=environment(), stdout=subprocess.PIPE, start_new_session=True)


def test_a_signal_to_the_group_arrives_once():
    with listen("same group") as run:
        run.stdout.readline()
        # Stopped, `run` cannot send a second one so early that the kernel merges the two.
        run.send_signal(signal.SIGSTOP)
        os.waitpid(run.pid, os.WUNTRACED)
        os.killpg(run.pid, signal.SIGUSR1)
        first = int(run.stdout.readline())
        run.send_signal(signal.SIGCONT)
        run.send_signal(signal.SIGUSR2)
        assert first == os.getpid() and run.stdout.read() == b""


def test_a_program_with_a_group_of_its_own_gets_it_in_all_of_that():
    with listen("own group") as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGUSR1)
        run.send_signal(signal.SIGUSR2)
        assert run.stdout.read().split() == [b"%d" % run.pid]


def test_a_signal_by_name_finds_only_run():
    with listen("same group") as run:
        program = run.stdout.readline().decode().strip()
        run.send_signal(signal.SIGUSR1)
        run.stdout.readline()
        others = set(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split())
        names = [Path("/proc", pid, part).read_text() for pid in others - {program}
                 for part in ["comm", "cmdline"]]
        run.send_signal(signal.SIGUSR2)
    assert names and "drawprof" not in str(names)


@pytest.mark.parametrize("how", ["registered", "system-wide"])
def test_run_uses_its_own_layer_beside_another(tmp_path, how):
    other, _ = copy_installation(tmp_path / "other")
    folders = {"XDG_DATA_HOME": tmp_path / "data", "XDG_DATA_DIRS": "/usr/share"}
    if how == "registered":
        execute(other, "install", env=folders)
    else:
        folders["XDG_DATA_DIRS"] = f"{tmp_path}/other/share:/usr/share"
    script = ('echo "$VK_ADD_IMPLICIT_LAYER_PATH"; echo "$XDG_CONFIG_DIRS"; '
              f"LD_DEBUG=files {SCENARIO} brief")
    result = drawprof("run", "--api", "vulkan", "sh", "-c", script, env=fake_driver() | folders)
    assert f"calling init: {BUILD}" in result.stderr and LIBRARY.name in result.stderr
    assert f"calling init: {tmp_path}/other" not in result.stderr
    # Other loaders than the system's need these.
    added, configuration, *_ = result.stdout.split("\n")
    assert added == f"{BUILD}/share/vulkan/implicit_layer.d"
    assert configuration.startswith(f"{BUILD}/share") == (how == "registered")


@pytest.mark.parametrize("options, env", [(["-o", "/proc/none/"], {}),
                                          ([], {"XDG_STATE_HOME": "/proc/none"})])
def test_a_folder_that_cannot_be_written_is_the_one_cause(options, env):
    stderr = drawprof("run", *options, HOST, "steady", 10, env=env).stderr
    assert "there is no capture: cannot write in /proc/none/" in stderr and "Likely" not in stderr


def test_so_is_a_limit_that_only_writing_shows():
    stderr = execute("sh", "-c", 'ulimit -f 0; exec "$@"', "sh", DRAWPROF, "run", HOST, "steady",
                     10).stderr
    assert "File too large" in stderr.partition("there is no capture")[2]


def test_a_deleted_capture_is_the_one_cause(tmp_path):
    capture = tmp_path / "run.dprof"
    stderr = drawprof("run", "-o", capture, "sh", "-c",
                      f"'{HOST}' steady 600 && rm '{capture}'").stderr
    assert f"{capture} was deleted or moved" in stderr and "Likely" not in stderr
