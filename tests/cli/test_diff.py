"""`drawprof diff` finds what was planted, and nothing else."""
import json

import pytest

from harness import drawprof
from views_support import HOSTILE, assert_harmless, make_capture

SUBJECTS = ["frames", "work", "stages", "zones", "calls", "passes", "pipelines", "functions"]


@pytest.fixture
def pair(tmp_path):
    def make(both=None, **after):
        both = {"jitter_ms": 1} | (both or {})
        return (make_capture(tmp_path / "before", **both),
                make_capture(tmp_path / "after", **both | {"seed": 1} | after))
    return make


def compare(*arguments, **options):
    return json.loads(drawprof("diff", "--json", *arguments, **options).stdout)


def real(changes):
    return [change["name"] for change in changes if change["within_noise"] is False]


def test_a_regression_of_a_fifth_fails_and_its_stage_is_named(pair):
    captures = pair(draw_ms=2)
    result = drawprof("diff", *captures, "--fail-over", 10, status=1)
    assert 'the stage "draw" of Video' in " ".join(result.stdout.split())
    assert "over the limit of 10%" in result.stderr
    diff = compare(*captures, "--fail-over", 25)
    assert diff["median"]["change_percent"] == pytest.approx(20, abs=1)
    assert diff["culprit"]["change_ms"] == pytest.approx(2, abs=0.1)
    assert real(diff["calls"]) == ["vkCmdDraw"]
    assert real(diff["functions"]) == ["rasterize"]
    assert real(diff["passes"]) == real(diff["pipelines"]) == real(diff["zones"]) == []
    for subject in SUBJECTS[1:]:
        sizes = [abs(change["change_ms"]) for change in diff[subject]]
        assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize("knob, among, name, thread", [
    ("decode_ms", "stages", "app", "Video"),
    ("submit_ms", "stages", "submit", "Submit"),
    ("gpu_ms", "passes", "scene", None),
])
def test_the_work_is_blamed_and_not_those_who_wait_for_it(pair, knob, among, name, thread):
    culprit = compare(*pair(**{knob: 2}))["culprit"]
    assert (culprit["among"], culprit["name"], culprit.get("thread")) == (among, name, thread)


def test_one_huge_hitch_does_not_hide_a_steady_change_in_the_same_pass(pair):
    diff = compare(*pair({"hitch_ms": 900, "gpu_hitch": True, "frames": 1000}, gpu_ms=2))
    assert (diff["culprit"]["name"], real(diff["passes"])) == ("scene", ["scene"])


def test_stage_rules_name_the_programs_own_stage(pair, tmp_path):
    rules = tmp_path / "rules.ini"
    rules.write_text("[textures]\nmatch = decode_*\n")
    culprit = compare(*pair(decode_ms=2), "--stages", rules)["culprit"]
    assert (culprit["name"], culprit["sampled"]) == ("textures", True)
    assert culprit["change_ms"] == pytest.approx(2, abs=0.2)


def test_pipelines_are_matched_by_hash_whatever_their_labels(pair):
    first = compare(*pair(gpu_ms=2, hostile=True))["pipelines"][0]
    assert (first["hash"], first["name"]) == ("0000000000abc000", HOSTILE)
    assert [first["before_ms"], first["after_ms"]] == pytest.approx([3, 5], rel=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_runs_that_differ_only_by_chance_pass_with_every_change_marked_as_noise(pair, seed):
    captures = pair({"jitter_ms": 4}, seed=seed)
    diff = compare(*captures, "--fail-over", 5)
    assert [real(diff[subject]) for subject in SUBJECTS] == [[]] * len(SUBJECTS)
    assert diff["culprit"] is None
    assert "within the noise" in " ".join(drawprof("diff", *captures).stdout.split())


def test_figures_are_per_frame_so_a_longer_run_is_no_change(pair):
    diff = compare(*pair(frames=3000), "--fail-over", 2)
    [draws] = [call for call in diff["calls"] if call["name"] == "vkCmdDraw"]
    assert [draws["before_count"], draws["after_count"]] == pytest.approx([500, 500], rel=0.01)
    assert real(diff["stages"]) == []


def test_the_limit_itself_passes_and_so_does_an_improvement(pair):
    before, after = pair({"jitter_ms": 0}, draw_ms=2)
    drawprof("diff", before, after, "--fail-over", 20)
    drawprof("diff", before, after, "--fail-over", 19.9, status=1)
    drawprof("diff", before, before, "--fail-over", 0)
    assert "Faster" in drawprof("diff", after, before, "--fail-over", 0).stdout


def test_a_run_too_short_to_show_its_noise_says_so(pair):
    diff = compare(*pair({"frames": 3}, draw_ms=2))
    assert diff["median"]["within_noise"] is None and diff["median"]["noise_ms"] is None


def test_what_only_one_capture_measured_is_not_shown_as_a_change(pair):
    diff = compare(*pair(bare=True))
    assert diff["passes"] == diff["pipelines"] == diff["functions"] == []
    assert "median gpu" not in [change["name"] for change in diff["frames"]]
    assert any("Only the first capture has GPU times" in line for line in diff["warnings"])


def test_without_frames_it_compares_seconds_and_cannot_pass_a_limit(pair):
    captures = pair(frames=0, idle_s=5)
    diff = compare(*captures)
    [wait] = [stage for stage in diff["stages"] if stage["name"] == "wait"]
    assert (diff["per"], wait["after_ms"]) == ("second", 900)
    assert "no frames" in drawprof("diff", *captures, "--fail-over", 10, status=1).stderr


def test_hostile_names_stay_text(pair):
    text = drawprof("diff", *pair({"hostile": True}, draw_ms=2), "--all").stdout
    assert "onerror" in text
    assert_harmless(text)


def test_bad_input_is_named(pair, tmp_path):
    before, _ = pair()
    assert "two captures" in drawprof("diff", before, status=2).stderr
    assert "--fail-over" in drawprof("diff", before, before, "--fail-over", "-1", status=2).stderr
    assert "not a drawprof capture" in drawprof("diff", before, __file__, status=1).stderr
    assert "No such file" in drawprof("diff", tmp_path / "none", before, status=1).stderr
