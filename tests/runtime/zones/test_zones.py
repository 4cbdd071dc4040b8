"""drawprof.h: how it finds the library, what its zones come to, and what misuse does."""
import re
from collections import Counter

import pytest
import vulkan_support as vulkan
from harness import BUILD, LIBRARY, ROOT, Run, drawprof, execute, profile, report, tolerance
from sampler_support import parse_folded, time_under
from vulkan_support import Facts

PROGRAMS = BUILD / "tests/runtime/zones"
CPU, VULKAN, GL = (PROGRAMS / f"zones-{name}" for name in ["cpu", "vulkan", "gl"])
PLUGIN = PROGRAMS / "libzones_plugin.so"
NO_SAMPLES = ["--sample", "off"]


def run_cpu(folder, *arguments):
    return profile(folder, CPU, *arguments, settings=NO_SAMPLES)


def zones(run):
    return {zone["path"]: zone for zone in run.report["zones"]}


def counts(run):
    return {path: zone["count"] for path, zone in zones(run).items()}


def measured(run, name):
    return [float(value) for value in Facts(run.stdout).lists[name]]


def zone_warnings(run):
    return [warning for warning in run.report["warnings"] if "zone" in warning]


def assert_covers(run, path, name, figure="self_ms"):
    """A zone holds what the program measured inside it, and nothing that it measured elsewhere."""
    everything = sum(sum(measured(run, each)) for each in Facts(run.stdout).lists)
    unmeasured = max(0, 1000 * run.report["seconds"] - everything)
    own = sum(measured(run, name))
    assert 0.99 * own <= zones(run)[path][figure] <= 1.01 * own + unmeasured


def test_a_program_without_graphics_has_a_tree_and_frames(tmp_path):
    run = run_cpu(tmp_path, "tree")
    assert counts(run) == {"frame": 10, "frame/physics": 10, "frame/sound": 5}
    assert (run.report["frames"]["count"], run.report["apis"]) == (11, [])
    assert zone_warnings(run) == []
    tree = zones(run)
    assert tree["frame"]["total_ms"] == pytest.approx(sum(z["self_ms"] for z in tree.values()))
    assert re.search(r"^ *frame +10 .*\n +physics +10 ", run.stderr, re.MULTILINE)

    physics = tree["frame/physics"]["frame_self_ms"]
    assert physics["min"] < physics["mean"] == pytest.approx(tree["frame/physics"]["self_ms"] / 10)
    assert tree["frame/sound"]["frame_self_ms"]["min"] == 0
    with tolerance():
        for path in tree:
            assert_covers(run, path, path.split("/")[-1])
        assert physics["min"] >= 0.99 * min(measured(run, "physics"))
        assert physics["max"] >= 0.99 * max(measured(run, "physics"))


def test_an_open_zone_is_divided_among_its_frames(tmp_path):
    run = run_cpu(tmp_path, "one_long_zone")
    with tolerance():
        assert zones(run)["main"]["frame_self_ms"]["min"] >= 0.99 * min(measured(run, "main"))
        assert_covers(run, "main", "main")


def test_threads_that_come_and_go_lose_no_zone(tmp_path):
    run = run_cpu(tmp_path, "threads")
    assert counts(run) == {"job": 1_600_000, "job/step": 1_600_000}
    assert zones(run)["job"]["thread"] is None


def test_names_go_by_their_text_and_stay_text(tmp_path):
    run = run_cpu(tmp_path, "names")
    assert counts(run) == {"level 0": 2, "level 1": 2, "level 2": 2, "x" * 127: 2,
                           "(unnamed)": 2, '\033[2J"?': 1}
    assert "\033[2J" not in run.stderr


def test_endless_names_join_their_parent(tmp_path):
    run = run_cpu(tmp_path, "endless_names")
    assert (counts(run)["list"], len(counts(run))) == (10000, 4095)
    [warning] = zone_warnings(run)
    assert "item 4094" in warning


@pytest.mark.parametrize("second_name, levels, top_count", [("a", 1, 5000), ("b", 64, 1)])
def test_very_deep_zones_give_one_warning_and_right_totals(tmp_path, second_name, levels,
                                                           top_count):
    run = run_cpu(tmp_path, "recursion", second_name)
    [warning] = zone_warnings(run)
    assert "64 zones deep" in warning
    assert (len(counts(run)), counts(run)["a"]) == (levels + 1, top_count)
    assert_covers(run, "a", "bottom", "total_ms")
    assert_covers(run, "after", "after")


@pytest.mark.parametrize("fault", ["missing_end", "double_end", "other_thread"])
def test_unbalanced_zones_give_one_warning_and_right_totals(tmp_path, fault):
    run = run_cpu(tmp_path, "unbalanced", fault)
    [warning] = zone_warnings(run)
    assert ('"inner"' in warning) == (fault == "missing_end")
    assert counts(run).items() >= {"outer": 5, "outer/inner": 5, "after": 5}.items()
    assert_covers(run, "outer", "outer", "total_ms")
    assert_covers(run, "after", "after")


@pytest.mark.parametrize("frames", [3, 200])
def test_a_zone_that_is_never_ended_leaves_the_others_right(tmp_path, frames):
    run = run_cpu(tmp_path, "leak", frames)
    assert len(zone_warnings(run)) == 1
    assert counts(run) == {"frame": frames, "frame/physics": frames}
    assert_covers(run, "frame/physics", "physics")


def test_a_forked_child_leaves_the_capture_alone(tmp_path):
    run = run_cpu(tmp_path, "forks")
    assert (counts(run), zone_warnings(run)) == ({"parent": 1}, [])


def test_marks_keep_errno(tmp_path):
    assert run_cpu(tmp_path, "keeps_errno").stdout == "= kept 1\n= present 1\n"


@pytest.mark.parametrize("variables", [{}, {"LD_PRELOAD": LIBRARY, "DRAWPROF_DISABLE": 1}])
def test_marks_do_nothing_without_drawprof(tmp_path, variables):
    result = execute(CPU, "keeps_errno", env=variables | {"DRAWPROF_OUT": tmp_path / "out.dprof"})
    assert (result.stdout, result.stderr) == ("= kept 1\n= present 0\n", "")
    assert not (tmp_path / "out.dprof").exists()


def test_a_plugin_finds_the_library_and_may_be_unloaded(tmp_path):
    assert counts(run_cpu(tmp_path, "plugin", PLUGIN)) == {"host": 1, "host/plugin_run": 2}


def test_a_program_built_with_the_first_header_still_works(tmp_path):
    run = profile(tmp_path, PROGRAMS / "zones-release-1", settings=NO_SAMPLES)
    assert (counts(run), run.report["frames"]["count"]) == ({"old": 1}, 1)


STRICT = "-O2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Werror"
STRICT_CXX = "-x c++ -std=c++11 -Wold-style-cast -Wzero-as-null-pointer-constant"


@pytest.mark.parametrize("compiler, found", [
    ("gcc -std=c99 -Wstrict-prototypes -no-pie -s", True),
    (f"g++ {STRICT_CXX} -flto -Wl,--gc-sections", True),
    (f"clang++ {STRICT_CXX} -Wl,--gc-sections", True),
    ("gcc -DDRAWPROF_OFF", False),
    (f"clang++ {STRICT_CXX} -DDRAWPROF_OFF", False),
])
def test_the_header_builds_alone_and_without_warnings(tmp_path, compiler, found):
    (tmp_path / "main.c").write_text("""
        #include <drawprof.h>
        enum { PT_LOAD, EM_PPC };
        void other(const char *name);
        int main(void) { DRAWPROF_ZONE("main"); other("other"); return PT_LOAD; }""")
    (tmp_path / "other.c").write_text("""
        #include <drawprof.h>
        void other(const char *name);
        void other(const char *name) { DRAWPROF_ZONE(name); DRAWPROF_GL_ZONE(name); }""")
    execute(*compiler.split(), *STRICT.split(), "-I", ROOT / "include", "main.c", "other.c",
            "-o", "program", cwd=tmp_path)
    run = profile(tmp_path, tmp_path / "program", settings=NO_SAMPLES, status=0 if found else None)
    assert run.capture.exists() == found
    assert not found or counts(run) == {"main": 1, "main/other": 1}


def run_layer_alone(folder, *arguments, **variables):
    capture = folder / "run.dprof"
    result = execute(VULKAN, *arguments, env=vulkan.lavapipe() | vulkan.implicit_layer(capture) |
                     {"DRAWPROF_SAMPLE": "off"} | variables)
    return Run(capture, result.stdout, result.stderr)


def test_vulkan_zones_name_passes_when_the_loader_opens_the_library_late(tmp_path):
    run = run_layer_alone(tmp_path, "gpu_zones", **vulkan.validation())
    assert measured(run, "present_at_first") == [0]
    assert Facts(run.stdout).messages == []
    assert run.passes() == vulkan.CANVAS | dict.fromkeys(
        ["scene", "scene/label", "scene/sky", "outlives its buffer", "afterwards"], 3)
    assert (counts(run), zone_warnings(run)) == ({"frame": 3}, [])
    assert run.report["frames"]["count"] == 3


def test_a_plugin_finds_a_library_that_the_loader_opened(tmp_path):
    assert counts(run_layer_alone(tmp_path, PLUGIN)) == {"plugin_run": 1}


def test_vulkan_zones_are_harmless_without_gpu_timing(tmp_path):
    assert counts(run_layer_alone(tmp_path, "gpu_zones", DRAWPROF_GPU="off")) == {"frame": 3}


def test_a_vulkan_zone_inside_a_pass_is_explained(tmp_path):
    [warning] = zone_warnings(run_layer_alone(tmp_path, "inside_pass"))
    assert '"trees" began inside a render pass' in warning


@pytest.mark.parametrize("mode", ["exact", "light"])
def test_self_time_leaves_out_api_calls(tmp_path, mode):
    run = run_layer_alone(tmp_path, "api_time", DRAWPROF_ZONES=mode)
    [own], [api] = measured(run, "own"), measured(run, "api")
    mixed, callback = zones(run)["mixed"], zones(run)["mixed/callback"]
    assert callback["sampled"] == (mode == "light")
    calls_ms = sum(run.report["calls"][f"vk{verb}Sampler"]["ms"] for verb in ["Create", "Destroy"])
    with tolerance():
        assert mixed["total_ms"] >= 0.99 * (own + api)
        if mode == "exact":
            assert callback["self_ms"] < 0.01
            assert 0.99 * own <= mixed["self_ms"] <= mixed["total_ms"] - 0.99 * api
        # Sampling errs on a busy machine, but it errs alike for zones and calls.
        assert calls_ms > api / 4
        assert mixed["total_ms"] - mixed["self_ms"] - callback["self_ms"] == pytest.approx(
            min(calls_ms, mixed["api_ms"] + callback["total_ms"]), rel=0.1)


def test_gl_zones_name_passes_and_change_nothing(tmp_path):
    run = profile(tmp_path, GL, settings=NO_SAMPLES)
    assert run.stdout == execute(GL).stdout and "= error 0" in run.stdout
    assert run.passes().items() >= {"scene": 3, "scene/group": 3, "scene/sky": 3,
                                    "two frames": 6}.items()
    assert (counts(run), zone_warnings(run)) == ({"frame": 3}, [])
    assert run.report["frames"]["count"] == 7


@pytest.mark.parametrize("api", ["vulkan", "gl"])
def test_the_demos_stage_rules_agree_with_its_zones(tmp_path, api):
    capture = tmp_path / "run.dprof"
    drawprof("run", "-o", capture, "--stages", ROOT / "demo/stages.ini", "--",
             BUILD / "bin/drawprof-demo", "--api", api, "--headless", "--seconds", 3,
             env=vulkan.lavapipe())
    steady = report(capture, "--from", 1)
    by_zones, by_rules = Counter(), Counter()
    for zone in steady["zones"]:
        by_zones[zone["name"]] += zone["self_ms"]
    for thread in steady["threads"]:
        by_rules.update({name: stage["ms"] for name, stage in thread["stages"].items()})
    assert len(by_zones) == 9

    # A zone includes waiting for a core, which has no samples. An idle machine has next to none.
    unsampled = sum(thread["runnable_ms"] for thread in steady["threads"])
    three_points = 0.03 * sum(by_zones.values())
    # Without privileges, a driver's time in the kernel may be given to the call's caller.
    stacks = parse_folded(drawprof("export", "folded", capture, "--from", 1).stdout)
    estimated = time_under(stacks, "video_run_frame", "[kernel, estimated]")
    with tolerance():
        assert by_rules["pipeline lookup"] > 0 and by_rules["simulation"] > 0
        for name, ms in by_zones.items():
            assert -three_points - estimated <= ms - by_rules[name], name
            assert ms - by_rules[name] <= three_points + unsampled, name
