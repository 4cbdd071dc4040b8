"""GPU time in GL: on llvmpipe, and on the fake driver of tests/gl_shim/fake_gles.h."""
import pytest

from gl_support import pass_ms, profile_case, profile_fake, warnings
from harness import tolerance

SCRIPTED_MS = {"framebuffer 1": 10, "framebuffer 2": 30}


def test_two_passes_agree_with_the_programs_own_timers(tmp_path):
    run = profile_case(tmp_path, "two_passes", "core")
    light_ms, heavy_ms = map(float, run.stdout.split())
    assert run.passes() == {"light": 8, "heavy": 8}
    with tolerance():
        assert pass_ms(run) == pytest.approx({"light": light_ms, "heavy": heavy_ms}, rel=0.1)


def test_tiled_software_renderer_does_not_blur_passes_on_one_target(tmp_path):
    run = profile_case(tmp_path, "two_groups", "core")
    times = pass_ms(run)
    with tolerance():
        assert times["heavy"] > 3 * times["light"]
        assert sum(times.values()) > run.report["stages"]["wait"]["ms"] / 2


def test_time_in_the_program_is_not_gpu_time(tmp_path):
    run = profile_case(tmp_path, "sleep_inside_pass", "core")
    with tolerance():
        assert pass_ms(run)["sleepy"] < run.report["stages"]["app"]["ms"] / 2


def test_every_kind_of_work_is_timed_and_named(tmp_path):
    run = profile_case(tmp_path, "every_task", "core")
    assert run.passes() == {
        "32x32 RGBA+DEPTH24_STENCIL8": 1, "upload": 2, "copy": 1, "mipmaps": 1, "blit": 1,
        "96x80 window": 1, "shadow": 1, "scene/sky": 1, "scene": 1, "dispatch": 1,
        "particles": 1}
    assert run.report["stages"]["upload"]["bytes"] == 32 + 12 + (1 << 17) + 100 + 10 * 10 * 12


def test_gpu_off_makes_no_query(tmp_path):
    run = profile_fake(tmp_path, "scripted_frames", settings=("--gpu", "off"), bits=0)
    assert run.calls("glDrawArrays") == 20
    assert "timestamp" not in run.stderr


@pytest.mark.parametrize("context, driver", [("es3", {}), ("es2", {}),
                                             ("es3", {"bits": 32, "wrap_ms": 18}),
                                             ("es2", {"bits": 36, "wrap_ms": 18})])
def test_scripted_durations_come_out_exactly(tmp_path, context, driver):
    run = profile_fake(tmp_path, "scripted_frames", context, **driver)
    assert pass_ms(run) == pytest.approx(SCRIPTED_MS, rel=0.001)
    assert run.report["gpu"]["busy_ms"] <= run.report["seconds"] * 1000
    assert run.report["gpu"]["dropped"] == 0
    assert [queue["calibrated"] for queue in run.report["gpu"]["queues"]] == [context == "es3"]
    assert "contradicts" not in warnings(run)


@pytest.mark.parametrize("driver", [{"bits": 0}, {"extensions": "GL_OES_texture_npot"}])
def test_context_without_gpu_timers_gets_call_times_and_one_message(tmp_path, driver):
    run = profile_fake(tmp_path, "scripted_frames", settings=("--log", tmp_path / "log"), **driver)
    assert run.calls("glDrawArrays") == 20
    assert (run.report.get("gpu") or {}).get("busy_ms") is None
    assert warnings(run).count("no usable timestamp queries") == 1


@pytest.mark.parametrize("reader", ["profiler", "program"])
def test_disjoint_event_drops_its_pass_and_reaches_the_program(tmp_path, reader):
    run = profile_fake(tmp_path, f"disjoint_read_by_{reader}_first")
    assert pass_ms(run) == pytest.approx(SCRIPTED_MS, rel=0.001)
    assert run.report["gpu"]["dropped"] == 4


def test_running_out_of_queries_drops_and_counts_without_waiting(tmp_path):
    run = profile_fake(tmp_path, "results_never_come")
    assert run.report["gpu"]["dropped"] > 0
    assert sum(run.passes().values()) + run.report["gpu"]["dropped"] == 10001
    assert pass_ms(run)["framebuffer 3"] == pytest.approx(1)


def test_lost_context_gives_no_false_times(tmp_path):
    run = profile_fake(tmp_path, "context_lost")
    assert pass_ms(run) == pytest.approx({"framebuffer 1": 2, "framebuffer 2": 6})
    assert run.report["gpu"]["dropped"] == 40
    assert run.report["complete"]


def test_multiview_passes_are_dropped_because_their_timers_are_undefined(tmp_path):
    run = profile_fake(tmp_path, "multiview")
    assert run.passes() == {"framebuffer 1": 3}
    assert run.report["gpu"]["dropped"] == 3


def test_passes_unread_at_exit_are_counted_as_dropped(tmp_path):
    run = profile_fake(tmp_path, "exit_with_work_in_flight")
    assert sum(run.passes().values()) == 2
    assert run.report["gpu"]["dropped"] == 4
