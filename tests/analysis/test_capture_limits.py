"""The limits of docs/capture-format.md. No small capture costs much memory or time."""
import json
import resource

import pytest

from capture_support import (DRAW, MS, S, call_chain, capture, frame, frames, function, record,
                             sample, sampled_thread, spans, thread, thread_frame, thread_slice,
                             window)
from harness import drawprof

TIME_LIMIT = 2**58


def confine():
    """Processor seconds, so a busy machine does not count. Each run needs a twentieth of them."""
    resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (40, 40))


@pytest.fixture
def run(tmp_path):
    def run_on(data, *command, **options):
        path = tmp_path / "made.dprof"
        path.write_bytes(data)
        words = [path if word is ... else word for word in command]
        return drawprof(*words, preexec_fn=confine, **options)
    return run_on


def warnings_of(run, records):
    return " ".join(json.loads(run(capture(records), "report", ..., "--json").stdout)["warnings"])


def zone_chain(depth, name="zone"):
    return b"".join(record(48, 1, id, id - 1, name) for id in range(1, depth + 1))


def stack_grown_by_steps(depth):
    return call_chain(depth - 1) + sample(caller=depth // 2) + sample(caller=depth - 1)


# The largest value that is allowed, the kind of the record, and records with that value.
FIELD_LIMITS = {
    "text": (4095, 3, lambda n: record(3, "x" * n)),
    "thread name": (511, 17, lambda n: thread(1, "x" * n)),
    "label": (511, 2, lambda n: record(2, 1, "x" * n)),
    "label number": (65535, 2, lambda n: record(2, n, "x")),
    "label of a span": (65535, 33, lambda n: spans(label=n)),
    "command number": (4095, 16, lambda n: record(16, n, 0, DRAW, "x")),
    "thread number": (2**32 - 1, 17, thread),
    "zone number": (4095, 48, lambda n: record(48, 1, n, 0, "x")),
    "zone depth": (64, 48, zone_chain),
    "spans in a record": (128, 33, spans),
    "stack depth": (256, 70, lambda n: call_chain(n - 1) + sample(caller=n - 1)),
    "stack depth by steps": (256, 70, stack_grown_by_steps),
    "module after a gap": (2, 65, lambda n: record(65, n, "x", "")),
    "modules": (65535, 65, lambda n: b"".join(record(65, i + 1, "", "") for i in range(n))),
    "calls": (2**20 - 1, 68, lambda n: b"".join(
        record(68, id, count := min(256, n + 1 - id), *[0, 1] * count)
        for id in range(1, n + 1, 256))),
    "end of a slice": (TIME_LIMIT - 1, 19, window),
    "end of a frame": (TIME_LIMIT - 1, 21, lambda n: frame(2**64 - 1, n, n)),
    "overlap of frames": (5, 21, lambda n: frame(0, 5, 5) + frame(1, 10, n)),
    "start of a span": (TIME_LIMIT - 1, 33, lambda n: spans(frame=2**64 - 1, start_ns=n)),
    "length of a span": (TIME_LIMIT - 1, 33, lambda n: spans(length_ns=n)),
    "length of a call": (TIME_LIMIT - 1, 22, lambda n: record(22, 1, 1, 0, 0, n, 0)),
    "time of a sample": (TIME_LIMIT // 1000 - 1, 70, lambda n: sample(time_us=n)),
}


@pytest.mark.parametrize("name", FIELD_LIMITS)
def test_a_record_past_a_limit_is_skipped_and_named(run, name):
    largest, kind, make = FIELD_LIMITS[name]
    assert "Malformed" not in warnings_of(run, [make(largest)])
    assert f"skipped: 1. The first, of kind {kind} at byte" in warnings_of(run, [make(largest + 1)])


def test_a_hitch_may_have_the_largest_frame_number(run):
    steady = [frame(2**64 - 101 + i, (i + 1) * 10 * MS, 10 * MS) for i in range(100)]
    records = [thread(1), *steady, frame(2**64 - 1, 1200 * MS, 200 * MS), window(1200 * MS)]
    report = run(capture(records), "report", ...).stdout
    assert f"Frame {2**64 - 1}: 200 ms" in report.replace(",", "")


def test_a_record_that_is_too_long_ends_the_reading(run):
    assert warnings_of(run, [record(200, "x" * 16383)]) == ""
    assert "longer than 16,384 bytes" in warnings_of(run, [record(200, "x" * 16384)])


def with_rules(rules, records):
    """Rules must come before the first sample."""
    return [*(record(73, stage, pattern) for stage, pattern in rules), *records]


def stutter(n):
    return frames(([1] * 7 + [9 * MS]) * n)


def tripling_types(template, first):
    """Each is made of three of the one before it, by C++'s back references."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTU"[first:]
    return "".join(f"{template}I{f'S{digit}_' * 3}E" for digit in digits)


# What each runs out of. Their cost is huge for each record, or grows with the square of their size.
REFUSED = {
    "threads": ("memory", lambda: (thread_slice(i, 2**40) for i in range(60000))),
    "windows": ("memory", lambda: [window(1)] * 200000),
    "zone paths": ("memory", lambda: [zone_chain(63, "x" * 511),
                                      *(record(48, 1, 64, 63, str(i)) for i in range(2000))]),
    "hitches among spans": ("work", lambda: [*[spans(128, frame=2**40)] * 400, *stutter(4000)]),
    "frames of years": ("work", lambda: [record(72, S, 7, "guest", 0, MS),
                                         *frames([2**55] * 4), window(2**57 + 1)]),
}

AFFORDED = {
    "samples of an hour": lambda n: with_rules([("all", "*")], (
        sample(time_us=i * 3600 * 10**6, weight_us=3600 * 10**6) for i in range(1, n))),
    "short threads": lambda n: [
        *(thread(i) + sampled_thread(i) + thread_slice(i, MS) + thread_frame(i, MS) +
          sample(i, i * 1000 + 1000, blocked=i % 2) + frame(i, (i + 1) * MS, MS)
          for i in range(1, n)), window(S * n)],
    "pipelines and windows": lambda n: (record(37, 1, 1, i, 1, 1) + window(i * S)
                                        for i in range(1, 2 * n)),
    "long spans": lambda n: [*(spans(128, start_ns=i * 10**13, length_ns=64 * S)
                               for i in range(n // 100)), window(n * 10**11)],
    "symbols of terabytes": lambda n: [
        function(2, "_Z1f1xIS_S_E" + tripling_types("S_", 0)), sample(leaf=2),
        function(3, "_Z1fDp1xI1yIS0_S0_E" + tripling_types("S0_", 1) + "E"), sample(leaf=3)],
}

VIEWS = [("report", ..., "--all", "--seconds"), ("report", ..., "--json"),
         ("report", ..., "--html", "-"), ("export", "csv", ...), ("export", "trace", ...),
         ("export", "perfetto", ..., "-o", "/dev/null"), ("diff", ..., ...), ("top", ..., "--once")]


@pytest.mark.parametrize("name", REFUSED)
def test_a_capture_that_asks_for_too_much_is_refused(run, name):
    cost, make = REFUSED[name]
    result = run(capture(make()), "report", ..., status=1)
    assert "refused at byte" in result.stderr and cost in result.stderr and not result.stdout


@pytest.mark.parametrize("view", VIEWS)
def test_every_command_refuses_it(run, view):
    assert "refused at byte" in run(capture(REFUSED["threads"][1]()), *view, status=1).stderr


def test_a_refusal_halfway_leaves_an_earlier_trace_whole(run, tmp_path):
    kept = tmp_path / "trace.json"
    kept.write_text("precious")
    run(capture(REFUSED["threads"][1]()), "export", "trace", ..., "-o", kept, status=1)
    assert kept.read_text() == "precious"


@pytest.mark.parametrize("name", AFFORDED)
def test_every_command_copes_with_an_extreme_capture(run, name):
    data = capture(AFFORDED[name](3000))
    for view in VIEWS:
        assert "Malformed" not in run(data, *view).stdout


def test_a_thousand_threads_may_sleep_through_any_number_of_frames(run):
    awake = b"".join(thread_frame(id) for id in range(1000))
    records = [awake, *frames([MS] * 40000), awake, frame(40000, 41 * S, MS)]
    assert "40,001 at" in run(capture(records), "report", ...).stdout


def test_the_densest_output_of_the_writer_is_read(run):
    """Idle threads in the shortest windows, for long enough to use up what is free."""
    idle = b"".join(thread_slice(id, 10 * MS) for id in range(100))
    data = capture((idle + window(i * 10 * MS) for i in range(1, 1500)), 10 * MS)
    assert "15.0 s" in run(data, "report", ...).stdout


def test_rules_of_a_capture_cannot_replace_a_built_in_stage(run):
    records = with_rules([("app", "*")], [sample(), thread(1), thread_slice(1, S), window(S)])
    assert "of kind 73" in warnings_of(run, records)


def test_the_parts_of_a_dropped_frame_do_not_count_for_the_next(run):
    records = [thread_frame(1, MS), frame(0, MS, MS), thread_frame(1, 5 * MS),
               thread_frame(1, 2 * MS), frame(2, 8 * MS, 2 * MS)]
    report = json.loads(run(capture(records), "report", ..., "--json").stdout)
    assert report["stages"]["app"]["frame_ms"]["max"] == 2
