"""What real GPUs do and lavapipe does not, on the fake driver, which checks all that is added."""
import itertools
import re
from statistics import median

import pytest

from harness import execute, tolerance
from vulkan_support import (CANVAS, PROGRAMS, SCENARIO, SITUATIONS, Facts, ScenarioRun, fake_driver,
                            implicit_layer, run_bare, run_on_fake)

NARROW_CLOCK = {"valid_bits": 36, "period_ns": 52.0833, "wrap_after_ms": 120}
NO_CALIBRATION, EXT, KHR = range(3)
DEVICE_LOST = "-4"


def test_the_fake_driver_notices_broken_rules():
    messages = "\n".join(run_bare("broken_rules", fake_driver()).messages)
    for words in ["without a reset", "not made available", "inside a pass", "outside their pool",
                  "suspended pass", "only secondaries", "hostQueryReset", "outlives the device"]:
        assert words in messages


@pytest.mark.parametrize("situation", SITUATIONS, ids=str)
def test_situation_breaks_no_rule(tmp_path, situation):
    run = run_on_fake(tmp_path, situation.scenario, **NARROW_CLOCK)
    assert run.passes() == situation.passes | CANVAS
    assert run.report["gpu"]["dropped"] == 0


def test_a_suspended_pass_is_timed_from_its_first_piece_to_its_last(tmp_path):
    dump = run_on_fake(tmp_path, "suspended").dump
    assert [span.ms for span in dump.spans("split")] == pytest.approx([0.003] * 10, abs=1e-5)
    assert [span.ms for span in dump.spans("local")] == pytest.approx([0.002] * 10, abs=1e-5)


def test_each_use_of_a_secondary_has_its_own_stamps(tmp_path):
    spans = run_on_fake(tmp_path, "secondary_work").dump.spans("twice/scene")
    assert [span.ms for span in spans] == pytest.approx([0.003] * 10, abs=1e-5)
    assert len({span.start_ms for span in spans}) == 10


def test_a_repeated_nested_secondary_is_timed_right_or_counted_as_dropped(tmp_path):
    run = run_on_fake(tmp_path, "secondary_nested repeated")
    spans = run.dump.spans("top/middle/scene")
    assert len(spans) >= 5
    assert [span.ms for span in spans] == pytest.approx([0.003] * len(spans), abs=1e-5)
    assert sum(run.passes().values()) + run.report["gpu"]["dropped"] == 3 * 20 + len(CANVAS)


def test_one_buffer_on_two_queues_is_timed_right_or_counted_as_dropped(tmp_path):
    run = run_on_fake(tmp_path, "one_buffer_on_two_queues simultaneous")
    times = [span.ms for span in run.dump.spans("work")]
    assert times == pytest.approx([5] * (6 - run.report["gpu"]["dropped"]), rel=0.001)


def test_an_unknown_command_passes_through_and_is_named(tmp_path):
    run = run_on_fake(tmp_path, "unknown_command")
    assert [span.ms for span in run.dump.spans("scene")] == pytest.approx([0.003], abs=1e-5)
    assert run.warns("vkCmdDrawFutureEXT") and not run.warns("vkCmdAbsentEXT")


@pytest.mark.parametrize("word", ["looked_up", "called"])
def test_unknown_commands_around_passes_cost_no_draw_time_or_counter(tmp_path, word):
    run = run_on_fake(tmp_path, f"unknown_pass_commands {word}", "--gpu", "draw", "--counters",
                      barrier_us=30)
    assert [span.ms for span in run.dump.spans("scene")] == pytest.approx([0.002] * 3, abs=1e-5)
    assert run.pipelines()["light"]["draws"] == 6
    assert run.report["gpu"]["counters"]["vertices"] == 18
    assert run.report["gpu"]["dropped"] == 0
    for command in ["vkCmdBeginRenderingFutureEXT", "vkCmdEndRenderingFutureEXT"]:
        assert run.warns(command) == (word == "called")


def test_an_unknown_command_of_a_device_gets_its_arguments_and_is_named(tmp_path):
    assert run_on_fake(tmp_path, "unknown_device_command").warns("vkGetDigitsFutureEXT")


def union_ms(spans):
    total = covered_until = 0
    for span in sorted(spans, key=lambda span: span.start_ms):
        end = span.start_ms + span.ms
        total += max(0, end - max(span.start_ms, covered_until))
        covered_until = max(covered_until, end)
    return total


CLOCKS = {
    "EXT": {"calibration": EXT},
    "KHR": {"calibration": KHR},
    "uncalibrated": {"calibration": NO_CALIBRATION},
    "noisy": {"noisy_readings": 2},
    "drifting": {"drift_ppm": 200},
    "other epoch": {"calibration_error_ms": 11850},
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_scripted_work_on_two_queues_across_a_wrap(tmp_path, clock):
    run = run_on_fake(tmp_path, "overlapping_queues", **NARROW_CLOCK, **CLOCKS[clock])
    for label, count, ms in [("graphics", 40, 6), ("compute", 25, 9.5)]:
        assert [span.ms for span in run.dump.spans(label)] == pytest.approx([ms] * count, rel=0.001)
    assert len(run.dump.queues) == 2
    if clock != "other epoch":
        assert {queue.calibrated for queue in run.dump.queues.values()} == {clock != "uncalibrated"}
    busy = run.report["gpu"]["busy_ms"]
    assert busy == pytest.approx(union_ms(run.dump.all_spans), rel=0.001)

    # Drift cannot be known before the second calibration, a quarter of a second in.
    slack = 250 * CLOCKS[clock].get("drift_ppm", 0) / 1e6
    timeline = [row for label in ["graphics", "compute"]
                for row in zip(run.dump.spans(label), run.facts.numbers(f"{label}_submit_ms"),
                               run.facts.numbers(f"{label}_fence_ms"))]
    for span, submit, _ in timeline:
        assert submit <= span.submit_ms <= span.start_ms
    with tolerance():
        for span, _, fence in timeline:
            assert span.start_ms + span.ms <= fence + slack
        assert busy < 0.9 * (40 * 6 + 25 * 9.5)


def test_spans_stay_on_the_cpus_clock_through_drift_and_noise(tmp_path):
    """Uncorrected, they would end 1.5 ms off, and a noisy reading would move them by as much."""
    run = run_on_fake(tmp_path, "deep_queue", drift_ppm=-500, noisy_readings=3, trace=1)
    errors = [abs(span.start_ms - truth)
              for span, truth in zip(run.dump.spans("work"), run.facts.numbers("started_ms"))]
    assert len(errors) == 300
    with tolerance():
        assert max(errors) < 0.6
        assert median(errors[-100:]) < 0.15


def test_calibration_recovers_after_the_counter_restarts(tmp_path):
    run = run_on_fake(tmp_path, "deep_queue", restart_after_ms=1000, trace=1)
    errors = [abs(span.start_ms - truth)
              for span, truth in zip(run.dump.spans("work"), run.facts.numbers("started_ms"))]
    assert len(errors) == 300 and not run.warns("calibration")
    with tolerance():
        assert median(errors[-50:]) < 0.15


def test_latency_and_idle_time_of_a_queue(tmp_path, display):
    run = run_on_fake(tmp_path, "scripted_frames")
    [queue] = run.report["gpu"]["queues"]
    assert queue["busy_ms"] == pytest.approx(102, rel=0.001)
    with tolerance():
        assert queue["idle_ms"] == pytest.approx(1000 * run.report["seconds"] - 102, abs=2)
        # The fake driver starts on a submit 20 microseconds after it has received it.
        assert 0.01 < queue["latency_ms"]["min"] < 0.2


@pytest.mark.parametrize("settings", [[], ["--gpu", "draw", "--counters"]], ids=["pass", "all"])
@pytest.mark.parametrize("scenario, transfers",
                         [("every_family", 0), ("every_family host_reset", 40)])
def test_each_queue_family_is_timed_or_said_not_to_be(tmp_path, scenario, transfers, settings):
    run = run_on_fake(tmp_path, scenario, *settings)
    passes = run.passes()
    assert passes.pop("transfer only", 0) == transfers
    assert passes == {"graphics": 50, "compute": 50} | CANVAS
    assert [span.ms for span in run.dump.spans("transfer only")] == pytest.approx(
        [0.002] * transfers, abs=1e-5)

    untimed_dispatches_as_draws = 50 if settings else 0
    assert run.report["gpu"]["dropped"] == 50 + (50 - transfers) + untimed_dispatches_as_draws
    assert run.warns("no timestamps") and run.warns("transfers")


def test_a_device_without_timestamps_shows_no_gpu_time(tmp_path):
    run = run_on_fake(tmp_path, "brief", valid_bits=0)
    assert run.report["gpu"].get("busy_ms") is None
    assert run.report["gpu"]["dropped"] == 2
    assert run.warns("timestamp")


def test_flagged_queues_and_protected_work(tmp_path):
    run = run_on_fake(tmp_path, "protected_queue")
    assert run.passes() == {"open": 10} | CANVAS
    assert run.report["gpu"]["dropped"] == 10


def test_two_threads_share_a_queue_that_synchronises_itself(tmp_path):
    """The fake driver reports two submits at once, so the layer must keep them apart."""
    run = run_on_fake(tmp_path, "self_synchronising_queue")
    assert (run.passes(), run.report["gpu"]["dropped"]) == ({"first": 300, "second": 300}, 0)


@pytest.mark.parametrize("size, passes, dropped", [(1, {"work": 5}, 0), (2, {}, 5)])
def test_device_groups(tmp_path, size, passes, dropped):
    run = run_on_fake(tmp_path, "device_group", group_size=size)
    assert (run.passes(), run.report["gpu"]["dropped"]) == (passes, dropped)


def test_device_loss_looks_the_same_and_the_capture_goes_on(tmp_path):
    run = run_on_fake(tmp_path, "device_lost")
    results = run_bare("device_lost", fake_driver()).lists["result"]
    assert run.facts.lists["result"] == results == ["0"] * 7 + [DEVICE_LOST] * 8
    assert run.passes() == {"before": 3, "after": 1}
    assert run.report["gpu"]["dropped"] >= 1


def runs_with_each_failure(folder, settings, fail):
    """Yields a run for each thing that `fail(number)` can make fail, with its exit status."""
    for number in itertools.count(1):
        capture = folder / f"{number}.dprof"
        result = execute(SCENARIO, "brief", status=None, env=implicit_layer(capture) | settings
                         | {"DRAWPROF_SAMPLE": "off"} | fail(number))
        if not Facts(result.stdout).lists["failed"]:
            assert number > 10 and result.returncode == 0
            return
        yield ScenarioRun(capture, result.stdout, result.stderr), result.returncode


MODES = {"pass": {}, "all": {"DRAWPROF_GPU": "draw", "DRAWPROF_COUNTERS": 1}}


@pytest.mark.parametrize("mode", MODES)
def test_each_allocation_of_the_driver_fails_in_turn(tmp_path, mode):
    survived = 0
    for run, status in runs_with_each_failure(tmp_path, MODES[mode],
                                              lambda number: fake_driver(fail_call=number)):
        failed = run.facts["failed"]
        assert not run.facts.messages, f"{run.capture.name}: {failed}"
        if status == 0:
            survived += 1
            missing = 2 - run.passes().get("work", 0)
            assert run.report["gpu"]["dropped"] == missing * (2 if mode == "all" else 1), failed
        else:
            # The call was the program's own, and it got the driver's answer.
            assert (status, run.stderr.splitlines()[-1]) == (1, f"{failed} returned -2")
    assert survived >= 3


@pytest.mark.parametrize("mode", MODES)
def test_each_allocation_of_the_library_fails_in_turn(tmp_path, mode):
    def fail(number):
        return fake_driver() | {"LD_PRELOAD": PROGRAMS / "libfailing_malloc.so",
                                "FAIL_ALLOCATION": number}

    for run, status in runs_with_each_failure(tmp_path, MODES[mode], fail):
        assert not run.facts.messages, run.capture.name
        # Without memory for its table of commands, a layer cannot pass anything on.
        assert status == 0 or re.search("vkCreate(Instance|Device) returned -1", run.stderr), (
            f"{run.capture.name}: {status}")
