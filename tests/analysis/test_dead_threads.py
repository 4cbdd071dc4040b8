"""A program that starts a thread for each task costs the views no more than one that keeps one."""
import sys

import pytest

from capture_support import (MS, call_chain, capture, frame, record, sample, sampled_thread, thread,
                             thread_frame, thread_slice, window)
from harness import DRAWPROF, execute, report

TASKS = 24000
FEW = 6000  # enough to fill what has a fixed size
TASK_NS = 20 * MS


def tasks(thread_of):
    """Each calls the API, has zones, waits for a mutex and is sampled. Its helper is not."""
    yield call_chain(8) + thread(1, "main")
    for task in range(TASKS):
        id, end_ns = thread_of(task), (task + 1) * TASK_NS
        if task == 0 or id != thread_of(task - 1):
            yield thread(id, f"task {id}") + sampled_thread(id, f"task {id}")
            yield b"".join(record(48, id, zone, zone - 1, "zone") for zone in range(1, 5))
        yield thread_slice(id, TASK_NS) + thread_frame(id, TASK_NS) + frame(task, end_ns, TASK_NS)
        yield sample(id, end_ns // 1000, TASK_NS // 1000, caller=8)
        yield record(98, end_ns // 1000, id, 1)
        yield record(72, end_ns, 10**6 + id, "helper", 1, MS)
        if task % 50 == 49:
            yield window(end_ns)


@pytest.fixture(scope="module")
def captures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks")
    (folder / "kept.dprof").write_bytes(capture(tasks(lambda task: min(task, FEW) + 2)))
    (folder / "brief.dprof").write_bytes(capture(tasks(lambda task: task + 2)))
    return folder / "kept.dprof", folder / "brief.dprof"


# A child's peak begins at the size of its parent, so this one stands between pytest and it.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def peak_mb(path, view):
    words = (path if word is ... else word for word in view)
    return int(execute(sys.executable, "-c", MEASURE, DRAWPROF, *words).stdout) / 1024


@pytest.mark.parametrize("view", [
    ("report", ...), ("report", ..., "--html", "-"), ("top", ..., "--once"),
    ("export", "perfetto", ..., "-o", "/dev/null"), ("diff", ..., ...)])
def test_dead_threads_take_no_memory(captures, view):
    kept, brief = (peak_mb(path, view) for path in captures)
    assert brief < kept + 10 * view.count(...)


def test_their_time_is_all_there(captures):
    kept, brief = (report(path)["samples"] for path in captures)
    assert len(brief["threads"]) < 1100
    assert "(brief threads)" in [row["name"] for row in brief["threads"]]
    assert brief["count"] == kept["count"] == TASKS
