"""The program exits, forks, is killed or stopped, and takes drawprof's files away."""
import fcntl
import os
import pty
import random
import resource
import signal
import termios
import time

import pytest

from harness import report
from stress_support import await_frames, both_sources, finish, running, stress


def await_writes(program, capture, count):
    """Until the capture has been seen to grow that often."""
    sizes = {0}
    while len(sizes) <= count:
        assert program.poll() is None
        time.sleep(0.001)
        sizes.add(capture.stat().st_size if capture.exists() else 0)


def numbered_folders(tmp_path, count):
    for number in range(count):
        (tmp_path / str(number)).mkdir()
        yield tmp_path / str(number)


@both_sources
@pytest.mark.parametrize("case", ["exits", "exits_on_a_thread"])
def test_an_exit_while_other_threads_record_leaves_a_whole_capture(tmp_path, source, case):
    for ms, folder in zip([0, 80], numbered_folders(tmp_path, 2)):
        run = stress(folder, case, ms, settings={"sample_source": source})
        assert run.report["complete"] and run.calls("vkCmdDraw") >= 3


@both_sources
def test_children_that_are_forked_while_threads_record_touch_no_capture(tmp_path, source):
    run = stress(tmp_path, "forks", 40, settings={"sample_source": source})
    assert run.report["frames"]["count"] == 41 and run.report["complete"]
    assert list(tmp_path.glob("*.dprof")) == [run.capture]


@both_sources
def test_each_exec_while_threads_record_begins_another_capture(tmp_path, source):
    stress(tmp_path, "execs", 3, settings={"sample_source": source})
    reports = [report(capture) for capture in tmp_path.glob("*.dprof") if capture.stat().st_size]
    assert len(reports) > 1 and sum(found["complete"] for found in reports) == 1


@both_sources
def test_a_program_that_closes_and_reuses_every_descriptor_meets_none_of_ours(tmp_path, source):
    run = stress(tmp_path, "reuses_descriptors", 500,
                 settings={"sample_source": source, "sample_hz": 2000, "log": "log"})
    assert run.passes()["last"] == 1 and run.report["complete"]
    assert (tmp_path / "own").read_text() == "ab"
    assert (tmp_path / "log").read_text().count(" fps ") > 1


def test_a_capture_opens_whenever_the_program_was_killed(tmp_path):
    moments = random.Random(1)
    for folder in numbered_folders(tmp_path, int(os.environ.get("DRAWPROF_TEST_KILLS", 6))):
        settings = {"sample_source": moments.choice(["perf", "timer"]),
                    "flight": moments.choice(["0", "1"])}
        with running(folder, "steady", settings=settings) as program:
            await_writes(program, folder / "run.dprof", 1)
            time.sleep(moments.choice([0, moments.uniform(0, 0.05), moments.uniform(0, 0.5)]))
            program.kill()
            assert program.wait() == -signal.SIGKILL
        found = report(folder / "run.dprof")
        assert not found["complete"] and "cut off" in found["warnings"][0]


def test_a_stopped_process_goes_on_and_the_report_blames_no_code_for_it(tmp_path):
    seconds = float(os.environ.get("DRAWPROF_TEST_STOP_S", 1.5))
    with running(tmp_path, "steady") as program:
        assert any(" fps " in line for line in program.stderr)
        await_frames(program, 50)
        program.send_signal(signal.SIGSTOP)
        os.waitpid(program.pid, os.WUNTRACED)
        time.sleep(seconds)
        program.send_signal(signal.SIGCONT)
        await_frames(program, await_frames(program, 0) + 25)
        run = finish(program, tmp_path)
    assert run.report["frames"]["count"] == int(run.facts["frames"]) and run.report["complete"]
    assert run.warns("stood still")
    assert any(hitch["cause"] == "stopped" and hitch["ms"] >= 1000 * seconds
               and not hitch["functions"] for hitch in run.report["hitches"])


def test_a_full_disk_ends_each_file_with_one_message(tmp_path):
    # With "all", a thread outside the API that happens to run would get a warning of its own.
    settings = {"log": "log", "sample": "auto", "sample_out": "stacks", "sample_source": "timer"}
    with running(tmp_path, "steady", settings=settings) as program:
        await_writes(program, tmp_path / "run.dprof", 1)
        resource.prlimit(program.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        said = []
        while sum("capture" in line or "the log" in line for line in said) < 2:
            said.append(program.stderr.readline())
            assert said[-1]
        await_frames(program, 25)
        program.stdin.close()
        said += program.stderr.readlines()
        assert program.wait() == 0
    assert all("File too large" in line for line in said), "".join(said)
    assert len(said) == len(set(said))
    assert not report(tmp_path / "run.dprof")["complete"]
    assert not list(tmp_path.glob("stacks.*.*"))


@pytest.fixture
def closed():
    return {"preexec_fn": lambda: os.close(2)}


@pytest.fixture
def broken_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield {"stderr": writer}
    os.close(writer)


@pytest.fixture
def full_pipe():
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    yield {"stderr": writer}
    os.close(reader)
    os.close(writer)


@pytest.fixture
def suspended_terminal():
    """As after Ctrl-S."""
    keyboard, terminal = pty.openpty()
    termios.tcflow(terminal, termios.TCOOFF)
    yield {"stderr": terminal}
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("state", ["closed", "broken_pipe", "full_pipe", "suspended_terminal"])
def test_a_standard_error_that_takes_nothing_costs_only_its_lines(tmp_path, request, state):
    with running(tmp_path, "steady", **request.getfixturevalue(state)) as program:
        await_writes(program, tmp_path / "run.dprof", 7)
        run = finish(program, tmp_path)
    assert run.report["frames"]["count"] == int(run.facts["frames"]) and run.report["complete"]
    assert run.warns("Log lines dropped")


def test_drawprof_does_not_keep_standard_error_open(tmp_path):
    with running(tmp_path, "closes_standard_error") as program:
        program.stderr.read()
        assert program.poll() is None
        finish(program, tmp_path)
