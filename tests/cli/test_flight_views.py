"""Gaps, marks and --flight in the text report, the exports and diff."""
import csv
import json

import pytest

from harness import drawprof
from views_support import HOSTILE_START, assert_harmless, make_capture


@pytest.fixture
def capture(tmp_path):
    return make_capture(tmp_path / "kept", gaps=1, marks=1, flight=1, hostile=1)


def words(text):
    return " ".join(text.split())


def rows_of(*arguments):
    return list(csv.DictReader(drawprof("export", *arguments).stdout.splitlines()))


def test_the_report_begins_with_the_marks_and_says_what_it_lacks(capture):
    text = drawprof("report", capture, "--seconds").stdout
    assert_harmless(text)
    assert text.split("\n\n")[1].startswith("Marks")
    for sentence in ["4.08 s of it recorded", "Frame 150 (90.0 ms, compile) ended 0.49 s before it",
                     "No hitch in the 5 s before it, of which 0.5 s were recorded",
                     "60.0 s were not kept (3.1 to 63.1 s). That time ran at 50.0 fps",
                     "paused for 20.0 s", "draws not measured", "(paused) for 20.0 s"]:
        assert sentence in words(text)
    assert text.count("(not kept)") == 60
    assert "not kept" in drawprof("report", capture, "--frame", 1000, status=1).stderr
    assert "mark:2 at 83.6 s" in drawprof("report", capture, "--to", "mark:x", status=1).stderr


def test_csv_has_gaps_and_marks_and_no_false_zero(capture):
    frames = rows_of("csv", capture)
    assert {(row["Draws"], row["draw_ms"]) for row in frames} == {("NA", "NA")}
    assert [(row["Frame"], float(row["MsGapBefore"])) for row in frames
            if row["MsGapBefore"] != "0"] == [("3300", 80000)]
    marked = {row["Frame"]: row["Marks"] for row in frames if row["Marks"]}
    assert marked["200"].startswith("'" + HOSTILE_START) and marked["3350"] == "mark 2"

    seconds = rows_of("seconds", capture)
    assert sum(float(row["Seconds"]) for row in seconds) == pytest.approx(84.08)
    assert [row["FPS"] for row in seconds if row["State"] == "not-kept"] == ["50.0000"] * 60
    assert [row["Frames"] for row in seconds if row["State"] == "paused"] == ["NA"]


def test_the_trace_has_gaps_and_marks(capture):
    events = json.loads(drawprof("export", "trace", capture, "--from", "-30").stdout)["traceEvents"]
    gaps = [(event["name"], round(event["dur"] / 1e6)) for event in events
            if event.get("cat") == "gap"]
    assert gaps == [("not kept", 9), ("paused", 20)]
    names = [event["name"] for event in events]
    assert "mark 2" in names and "draws" not in names


def test_diff_leaves_out_what_only_one_run_measures(tmp_path):
    full = make_capture(tmp_path / "full")
    flight = make_capture(tmp_path / "flight", flight=1, gaps=1)
    diff = json.loads(drawprof("diff", full, flight, "--json").stdout)
    names = {row["name"] for key in ("frames", "stages", "calls") for row in diff[key]}
    assert {"median frame", "app", "vkQueueSubmit"} <= names
    assert not names & {"draw", "vkCmdDraw", "unwrapped calls", "p99 frame"}
    assert sum("not compared" in warning for warning in diff["warnings"]) == 2

    slower = make_capture(tmp_path / "slower", flight=1, draw_ms=4)
    assert 'mainly in the stage "unwrapped calls"' in words(drawprof("diff", flight, slower).stdout)
