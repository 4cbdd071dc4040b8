"""Runs the scenarios of tests/layer, and compares what they know with what drawprof reports.

They run on lavapipe, unless they are given the fake driver.
DRAWPROF_TEST_VULKAN=PREFIX takes the loader, lavapipe and the validation layer from that
installation in place of the system's.
"""
import json
import os
import platform
import re
from collections import defaultdict, namedtuple
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from harness import BUILD, Run, execute, layer_search_path, profile

PROGRAMS = BUILD / "tests" / "layer"
SCENARIO = PROGRAMS / "vulkan-scenario"
PREFIX = Path(os.environ.get("DRAWPROF_TEST_VULKAN", "/usr"))
REGISTRY = PREFIX / "share/vulkan/registry/vk.xml"
LAYER_NAME = "VK_LAYER_DRAWPROF_profiler"
PRELOAD_BEFORE_ASAN = "verify_asan_link_order=0"

# Commands that belong to no stage, so the report may leave them out.
UNSTAGED = ["vkGet*", "vkEnumerate*", "vk*Instance", "vk*Device", "vk*SurfaceKHR", "vk*DebugUtils*"]

# The two transfers that a canvas makes by itself.
CANVAS = {"setup": 1, "readback": 1}


def scene_passes(count, prefix=""):
    """What scene_record makes when it runs `count` times."""
    return {prefix + label: count for label in ["scene", "blur", "shuffle"]}


class Situation(namedtuple("Situation", "scenario recorded_draws executed_draws passes")):
    def __str__(self):
        return self.scenario


SITUATIONS = [Situation(*row) for row in [
    ("resubmit", 3, 300, scene_passes(100)),
    ("simultaneous dynamic", 3, 90, scene_passes(30)),
    ("submit2", 9, 90, scene_passes(30)),
    ("discarded", 307, 7, scene_passes(2) | {"kept": 1}),
    ("wait_before_signal", 3, 60, scene_passes(20)),
    ("secondary_contents", 5, 45, {"first": 5, "second": 5}),
    ("secondary_contents dynamic", 5, 45, {"first": 5, "second": 5}),
    ("secondary_subpass", 3, 15, {"both": 5}),
    ("secondary_work", 3, 45, scene_passes(10, "twice/") | scene_passes(5, "once/")),
    ("secondary_freed_first", 0, 0, {"even": 5, "odd": 5}),
    ("secondary_nested", 3, 15, scene_passes(5, "top/middle/")),
    ("multiview", 105, 525, {"inline": 150, "inherited": 150}),
    ("multiview dynamic", 105, 525, {"inline": 150, "inherited": 150}),
    ("suspended", 5, 50, {"local": 10, "split": 10, "dispatch": 10}),
    ("suspended_in_secondaries", 2, 2, {"split": 1}),
    ("labels", 1, 4, {"outer/inner": 2, "outer": 2, "spanning/outer/inner": 1,
                      "spanning/outer": 1, "queue/outer/inner": 1, "queue/outer": 1}),
]]


def lavapipe_situations():
    """Where lavapipe is too old for nested secondaries, only the fake driver runs them."""
    can_nest = run_bare("can_nest")["can_nest"] == "1"
    return [situation for situation in SITUATIONS if can_nest or "nested" not in situation.scenario]


def fake_driver(**config):
    """tests/fake_driver/config.h lists the settings."""
    return {"VK_ICD_FILENAMES": BUILD / "tests/fake_driver/fake_driver.json",
            "ASAN_OPTIONS": PRELOAD_BEFORE_ASAN,
            "FAKE_DRIVER": " ".join(f"{name}={value}" for name, value in config.items())}


def lavapipe():
    manifests = sorted((PREFIX / "share/vulkan/icd.d").glob("lvp_icd*.json"),
                       key=lambda path: platform.machine() not in path.name)
    assert manifests, f"lavapipe is not installed under {PREFIX}"
    # With one thread, a timestamp outside a pass divides the work exactly.
    variables = {"VK_ICD_FILENAMES": manifests[0], "LP_NUM_THREADS": 1,
                 "ASAN_OPTIONS": PRELOAD_BEFORE_ASAN + ":detect_leaks=0"}  # lavapipe has some
    if PREFIX != Path("/usr"):
        variables["LD_LIBRARY_PATH"] = PREFIX / "lib"
    return variables


def validation():
    """An explicit layer, so it lies below drawprof and sees all that drawprof adds."""
    folder = PREFIX / "share/vulkan/explicit_layer.d"
    layer = json.loads((folder / "VkLayer_khronos_validation.json").read_text())["layer"]
    variables = {"VK_LAYER_PATH": folder, "VK_INSTANCE_LAYERS": layer["name"]}
    if '"validate_sync"' in json.dumps(layer):
        return variables | {"VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true"}
    return variables | {
        "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}


def implicit_layer(capture):
    """Turns drawprof on without `drawprof run`."""
    return layer_search_path() | {"DRAWPROF": 1, "DRAWPROF_OUT": capture}


class Facts:
    """The output of a test program: its facts, and any other line as a message."""

    def __init__(self, output):
        self.lists = defaultdict(list)
        self.messages = []
        for line in output.splitlines():
            if line.startswith("= "):
                name, value = line[2:].split(" ", 1)
                self.lists[name].append(value)
            else:
                self.messages.append(line)

    def __getitem__(self, name):
        [value] = self.lists[name]
        return value

    def numbers(self, name):
        return [float(value) for value in self.lists[name]]

    def calls(self):
        return {name: int(self[name]) for name in self.lists if name.startswith("vk")}


NOT_MEASURED = 2 ** 64 - 1
PRESENT_MODES = ["unknown", "immediate", "mailbox", "fifo"]

Span = namedtuple("Span", "label queue frame submit_ms start_ms ms")
Queue = namedtuple("Queue", "timed calibrated")
Surface = namedtuple("Surface", "width height presents frames")
Work = namedtuple("Work", "draws upload_bytes readback_bytes")


class Dump:
    """The single records of a capture. Times are milliseconds on the monotonic clock."""

    def __init__(self, capture):
        rows = defaultdict(list)
        for line in execute(PROGRAMS / "capture-dump", capture).stdout.splitlines():
            kind, *fields = line.split("\t")
            rows[kind].append(fields)
        [[start]] = rows["start"]
        names, commands = dict(rows["name"]), dict(rows["command"])

        def moment(ns):
            return (int(start) + int(ns)) / 1e6

        self.frame_ends = [moment(end) for _, end in rows["frame"]]
        self.called_draws = [int(draws) for [draws] in rows["called"]]
        self.work = [Work(*map(int, fields)) for fields in rows["work"]]
        surfaces = defaultdict(lambda: Surface(0, 0, 0, 0))
        for id, width, height, presents, frames in (map(int, row) for row in rows["surface"]):
            old = surfaces[id]
            surfaces[id] = Surface(width, height, old.presents + presents, old.frames + frames)
        self.surfaces = [surfaces[id] for id in sorted(surfaces)]
        self.displays = [
            (PRESENT_MODES[mode], interval, None if ns == NOT_MEASURED else ns / 1e6)
            for mode, interval, ns in (map(int, row) for row in rows["display"])]
        self.slow_calls = [(commands[command], int(ns) / 1e6) for command, ns in rows["call"]]
        self.queues = {queue: Queue(timed == "1", calibrated == "1")
                       for queue, timed, calibrated in rows["queue"]}
        self.all_spans = [
            Span(names[label], queue, int(frame), moment(submit), moment(begin), int(ns) / 1e6)
            for label, queue, frame, submit, begin, ns in rows["span"]]

    def spans(self, label):
        found = [span for span in self.all_spans if span.label == label]
        return sorted(found, key=lambda span: (span.submit_ms, span.start_ms))


@dataclass
class ScenarioRun(Run):
    @cached_property
    def facts(self):
        return Facts(self.stdout)

    @cached_property
    def dump(self):
        return Dump(self.capture)

    def assert_exact_calls(self):
        reported = {name: call["count"] for name, call in self.report["calls"].items()
                    if call["count"]}
        made = {name: count for name, count in self.facts.calls().items() if name in reported
                or not any(fnmatchcase(name, pattern) for pattern in UNSTAGED)}
        assert reported == made

    def pipelines(self):
        return {entry["label"]: entry for entry in self.report["gpu"].get("pipelines", [])}

    def warns(self, pattern):
        return any(re.search(pattern, warning, re.I) for warning in self.report["warnings"])

    def assert_no_messages(self):
        assert not self.facts.messages, "\n".join(self.facts.messages[:12])


def run_bare(scenario, env=None, **options):
    """`scenario` is its name and its words."""
    return Facts(execute(SCENARIO, *scenario.split(), env=lavapipe() | (env or {}),
                         **options).stdout)


def run_profiled(folder, scenario, *settings, env=None, **options):
    run = profile(folder, SCENARIO, *scenario.split(), settings=["--sample", "off", *settings],
                  env=lavapipe() | (env or {}), **options)
    return ScenarioRun(run.capture, run.stdout, run.stderr)


def run_on_fake(folder, scenario, *settings, **config):
    """Also checks that no rule was broken, and that calls are exact."""
    run = run_profiled(folder, scenario, *settings, env=fake_driver(**config))
    run.assert_no_messages()
    run.assert_exact_calls()
    assert run.report["complete"]
    return run


def check_scenario(folder, scenario, passes, *settings, validate=True):
    """Runs it bare and profiled, and checks all that must hold of any scenario."""
    run = run_profiled(folder, scenario, *settings, env=validation() if validate else {})
    run.assert_no_messages()
    assert run.facts["pixels"] == run_bare(scenario)["pixels"] != "0"
    run.assert_exact_calls()
    assert run.passes() == passes
    assert run.report["gpu"]["dropped"] == 0 or "draw" in settings
    assert run.report["complete"]
    return run


def real_radv():
    """Mesa's driver for a Radeon RX 6800 that is not there: it compiles, and lists its counters."""
    manifests = sorted(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json"),
                       key=lambda path: platform.machine() not in path.name)
    assert manifests, "RADV is not installed"
    return {"VK_ICD_FILENAMES": manifests[0], "RADV_FORCE_FAMILY": "navi21",
            "MESA_SHADER_CACHE_DISABLE": "true"}
