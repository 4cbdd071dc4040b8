"""`drawprof doctor --verify` passes on sound drivers, and fails where the figures are wrong."""
import json
import re
from collections import namedtuple

import pytest

from harness import BUILD, LIBRARY, drawprof, execute, tolerance
from vulkan_support import fake_driver, lavapipe, validation

PROBE = LIBRARY.with_name("drawprof-probe")
NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/none"}
NO_VULKAN = {"VK_ICD_FILENAMES": "/none"}
EXACT = ["frames", "draws", "passes timed", "pixels, hashed"]
TIMED = ["heavy pass, ms", "full GPU, busy", "verdict: full GPU", "verdict: limiter",
         "verdict: busy program", "program's work, ms"]

Row = namedtuple("Row", "truth found result")


class Verification:
    def __init__(self, env):
        result = drawprof("doctor", "--verify", env=env, status=None)
        self.text = result.stdout
        self.words = " ".join(self.text.split())
        self.tables = {section.split(",")[0]: rows_of(section)
                       for section in self.text.split("\n\n")}
        self.wrong = {check for table in self.tables.values() for check, row in table.items()
                      if row.result == "WRONG"}
        assert result.returncode == (1 if self.wrong else 0), self.text + result.stderr
        assert ("drawprof is wrong here" in self.text) == bool(self.wrong)
        assert max(map(len, self.text.splitlines())) <= 80

    def results(self, api, checks):
        return {self.tables[api][check].result if check in self.tables[api] else None
                for check in checks}


def rows_of(section):
    cells = [re.split(r"  +", line.strip()) for line in section.splitlines()]
    return {row[0]: Row(*row[1:]) for row in cells if len(row) == 4}


def altered_driver(folder, **changes):
    """Lavapipe behind tests/cli/altered_driver.c."""
    manifest = json.loads(lavapipe()["VK_ICD_FILENAMES"].read_text())
    real = manifest["ICD"]["library_path"]
    manifest["ICD"]["library_path"] = str(BUILD / "tests/cli/libaltered_driver.so")
    (folder / "altered.json").write_text(json.dumps(manifest))
    return lavapipe() | NO_GL | {
        "VK_ICD_FILENAMES": folder / "altered.json", "REAL_DRIVER": real,
        **{f"ALTER_{name.upper()}": value for name, value in changes.items()}}


def facts(*arguments, env):
    output = execute(PROBE, *arguments, env=env)
    assert "Validation" not in output.stdout + output.stderr
    return dict(re.findall(r"^= (\w+) (.*)", output.stdout, re.M))


@pytest.mark.parametrize("route", ["EGL", "GLX"])
def test_software_drivers_pass_without_a_display_and_with_one(request, tmp_path, route):
    if route == "GLX":
        request.getfixturevalue("display")
    (tmp_path / "scratch").mkdir()
    found = Verification(lavapipe() | {"TMPDIR": tmp_path / "scratch", "DRAWPROF_GPU": "off"})
    assert found.text.startswith(drawprof("--version").stdout.strip())
    assert f"OpenGL, through {route}" in found.text
    assert len(re.findall(r"Device: llvmpipe.*\n  Driver: .*Mesa \d", found.text)) == 2
    assert not list((tmp_path / "scratch").iterdir()) and not (tmp_path / "state").exists()
    assert not found.wrong, found.text
    with tolerance():
        for api in "Vulkan", "OpenGL":
            assert found.results(api, EXACT + TIMED) == {"ok"}, found.text


def test_every_route_draws_the_same_picture_and_vulkan_is_used_validly():
    routes = [("vulkan", 0), ("gl", "egl"), ("gl", "egl-es")]
    env = lavapipe() | validation()
    [picture] = {facts(*route, "passes", 5, env=env)["pixels"] for route in routes}
    assert picture != facts("vulkan", 0, "passes", 6, env=env)["pixels"]
    assert "frame_ms" in facts("vulkan", 0, "gpu", 5, env=env)


@pytest.mark.parametrize("speed", [0.25, 2000])
def test_the_cost_grows_in_small_steps_until_it_fits_a_slow_gpu_or_a_fast_one(tmp_path, speed):
    env = altered_driver(tmp_path, speed=speed)
    calibration = facts("vulkan", 0, "calibrate", 0, env=env | {"ALTER_LOG": tmp_path / "log"})
    rounds = [int(line) for line in (tmp_path / "log").read_text().split() if line != "0"]
    assert rounds[0] == 1
    assert all(after <= 2 * before + 1 for before, after in zip(rounds, rounds[1:]))
    passes = facts("vulkan", 0, "passes", calibration["rounds"], env=env)
    with tolerance():
        assert "grows" in calibration
        assert 3 < float(passes["heavy_quickest_ms"]) < 24


@pytest.mark.parametrize("period", [0.25, 2])
def test_vulkan_timestamps_that_lie_are_wrong(tmp_path, period):
    found = Verification(altered_driver(tmp_path, period=period))
    assert found.results("Vulkan", EXACT) == {"ok"}
    with tolerance():
        assert "heavy pass, ms" in found.wrong, found.text


def test_gl_timestamps_that_lie_are_wrong(tmp_path):
    vendor = tmp_path / "vendor.json"
    vendor.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": {
        "library_path": str(BUILD / "tests/cli/libaltered_gl.so")}}))
    found = Verification(lavapipe() | NO_VULKAN | {"__EGL_VENDOR_LIBRARY_FILENAMES": vendor})
    assert found.results("OpenGL", EXACT) == {"ok"}
    with tolerance():
        assert "heavy pass, ms" in found.wrong, found.text


def test_a_changed_picture_is_wrong(tmp_path):
    assert "pixels, hashed" in Verification(altered_driver(tmp_path, profiled="pixels")).wrong


def test_frames_that_drawprof_slows_are_wrong_unless_the_machine_is_busy(tmp_path):
    found = Verification(altered_driver(tmp_path, profiled="stall"))
    row = found.tables["Vulkan"]["overhead: a frame, ms"]
    assert float(row.found) >= 20
    with tolerance():
        assert row.result == "WRONG" or (row.result, "too busy" in found.words) == (
            "not measured", True), found.text


def test_a_crash_under_drawprof_alone_is_wrong(tmp_path):
    found = Verification(altered_driver(tmp_path, profiled="crash"))
    assert found.wrong == {'scene "passes"'}
    assert "Under drawprof the test program crashed" in found.words


def test_a_hang_under_drawprof_ends_and_is_said(tmp_path):
    found = Verification(altered_driver(tmp_path, profiled="hang"))
    assert found.tables["Vulkan"]['scene "passes"'].found == "fails"
    assert "Under drawprof the test program hung for 8 s" in found.words


def test_a_driver_without_timestamps_is_not_wrong(tmp_path):
    found = Verification(altered_driver(tmp_path, no_timestamps=1))
    assert not found.wrong, found.text
    assert found.tables["Vulkan"]["passes timed"].result == "not measured"
    assert "The driver has no timestamps" in found.words and "Verified in part" in found.words


def test_a_driver_that_runs_no_shaders_is_not_wrong():
    found = Verification(fake_driver() | NO_GL)
    assert not found.wrong, found.text
    assert found.results("Vulkan", ["frames", "draws", "passes timed"]) == {"ok"}
    assert found.results("Vulkan", ["pixels, hashed", "planted GPU cost"]) == {"not measured"}


def test_a_machine_without_drivers_is_not_wrong_and_not_verified():
    found = Verification(NO_GL | NO_VULKAN)
    assert "Not measured: no Vulkan driver works" in found.words
    assert "with GLX there is no X display" in found.words
    assert "Nothing was verified: 0 right, 0 wrong, 2 not measured" in found.words
