"""Runs the programs of tests/sampler without privileges, and reads their stacks."""
import json
from dataclasses import dataclass
from functools import cache, cached_property

import pytest

from harness import BUILD, DRAWPROF, Run, drawprof, execute, require

FOLDER = BUILD / "tests" / "sampler"
PROGRAM = FOLDER / "sampled-program"
UNPRIVILEGED = FOLDER / "unprivileged"
CORES = [FOLDER / "libfirst_core.so", FOLDER / "libsecond_core.so"]

both_sources = pytest.mark.parametrize("source", ["perf", "timer"])


@cache
def perf_is_allowed():
    return execute(UNPRIVILEGED, FOLDER / "perf-allowed", status=None).returncode == 0


def require_source(source):
    require(source != "perf" or perf_is_allowed(), "perf (sysctl kernel.perf_event_paranoid=2)")


def parse_folded(text):
    """(stack frames, milliseconds) for each line; a stack begins with its thread."""
    pairs = (line.rpartition(" ") for line in text.splitlines())
    return [(stack_frames.split(";"), int(weight) / 1000) for stack_frames, _, weight in pairs]


def time_under(stacks, *names):
    """Of the stacks that hold all these names, in this order."""
    def holds(stack_frames):
        rest = iter(stack_frames)
        return all(name in rest for name in names)
    return sum(ms for stack_frames, ms in stacks if holds(stack_frames))


@dataclass
class SampledRun(Run):
    @cached_property
    def measured(self):
        return json.loads(self.stdout)

    @cached_property
    def stacks(self):
        return self.folded()

    def folded(self, *options):
        return parse_folded(drawprof("export", "folded", self.capture, *options).stdout)

    def function(self, name):
        [found] = [row for row in self.report["functions"] if row["name"] == name]
        return found

    def share_tolerance(self):
        """Three points, unless the machine was so busy that timers missed many of their ticks."""
        samples = self.report["samples"]
        return 0.03 if samples["hz"] > 230 else 2 / samples["count"] ** 0.5

    def sampled_threads(self):
        return {stack_frames[0] for stack_frames, _ in self.stacks}

    def warnings(self, words):
        return [warning for warning in self.report["warnings"] if words in warning]


def sample(folder, *scenario, source="perf", settings=(), limits=(), program=PROGRAM):
    """The timer source is reached as users reach it: by `auto`, with perf denied."""
    require_source(source)
    capture = folder / "run.dprof"
    denial = ["--deny-perf"] if source == "timer" else []
    result = execute(DRAWPROF, "run", "-o", capture, *settings, "--", UNPRIVILEGED, *denial,
                     *limits, program, *scenario)
    return SampledRun(capture, result.stdout, result.stderr)
