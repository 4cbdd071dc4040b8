"""Generated code gets its names, however and whenever the program gives them."""
import json
import os

import pytest

import capture_support as write
from harness import DRAWPROF, LIBRARY, drawprof, execute, report, tolerance
from sampler_support import PROGRAM, SampledRun, parse_folded, time_under


def record_alone(folder, *scenario, status=0, wrapped=False, **settings):
    """Without `drawprof run`, unless it is `wrapped`. Only the capture is left afterwards."""
    capture = folder / "run.dprof"
    wrapper = [DRAWPROF, "run", "--"] if wrapped else []
    env = {"DRAWPROF_OUT": capture, "LD_PRELOAD": None if wrapped else LIBRARY} | settings
    result = execute(*wrapper, PROGRAM, *scenario, env=env, cwd=folder, status=status)
    for path in [json.loads(result.stdout)["map"], *folder.glob("*/jit-*.dump")]:
        if os.path.exists(path):
            os.unlink(path)
    return SampledRun(capture, result.stdout, result.stderr)


def assert_all_is_named(run):
    assert not {"[jit]", "[unknown]"} & {name for names, _ in run.stacks for name in names}


def assert_time(run, name, expected_ms):
    assert time_under(run.stacks, "run_block", name) == pytest.approx(expected_ms, rel=0.25)


@pytest.mark.parametrize("way, place", [
    ("flushed", "text"), ("stdio", "heap"), ("stdio-killed", "heap"), ("jitdump", "heap"),
    ("jitdump-at-exit", "text")])
def test_blocks_that_take_turns_at_an_address_keep_their_own_time(tmp_path, way, place):
    run = record_alone(tmp_path, "named-code", way, place, status=-9 if "killed" in way else 0)
    assert_all_is_named(run)
    assert run.function("slow")["module"] == "[jit]"
    assert {names[names.index("slow") - 1] for names, _ in run.stacks if "slow" in names} <= {
        "run_block", "[incomplete stack]"}
    with tolerance():
        for name in ("first", "second", "slow"):
            assert_time(run, name, run.measured[name])


def test_a_map_that_is_written_at_exit_reaches_every_view(tmp_path):
    run = record_alone(tmp_path, "named-code", "at-exit", "heap")
    assert_all_is_named(run)
    rules = tmp_path / "rules.ini"
    rules.write_text("[guest]\nmatch = slow\n")
    staged = report(run.capture, "--stages", rules)
    drawprof("report", run.capture, "--html", tmp_path / "page.html")
    assert "first or second" in (tmp_path / "page.html").read_text()
    assert "first or second" in drawprof("export", "functions", run.capture).stdout
    assert "guest" in staged["threads"][0]["stages"]
    with tolerance():
        assert_time(run, "slow", run.measured["slow"])
        assert_time(run, "first or second", run.measured["first"] + run.measured["second"])
        longest = max(run.report["hitches"], key=lambda hitch: hitch["ms"])
        assert "slow" in json.dumps(longest["functions"])


@pytest.mark.parametrize("way, settings", [("abrupt-exit", {}),
                                           ("at-exit", {"DRAWPROF_SAMPLE_SECONDS": 0.25})])
def test_run_adds_the_names_that_came_after_the_sampler_had_ended(tmp_path, way, settings):
    run = record_alone(tmp_path, "named-code", way, "heap", wrapped=True, **settings)
    assert_all_is_named(run)
    assert run.report["complete"] == (way == "at-exit")
    with tolerance():
        assert "first or second" in run.stderr


@pytest.mark.parametrize("way, name", [("flushed", "fresh"), ("nowhere", "[jit]")])
def test_code_in_a_new_mapping_is_generated_code_with_callers(tmp_path, way, name):
    run = record_alone(tmp_path, "fresh-pages", way)
    assert time_under(run.stacks, "[unknown]") == 0
    with tolerance():
        assert_time(run, name, run.measured["fresh"])


def late_name(start, size, earliest_ms, latest_ms, name):
    earliest_ns = earliest_ms * write.MS
    return write.record(90, start, size, earliest_ns, write.near(latest_ms * write.MS, earliest_ns),
                        name)


def folded(folder, records):
    """Location 2 is at 0x1004 in generated code called `live`; call 1 is made from there."""
    path = folder / "written.dprof"
    path.write_bytes(write.capture([
        write.record(65, 2, "[jit]", ""), write.record(66, 2, 2, 0x1000, "live", 0),
        write.record(67, 2, 1, 2, 4), write.record(68, 1, 1, 0, 2), *records,
        write.window(write.S)]))
    stacks = parse_folded(drawprof("export", "folded", path).stdout)
    return {";".join(names[1:]): ms for names, ms in stacks}


def samples_at(*times_ms):
    return [write.sample(time_us=1000 * ms, **stack) for ms in times_ms
            for stack in ({"leaf": 2}, {"caller": 1})]


def test_a_late_name_corrects_earlier_samples_by_their_time(tmp_path):
    stacks = folded(tmp_path, [
        *samples_at(10, 30, 11, 50, 19, 20, 70), late_name(0x1000, 8, 20, 40, "late"),
        late_name(0x1004, 1, 60, 60, "later"), late_name(0x1005, 8, 0, 0, "beside"),
        *samples_at(80)])
    expected = {"live": 4, "late or live": 2, "late": 1, "later": 1}
    assert stacks == expected | {f"{name};main": ms for name, ms in expected.items()}


def test_malformed_late_names_are_skipped(tmp_path):
    bad = [late_name(0x1000, 0, 0, 0, "empty"), late_name(0x1000, 8, 0, 0, ""),
           late_name(2**64 - 1, 8, 0, 0, "wraps"), late_name(0x1000, 8, 5, 4, "backwards")]
    stacks = folded(tmp_path, [*bad, *samples_at(10), late_name(0x1000, 8, 0, 0, "sound")])
    assert stacks == {"sound": 1, "sound;main": 1}
