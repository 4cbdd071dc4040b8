"""GL on drivers that behave as hardware's do: the profiles of tests/gl_shim/fake_gles.h."""
import pytest

from gl_support import NO_SAMPLES, PROGRAMS, pass_ms, profile_case, warnings
from harness import profile, tolerance
from vulkan_support import Dump

PROFILES = ["radeonsi", "iris", "nvidia", "panfrost"]
FRAMES = 20
BETWEEN = "between passes"
IMMEDIATE = ("immediate", 0, None)


def record(folder, case, driver, **variables):
    return profile_case(folder, case, "es3", env=variables | {
        "FAKE_GLES": PROGRAMS / "libfake_gles.so", "FAKE_PROFILE": driver, "FAKE_GLES_COUNTS": 1})


def counts(run):
    words = run.stdout.split()
    return dict(zip(words[::2], map(int, words[1::2])))


def assert_undisturbed(run):
    assert (counts(run)["forced_flushes"], counts(run)["blocked_polls"]) == (0, 0)


@pytest.mark.parametrize("driver", PROFILES)
def test_no_poll_flushes_or_waits_and_all_but_two_frames_are_read(tmp_path, driver):
    run = record(tmp_path, "fenced_frames", driver)
    assert_undisturbed(run)
    with tolerance():
        assert pass_ms(run) == pytest.approx(
            {f"framebuffer {number}": 3 * (FRAMES - 2) for number in (1, 2, 3, 4)}, rel=0.001)
        assert "upper bounds" not in warnings(run)


@pytest.mark.parametrize("driver", ["iris", "panfrost"])
@pytest.mark.parametrize("case", ["only_flushes", "only_fences", "only_reads"])
def test_a_program_that_never_swaps_gets_its_gpu_times(tmp_path, case, driver):
    run = record(tmp_path, case, driver)
    assert_undisturbed(run)
    assert pass_ms(run) == pytest.approx({"framebuffer 1": FRAMES}, rel=0.001)


def test_a_program_that_never_flushes_does_not_run_out_of_stamps(tmp_path):
    run = record(tmp_path, "never_flushes", "iris", FAKE_GLES_BATCH_DRAWS=1000)
    assert_undisturbed(run)
    assert run.report["gpu"]["dropped"] == 0
    assert run.passes()["framebuffer 1"] == run.passes()["framebuffer 2"] == 10000


def test_a_tiler_gets_no_stamp_inside_a_pass(tmp_path):
    run = record(tmp_path, "broken_passes", "panfrost")
    assert pass_ms(run) == pytest.approx({"upload": 0, "framebuffer 1": 6, "glow": 8}, rel=0.001)
    assert counts(run)["stamps"] == 6 * FRAMES
    assert "tile by tile" in warnings(run)


def test_other_gpus_time_each_group_and_upload(tmp_path):
    run = record(tmp_path, "broken_passes", "iris")
    assert run.passes() == {"upload": 3 * FRAMES, "sky": FRAMES, "ground": FRAMES, "glow": FRAMES}
    assert "tile by tile" not in warnings(run)


@pytest.mark.parametrize("driver", ["radeonsi", "iris", "nvidia"])
def test_work_between_passes_is_busy_time_and_waits_and_idleness_are_not(tmp_path, driver):
    run = record(tmp_path, "gaps", driver)
    assert {round(span.ms, 2) for span in Dump(run.capture).spans(BETWEEN)} == {0.7}
    with tolerance():
        assert run.report["gpu"]["busy_ms"] == pytest.approx(5.7 * FRAMES, rel=0.015)


@pytest.mark.parametrize("driver, eager", [*((name, {}) for name in PROFILES),
                                           ("iris", {"FAKE_GLES_BATCH_DRAWS": 1000})])
def test_the_wait_for_the_display_is_not_gpu_time(tmp_path, driver, eager):
    run = record(tmp_path, "vsync", driver, FAKE_REFRESH_HZ=75, **eager)
    with tolerance():
        assert run.report["seconds"] >= (FRAMES - 3) / 75
        assert run.report["gpu"]["busy_ms"] == pytest.approx(2 * FRAMES, rel=0.1)


def test_a_pause_inside_a_pass_is_not_gpu_time_while_the_driver_holds_its_commands(tmp_path):
    run = record(tmp_path, "pause_in_pass", "iris")
    assert pass_ms(run) == pytest.approx({"framebuffer 1": 1.5 * FRAMES}, rel=0.001)
    assert "upper bounds" not in warnings(run)


def test_gpu_times_are_called_upper_bounds_where_the_driver_flushes_inside_a_pass(tmp_path):
    run = record(tmp_path, "pause_in_pass", "iris", FAKE_GLES_BATCH_DRAWS=2)
    assert "upper bounds" in warnings(run)


def test_calibration_recovers_after_a_suspend(tmp_path):
    dump = Dump(record(tmp_path, "suspend", "iris").capture)
    last = dump.spans("framebuffer 2")[-FRAMES:]
    with tolerance():
        assert {span.frame for span in last} <= {span.frame for span in dump.spans(BETWEEN)}
        assert all(0 < span.start_ms - span.submit_ms < 5 for span in last)


def displays(folder, words, **variables):
    run = profile(folder, PROGRAMS / "gl_swap_intervals", *words.split(), settings=NO_SAMPLES, env={
        "FAKE_GLES": PROGRAMS / "libfake_glx.so", "FAKE_REFRESH_HZ": 125,
        "vblank_mode": None, "__GL_SYNC_TO_VBLANK": None} | variables)
    return run, Dump(run.capture).displays


def fifo(interval, refresh_ms=8):
    return ("fifo", interval, refresh_ms)


@pytest.mark.parametrize("words, expected", [
    ("egl egl 0 egl 2 egl 2 again 0", [fifo(1, None), IMMEDIATE, fifo(2, None), fifo(1, None)]),
    ("egl egl -1", [fifo(1, None), IMMEDIATE]),
    ("glx EXT 0 EXT -2", [fifo(1), IMMEDIATE, fifo(2)]),
    ("glx MESA 0 SGI 3 SGI 0", [fifo(1), IMMEDIATE, fifo(3)])])
def test_each_way_of_setting_the_swap_interval_is_recorded(tmp_path, words, expected):
    assert displays(tmp_path, words)[1] == expected


@pytest.mark.parametrize("mode", ["none", "zeros", "half"])
def test_a_refresh_rate_that_x_cannot_tell_is_not_measured_and_does_no_harm(tmp_path, mode):
    assert displays(tmp_path, "glx", FAKE_GLX_MODE=mode)[1] == [fifo(1, None)]


@pytest.mark.parametrize("platform", ["glx", "x11", "surfaceless"])
def test_a_software_renderer_without_a_display_is_not_said_to_wait_for_one(tmp_path, display,
                                                                           platform):
    run = profile(tmp_path, PROGRAMS / "gl_scene", "getproc", platform, "core", settings=NO_SAMPLES)
    assert run.report["frames"]["count"] == 5
    assert set(Dump(run.capture).displays) <= {IMMEDIATE}


def test_the_users_override_of_the_interval_wins(tmp_path):
    assert displays(tmp_path, "glx EXT 2", FAKE_GLX_INTERVAL=0)[1] == [IMMEDIATE]
    assert displays(tmp_path, "egl", vblank_mode=1)[1] == []


def test_an_interval_that_keeps_changing_is_followed_without_round_trips(tmp_path):
    run, found = displays(tmp_path, "glx" + " EXT 2 EXT 1" * 20)
    assert found == [fifo(1), *[fifo(2), fifo(1)] * 20]
    with tolerance():
        assert run.stdout.count("interval") == run.stdout.count("rate") == 4
