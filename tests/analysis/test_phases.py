"""Start-up, pauses, rhythms, idleness and freezes of real programs."""
import signal

import pytest

from harness import BUILD, drawprof, profile, report, tolerance
from sampler_support import require_source

APIS = ["vulkan", "gl"]


def run_phases(folder, api, *phases, **options):
    """The run, and the frame in which each phase last began."""
    run = profile(folder, BUILD / "tests/analysis/planted" / f"phases-{api}", *phases, **options)
    return run, {name: int(frame) for name, frame in map(str.split, run.stdout.splitlines())}


@pytest.mark.parametrize("api", APIS)
def test_loading_and_a_pause_are_in_no_rate_but_a_wait_for_a_lock_is(tmp_path, display, api):
    run, frames = run_phases(tmp_path, api, "load", "play", "pause", "play", "lock", "play")
    found = run.report
    paused = report(run.capture, "--frame", frames["pause"])["frame"]
    text = drawprof("report", run.capture).stdout
    hitches = {hitch["frame"]: hitch for hitch in found["hitches"]}
    with tolerance():
        assert 9 <= found["startup"]["frames"] <= 12
        assert paused["kind"] == "pause" and frames["pause"] not in hitches and "\nPauses" in text
        [pause] = found["pauses"]
        assert pause["ms"] == pytest.approx(paused["ms"])
        assert pause["start_s"] + pause["ms"] / 1000 == pytest.approx(paused["end_s"])
        assert {"sleep_ms", "take_lock"} <= set(hitches[frames["lock"]]["functions"])
        assert not any(hitch["unfinished"] for hitch in hitches.values())


def test_pictures_that_are_presented_twice_are_a_rhythm(tmp_path, display):
    found = run_phases(tmp_path, "gl", "pairs")[0].report
    with tolerance():
        assert found["verdict"]["rhythm"]["frames"] == 2 and len(found["hitches"]) <= 2


@pytest.mark.parametrize("api", APIS)
def test_a_program_that_draws_on_change_is_idle(tmp_path, display, api):
    found = run_phases(tmp_path, api, "on-change")[0].report
    with tolerance():
        assert found["verdict"]["bound"] == "idle" and found["pauses"] == []
        assert all(hitch["ms"] < 200 for hitch in found["hitches"])


@pytest.mark.parametrize("api, phase, cause, callers", [
    ("gl", "deadlock", "blocked", ["main", "deadlock", "take_lock"]),
    ("vulkan", "loop", "app", ["main", "loop_for_ever"]),
    ("gl", "guest-loop", "app", ["run_guest", "loop_for_ever"]),
    ("vulkan", "gpu-hang", "gpu", ["wait_for_gpu", "end_frame"]),
])
def test_a_freeze_before_sigkill_leads_the_report(tmp_path, display, api, phase, cause, callers):
    if phase == "guest-loop":
        require_source("perf")  # timers leave out a running thread that calls no API
    run, frames = run_phases(tmp_path, api, "play", phase, status=128 + signal.SIGKILL)
    freeze = run.report["hitches"][-1]
    assert freeze["unfinished"] and freeze["frame"] == frames[phase]
    lines = drawprof("report", run.capture).stdout.splitlines()
    assert [line.split()[0] for line in lines if line[:1].strip()][1] == "Frozen"
    assert '"unfinished":true' in drawprof("report", run.capture, "--html", "-").stdout
    with tolerance():
        assert freeze["cause"] == cause and 1900 < freeze["ms"] < 3000, freeze
        assert [name for name in freeze["path"] if name in callers] == callers, freeze
        assert callers[-1] in freeze["evidence"]
