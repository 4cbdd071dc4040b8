"""Times and bytes agree with what the program measured or knows."""
import signal
from statistics import median

import pytest

from harness import tolerance
from vulkan_support import run_profiled


def test_unequal_passes_match_the_programs_own_timestamps(tmp_path):
    run = run_profiled(tmp_path, "unequal_passes")
    own = {label: run.facts.numbers(label) for label in ["cheap", "costly"]}
    spans = {label: [span.ms for span in run.dump.spans(label)] for label in own}
    for label, times in spans.items():
        assert len(times) == len(own[label]) == 15
        [entry] = [entry for entry in run.report["gpu"]["passes"] if entry["label"] == label]
        assert [entry["min_ms"], entry["max_ms"], entry["ms"]] == pytest.approx(
            [min(times), max(times), sum(times)], abs=0.002)
    with tolerance():
        for label, times in spans.items():
            ratios = [ms / own_ms for ms, own_ms in zip(times, own[label])]
            assert median(ratios) == pytest.approx(1, abs=0.1)
        assert min(own["costly"]) > 2 * min(own["cheap"])


def test_each_resubmission_has_its_own_time(tmp_path):
    run = run_profiled(tmp_path, "varying_indirect")
    times = [span.ms for span in run.dump.spans("indirect")]
    own, groups = run.facts.numbers("own_ms"), run.facts.numbers("groups")
    assert len(times) == 100
    # Our stamps lie between the program's, so a stale or misplaced result would often be longer.
    assert all(ms <= own_ms + 0.002 for ms, own_ms in zip(times, own))
    least, middle, most = [min(ms for ms, size in zip(times, groups) if size == wanted)
                           for wanted in [4, 16, 64]]
    with tolerance():
        assert median(ms / own_ms for ms, own_ms in zip(times, own)) > 0.9
        assert 4 * least < 2 * middle < most


IMAGE_BYTES = {
    "rgba8": 20 * 10 * 4,
    "padded_rows": 20 * 10 * 4,
    "rgba16f_layers": 8 * 8 * 3 * 8,
    "r8_volume": 8 * 4 * 5,
    "bc1": 16 * 8 * 8,
    "bc7_partial_blocks": 3 * 2 * 16,
    "depth": 16 * 16 * 4,
    "stencil": 16 * 16,
}


@pytest.mark.parametrize("cases", [*IMAGE_BYTES, " ".join(IMAGE_BYTES)], ids=[*IMAGE_BYTES, "all"])
def test_bytes_of_image_copies(tmp_path, cases):
    stages = run_profiled(tmp_path, f"bytes {cases}").report["stages"]
    size = sum(IMAGE_BYTES[case] for case in cases.split())
    assert (stages["upload"]["bytes"], stages["readback"]["bytes"]) == (2 * size, 3 * size)


@pytest.mark.parametrize("zones", ["exact", "light"])
def test_bytes_of_buffer_copies_and_updates(tmp_path, zones):
    upload = run_profiled(tmp_path, "bytes buffers", "--zones", zones).report["stages"]["upload"]
    assert (upload["count"], upload["bytes"]) == (3, 100 + 300 + 7 + 40)


def test_a_long_call_shows_in_each_window_that_it_covers(tmp_path):
    run = run_profiled(tmp_path, "long_wait", "--interval", "0.25")
    waiter = run.thread("vulkan-scenario")
    assert sum(stage["ms"] for stage in waiter["stages"].values()) == pytest.approx(
        waiter["ms"], rel=0.01)

    shares = []
    for window in run.report["windows"]:
        for thread in window["threads"]:
            stages = thread["stages"]
            shares.append(stages.get("wait", {"ms": 0})["ms"]
                          / sum(stage["ms"] for stage in stages.values()))
    waited = float(run.facts["waited_ms"])
    with tolerance():
        assert run.report["calls"]["vkWaitForFences"]["ms"] == pytest.approx(waited, rel=0.05)
        assert ("vkWaitForFences", pytest.approx(waited, rel=0.05)) in run.dump.slow_calls
        assert sum(share > 0.95 for share in shares) >= 4
        assert waiter["blocked_ms"] > 0.8 * waited


def test_after_sigkill_at_most_half_a_second_is_missing(tmp_path, display):
    run = run_profiled(tmp_path, "killed", status=128 + signal.SIGKILL)
    presented = run.facts.numbers("presented_s")
    due = sum(time < presented[-1] - 0.5 for time in presented)
    assert not run.report["complete"]
    assert run.report["frames"]["count"] <= len(presented) + 1
    with tolerance():
        assert 0 < due <= run.report["frames"]["count"]
        assert run.passes().get("scene", 0) >= due
