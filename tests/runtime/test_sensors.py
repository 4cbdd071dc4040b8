"""Sensors, on made-up sysfs trees, the fake driver and a fake NVML."""
import os
import struct

import pytest

from harness import BUILD, drawprof, tolerance, values
from vulkan_support import fake_driver, run_profiled

AMD, INTEL, NVIDIA, ARM = 0x1002, 0x8086, 0x10de, 0x13b5
CPU = {f"devices/system/cpu/cpufreq/policy{core}/scaling_cur_freq": khz
       for core, khz in enumerate([1400000, 3600000, "<unknown>"])}


def card(number, vendor, files, status="active"):
    device = {"vendor": hex(vendor), "device": "0x0000", "power/runtime_status": status}
    files = {f"device/{name}": value for name, value in device.items()} | files
    return {f"class/drm/card{number}/{name}": value for name, value in files.items()}


def amd_metrics(reasons):
    return struct.pack("<HBB108xQ", 120, 1, 3, reasons)


AMD_FILES = {
    "device/hwmon/hwmon4/freq1_input": 2100000000, "device/hwmon/hwmon4/freq2_input": 1000000000,
    "device/hwmon/hwmon4/power1_average": 185000000, "device/hwmon/hwmon4/temp1_input": 64000,
    "device/hwmon/hwmon4/temp2_input": 81000, "device/gpu_busy_percent": 99,
    "device/mem_info_vram_used": 3 << 30, "device/mem_info_vram_total": 16 << 30,
    "device/gpu_metrics": amd_metrics(1 << 36)}


def sense(folder, files, vendor, env=None, **config):
    """Runs for a second, which has one reading."""
    sysfs = folder / "sys"
    sysfs.mkdir(exist_ok=True)
    for name, value in files.items():
        (sysfs / name).parent.mkdir(parents=True, exist_ok=True)
        (sysfs / name).write_bytes(value if isinstance(value, bytes) else f"{value}\n".encode())
    variables = fake_driver(vendor=vendor, refresh_hz=60, **config) | (env or {})
    run = run_profiled(folder, "counted_frames", "--sensors", sysfs, env=variables)
    run.assert_no_messages()
    return run


def means(run):
    return values(run.report["sensors"], "mean")


def test_amdgpu_is_found_among_others_and_headroom_names_its_clock(tmp_path):
    files = CPU | card(0, INTEL, {"gt_act_freq_mhz": 300}) | card(1, AMD, AMD_FILES)
    run = sense(tmp_path, files | card("1-DP-1", AMD, {}), AMD, budget_mb=4000)
    with tolerance():
        assert means(run) == {
            "gpu_clock": 2100, "gpu_memory_clock": 1000, "gpu_load": 99, "gpu_power": 185,
            "gpu_temperature": 81, "vram_used": 3 << 30, "vram_total": 16 << 30,
            "throttled_by_power": 0, "throttled_by_heat": 100, "throttled_otherwise": 0,
            "gpu_memory_used": 2e9, "gpu_memory_budget": 4e9, "cpu_clock": 3600}
        assert values(run.report["windows"][0]["sensors"], "max") == means(run)
        verdict = run.report["verdict"]
        assert (verdict["cpu_mhz"], verdict["gpu_mhz"]) == (3600, 2100)
        assert "to spare at 3600 MHz" in verdict["evidence"]
        assert "frame at 2100 MHz" in verdict["evidence"]
    assert "2,100 MHz, 185 W" in " ".join(run.stderr.split())
    assert "gpu_temperature" in drawprof("top", "--once", run.capture).stdout


@pytest.mark.parametrize("vendor, files, expected", [
    (INTEL, card(0, INTEL, {"gt_act_freq_mhz": 950, "gt/gt0/throttle_reason_pl1": 1,
                            "gt/gt0/throttle_reason_pl2": 0, "gt/gt0/throttle_reason_thermal": 0}),
     {"gpu_clock": 950, "throttled_by_power": 100, "throttled_by_heat": 0}),
    (INTEL, card(0, INTEL, {"device/tile0/gt0/freq0/act_freq": 0,
                            "device/tile0/gt0/freq0/throttle/reason_prochot": 1}),
     {"throttled_by_heat": 100}),
    (ARM, {"class/devfreq/fb000000.gpu/cur_freq": 800000000, "class/devfreq/dmc/cur_freq": 1},
     {"gpu_clock": 800})], ids=["i915", "xe at rest", "devfreq"])
def test_other_drivers(tmp_path, vendor, files, expected):
    run = sense(tmp_path, files, vendor)
    with tolerance():
        assert means(run) == expected


def test_a_sleeping_gpu_is_not_asked(tmp_path):
    # To open a pipe without a writer would block the recorder, and cut the capture off.
    hwmon = tmp_path / "sys/class/drm/card0/device/hwmon/hwmon0"
    hwmon.mkdir(parents=True)
    os.mkfifo(hwmon / "temp1_input")
    run = sense(tmp_path, CPU | card(0, AMD, {"device/gpu_busy_percent": 0}, "suspended"), AMD)
    assert run.report["complete"]
    with tolerance():
        assert means(run) == {"cpu_clock": 3600}


def test_it_does_not_guess_between_two_gpus_and_missing_sensors_leave_no_trace(tmp_path):
    run = sense(tmp_path, card(0, AMD, AMD_FILES) | card(1, AMD, AMD_FILES), AMD)
    assert run.report["sensors"] == [] and run.report["verdict"]["gpu_mhz"] is None
    assert "MHz" not in run.stderr
    with tolerance():
        assert run.warns("2 GPUs could be the one")


def with_nvml(folder, status, **variables):
    (folder / "sys/devices/0000:01:00.0").mkdir(parents=True)
    (folder / "sys/class/drm/card0").mkdir(parents=True)
    (folder / "sys/class/drm/card0/device").symlink_to("../../../devices/0000:01:00.0")
    return sense(folder, card(0, NVIDIA, {}, status) if status else {}, NVIDIA,
                 env={"LD_LIBRARY_PATH": BUILD / "tests/fake_driver"} | variables)


@pytest.mark.parametrize("status, variables", [("active", {"FAKE_NVML_TWO_GPUS": 1}), (None, {})],
                         ids=["by its address", "as the only one"])
def test_nvml_is_read_with_the_descriptors_of_the_program(tmp_path, status, variables):
    run = with_nvml(tmp_path, status, **variables)
    with tolerance():
        assert run.facts.lists["nvml"] == ["loaded"]
        assert means(run) == {
            "gpu_clock": 1755, "gpu_memory_clock": 7000, "gpu_load": 97, "gpu_temperature": 83,
            "vram_used": 3e9, "vram_total": 8e9, "throttled_by_power": 0, "throttled_by_heat": 100,
            "throttled_otherwise": 0}


def test_nvml_is_not_loaded_while_the_gpu_sleeps(tmp_path):
    run = with_nvml(tmp_path, "suspended")
    assert not run.facts.lists["nvml"] and run.report["sensors"] == []
