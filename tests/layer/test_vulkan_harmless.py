"""The ways in which layers are known to break their hosts and their neighbours."""
import json
import re
from collections import Counter

import pytest

from harness import BUILD, LIBRARY, execute
from vulkan_support import (CANVAS, PROGRAMS, REGISTRY, SCENARIO, ScenarioRun, check_scenario,
                            fake_driver, implicit_layer, lavapipe, run_bare, run_on_fake,
                            run_profiled, scene_passes)


@pytest.mark.parametrize("scenario", ["look_up plain", "look_up"])
def test_the_same_commands_exist_with_and_without_the_layer(tmp_path, scenario):
    names = re.findall(r'(?:<name>|<command name=")(vk[A-Z]\w+)', REGISTRY.read_text())
    asked = "\n".join([*sorted(set(names)), "vkNoSuchCommand", "v"])
    bare = run_bare(scenario, input=asked)
    layered = run_bare(scenario, implicit_layer(tmp_path / "run.dprof"), input=asked)
    assert "vkCmdDraw" in bare.lists["in_device"]
    assert "vkCmdDrawMeshTasksEXT" not in bare.lists["in_device"]
    for scope in ["in_instance", "in_device"]:
        assert set(layered.lists[scope]) == set(bare.lists[scope])


def install_neighbour(folder):
    manifests = folder / "vulkan" / "implicit_layer.d"
    manifests.mkdir(parents=True)
    (manifests / "neighbour.json").write_text(json.dumps({
        "file_format_version": "1.1.2",
        "layer": {"name": "VK_LAYER_TEST_neighbour", "type": "GLOBAL", "api_version": "1.4.0",
                  "library_path": str(PROGRAMS / "libneighbour_layer.so"),
                  "implementation_version": "1", "description": "Stands next to drawprof",
                  "disable_environment": {"NO_NEIGHBOUR": "1"}}}))
    return folder


@pytest.mark.parametrize("position", ["above", "sloppy above", "below"])
def test_next_to_another_layer(tmp_path, position):
    folders = [install_neighbour(tmp_path / "share"), BUILD / "share"]
    order = reversed(folders) if position == "below" else folders
    capture = tmp_path / "run.dprof"
    result = execute(SCENARIO, "submit2", env=lavapipe() | implicit_layer(capture) | {
        "XDG_DATA_DIRS": ":".join(map(str, order)),
        "NEIGHBOUR_SLOPPY": 1 if "sloppy" in position else None})
    run = ScenarioRun(capture, result.stdout, result.stderr)

    assert (run.facts["below_neighbour"] == LIBRARY.name) == ("above" in position)
    assert run.facts.lists["neighbour_destroyed"] == ["device", "instance"]
    assert run.passes() == scene_passes(30) | CANVAS
    run.assert_exact_calls()


def test_the_library_neither_links_nor_imports_the_loader():
    assert "libvulkan" not in execute("readelf", "--dynamic", LIBRARY).stdout
    assert not re.search(r"\bvk[A-Z]", execute("nm", "-D", "--undefined-only", LIBRARY).stdout)


@pytest.mark.parametrize("settings", [[], ["--counters"]], ids=["default", "counters"])
@pytest.mark.parametrize("chain", ["bundled", "standalone", "unknown"])
def test_features_in_read_only_memory(tmp_path, chain, settings):
    check_scenario(tmp_path, f"read_only_features {chain}", scene_passes(10) | CANVAS, *settings,
                   validate=chain != "unknown")


def test_input_that_must_be_ignored(tmp_path):
    check_scenario(tmp_path, "ignored_input", {"dispatch": 1}, validate=False)


def test_a_hundred_instances_in_turn_make_one_capture(tmp_path):
    run = run_profiled(tmp_path, "many_lives", "--sample", "all")
    run.assert_exact_calls()
    assert run.passes() == {"transfer": 100}
    assert list(tmp_path.glob("*.dprof")) == [run.capture]


def test_a_thread_may_end_after_the_last_instance(tmp_path):
    check_scenario(tmp_path, "thread_outlives_instance", scene_passes(1) | CANVAS, validate=False)


def test_the_program_may_work_and_clean_up_while_it_exits(tmp_path):
    run = run_profiled(tmp_path, "destroyed_at_exit")
    assert run.facts["pixels"] == run_bare("destroyed_at_exit")["pixels"]
    assert run.passes()["scene"] >= 1
    assert run.report["complete"]


def test_finished_work_is_reported_though_the_device_is_never_destroyed(tmp_path):
    run = run_profiled(tmp_path, "never_destroyed")
    assert run.passes() == scene_passes(1) | {"setup": 1}
    assert run.report["complete"]


def test_mapped_memory_is_not_read_after_the_driver_has_cleaned_up(tmp_path):
    run = run_profiled(tmp_path, "exits_while_busy", env=fake_driver(unmap_at_exit=1))
    assert run.passes() == scene_passes(1) | {"setup": 1}
    assert run.report["gpu"]["dropped"] == 1
    assert run.report["complete"]


def test_a_flood_of_blocked_submits_breaks_no_rule_and_is_timed_or_counted_as_dropped(tmp_path):
    run = run_on_fake(tmp_path, "wait_before_signal flood")
    assert run.warns("too much work is pending")
    assert sum(run.passes().values()) + run.report["gpu"]["dropped"] == 3 * 20000 + len(CANVAS)
    assert run.passes()["scene"] >= 10000


def test_results_that_never_come_do_not_hold_up_later_ones(tmp_path):
    run = run_on_fake(tmp_path, "many_submits", lost_fill=10)
    assert not run.warns("too much work is pending")
    assert run.passes()["scene"] > 10000 and run.report["gpu"]["dropped"] >= 3


def test_a_recycled_handle_is_a_new_pipeline(tmp_path):
    run = run_on_fake(tmp_path, "recycled_handles", "--gpu", "draw")
    assert run.facts["recycled"] == "19"
    draws = Counter()
    for entry in run.report["gpu"]["pipelines"]:
        draws[entry["hash"]] += entry["draws"]
    assert sorted((+draws).values()) == [10, 20]


def test_a_jump_out_of_a_submit_costs_only_that_submit(tmp_path):
    run = run_on_fake(tmp_path, "jump_out_of_submit", signal_in_submit=3)
    assert run.passes() == scene_passes(4) | CANVAS
    assert run.report["gpu"]["dropped"] == 3
    assert run.warns("vkQueueSubmit seems to have been left")


def test_a_jump_out_of_a_submit_does_not_hang_the_next_thread(tmp_path):
    run = run_profiled(tmp_path, "jump_out_of_submit handover", env=fake_driver(signal_in_submit=3))
    assert run.passes() == scene_passes(1) | {"setup": 1}
    assert run.report["gpu"]["dropped"] == 4 * 3 + 1
    assert run.stderr.count("drawprof: GPU timing stops here: another thread's submit") == 1
