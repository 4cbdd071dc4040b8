"""The sampler that suspends threads, on programs whose time is known."""
import shutil

import pytest

from harness import tolerance
from sampler_support import parse_folded, time_under
from windows_support import PROGRAMS

PLANTED = ["heavy_work", "light_work", "called_by_generated_code", "pace_frame"]
SOURCE = (PROGRAMS.parents[2] / "tests/windows/programs/planted.c").read_text().splitlines()
[HOT_LINE] = [number for number, line in enumerate(SOURCE, 1) if "the hot line" in line]


@pytest.mark.parametrize("program", ["planted-dwarf.exe", "planted-pdb.exe"])
def test_shares_names_and_lines_are_those_planted(wine, program):
    run = wine.profile(program, "shares", settings=["--sample-out", "samples"])
    report = run.windows_report("--leaves", 50)
    assert report["samples"]["source"] == "suspend"
    assert {zone["name"] for zone in report["zones"]} == {"frame"}
    assert any(row["name"] == "spin" and row["inlined"] for row in report["functions"])
    assert any(row.get("file", "").endswith("planted.c") and row["line"] - HOT_LINE in (0, 1)
               for row in report["leaves"])

    own = {name: float(run.facts[name]) for name in PLANTED}
    in_process = parse_folded((wine.folder / "samples.folded").read_text())
    with tolerance():
        for stacks in run.stacks, in_process:
            found = {name: time_under(stacks, "RtlUserThreadStart", "main", name) for name in own}
            assert sum(found.values()) > 0.9 * sum(own.values())
            for name in own:
                assert found[name] / sum(found.values()) == pytest.approx(
                    own[name] / sum(own.values()), abs=0.03)
            assert time_under(stacks, "enter_generated_code", "guest_block", PLANTED[2])
        rows = {row["name"]: row for row in report["functions"]}
        assert rows["pace_frame"]["total_running_ms"] < 0.1 * rows["pace_frame"]["total_ms"]
        assert rows["heavy_work"]["total_running_ms"] > 0.9 * rows["heavy_work"]["total_ms"]


@pytest.mark.parametrize("settings", [[], ["--flight", "--log", "stderr"]], ids=str)
def test_a_planted_hitch_has_its_function_and_its_stall(wine, settings):
    (wine.folder / "rules.ini").write_bytes(b"[loading]\r\nmatch = decode_level\r\n")
    run = wine.profile("planted-pdb.exe", "hitch", settings=[*settings, "--stages", "rules.ini"])
    report = run.windows_report()
    with tolerance():
        worst = max(report["hitches"], key=lambda hitch: hitch["ms"])
        assert (worst["frame"], worst["cause"]) == (90, "app")
        assert worst["functions"][0] == "decode_level"
        assert any("stall" in line and "decode_level" in line for line in run.stderr.splitlines())
        assert report["threads"][0]["rule_stages"]["loading"]["ms"] == pytest.approx(150, rel=0.25)


@pytest.mark.parametrize("choice, function", [
    ("main", "heavy_work"), ("Рабочий поток с*", "wait_for_jobs"),
    ("start:mix_audio", "mix_audio")])
def test_threads_are_chosen(wine, choice, function):
    run = wine.profile("planted-pdb.exe", "threads", settings=["--sample", choice])
    found = {name for name in ["heavy_work", "wait_for_jobs", "mix_audio"]
             if time_under(run.stacks, name)}
    assert found == {function}


def test_delay_and_duration_bound_the_samples(wine):
    run = wine.profile("planted-dwarf.exe", "threads",
                       settings=["--sample", "main", "--sample-delay", 0.4,
                                 "--sample-seconds", 0.4])
    with tolerance():
        assert time_under(run.stacks) == pytest.approx(400, rel=0.2)
        assert time_under(run.folded("--to", 0.35)) == 0


def test_libraries_threads_and_locks_come_and_go(wine):
    run = wine.profile("planted-dwarf.exe", "churn",
                       settings=["--sample", "all", "--sample-hz", 10000])
    counts = {zone["name"]: zone["count"] for zone in run.report["zones"]}
    assert counts["plugin"] == int(run.facts["rounds"]) and run.report["complete"]
    assert "no names" not in str(run.report)
    with tolerance():
        assert time_under(run.stacks, "plugin_work") and time_under(run.stacks, "use_heap")


def test_a_pdb_elsewhere_is_found_by_its_build(wine):
    symbols = wine.folder / "symbols" / "deep"
    symbols.mkdir(parents=True)
    image = (PROGRAMS / "planted-pdb.exe").read_bytes()
    (wine.folder / "game.exe").write_bytes(image.replace(b"planted-pdb.pdb", b"shipped-pdb.pdb"))
    run = wine.run_of(wine.drawprof("run", "-o", "run.dprof", "game.exe", "threads"))
    assert not time_under(run.stacks, "heavy_work")
    shutil.copy(PROGRAMS / "planted-pdb.pdb", symbols / "shipped-pdb.pdb")
    names = {row["name"] for row in run.windows_report("--debug-dir", "symbols")["functions"]}
    assert "heavy_work" in names
