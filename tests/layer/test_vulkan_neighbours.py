"""drawprof above and below the layers of other makers."""
import json
import re
from pathlib import Path

import pytest

from harness import BUILD, execute, require
from vulkan_support import (CANVAS, LAYER_NAME, PREFIX, SCENARIO, ScenarioRun, lavapipe, run_bare,
                            scene_passes)

pytestmark = pytest.mark.usefixtures("display")
SYSTEM = Path("/usr/share/vulkan")
MANIFESTS = {
    "validation": PREFIX / "share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json",
    "mangohud": max(SYSTEM.glob("implicit_layer.d/MangoHud*.json")),  # x86_64 sorts after x86
    "gfxreconstruct": SYSTEM / "explicit_layer.d/VkLayer_gfxreconstruct.json",
}
MODES = {"plain": {}, "all": {"DRAWPROF_GPU": "draw", "DRAWPROF_COUNTERS": 1, "DRAWPROF_HUD": 1}}
FRAMES = 30
PASSES = scene_passes(FRAMES) | {"show": FRAMES} | CANVAS


def install_as_implicit(neighbour, folder):
    """Implicit layers are stacked in the order of their folders, on every loader."""
    require(MANIFESTS[neighbour].exists(), neighbour)  # Debian 13 has no gfxreconstruct
    manifest = json.loads(MANIFESTS[neighbour].read_text())
    layer = manifest["layer"]
    layer.pop("enable_environment", None)
    layer["disable_environment"] = {"NO_NEIGHBOUR": "1"}
    (folder / "vulkan/implicit_layer.d").mkdir(parents=True)
    (folder / "vulkan/implicit_layer.d/neighbour.json").write_text(json.dumps(manifest))
    return layer["name"]


def run_beside(folder, neighbour, position, settings):
    name = install_as_implicit(neighbour, folder / "share")
    folders, names = [folder / "share", BUILD / "share"], [name, LAYER_NAME]
    if position == "below":
        folders, names = folders[::-1], names[::-1]
    capture = folder / "run.dprof"
    result = execute(SCENARIO, "frames_in_flight", env=lavapipe() | settings | {
        "XDG_DATA_DIRS": ":".join(map(str, folders)), "VK_LOADER_DEBUG": "layer", "HOME": folder,
        "DRAWPROF": 1, "DRAWPROF_OUT": capture, "DRAWPROF_SAMPLE": "off",
        "GFXRECON_CAPTURE_FILE": folder / "run.gfxr", "GFXRECON_LOG_LEVEL": "warning"})
    stack = result.stderr.partition("vkCreateDevice layer callstack")[2].partition("<Device>")[0]
    assert re.findall(r"VK_LAYER_\w+", stack) == names
    return ScenarioRun(capture, result.stdout, result.stderr)


def check_undisturbed(run, mode):
    run.assert_no_messages()
    assert run.facts["pixels"] == run_bare("frames_in_flight")["pixels"]
    assert run.report["frames"]["count"] == FRAMES
    assert run.report["complete"]
    assert ("hud_ms" in run.report["overhead"]) == (mode == "all")
    assert "no panel" not in run.stderr


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("neighbour, position", [
    ("validation", "above"), ("validation", "below"), ("mangohud", "below"),
    ("gfxreconstruct", "above"), ("gfxreconstruct", "below")])
def test_neighbour_changes_no_count(tmp_path, neighbour, position, mode):
    no_guard_pages = {"GFXRECON_MEMORY_TRACKING_MODE": "assisted"}
    run = run_beside(tmp_path, neighbour, position, MODES[mode] | no_guard_pages)
    check_undisturbed(run, mode)
    run.assert_exact_calls()
    assert (run.passes(), run.report["gpu"]["dropped"]) == (PASSES, 0)


@pytest.mark.parametrize("mode", MODES)
def test_an_overlay_above_adds_only_its_own_work(tmp_path, mode):
    run = run_beside(tmp_path, "mangohud", "above", MODES[mode])
    check_undisturbed(run, mode)
    for command in ["vkCmdDraw", "vkCmdDispatch", "vkQueuePresentKHR"]:
        assert run.calls(command) == run.facts.calls()[command]
    assert {label: run.passes()[label] for label in PASSES} == PASSES
    assert run.report["gpu"]["dropped"] == 0


def test_results_are_read_through_a_capture_layers_guard_pages(tmp_path):
    """It writes its copy of a page back, so some results are lost."""
    run = run_beside(tmp_path, "gfxreconstruct", "below", {})
    check_undisturbed(run, "plain")
    run.assert_exact_calls()
    assert sum(run.passes().values()) + run.report["gpu"]["dropped"] == sum(PASSES.values())
