"""The panel's limit and cause agree with the report's, on the profiles of real drivers."""
import re

import pytest

from accuracy.runs import run_simulated
from accuracy.scenarios import PROFILES, make_scenario
from harness import BUILD, execute, report
from hud_support import PROGRAMS

# What the report may say where the panel says this. It claims nothing with any other words.
BOUNDS = {"GPU-bound": {"gpu"}, "CPU-bound: program": {"cpu-app"},
          "CPU-bound: driver": {"cpu-driver"}, "CPU-bound": {"cpu-app", "cpu-driver"},
          "paced": {"paced"}}
CAUSES = {"app": {"app"}, "driver": {"driver"}, "compile": {"compile"}, "upload": {"upload"},
          "readback": {"readback"}, "preempted": {"preempted"}, "gpu": {"gpu"},
          "gpu+compile": {"gpu", "compile"}, "gpu+upload": {"gpu", "upload"}}


def panel_of(capture):
    """Its last limit, and its last word on each hitch."""
    text = execute(PROGRAMS / "hud-replay", capture).stdout
    hitches = {int(frame): cause for frame, cause in re.findall(r"^hitch (\d+) (.*)", text, re.M)}
    return re.findall(r"^limit (.*)", text, re.M)[-1], hitches


@pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: f"{profile.api}-{profile.name}")
def test_the_panel_never_contradicts_the_report(tmp_path, profile):
    scenarios = [each for each in map(make_scenario, range(100)) if each.profile == profile]
    named = 0
    for scenario in scenarios:
        run_simulated(BUILD, scenario, tmp_path / "run.dprof")
        answers = report(tmp_path / "run.dprof")
        limit, hitches = panel_of(tmp_path / "run.dprof")
        bound = answers["verdict"]["bound"]
        assert bound in BOUNDS.get(limit, {bound}) | {"unknown"}, scenario.describe()
        named += limit in BOUNDS
        for hitch in answers["hitches"]:
            allowed = CAUSES.get(hitches.get(hitch["frame"]), {hitch["cause"]})
            assert hitch["cause"] in allowed, scenario.describe()
    assert named > 0
