"""Frames of known GPU time on the fake driver's profiles of real drivers."""
import pytest

from harness import tolerance
from vulkan_support import fake_driver, run_bare, run_profiled

PROFILES = ["radv", "anv", "nvidia", "tiler"]
FRAMES, PASSES, PASS_MS, BARRIERS = 40, 20, 0.2, 23


def profile_of(name, refresh_hz=100, **config):
    return fake_driver(**config) | {"FAKE_PROFILE": name, "FAKE_REFRESH_HZ": refresh_hz}


def run_on_profile(folder, scenario, name, **config):
    run = run_profiled(folder, scenario, env=profile_of(name, **config))
    run.assert_no_messages()
    assert run.report["gpu"]["dropped"] == 0
    return run


def between_ms(run):
    return sum(entry["ms"] for entry in run.report["gpu"]["passes"]
               if (entry["label"], entry["kind"]) == ("between passes", "barriers"))


@pytest.mark.parametrize("name", PROFILES)
def test_fifo_presents_follow_the_display_and_only_nvidia_spins(name):
    facts = run_bare("known_frames", profile_of(name))
    assert not facts.messages
    wall_ms, cpu_ms = float(facts["wall_ms"]), float(facts["cpu_ms"])
    assert wall_ms > (FRAMES - 4) * 10
    with tolerance():
        assert wall_ms < (FRAMES + 4) * 10
        assert (cpu_ms > wall_ms / 4) == (name == "nvidia")
        assert (float(facts["gpu_work_ms"]) > 1.2 * FRAMES * PASSES * PASS_MS) == (name == "anv")


@pytest.mark.parametrize("mode", ["mailbox", "immediate"])
def test_other_presents_follow_the_gpu(mode):
    facts = run_bare(f"known_frames {mode}", profile_of("radv", refresh_hz=20))
    gpu_ms = FRAMES * (PASSES * PASS_MS + BARRIERS * 0.03)
    assert float(facts["wall_ms"]) > gpu_ms
    with tolerance():
        assert float(facts["wall_ms"]) < 1.5 * gpu_ms


@pytest.mark.parametrize("name", ["radv", "anv", "nvidia"])
@pytest.mark.parametrize("mode", ["fifo", "immediate"])
def test_busy_time_has_every_barrier_and_no_wait_for_the_display(tmp_path, name, mode):
    run = run_on_profile(tmp_path, f"known_frames {mode}", name)
    work_ms, barriers_ms = (float(run.facts[fact]) for fact in ["gpu_work_ms", "gpu_barriers_ms"])
    assert run.report["gpu"]["busy_ms"] == pytest.approx(work_ms + barriers_ms, rel=0.002)
    assert between_ms(run) == pytest.approx(barriers_ms, rel=0.02)


def test_a_wait_for_an_event_is_not_busy_time_but_the_barriers_beside_it_are(tmp_path):
    run = run_on_profile(tmp_path, "event_between_passes", "radv")
    assert run.report["gpu"]["busy_ms"] == pytest.approx(
        5 * 2 + float(run.facts["gpu_barriers_ms"]), abs=0.01)


@pytest.mark.parametrize("name", PROFILES)
def test_a_wait_for_a_semaphore_is_not_busy_time(tmp_path, name):
    run = run_on_profile(tmp_path, "late_semaphore", name, stamp_us=0)
    assert 5 <= run.report["gpu"]["busy_ms"] < 5.3


def test_each_buffers_results_take_one_copy(tmp_path):
    run = run_on_profile(tmp_path, "interleaved_dispatches", "radv", query_copy_us=1000)
    # The first recordings, the canvas and the timing of the copies themselves take a few more.
    assert 2 * 40 <= float(run.facts["gpu_queries_ms"]) <= 2 * 40 + 16


def test_dispatches_share_their_stamps_on_a_tiler(tmp_path):
    run = run_on_profile(tmp_path, "interleaved_dispatches", "tiler", stamp_us=1)
    assert run.passes()["dispatch"] == 40 * 200
    assert 1000 * float(run.facts["gpu_queries_ms"]) == pytest.approx(40 * 2 * 101, abs=40)
    assert run.warns("tile by tile")


@pytest.mark.parametrize("name", ["radv", "tiler"])
def test_the_gpu_time_of_queries_is_our_own_cost(tmp_path, name):
    run = run_on_profile(tmp_path, "known_frames immediate", name)
    assert run.report["overhead"]["queries_gpu_ms"] == pytest.approx(
        float(run.facts["gpu_queries_ms"]), rel=0.15)


@pytest.mark.parametrize("words, display", [
    ("immediate", ("immediate", 0, None)), ("mailbox", ("mailbox", 0, None)),
    ("fifo", ("fifo", 1, None)), ("fifo display_timing", ("fifo", 1, 10))], ids=str)
def test_the_present_mode_and_the_refresh_period_are_recorded(tmp_path, words, display):
    assert run_on_profile(tmp_path, f"known_frames {words}", "radv").dump.displays == [display]
