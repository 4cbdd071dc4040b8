"""Programs run as they would without the sampler, and bad input costs only samples."""
import random
import re
import shutil
import signal

import pytest

from harness import LIBRARY, execute, report, tolerance
from sampler_support import CORES, FOLDER, PROGRAM, both_sources, sample, time_under

EVERY_THREAD = ["--sample", "all", "--sample-hz", 5000]


@both_sources
def test_no_wait_is_interrupted(tmp_path, source):
    run = sample(tmp_path, "waits", 100_000, source=source, settings=["--sample", "all"])
    assert run.measured["interruptions"] == 0
    assert run.report["samples"]["source"] == source
    assert sum(row["total_running_ms"] for row in run.report["functions"]
               if row["name"] == "wait_often") > 20


@both_sources
@pytest.mark.parametrize("scenario, function", [
    (["churn", *CORES], "churn"),
    (["exceptions"], "__cxa_throw"),
    (["fibers"], "run_fiber"),
    (["own-signals"], "work_in_frames"),
])
def test_programs_survive_and_are_sampled(tmp_path, source, scenario, function):
    run = sample(tmp_path, *scenario, source=source, settings=EVERY_THREAD)
    assert run.report["complete"]
    with tolerance():
        assert time_under(run.stacks, function) > 20


@both_sources
def test_a_fiber_is_whole_up_to_its_start(tmp_path, source):
    stacks = sample(tmp_path, "fibers", source=source).stacks
    assert time_under(stacks, "[incomplete stack]", "run_fiber") == 0
    with tolerance():
        assert time_under(stacks, "run_fiber") > 300
        assert time_under(stacks, "run_fiber", "sleep_ms") > 50


@both_sources
def test_generated_code_may_repurpose_the_stack_pointer(tmp_path, source):
    run = sample(tmp_path, "wild-stack", source=source)
    with tolerance():
        assert time_under(run.stacks, "video", "[jit]") > 200


@both_sources
def test_faults_on_a_small_signal_stack_are_left_alone(tmp_path, source):
    run = sample(tmp_path, "faults", source=source, settings=EVERY_THREAD)
    if source == "perf":
        with tolerance():
            assert time_under(run.stacks, "fault_often", "handle_fault") > 50
    else:
        [warning] = run.warnings("signal stack may be too small")
        assert warning.count("faulting") == 2


def test_a_handler_that_needs_much_stack_has_it_on_ours(tmp_path):
    run = sample(tmp_path, f"--stack={12 << 20}", PROGRAM, "deep-handler", program="prlimit",
                 source="timer")
    assert run.report["samples"]["count"] > 0


@both_sources
def test_a_program_may_fork_and_exec(tmp_path, source):
    run = sample(tmp_path, "fork-exec", 3, source=source, settings=EVERY_THREAD)
    assert run.measured["finished"]


@both_sources
def test_five_hundred_threads_are_all_seen(tmp_path, source):
    run = sample(tmp_path, "crowd", 500, source=source, settings=["--sample", "all"])
    assert len(run.report["samples"]["threads"]) == 501
    with tolerance():
        assert time_under(run.stacks, "worker", "run_worker") > 500 * 300
        assert time_under(run.stacks, "video", "scenario_crowd") > 600


@both_sources
def test_idle_threads_leave_a_source_to_a_busy_one(tmp_path, source):
    run = sample(tmp_path, "idle-callers", 140, source=source)
    with tolerance():
        assert time_under(run.stacks, "draw_hard") > 150
    assert source == "perf" or not run.warnings("ulimit")
    assert not run.warnings("only if --sample names")


def test_without_lockable_memory_a_thread_gets_a_timer(tmp_path):
    run = sample(tmp_path, "--hog", "split", 6, limits=["--lock-kb", 0])
    # The memory is the user's, so a test that ends at this moment can free enough for a ring.
    with tolerance():
        assert time_under(run.stacks, "three_quarters") > 80 and run.warnings("a timer samples")
        assert run.report["samples"]["source"] == "timer" and run.warnings("ulimit -l")


def test_without_lockable_memory_the_lost_samples_of_perf_are_counted(tmp_path):
    run = sample(tmp_path, "--hog", "split", 6, limits=["--lock-kb", 0],
                 settings=["--sample-source", "perf"])
    with tolerance():
        assert run.report["samples"]["count"] == 0, "another test has freed memory for a ring"
    assert run.warnings("ulimit -l")
    with tolerance():
        assert run.report["samples"]["lost"] == pytest.approx(sum(run.measured.values()), rel=0.2)


def sample_without_perf(folder, wanted_source):
    """Also returns the signals that any thread of the program received."""
    run = sample(folder, PROGRAM, "split", 5, program=FOLDER / "trace-signals", source="timer",
                 settings=["--sample-source", wanted_source])
    return run, set(map(int, re.findall(r"^received signal (\d+)$", run.stderr, re.M)))


def test_timers_send_only_sigurg(tmp_path):
    _, signals = sample_without_perf(tmp_path, "timer")
    assert signals <= {signal.SIGURG}
    with tolerance():
        assert signals


def test_perf_that_is_asked_for_and_denied_sends_no_signal(tmp_path):
    run, signals = sample_without_perf(tmp_path, "perf")
    assert not signals
    assert run.report["samples"]["source"] == "none" and run.report["samples"]["hz"] is None
    assert run.warnings("only blocked threads are sampled")
    with tolerance():
        assert run.report["samples"]["lost"] > 150


def test_a_malformed_and_huge_perf_map_costs_no_good_name(tmp_path):
    junk = tmp_path / "junk"
    junk.write_bytes(b"x" * 40_000_000 + random.Random(1).randbytes(100_000))
    run = sample(tmp_path, "generated", junk)
    assert run.warnings("START SIZE NAME") and run.warnings("too large")
    with tolerance():
        assert time_under(run.stacks, "second block: with words") > 200


def test_a_deleted_library_is_still_unwound(tmp_path):
    run = sample(tmp_path, "cores", "--delete", shutil.copy(CORES[0], tmp_path / "gone.so"))
    assert any(row["name"].startswith("gone.so+0x") for row in run.report["functions"])
    assert run.warnings("gone.so was deleted")
    with tolerance():
        assert time_under(run.stacks, "main", "scenario_cores") > 220


@pytest.mark.parametrize("section", [".eh_frame", ".eh_frame_hdr", ".symtab", ".debug_info"])
def test_a_corrupt_library_costs_only_its_own_stack_frames(tmp_path, section):
    line = next(line for line in execute("readelf", "-SW", CORES[0]).stdout.splitlines()
                if f" {section} " in line)
    offset, size = (int(word, 16) for word in line.split(section)[1].split()[2:4])
    image = bytearray(CORES[0].read_bytes())
    image[offset + 12:offset + size] = random.Random(2).randbytes(size - 12)
    (tmp_path / "corrupt.so").write_bytes(image)
    run = sample(tmp_path, "cores", tmp_path / "corrupt.so")
    [module] = [row for row in run.report["modules"] if row["name"] == "corrupt.so"]
    with tolerance():
        assert module["running_ms"] > 220


def preload(library, capture):
    return execute(PROGRAM, "split", 1, env={"LD_PRELOAD": library, "DRAWPROF_OUT": capture})


def test_a_sampler_that_cannot_load_costs_one_message(tmp_path):
    result = preload(shutil.copy(LIBRARY, tmp_path), tmp_path / "run.dprof")
    assert result.stderr.count("libdrawprof-sampler.so") == 1
    assert report(tmp_path / "run.dprof")["frames"]["count"] > 0


def test_the_sampler_is_found_through_a_link(tmp_path):
    (tmp_path / "link.so").symlink_to(LIBRARY)
    preload(tmp_path / "link.so", tmp_path / "run.dprof")
    assert report(tmp_path / "run.dprof")["functions"]
