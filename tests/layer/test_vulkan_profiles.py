"""Frames of known GPU time on the fake driver's profiles of real drivers."""
import pytest

from harness import tolerance
from vulkan_support import fake_driver, run_bare

PROFILES = ["radv", "anv", "nvidia", "tiler"]
FRAMES, PASSES, PASS_MS, BARRIERS = 40, 20, 0.2, 23


def profile_of(name, refresh_hz=100, **config):
    return fake_driver(**config) | {"FAKE_PROFILE": name, "FAKE_REFRESH_HZ": refresh_hz}


@pytest.mark.parametrize("name", PROFILES)
def test_fifo_presents_follow_the_display_and_only_nvidia_spins(name):
    facts = run_bare("frames_in_flight", profile_of(name))
    assert not facts.messages
    wall_ms, cpu_ms = float(facts["wall_ms"]), float(facts["cpu_ms"])
    assert wall_ms > (FRAMES - 4) * 10
    with tolerance():
        assert wall_ms < (FRAMES + 4) * 10
        assert (cpu_ms > wall_ms / 4) == (name == "nvidia")
        assert (float(facts["gpu_work_ms"]) > 1.2 * FRAMES * PASSES * PASS_MS) == (name == "anv")


@pytest.mark.parametrize("mode", ["mailbox", "immediate"])
def test_other_presents_follow_the_gpu(mode):
    facts = run_bare(f"frames_in_flight {mode}", profile_of("radv", refresh_hz=20))
    gpu_ms = FRAMES * (PASSES * PASS_MS + BARRIERS * 0.03)
    assert float(facts["wall_ms"]) > gpu_ms
    with tolerance():
        assert float(facts["wall_ms"]) < 1.5 * gpu_ms
