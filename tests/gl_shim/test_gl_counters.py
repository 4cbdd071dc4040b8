"""Hardware counters on the fake driver, with the values of fake_gles_counters.c; shader files."""
import pytest

from gl_support import profile_case, profile_fake, warnings
from harness import values

AMD, INTEL = "GL_AMD_performance_monitor", "GL_INTEL_performance_query"
HEAVY_US = 48 * 3000


def count(folder, extension, names="auto", case="counted_frames", **variables):
    return profile_fake(folder, case, "es2", ["--hardware-counters", names],
                        extensions=f"GL_EXT_disjoint_timer_query {extension}", **variables)


def heavy_pass(run):
    return run.report["gpu"]["passes"][0]


def test_monitors_give_known_values_and_auto_fits_one_pass(tmp_path):
    heavy = heavy_pass(count(tmp_path, AMD))
    assert values(heavy["hardware_counters"]) == {
        "hi-total-cycles": 100 * HEAVY_US, "hi-idle-cycles": 25 * HEAVY_US,
        "sh-ps-inst-counter": 60 * HEAVY_US, "sh-rendered-pixel-counter": 5 * HEAVY_US}
    assert values(heavy["derived_counters"]) == {"GPU busy": 75, "instructions per pixel": 12}
    assert not any(values(heavy["hardware_counters"], "estimated").values())


def test_auto_takes_the_query_that_has_most(tmp_path):
    run = count(tmp_path, f"{AMD} {INTEL}")
    assert values(heavy_pass(run)["derived_counters"]) == pytest.approx(
        {"shaders busy": 20, "shaders stalled": 65, "memory read": 4e9}, rel=0.001)
    assert values(run.report["gpu"]["hardware_counters"], "unit") == {
        "GTI Read Throughput": "bytes", "EU Active": "percent", "EU Stall": "percent"}
    assert "turns" not in warnings(run)


@pytest.mark.parametrize("extension, expected", [
    (AMD, {"hi-idle-cycles": 25 * HEAVY_US, "hi-total-read-bytes": 4000 * HEAVY_US,
           "some share": 42}),
    (INTEL, {"L3 Misses": 7 * HEAVY_US, "GTI Read Throughput": 4000 * HEAVY_US, "EU Stall": 65})])
def test_sets_take_turns_and_are_scaled(tmp_path, extension, expected):
    run = count(tmp_path, extension, "*")
    counters = heavy_pass(run)["hardware_counters"]
    assert {name: values(counters)[name] for name in expected} == pytest.approx(expected)
    assert all(values(counters, "estimated").values())
    assert "in 2 sets" in warnings(run) and "missing from the counters" not in warnings(run)


@pytest.mark.parametrize("extension", [AMD, INTEL])
def test_they_give_way_to_the_programs_own(tmp_path, extension):
    run = count(tmp_path, extension, case="own_counters")
    assert "give way" in warnings(run)
    assert run.passes()["framebuffer 2"] == 4


@pytest.mark.parametrize("variables", [{}, {"refuses": 1}])
def test_the_program_reads_its_own_errors_and_no_others(tmp_path, variables):
    run = count(tmp_path, AMD, case="error_across_passes", **variables)
    assert ("refused to start" in warnings(run)) == bool(variables)


def test_each_source_is_written_once_and_a_software_driver_has_no_counters(tmp_path):
    folder = tmp_path / "shaders"
    run = profile_case(tmp_path, "programs_reordered", settings=[
        "--shader-dir", folder, "--hardware-counters", "auto"])
    codes = {code["file"]: code["stage"]
             for entry in run.report["gpu"]["shaders"] for code in entry["code"]}
    assert set(codes) == {path.name for path in folder.iterdir()}
    for name, stage in codes.items():
        source = (folder / name).read_text()
        assert name.endswith(".glsl") and source.startswith("#version")
        assert ("gl_Position" in source) == (stage == "vertex")
    assert set(codes.values()) == {"vertex", "fragment"}
    assert run.report["gpu"]["shaders"][0]["compile_ms"] is None
    assert "no hardware to count" in warnings(run)
