"""GPU time by program, and pipeline statistics, in GL."""
import pytest

from gl_support import profile_case, profile_fake, profile_unchanged_case, warnings
from harness import tolerance

PER_DRAW = ("--gpu", "draw")
COUNTERS = ("--counters",)


def pipelines(run):
    return [entry for entry in run.report["gpu"]["pipelines"] if entry["draws"]]


def by_label(run):
    return {entry["label"]: entry for entry in pipelines(run)}


@pytest.mark.parametrize("case, draws", [("alternating_on_one_tile", 40),
                                         ("alternating_on_many_tiles", 12)])
def test_light_and_heavy_draws_go_to_their_own_programs(tmp_path, case, draws):
    run = profile_case(tmp_path, case, "core", settings=PER_DRAW)
    programs = by_label(run)
    assert {label: entry["draws"] for label, entry in programs.items()} == {"light": draws,
                                                                            "heavy": draws}
    with tolerance():
        assert programs["heavy"]["ms"] > 4 * programs["light"]["ms"]
        assert programs["heavy"]["ms"] > run.report["stages"]["wait"]["ms"] / 2


def test_too_many_draws_to_flush_are_not_ranked_silently(tmp_path):
    run = profile_case(tmp_path, "thousands_of_draws", "core", settings=PER_DRAW)
    assert not run.report["gpu"]["draws_trusted"]
    assert "too many draws" in warnings(run)
    assert [entry["draws"] for entry in pipelines(run)] == [2500]


@pytest.mark.parametrize("renderer, trusted", [("Fake GPU", True), ("Mali-G610", False)])
def test_scripted_draws_come_out_exactly_and_tilers_are_distrusted(tmp_path, renderer, trusted):
    run = profile_fake(tmp_path, "scripted_draws", settings=PER_DRAW, renderer=renderer)
    assert sorted(entry["ms"] for entry in pipelines(run)) == pytest.approx([1.5, 10.5], rel=0.001)
    assert run.report["gpu"]["draws_trusted"] == trusted


def test_draws_beyond_the_pool_are_dropped_and_their_passes_kept(tmp_path):
    run = profile_fake(tmp_path, "draws_never_finish", settings=PER_DRAW)
    [program] = pipelines(run)
    assert 150000 <= program["draws"] < 200000
    assert run.passes() == {"framebuffer 1": 4}
    assert str(200000 - program["draws"]) in warnings(run).replace(",", "")


def test_costliest_draw_has_its_pass_and_index(tmp_path):
    run = profile_fake(tmp_path, "scripted_draws", settings=PER_DRAW)
    draw = run.report["gpu"]["costliest_draws"][0]
    assert (draw["pass"], draw["index"] % 2, draw["ms"]) == ("framebuffer 1", 1, 0.7)


def test_first_use_is_an_event_in_the_default_mode(tmp_path):
    gpu = profile_case(tmp_path, "late_first_use", "core").report["gpu"]
    assert (gpu["pipelines_created"], gpu["pipelines_first_used"]) == (3, 2)


def test_hash_depends_on_the_shaders_alone(tmp_path):
    def hashes(reorder):
        run = profile_case(tmp_path, "programs_reordered", "core", settings=PER_DRAW,
                           env={"REORDER": reorder})
        return {label: entry["hash"] for label, entry in by_label(run).items()}
    first = hashes(None)
    assert first == hashes(1)
    assert first["plain"] != first["pattern"]


def test_hash_is_of_the_source_however_it_was_given(tmp_path):
    found = pipelines(profile_case(tmp_path, "one_source_many_ways", "core", settings=PER_DRAW))
    assert sum(entry["draws"] for entry in found) == 4
    [only_hash] = {entry["hash"] for entry in found}
    assert int(only_hash, 16) != 0


def test_each_combination_of_separate_stages_is_a_pipeline(tmp_path):
    found = pipelines(profile_case(tmp_path, "separate_stages", "core", settings=PER_DRAW))
    assert sorted(entry["draws"] for entry in found) == [2, 3]
    assert found[0]["hash"] != found[1]["hash"]


def test_counters_match_known_geometry(tmp_path):
    counters = profile_case(tmp_path, "known_geometry", settings=COUNTERS).report["gpu"]["counters"]
    expected = {"vertices": 27, "primitives": 9, "vertex_invocations": 27,
                "fragment_invocations": 6 * 96 * 80, "compute_invocations": 32}
    assert {name: counters[name] for name in expected} == expected


def test_counters_give_way_to_the_programs_own(tmp_path):
    run = profile_unchanged_case(tmp_path, "own_statistics", "core", settings=COUNTERS)
    assert run.report["gpu"]["counters"]["vertices"] == 8
    assert "gave way" in warnings(run)


def test_es_says_that_it_has_no_counters(tmp_path):
    run = profile_case(tmp_path, "plain_frames", "es3", settings=COUNTERS)
    assert "no pipeline statistics" in warnings(run)
    assert not (run.report["gpu"].get("counters") or {}).get("vertices")


@pytest.mark.parametrize("case", ["chosen_names_later", "deleting_unused_names", "display_lists",
                                  "begin_end", "list_with_query", "query_buffer", "invalid_calls"])
def test_program_is_undisturbed_with_everything_on(tmp_path, case):
    run = profile_unchanged_case(tmp_path, case, settings=PER_DRAW + COUNTERS)
    assert run.report["gpu"]["counters"]["vertices"] > 0
