"""`drawprof diff` on runs that a limiter paces: see paced_capture.c."""
import json

import pytest

from harness import BUILD, drawprof, execute

SUBJECTS = ["frames", "work", "stages", "zones", "calls", "passes", "pipelines", "functions"]


@pytest.fixture
def pair(tmp_path):
    def make(before=None, **after):
        before = before or {}
        for name, knobs in [("before", before), ("after", before | {"seed": 1} | after)]:
            execute(BUILD / "tests/cli/paced-capture", tmp_path / name,
                    *(f"{knob}={float(value)}" for knob, value in knobs.items()))
        return tmp_path / "before", tmp_path / "after"
    return make


def compare(*arguments):
    return json.loads(drawprof("diff", "--json", *arguments).stdout)


def headline(captures):
    return " ".join(drawprof("diff", *captures).stdout.split("\n\n")[1].split())


def times(change):
    return pytest.approx([change["before_ms"], change["after_ms"]], rel=0.005)


def limit(captures, percent, status):
    return drawprof("diff", *captures, "--fail-work-over", percent, status=status).stderr


@pytest.mark.parametrize("before, after, work, ms, culprit", [
    ({}, {"hash_ms": 5}, ("cpu", "emu"), [4, 6], ("functions", "hash_textures")),
    ({}, {"draw_ms": 3}, ("cpu", "emu"), [4, 6], ("stages", "draw")),
    ({}, {"gpu_ms": 3}, ("gpu", None), [2, 3], ("passes", "scene")),
    ({"guest_ms": 6}, {"guest_ms": 9}, ("cpu", "emu"), [6, 9], ("functions", "interpret")),
    ({"unsampled_ms": 6}, {"unsampled_ms": 9}, ("cpu", "Core"), [6, 9], None),
    ({"brief_ms": 6}, {"brief_ms": 9}, ("cpu", "job"), [6, 9], ("stages", "upload")),
])
def test_half_as_much_work_again_leads_and_fails_though_frames_take_as_long(
        pair, before, after, work, ms, culprit):
    captures = pair(before, **after)
    diff = compare(*captures, "--fail-over", 0)
    lead = diff["headline"]
    assert (diff["median"]["change_ms"], diff["after"]["paced"]) == (0, True)
    assert (lead["among"], lead["name"], lead.get("thread")) == ("work", *work)
    assert ms == times(lead)
    assert culprit == (diff["culprit"] and (diff["culprit"]["among"], diff["culprit"]["name"]))
    assert headline(captures).startswith(f"Slower A frame's {work[0].upper()} time")
    assert "(+50%)" in headline(captures)
    assert "over the limit of 49%" in limit(captures, 49, status=1)
    assert limit(captures, 51, status=0) == ""
    assert limit(captures[::-1], 0, status=0) == ""
    assert headline(captures[::-1]).startswith("Faster")


def test_the_limit_itself_passes(pair):
    captures = pair(hash_ms=4)
    limit(captures, 25, status=0)
    limit(captures, 24.9, status=1)


def test_a_lesser_thread_is_told_of_but_only_the_busiest_is_held_to_the_limit(pair):
    captures = pair({"guest_ms": 8}, hash_ms=5)
    diff = compare(*captures, "--fail-work-over", 1)
    assert [4, 6] == times(diff["headline"])
    assert [8, 8] == times(diff["busiest_thread"])


def test_the_busiest_thread_may_be_another_one_afterwards(pair):
    busiest = compare(*pair({"unsampled_ms": 5}, hash_ms=9))["busiest_thread"]
    assert (busiest["before_thread"], busiest["thread"]) == ("Core", "emu")
    assert [5, 10] == times(busiest)


def test_a_few_heavy_frames_do_not_move_the_median(pair):
    assert [4, 4] == times(compare(*pair(spike_ms=10), "--fail-work-over", 0)["busiest_thread"])


@pytest.mark.parametrize("seed", range(2, 8))
@pytest.mark.parametrize("shape", [{}, {"guest_ms": 6}, {"alternates": 1}, {"unsampled_ms": 6}])
def test_short_runs_that_differ_by_chance_pass_and_with_more_work_fail(pair, shape, seed):
    before = {"frames": 60, "jitter": 0.2} | shape
    chance = {"frames": 60 + seed, "seed": seed, "load_ms": 50 * seed}
    captures = pair(before, **chance)
    limit(captures, 1, status=0)
    assert headline(captures).startswith("No change")
    more = {knob: 1.5 * ms for knob, ms in ({"draw_ms": 1, "hash_ms": 3} | shape).items()}
    assert "busiest thread" in limit(pair(before, **chance | more), 20, status=1)


def test_growth_within_the_noise_passes_but_is_told_of(pair):
    captures = pair({"frames": 30, "jitter": 0.9}, hash_ms=3.6)
    assert compare(*captures)["busiest_thread"]["change_percent"] > 5
    assert "within the noise" in limit(captures, 5, status=0)


@pytest.mark.parametrize("software, status", [(True, 0), (False, 1)])
def test_a_software_gpu_that_waits_for_a_core_has_no_more_work(pair, software, status):
    limit(pair({"software_gpu": software}, gpu_ms=4, runnable_ms=3), 10, status=status)
    limit(pair({"software_gpu": software}, gpu_ms=4), 10, status=1)


@pytest.mark.parametrize("knobs, what", [({"gpu_ms": 0}, "GPU times"),
                                         ({"no_samples": 1}, "threads without API calls")])
def test_work_that_was_not_measured_does_not_pass_in_silence(pair, knobs, what):
    message = limit(pair({"guest_ms": 8}, **knobs), 10, status=1)
    assert "only the first capture" in message and what in message
    message = limit(pair(knobs), 10, status=0)
    assert "neither capture" in message and what in message
    limit(pair(knobs, hash_ms=5), 10, status=1)


def test_a_thread_that_only_one_run_could_see_is_not_gone(pair):
    diff = compare(*pair({"guest_ms": 8}, no_samples=1))
    assert [4, 4] == times(diff["busiest_thread"])
    assert (diff["headline"], len(diff["work"])) == (None, 2)


def test_a_run_that_is_all_start_up_cannot_pass(pair):
    assert "no frames" in limit(pair(frames=0), 10, status=1)


@pytest.mark.parametrize("value", ["-1", "ten", "", "nan", "inf", "5x"])
def test_a_bad_limit_is_named(pair, value):
    assert "--fail-work-over" in limit(pair(), value, status=2)


@pytest.mark.parametrize("seed", range(12))
def test_nothing_that_is_marked_as_noise_is_headlined(pair, seed):
    captures = pair({"frames": 40, "jitter": 0.6, "guest_ms": 3}, seed=seed, draw_ms=1 + seed / 8,
                    hash_ms=3 + seed / 4, guest_ms=3 + seed / 8)
    diff = compare(*captures)
    for chosen in filter(None, [diff["headline"], diff["culprit"]]):
        assert chosen["within_noise"] is False
    quiet = [change["name"] for subject in ["stages", "passes", "functions"]
             for change in diff[subject] if change["within_noise"]]
    assert not any(f'"{name}"' in headline(captures) for name in quiet)
    assert headline(captures).count("went from") <= sum(
        not change["within_noise"] for change in diff["work"] + [diff["busiest_thread"]])


@pytest.mark.parametrize("outside", [
    {"load_ms": 3000}, {"load_frames": 8}, {"load_frames": 40}, {"pause_ms": 5000}, {"exit_s": 3}])
def test_time_outside_the_frames_is_in_no_figure(pair, outside):
    diff = compare(*pair({"frames": 200, "guest_ms": 5, "unsampled_ms": 6}, **outside))
    assert (diff["after"]["compared_frames"], diff["after"]["compared_seconds"]) == (200, 4)
    names = {subject: sorted(change["name"] for change in diff[subject]) for subject in SUBJECTS}
    assert (names["stages"], names["calls"]) == (["app", "draw"], ["vkCmdDraw"])
    assert (names["passes"], names["functions"]) == (["scene"], ["hash_textures", "interpret"])
    for change in sum((diff[subject] for subject in SUBJECTS), []):
        assert change["after_ms"] == pytest.approx(change["before_ms"], rel=0.001), change


def test_a_freeze_at_the_end_is_told_of(pair):
    diff = compare(*pair(exit_s=6, killed=1))
    assert [line for line in diff["warnings"] if "freeze" in line] == [
        "The second run ends in a freeze of 6.0 s, which its report explains."]


@pytest.mark.parametrize("software, busiest", [(True, "emu"), (False, "driver")])
def test_a_drivers_thread_is_named_and_on_a_software_gpu_hides_no_other(pair, software, busiest):
    diff = compare(*pair({"driver_ms": 12, "software_gpu": software}, hash_ms=5))
    assert {change.get("thread"): change["after_ms"] for change in diff["work"]} == {
        "emu": 6, "driver": 12, None: 2}
    assert diff["busiest_thread"]["thread"] == busiest


def test_a_run_without_a_whole_slice_after_start_up_says_what_it_leaves_out(pair):
    diff = compare(*pair({"frames": 5}, hash_ms=5))
    assert diff["calls"] == [] and any("too short" in line for line in diff["warnings"])
    assert [4, 6] == times(diff["headline"])


def test_a_multi_draw_counts_its_draws(pair):
    [draws] = [stage for stage in compare(*pair({"multi_draws": 40}, multi_draws=70))["stages"]
               if (stage["name"], stage["thread"]) == ("draw", "Batcher")]
    assert (draws["before_count"], draws["after_count"]) == (40, 70)


@pytest.mark.parametrize("differs", [{}, {"audio_first": 1}, {"renamed": 1}])
def test_threads_of_one_name_keep_their_own_figures(pair, differs):
    captures = pair({"helper_ms": 2, "guest_ms": 5, "audio_ms": 3}, audio_ms=7, **differs)
    diff = compare(*captures)
    threads = {change["thread_number"]: [change["before_ms"], change["after_ms"]]
               for change in diff["work"] if change["name"] == "cpu"}
    assert threads == {1: [4, 4], 2: [2, 2], 3: [5, 5], 4: [3, 7]}
    assert [5, 7] == times(diff["busiest_thread"])
    assert {stage["thread_number"]: stage["after_ms"]
            for stage in diff["stages"] if stage["name"] == "app"} == {1: 19, 2: 18}
    assert " #4 went from ~3.00 to ~7.00 ms" in headline(captures)
