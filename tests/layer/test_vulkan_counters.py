"""Hardware counters, on the fake driver: tests/fake_driver/counters.c has their values."""
import json

import pytest

from harness import by_name, drawprof, report, tolerance, values
from vulkan_support import SITUATIONS, fake_driver, real_radv, run_on_fake

FRAMES = 60
HEAVY = {"GPU active cycles": 4e6 * FRAMES, "Waves": 3 * FRAMES, "Instructions": 4e5 * FRAMES,
         "VALU Busy": 50, "L2 cache hit ratio": 80, "VRAM write size": 8e6 * FRAMES}


def count(folder, names, scenario="counted_frames", *settings, **config):
    return run_on_fake(folder, scenario, "--hardware-counters", names, *settings,
                       **{"counters": 1} | config)


def of_pass(run, label):
    [found] = [entry for entry in run.report["gpu"]["passes"] if entry["label"] == label]
    return found


def test_auto_takes_what_fits_one_pass_and_derives_the_rest(tmp_path):
    run = count(tmp_path, "auto", "counted_frames", "--counters")
    heavy, gpu = of_pass(run, "heavy"), run.report["gpu"]
    assert values(heavy["hardware_counters"]) == HEAVY
    assert values(heavy["derived_counters"]) == pytest.approx({
        "shaders busy": 50, "L2 cache hits": 80, "memory written": 2e9,
        "instructions per wave": 4e5 / 3})
    assert heavy["counters"]["vertices"] == 3 * FRAMES
    assert values(gpu["hardware_counters"], "unit")["L2 cache hit ratio"] == "percent"
    assert not any(values(gpu["hardware_counters"], "estimated").values())
    # A share is weighted by time: 4 ms at 50%, and 1 ms at 10%.
    assert values(gpu["hardware_counters"])["VALU Busy"] == pytest.approx(42)
    assert values(gpu["hardware_counters"], "per_frame")["Instructions"] == 5e5
    assert sum(values(window.get("hardware_counters", [])).get("Waves", 0)
               for window in run.report["windows"]) == 9 * FRAMES
    assert run.warns("clocks may be held") and not run.warns("missing from the counters|turns")
    assert not run.facts.lists["visible"]

    text = drawprof("report", run.capture).stdout
    assert "shaders busy" in text and "pass 1: heavy" in text
    assert "instructions per wave" in drawprof("top", "--once", run.capture).stdout
    assert '"Instructions/s"' in drawprof("export", "trace", run.capture).stdout


def test_sets_take_turns_and_are_scaled_and_marked(tmp_path):
    run = count(tmp_path, "auto, 'vram READ*' ,two passes,Whole buffer,,")
    counters = of_pass(run, "heavy")["hardware_counters"]
    assert values(counters) == pytest.approx(HEAVY | {"VRAM read size": 2e7 * FRAMES})
    assert all(entry["estimated"] and 0.45 < entry["measured_share"] < 0.55 for entry in counters)
    assert by_name(run.report["gpu"]["derived_counters"])["memory read"]["value"] == 5e9
    assert run.warns("take turns over frames, in 2 sets")
    assert run.warns('"Two passes" is left out') and run.warns('no counter "whole buffer"')
    assert "~5.0 GB/s" in drawprof("report", run.capture).stdout


def test_they_survive_in_a_capture_that_keeps_only_a_part(tmp_path):
    run = count(tmp_path, "waves", "counted_frames", "--flight")
    assert values(run.report["gpu"]["hardware_counters"]) == {"Waves": 9 * FRAMES}


@pytest.mark.parametrize("limit, config", [
    ("arithmetic", {"valu_busy": 92}), ("memory", {"valu_busy": 20, "l2_hits": 30}),
    (None, {"valu_busy": 55, "l2_hits": 30})])
def test_the_advice_says_what_limits_the_costliest_pass(tmp_path, limit, config):
    verdict = report(count(tmp_path, "auto", "counted_frames mailbox", **config).capture)["verdict"]
    with tolerance():
        assert verdict["bound"] == "gpu"
    assert verdict["pass_limit"] == limit
    assert '"heavy"' in verdict["advice"]
    assert (limit or "no single limit") in verdict["advice"].lower()


@pytest.mark.parametrize("situation", SITUATIONS, ids=str)
def test_no_rule_is_broken_and_each_pass_is_counted_or_said_to_be_missing(tmp_path, situation):
    run = count(tmp_path, "*size,waves", situation.scenario, "--counters")
    assert run.passes() == {"setup": 1, "readback": 1} | situation.passes
    for entry in run.report["gpu"]["passes"]:
        if entry["kind"] in ("pass", "dispatch") and "hardware_counters" not in entry:
            assert run.warns("missing from the counters")


def test_a_buffer_that_is_submitted_again_is_counted_each_time(tmp_path):
    run = count(tmp_path, "waves", "resubmit")
    counted = values(of_pass(run, "scene")["hardware_counters"])["Waves"]
    assert counted % 9 == 0
    with tolerance():
        assert counted == 900


def test_many_dispatches_stay_in_one_pool(tmp_path):
    run = count(tmp_path, "instructions", "interleaved_dispatches")
    assert values(run.report["gpu"]["hardware_counters"]) == {"Instructions": 100 * 40 * 200}


def test_the_last_frames_are_counted_at_an_exit_without_teardown(tmp_path):
    run = count(tmp_path, "waves", "counted_frames exits")
    assert values(of_pass(run, "heavy")["hardware_counters"]) == {
        "Waves": 3 * of_pass(run, "heavy")["count"]}


@pytest.mark.parametrize("words, config, reason", [
    ("own_counters", {}, "give way to the program"),
    ("", {"lock_is_taken": 1}, "refused its profiling lock"),
    ("", {"counters": 0, "vendor": 0x8086}, "perf_stream_paranoid=0")])
def test_without_them_it_says_why_and_still_times_passes(tmp_path, words, config, reason):
    run = count(tmp_path, "auto", f"counted_frames {words}", **config)
    assert run.warns(reason) and reason in run.stderr
    assert run.report["gpu"]["hardware_counters"] == []
    assert run.passes()["heavy"] == FRAMES


def vulkan_counters(env):
    listed = json.loads(drawprof("counters", "--json", env=env).stdout)
    return [entry for entry in listed["counters"] if entry["api"] == "vulkan"], listed["devices"]


def test_radv_lists_its_17_counters_with_their_true_units():
    counters, _ = vulkan_counters(real_radv())
    instructions = ["", "VALU ", "SALU ", "VMEM Load ", "SMEM Load ", "VMEM Store ", "LDS ", "GDS "]
    assert values(counters, "unit") == {
        "GPU active cycles": "cycles", "Waves": "count", "VALU Busy": "percent",
        "SALU Busy": "percent", "VRAM read size": "bytes", "VRAM write size": "bytes",
        **{f"{kind}Instructions": "count" for kind in instructions},
        **{f"L{level} cache hit ratio": "percent" for level in range(3)}}
    assert len(counters) == 17
    assert all(entry["device"] and entry["description"] for entry in counters)


def test_the_list_says_what_would_bring_counters_and_keeps_text_as_text():
    counters, devices = vulkan_counters(fake_driver(vendor=0x5143))
    assert counters == [] and "TU_DEBUG=perfc" in devices[0]["reason"]
    assert "software" in devices[-1]["reason"]
    text = drawprof("counters", env=fake_driver(counters=1)).stdout
    assert "Fake GPU: 8 counters" in text and "Counter <1>" in text and "\x1b" not in text
