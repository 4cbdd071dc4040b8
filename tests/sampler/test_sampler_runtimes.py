"""Programs that use signals, threads and processes as launchers and language runtimes do."""
import os

import pytest

from harness import DRAWPROF, LIBRARY, execute, report, tolerance
from sampler_support import (FOLDER, PROGRAM, UNPRIVILEGED, both_sources, require_source, sample,
                             time_under)

FASTEST = ["--sample", "all", "--sample-hz", 5000]


def test_the_timers_handler_never_allocates_while_thread_local_data_comes_and_goes(tmp_path):
    capture = tmp_path / "run.dprof"
    execute(DRAWPROF, "run", "-o", capture, "--sample-source", "timer", UNPRIVILEGED, PROGRAM,
            "new-tls", FOLDER / "libtls_plugin.so",
            env={"LD_PRELOAD": FOLDER / "libmalloc_guard.so"})
    assert any(row["name"] == "allocate_often" and row["total_running_ms"] > 0
               for row in report(capture)["functions"])


@both_sources
def test_a_thread_is_sampled_while_its_thread_pointer_leads_nowhere(tmp_path, source):
    run = sample(tmp_path, "moved-thread-pointer", source=source)
    assert time_under(run.stacks, "video", "[jit]") > 0


@both_sources
def test_a_runtime_keeps_its_signals_whenever_it_takes_them(tmp_path, source):
    run = sample(tmp_path, "runtime-signals", source=source)
    assert time_under(run.stacks, "run_managed_code") > 0


def test_a_runtime_that_takes_the_timers_signal_keeps_it_and_gets_none(tmp_path):
    run = sample(tmp_path, "runtime-signals", "urg", source="timer")
    assert run.warnings("uses SIGURG itself")


@both_sources
def test_no_signal_kills_a_program_that_keeps_replacing_itself(tmp_path, source):
    """DRAWPROF_TEST_EXECS sets how often."""
    require_source(source)
    result = execute(PROGRAM, "exec-chain", os.environ.get("DRAWPROF_TEST_EXECS", 16),
                     env={"LD_PRELOAD": LIBRARY, "DRAWPROF_OUT": "off", "DRAWPROF_LOG": "off",
                          "DRAWPROF_SAMPLE_SOURCE": source, "DRAWPROF_SAMPLE_HZ": 5000})
    assert "finished" in result.stdout and result.stderr == ""


def test_the_recording_starts_while_another_thread_is_in_exec(tmp_path):
    text = tmp_path / "text"
    text.write_text("no program")
    text.chmod(0o700)
    run = sample(tmp_path, "failed-execs", text)
    assert run.report["complete"]
    with tolerance():
        assert time_under(run.stacks, "video") > 0


@both_sources
def test_a_fork_that_takes_many_periods_completes(tmp_path, source):
    run = sample(tmp_path, "large-fork", 1024, source=source, settings=FASTEST)
    assert run.measured["fork_ms"] > 0.2 and run.report["complete"]


@both_sources
def test_serial_and_parallel_threads_each_get_the_time_of_their_cpu_clock(tmp_path, source):
    run = sample(tmp_path, "shares", source=source)
    for name in run.measured.keys() - {"video"}:
        sampled = sum(row["self_running_ms"] for row in run.report["functions"]
                      if row["thread"] == name)
        with tolerance():
            assert sampled == pytest.approx(run.measured[name], rel=0.2, abs=50)
