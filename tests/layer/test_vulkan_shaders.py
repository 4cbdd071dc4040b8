"""From a pipeline's hash to its code, its time to compile and its compiler's statistics."""
import pytest

from harness import drawprof, execute, tolerance
from vulkan_support import real_radv, run_on_fake, run_profiled, validation


def shaders(run):
    return {entry["label"]: entry for entry in run.report["gpu"]["shaders"]}


def test_radv_reports_spills_and_cache_hits_for_a_program_that_only_compiles(tmp_path):
    run = run_profiled(tmp_path, "only_compiles", "--shader-stats", "--hardware-counters", "auto",
                       env=real_radv())
    cold, warm, small = (shaders(run)[name] for name in ["cold", "warm", "small"])
    assert cold["statistics"]["Spilled VGPRs"] > 50 and cold["statistics"]["VGPRs"] == 256
    assert cold["spills"] >= cold["statistics"]["Spilled VGPRs"]
    assert small["spills"] == 0 and small["occupancy"] > cold["occupancy"]
    assert cold["hash"] == warm["hash"] and cold["cache_hit"] is False and cold["compile_ms"] > 0
    assert "registers spill in 2" in run.stderr
    assert run.warns("clocks may be held")


@pytest.mark.parametrize("words", ["", "own_feedback"])
def test_feedback_comes_by_default_and_the_program_still_gets_its_own(tmp_path, words):
    run = run_on_fake(tmp_path, f"only_compiles {words}", compile_us=3000)
    assert {name: (entry["compile_ms"], entry["cache_hit"], entry["statistics"])
            for name, entry in shaders(run).items()} == {
        "cold": (3, False, None), "warm": (0, True, None), "small": (3, False, None)}
    assert "3 pipelines created in 6.00 ms" in run.stderr


def test_statistics_are_those_of_the_worst_stage(tmp_path):
    run = run_on_fake(tmp_path, "counted_frames", "--shader-stats", "--keep", "60", executables=1)
    light = shaders(run)["light"]
    assert light["statistics"] == {
        "VGPRs": 64, "Spilled SGPRs": 2, "Spilled VGPRs": 5, "Subgroups per SIMD": 8}
    assert [(each["name"], each["statistics"]["VGPRs"]) for each in light["executables"]] == [
        ("first", 24), ("second", 64)]
    assert (light["registers"], light["spills"], light["occupancy"]) == (64, 7, 8)
    assert not run.facts.lists["visible"]


def test_a_compile_hitch_lists_its_pipelines_and_the_cache(tmp_path):
    run = run_on_fake(tmp_path, "counted_frames compiles", compile_us=120000)
    [hitch] = [each for each in run.report["hitches"] if each["frame"] == 40]
    assert [(each["label"], each["compile_ms"], each["cache_hit"])
            for each in hitch["pipelines"]] == [("cold", 120, False), ("warm", 0, True)]
    with tolerance():
        assert '("cold" in 120 ms, "warm" in 0' in hitch["evidence"]
        assert "1 not in the pipeline cache, 1 from the pipeline cache" in hitch["evidence"]


def test_each_module_is_written_once_and_the_report_leads_to_it(tmp_path):
    folder = tmp_path / "new" / "shaders"
    run = run_profiled(tmp_path, "resubmit", "--shader-dir", folder, "--gpu", "draw",
                       "--shader-stats", env=validation())
    run.assert_no_messages()
    codes = {code["stage"]: folder / code["file"]
             for entry in shaders(run).values() for code in entry["code"]}
    assert sorted(codes) == ["compute", "fragment", "vertex"]
    assert sorted(codes.values()) == sorted(folder.iterdir())
    for stage, model in [("vertex", "Vertex"), ("fragment", "Fragment"), ("compute", "GLCompute")]:
        assert f"OpEntryPoint {model}" in execute("spirv-dis", codes[stage]).stdout
    assert run.report["gpu"]["costliest_draws"][0]["hash"] in {
        entry["hash"] for entry in shaders(run).values()}
    assert codes["fragment"].name in drawprof("report", run.capture).stdout
    assert run.warns("No shader statistics")

    codes["vertex"].write_text("edited")
    run_profiled(tmp_path, "resubmit", "--shader-dir", folder)
    assert codes["vertex"].read_text() == "edited" and len(list(folder.iterdir())) == 3


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").write_text("mine")
    run = run_on_fake(tmp_path, "only_compiles", "--shader-dir", tmp_path / "file")
    assert run.warns("No more shaders are written to .*file")
    assert (tmp_path / "file").read_text() == "mine"
