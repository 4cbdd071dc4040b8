"""What a sanitizer would spoil with its own locks, threads and files, and so runs without one."""
import fcntl
import os
import sys

from harness import BUILD, LIBRARY, Run, execute, report
from sampler_support import UNPRIVILEGED
from stress_support import stress

HOST = BUILD / "tests/runtime/runtime-host"


def test_a_forked_child_may_draw_destroy_its_device_and_exit(tmp_path):
    run = stress(tmp_path, "forks_workers", 200)
    assert run.report["frames"]["count"] == 201 and run.report["complete"]


def test_the_last_thread_to_end_still_flushes_the_programs_output(tmp_path):
    run = stress(tmp_path, "ends_with_its_last_thread")
    assert run.facts["buffered"] == "1" and run.report["complete"]


def test_without_a_table_of_its_own_the_capture_is_reopened_and_no_file_is_touched(tmp_path):
    run, own = Run(tmp_path / "run.dprof", "", ""), tmp_path / "own"
    execute(UNPRIVILEGED, "--deny-close-range", HOST, "closes_descriptors", own,
            env={"DRAWPROF_OUT": run.capture, "DRAWPROF_INTERVAL": 0.1})
    assert own.read_bytes() == b""
    assert (run.report["frames"]["count"], run.report["complete"]) == (10, True)


def test_a_file_that_got_the_number_of_standard_error_before_loading_is_left_alone(tmp_path):
    script = ("import ctypes, os, sys; os.close(2); assert os.open('own', os.O_WRONLY | os.O_CREAT)"
              " == 2; ctypes.CDLL(sys.argv[1]); ctypes.CDLL(sys.argv[2]).plugin_run()")
    execute(sys.executable, "-c", script, LIBRARY, BUILD / "tests/runtime/zones/libzones_plugin.so",
            env={"DRAWPROF_OUT": "run.dprof"}, cwd=tmp_path)
    assert report(tmp_path / "run.dprof")["zones"] and (tmp_path / "own").read_text() == ""


def test_threads_that_end_before_any_real_work_do_not_use_up_the_room(tmp_path):
    execute(HOST, "idle_threads_first", env={"DRAWPROF_OUT": tmp_path / "run.dprof"})
    assert report(tmp_path / "run.dprof")["calls"]["draw"]["count"] > 0


def test_a_pending_cancellation_does_not_act_inside_a_hook(tmp_path):
    execute(HOST, "cancelled_thread", env={"DRAWPROF_OUT": tmp_path / "run.dprof"})
    assert report(tmp_path / "run.dprof")["frames"]["count"] == 4


def test_a_capture_that_nobody_reads_does_not_keep_the_program_from_ending(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    pipe = os.open(tmp_path / "pipe", os.O_RDWR)
    os.write(pipe, bytes(fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ)))
    result = execute(HOST, "steady", 10, env={"DRAWPROF_OUT": tmp_path / "pipe"})
    os.close(pipe)
    assert "cannot" not in result.stderr
