"""The capture tells when threads waited, and for whom."""
from collections import defaultdict, namedtuple

import pytest

from harness import execute, tolerance
from sampler_support import FOLDER, both_sources, sample

RUNNING, BLOCKED, PREEMPTED, MIXED = range(4)
Interval = namedtuple("Interval", "state start length blocked")


class Waits:
    """What wait-dump prints. Times are in µs, on the program's clock."""

    def __init__(self, run):
        rows = defaultdict(list)
        for line in execute(FOLDER / "wait-dump", run.capture).stdout.splitlines():
            kind, *fields = line.split()
            rows[kind].append([int(field) if field.isdigit() else field for field in fields])
        commands = dict(rows["command"])
        self.calls = [(commands[command], start, length) for command, start, length in rows["call"]]
        self.mutexes = rows["mutex"]
        self.intervals = defaultdict(list)
        for tid, *fields in rows["interval"]:
            self.intervals[tid].append(Interval(*fields))
        for intervals in self.intervals.values():
            assert all(a.start + a.length <= b.start for a, b in zip(intervals, intervals[1:]))

    def time_in(self, tid, states, start, end):
        return sum(max(0, min(end, each.start + each.length) - max(start, each.start))
                   for each in self.intervals[tid] if each.state in states)


def test_sleeps_shorter_than_a_period_are_listed_where_they_were(tmp_path):
    run = sample(tmp_path, "naps", settings=["--sample-hz", 100])
    waits, video, naps = Waits(run), run.measured["video"], run.measured["naps"]
    assert waits.intervals[video]
    with tolerance():
        assert sum(waits.time_in(video, [BLOCKED], *nap) > 500 for nap in naps) >= 45
        whole = naps[0][0], naps[-1][1]
        assert waits.time_in(video, range(4), *whole) == pytest.approx(whole[1] - whole[0])
        assert waits.time_in(video, [BLOCKED], *whole) < 1.1 * sum(b - a for a, b in naps)


@pytest.mark.parametrize("source, settings", [("timer", []), ("perf", ["--sample", "off"])])
def test_without_perf_there_are_no_switches_but_every_present_has_its_time(tmp_path, source,
                                                                           settings):
    run = sample(tmp_path, "naps", source=source, settings=settings)
    waits = Waits(run)
    assert not waits.intervals
    presents = [start for name, start, _ in waits.calls if name == "eglSwapBuffers"]
    slow = run.report["slow_calls"]
    assert len(presents) + slow["count"] >= 65
    assert all(call["ms"] > 0.99 for call in slow["slowest"])
    with tolerance():
        assert sum(any(start - 5 <= listed <= end + 5 for listed in presents)
                   for start, end in run.measured["presents"]) >= 45


def test_a_thread_that_loses_its_core_is_preempted_and_one_that_has_ended_is_not_running(tmp_path):
    run = sample(tmp_path, "one-core")
    waits, truth = Waits(run), run.measured
    video, span = truth["video"], truth["span"]
    with tolerance():
        last = waits.intervals[truth["other"]][-1]
        assert last.start + last.length == pytest.approx(truth["other_end"], abs=20000)
        assert waits.time_in(video, [RUNNING, MIXED], *span) == pytest.approx(truth["ran"], rel=0.1)
        assert waits.time_in(video, [PREEMPTED], *span) > 0.7 * truth["ran"]
        assert waits.time_in(video, [BLOCKED], *span) < 0.05 * truth["ran"]


@pytest.mark.parametrize("hz", [1000, 20])
def test_a_flood_of_switches_takes_little_room_and_no_sleep_passes_for_running(tmp_path, hz):
    """At 20 Hz the ring overflows between two looks."""
    run = sample(tmp_path, "ping-pong", settings=["--sample-hz", hz])
    waits, video = Waits(run), run.measured["video"]
    intervals = waits.intervals[video]
    batches = (intervals[-1].start - intervals[0].start) / 200_000 + 2
    assert len(intervals) < 650 * batches
    with tolerance():
        for start, end in run.measured["sleeps"]:
            assert waits.time_in(video, [RUNNING, MIXED], start, end) < 2000
            assert hz == 20 or waits.time_in(video, [BLOCKED], start, end) > 98_000


def test_switches_give_up_their_locked_memory_to_another_threads_stacks(tmp_path):
    """There is room for one full ring of 516 KB, and one of 36 KB."""
    run = sample(tmp_path, "--hog", "one-core", limits=["--lock-kb", 516 + 36])
    assert not run.warnings("a timer samples")
    with tolerance():
        assert run.warnings("context switches"), "another test has freed memory for a ring"


@both_sources
def test_a_mutex_names_its_owner_and_other_waits_name_nobody(tmp_path, source):
    run = sample(tmp_path, "mutex", source=source)
    truth = run.measured
    start, end = truth["span"]
    times = [time for tid, owner, time in Waits(run).mutexes
             if (tid, owner) == (truth["video"], truth["holder"])]
    assert times and all(start - 2 <= time <= end + 2 for time in times)
    assert len(times) <= (end - start) / 40_000 + 3
