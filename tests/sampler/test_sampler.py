"""The sampler tells the truth about programs whose profile is known."""
import re
import shutil
import subprocess

import pytest

from harness import LIBRARY, drawprof, environment, execute, report, tolerance
from sampler_support import (CORES, PROGRAM, UNPRIVILEGED, SampledRun, both_sources, parse_folded,
                             sample, time_under)


@pytest.fixture(scope="module", params=["perf", "timer"])
def split(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("split")
    run = sample(folder, "split", 40, source=request.param,
                 settings=["--sample-out", folder / "out"])
    return request.param, run


def test_auto_takes_perf_and_falls_back_to_timers_when_it_is_denied(split):
    source, run = split
    assert run.report["samples"]["source"] == source


@both_sources
def test_a_known_split_is_reported_within_three_points_at_the_full_rate(tmp_path, source):
    run = sample(tmp_path, "split", 40, source=source)
    large, small = (run.function(name)["total_ms"] for name in ("three_quarters", "one_quarter"))
    truth = run.measured["three_quarters"] / sum(run.measured.values())
    with tolerance():
        assert (900 if source == "perf" else 10) < run.report["samples"]["hz"] < 1100
        assert large / (large + small) == pytest.approx(truth, abs=run.share_tolerance())
        assert large + small == pytest.approx(sum(run.measured.values()), rel=0.15)
        assert time_under(run.stacks, "_start", "main", "scenario_split") > 1200
        assert time_under(run.stacks, "[incomplete stack]") < 15


def test_functions_have_their_thread_module_and_self_and_total_time(split):
    _, run = split
    caller, callee = run.function("scenario_split"), run.function("three_quarters")
    assert (callee["thread"], callee["module"]) == ("video", "sampled-program")
    assert caller["total_ms"] > callee["total_ms"] >= callee["self_ms"] > 2 * caller["self_ms"]
    assert "inlined" not in callee
    assert run.function("inlined_quarter")["inlined"]
    [module] = [row for row in run.report["modules"] if row["name"] == "sampled-program"]
    assert module["build_id"] in execute("readelf", "-n", PROGRAM).stdout
    assert module["running_ms"] > callee["self_running_ms"]


def test_sample_out_holds_what_the_capture_holds(split):
    _, run = split
    stacks = parse_folded(run.capture.with_name("out.folded").read_text())
    assert time_under(stacks, "three_quarters") == pytest.approx(
        time_under(run.stacks, "three_quarters"))
    top = run.capture.with_name("out.txt").read_text().splitlines()[1].split("\t")
    assert top[-3:] == ["video", "sampled-program", "three_quarters"]


def test_the_report_shows_the_top_function_and_the_hottest_addresses(split):
    _, run = split
    assert re.search(r"three_quarters.*\n(.*\n)*.*one_quarter", run.stderr)
    [first, second] = report(run.capture, "--leaves", 2)["leaves"]
    assert first["ms"] >= second["ms"]
    assert execute("addr2line", "-fie", PROGRAM, first["offset"]).stdout.startswith(first["name"])
    assert f"sampled-program+{first['offset']}" in drawprof("report", run.capture, "--leaves",
                                                            2).stdout


def test_export_takes_a_range_and_a_thread(split):
    _, run = split
    before, after = run.folded("--to", 0.8), run.folded("--from", 0.8)
    assert time_under(before) <= 820 and time_under(after) > 0
    assert time_under(before) + time_under(after) == pytest.approx(time_under(run.stacks))
    assert run.folded("--thread", "vi*") == run.stacks
    wrong = drawprof("export", "functions", run.capture, "--thread", "audio", status=1)
    assert "'audio'" in wrong.stderr and "'video'" in wrong.stderr and not wrong.stdout


@both_sources
def test_known_sleeps_are_within_five_percent_under_their_callers(tmp_path, source):
    run = sample(tmp_path, "sleeps", source=source)
    assert re.search(r"nanosleep < sleep_ms < long_nap",
                     drawprof("report", run.capture, "--all").stdout)
    rows = {name: run.function(name) for name in run.measured}
    with tolerance():
        for name, row in rows.items():
            blocked_ms = row["total_ms"] - row["total_running_ms"]
            assert blocked_ms == pytest.approx(run.measured[name], rel=0.05)
            assert time_under(run.stacks, "main", name) == pytest.approx(row["total_ms"], rel=0.01)


@both_sources
def test_unwinding_crosses_signal_handlers_the_vdso_and_libc(tmp_path, source):
    stacks = sample(tmp_path, "odd-frames", source=source).stacks
    with tolerance():
        assert time_under(stacks, "main", "raise_signal", "in_handler") > 100
        assert time_under(stacks, "main", "sort_numbers", "compare_slowly") > 100
        assert time_under(stacks, "main", "read_clock") > 100


@both_sources
def test_libraries_at_one_address_keep_their_own_names(tmp_path, source):
    stacks = sample(tmp_path, "cores", *CORES, source=source).stacks
    with tolerance():
        for name in ("first_core_work", "second_core_work"):
            assert 220 < time_under(stacks, "main", "run_core", name) < 380


@both_sources
def test_generated_code_has_its_newest_name_and_its_callers(tmp_path, source):
    run = sample(tmp_path, "generated", source=source)
    names = ("JIT_PPC_80003100", "second block: with words")
    callers = {tuple(stack_frames[stack_frames.index(name) - 2:stack_frames.index(name)])
               for name in names for stack_frames, _ in run.stacks if name in stack_frames}
    assert callers <= {("scenario_generated", "dispatch")}
    with tolerance():
        for name in names:
            assert 220 < time_under(run.stacks, name) < 380
            assert time_under(run.stacks, name, "helper") > 10
        assert run.report["samples"]["threads"][0]["guessed"] > 50


def test_a_stack_beyond_the_copy_is_finished_as_a_guess(tmp_path):
    run = sample(tmp_path, "deep", 40)
    with tolerance():
        assert time_under(run.stacks, "main", *["recurse"] * 40) > 50
        assert run.report["samples"]["threads"][0]["guessed"] > 50


def test_a_larger_copy_needs_no_guess(tmp_path):
    run = sample(tmp_path, "deep", 40, settings=["--sample-stack-kb", 60])
    with tolerance():
        assert time_under(run.stacks, "main", *["recurse"] * 40) > 100
        assert run.report["samples"]["threads"][0]["guessed"] < 10


def test_a_stack_that_cannot_be_finished_is_marked_and_counted(tmp_path):
    run = sample(tmp_path, "deep", 300)
    assert "--sample-stack-kb" in run.stderr
    with tolerance():
        assert time_under(run.stacks, "[incomplete stack]", "recurse") > 120
        assert run.report["samples"]["threads"][0]["running_stacks"]["copy"] > 100


@both_sources
def test_threads_are_chosen_by_a_name_that_they_take_later(tmp_path, source):
    run = sample(tmp_path, "threads", source=source,
                 settings=["--sample", "MAIN , Audio thread - mixer"])
    assert run.sampled_threads() <= {"video", "Audio thread - "}
    assert time_under(run.stacks, "before_renaming") == 0
    [warning] = run.warnings("were not sampled")
    assert "CPU thread" in warning and "--sample" in warning
    assert ("first timer signal" in run.stderr) == (source == "timer")
    with tolerance():
        assert run.sampled_threads() == {"video", "Audio thread - "}
        assert time_under(run.stacks, "after_renaming") > 70


@pytest.mark.parametrize("source, selector, threads", [
    ("perf", "auto", {"video", "CPU thread", "Audio thread - "}),
    ("timer", "auto", {"video"}),
    ("timer", "all", {"video", "CPU thread", "Audio thread - "}),
    ("perf", "C?U*", {"CPU thread"}),
    ("perf", "start:run_gu*", {"CPU thread"}),
    ("timer", "start:run_guest", {"CPU thread"}),
    ("perf", "start:sampled-program", {"video", "CPU thread", "Audio thread - "}),
])
def test_each_kind_of_selector_takes_its_threads(tmp_path, source, selector, threads):
    run = sample(tmp_path, "threads", source=source, settings=["--sample", selector])
    assert run.sampled_threads() <= threads
    assert bool(run.warnings("were not sampled")) == (len(threads) < 3)
    with tolerance():
        assert run.sampled_threads() == threads


@pytest.mark.parametrize("others, keeps_ring", [(4, True), (9, False)])
def test_bursts_after_long_sleeps_are_sampled_or_counted_as_missed(tmp_path, others, keeps_ring):
    run = sample(tmp_path, "bursts", others, settings=["--sample", "all"])
    sampled_ms = time_under(run.stacks, "bursts", "after_a_pause")
    missed_ms = time_under(run.stacks, "bursts", "[not sampled]")
    with tolerance():
        assert (sampled_ms if keeps_ring else sampled_ms + missed_ms) > 52


def test_a_name_that_never_matches_lists_the_threads(tmp_path):
    run = sample(tmp_path, "threads", settings=["--sample", "GPU"])
    [warning] = run.warnings("thread matched 'GPU'")
    assert "'CPU thread'" in warning and "'video'" in warning and "drawprof-" not in warning


def test_rate_delay_and_duration_are_kept(tmp_path):
    run = sample(tmp_path, "split", 25, settings=["--sample-hz", 200, "--sample-delay", 0.4,
                                                  "--sample-seconds", 0.5])
    assert time_under(run.folded("--to", 0.39)) == 0
    with tolerance():
        assert run.report["samples"]["hz"] == pytest.approx(200, rel=0.05)
        assert 50 < time_under(run.stacks) < 600


def test_with_sampling_off_there_are_no_samples_and_no_zeros(tmp_path):
    run = sample(tmp_path, "split", 1, settings=["--sample", "off"])
    assert run.report["samples"] is None and not run.report.get("functions")
    assert "no stack samples" in drawprof("export", "folded", run.capture, status=1).stderr


@both_sources
def test_stalls_are_logged_also_while_the_program_hangs(tmp_path, source):
    capture = tmp_path / "hang.dprof"
    denial = ["--deny-perf"] if source == "timer" else []
    command = [UNPRIVILEGED, *denial, "timeout", "60", "env", f"LD_PRELOAD={LIBRARY}", PROGRAM,
               "hang"]
    lines = []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True,
                          env=environment(DRAWPROF_OUT=capture, DRAWPROF_INTERVAL=0.25)) as program:
        for line in program.stderr:
            lines += [line] if "stall: video" in line else []
            if " so far: " in line:
                break
        program.terminate()
    assert "blocked in pause < deadlock < scenario_hang" in lines[-1]

    run = SampledRun(capture, "", "")
    stalls = run.folded("--stalls")
    with tolerance():
        assert sum("stutter < scenario_hang" in line for line in lines) == 1
        assert "100% blocked in pause < deadlock < scenario_hang" in lines[-1]
        assert 280 < time_under(stalls, "stutter") < time_under(run.stacks, "stutter")
        assert time_under(stalls, "deadlock") > 300
        assert time_under(stalls, "good_frame") < time_under(run.stacks, "good_frame") / 4


def test_a_stripped_program_gets_its_names_afterwards(tmp_path):
    program, debug = tmp_path / "game", tmp_path / "symbols" / "any" / "name"
    debug.parent.mkdir(parents=True)
    execute("objcopy", "--only-keep-debug", PROGRAM, debug)
    execute("strip", "-o", program, PROGRAM)
    run = sample(tmp_path, "split", 10, program=program)

    start = re.search(r"0*(\w+) t three_quarters", execute("nm", PROGRAM).stdout)[1]
    named = run.folded("--debug-dir", tmp_path / "symbols")
    assert time_under(named, "main", "three_quarters") == time_under(run.stacks, f"game+0x{start}")

    shutil.copy(CORES[0], debug)
    wrong = report(run.capture, "--debug-dir", tmp_path / "symbols")
    assert any("build id" in warning for warning in wrong["warnings"])
    with tolerance():
        assert time_under(run.stacks, f"game+0x{start}") > 220
        assert time_under(named, "one_quarter", "inlined_quarter", "burn") > 60


def test_the_capture_keeps_its_names_when_the_program_is_gone(tmp_path):
    program = shutil.copy(PROGRAM, tmp_path / "game")
    run = sample(tmp_path, "exceptions", program=program)
    program.unlink()
    with tolerance():
        assert time_under(run.stacks, "guest::Interpreter<unsigned int>::execute(int)") > 250
