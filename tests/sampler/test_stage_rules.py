"""Stage rules split `app` by function name."""
import re

import pytest

from harness import LIBRARY, drawprof, execute, report, tolerance
from sampler_support import PROGRAM, both_sources, sample

RULES = """\
[parsing]
match = parse_*

[lookup]
match = look_up_pipeline

[idle]
match = wait_for_guest
"""


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.ini").write_text(RULES)
    return tmp_path / "rules.ini"


def video_stages(report):
    [stages] = [thread["stages"] for thread in report["threads"] if thread["name"] == "video"]
    return stages


@both_sources
def test_stages_agree_with_the_program_in_the_report_and_live(tmp_path, rules, source):
    run = sample(tmp_path, "stages", 45, source=source, settings=["--stages", rules])
    rules.unlink()
    stages, whole = video_stages(run.report), sum(run.measured.values())
    names = ("parsing", "lookup", "idle")
    for name in names:
        assert stages[name]["sampled"] is True
        assert name in drawprof("report", run.capture).stdout
    assert sum(stage["ms"] for stage in stages.values()) == pytest.approx(
        run.thread("video")["ms"], rel=0.001)

    by_window = [video_stages(window).get("lookup", {"ms": 0})["ms"]
                 for window in run.report["windows"]]
    with tolerance():
        for name in names:
            assert stages[name]["ms"] == pytest.approx(run.measured[name],
                                                       abs=run.share_tolerance() * whole)
            assert re.search(rf"video per second: .*\| {name} [\d.]+ ms \(sampled\)", run.stderr)
        assert 0 < by_window[0] < 400


def test_rules_can_be_given_afterwards_and_match_inlined_functions(tmp_path, rules):
    run = sample(tmp_path, "split", 10, settings=["--stages", rules])
    assert not run.warnings("stripped")
    assert run.warnings("No stage rule matched a function")
    rules.write_text("[inlined]\nmatch = inlined_quarter\n")
    stages = video_stages(report(run.capture, "--stages", rules))
    with tolerance():
        assert "inlined" in stages, "the function got no sample"
        assert stages["inlined"]["ms"] == pytest.approx(run.measured["one_quarter"], rel=0.25)


def test_a_stripped_program_is_named_with_what_to_do(tmp_path, rules):
    execute("strip", "-o", tmp_path / "game", PROGRAM)
    run = sample(tmp_path, "stages", 8, program=tmp_path / "game", settings=["--stages", rules])
    [warning] = run.warnings("stripped")
    assert "game" in warning and "--debug-dir" in warning

    named = report(run.capture, "--debug-dir", PROGRAM.parent)
    assert not any("stripped" in warning for warning in named["warnings"])
    with tolerance():
        assert "lookup" in video_stages(named), "the function got no sample"
        assert video_stages(named)["lookup"]["ms"] > 30


def test_a_bad_file_stops_the_command_but_not_the_program(tmp_path, rules):
    rules.write_text("[a]\nmach = b\n")
    message = "rules.ini:2: expected 'match = PATTERN', not 'mach'"
    capture = tmp_path / "run.dprof"
    result = execute(PROGRAM, "split", 1, env={"LD_PRELOAD": LIBRARY, "DRAWPROF_OUT": capture,
                                               "DRAWPROF_STAGES": rules})
    assert result.stderr.count(message) == 1
    assert message in drawprof("report", capture, "--stages", rules, status=2).stderr
    assert message in drawprof("run", "--stages", rules, "true", status=2).stderr
