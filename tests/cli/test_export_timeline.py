"""`drawprof export csv` and `drawprof export trace`."""
import csv
import io
import json
from collections import defaultdict

import pytest

from harness import BUILD, drawprof, profile, report
from views_support import HOSTILE, HOSTILE_START, assert_harmless, make_capture


@pytest.fixture
def capture(tmp_path):
    return make_capture(tmp_path / "known")


def rows_of(*arguments):
    return list(csv.DictReader(io.StringIO(drawprof("export", "csv", *arguments).stdout)))


def events_of(*arguments):
    return json.loads(drawprof("export", "trace", *arguments).stdout)["traceEvents"]


def tracks_of(events):
    """The slices of each track by its name, once they have proved to nest."""
    names = {event["tid"]: event["args"]["name"]
             for event in events if event["name"] == "thread_name"}
    tracks, open_ends = defaultdict(list), defaultdict(list)
    for event in sorted((event for event in events if event["ph"] == "X"),
                        key=lambda event: (event["ts"], -event["dur"])):
        ends = open_ends[event["tid"]]
        while ends and ends[-1] <= event["ts"]:
            ends.pop()
        assert not ends or event["ts"] + event["dur"] <= ends[-1]
        ends.append(event["ts"] + event["dur"])
        tracks[names[event["tid"]]].append(event)
    return tracks


def test_a_row_holds_the_figures_of_its_frame(tmp_path):
    rows = rows_of(make_capture(tmp_path / "known", present_ms=1))
    assert [int(row["Frame"]) for row in rows] == list(range(400))
    expected = {"TimeInSeconds": 0.11, "MsBetweenPresents": 10, "MsCPUBusy": 9, "MsGPUBusy": 5,
                "MsInPresentAPI": 1, "MsSubmitToGPUStart": 0.5, "MsGPUIdle": 5, "Draws": 500,
                "UploadBytes": 4096, "draw_ms": 3, "submit_ms": 0.25, "compile_ms": 0}
    assert {name: float(rows[10][name]) for name in expected} == expected
    assert [(row["Frame"], row["Hitch"], float(row["compile_ms"]))
            for row in rows if row["Hitch"]] == [("150", "compile", 80)]


def test_rows_are_chosen_by_time_thread_and_stall(capture):
    rows = rows_of(capture, "--from", 0.505, "--to", 1.005, "--thread", "Vid*")
    assert [int(row["Frame"]) for row in rows] == list(range(50, 100))
    assert sum(float(rows[0][name]) for name in rows[0] if name.endswith("_ms")) == 10
    assert [row["Frame"] for row in rows_of(capture, "--stalls")] == ["150"]
    assert "'Video', 'Submit'" in drawprof("export", "csv", capture, "--thread", "x",
                                           status=1).stderr


def test_a_frame_that_a_thread_slept_through_counts_as_its_app_time(tmp_path):
    capture = make_capture(tmp_path / "sleepy", sleeper=True)
    rows = rows_of(capture, "--thread", "(unnamed)")
    assert [row["app_ms"] for row in rows] == [row["MsBetweenPresents"] for row in rows]
    diff = json.loads(drawprof("diff", capture, capture, "--json").stdout)
    [app] = [stage for stage in diff["stages"] if stage["thread"] == "(unnamed)"]
    assert app["after_ms"] == pytest.approx(10.2, abs=0.01)


def test_what_was_not_measured_is_not_zero(tmp_path):
    bare = make_capture(tmp_path / "bare", bare=True)
    row = rows_of(bare)[5]
    assert [row["MsGPUBusy"], row["MsSubmitToGPUStart"], row["MsGPUIdle"]] == ["NA"] * 3
    assert "gpu ms" not in {event["name"] for event in events_of(bare)}


def test_a_capture_without_frames_gives_a_heading_and_a_valid_trace(tmp_path):
    idle = make_capture(tmp_path / "idle", frames=0, idle_s=2)
    result = drawprof("export", "csv", idle)
    assert result.stdout.count("\n") == 1 and "no frames" in result.stderr
    assert tracks_of(events_of(idle)) == {}


def test_the_trace_has_everything_on_one_clock(capture):
    events = events_of(capture)
    tracks = tracks_of(events)
    [queue] = [name for name in tracks if name.startswith("GPU: ")]
    assert set(tracks) == {"Frames", "Video", queue}

    def in_frame(track):
        return [(event["name"], event["ts"], event["dur"])
                for event in tracks[track] if event["args"]["frame"] == 150]
    assert in_frame("Frames") == [("frame", 1500000, 90000)]
    assert in_frame("Video") == [("render", 1506500, 83500),
                                 ("vkCreateGraphicsPipelines", 1510000, 80000)]
    assert in_frame(queue) == [("scene", 1500500, 4000), ("bloom", 1504500, 1000)]
    counters = {event["name"]: event["args"]["value"]
                for event in events if event["ph"] == "C" and event["ts"] == 0}
    assert (counters["gpu ms"], counters["draws"]) == (5, 500)
    assert counters["vertices/s"] == pytest.approx(3e6, rel=0.02)
    assert [(event["name"], event["ts"]) for event in events if event["ph"] == "i"] == [
        ("hitch: compile", 1500000)]


def test_a_range_cuts_the_trace(capture):
    events = events_of(capture, "--from", 1.005, "--to", 1.205)
    assert len(tracks_of(events)["Frames"]) == 21
    timed = [event for event in events if "ts" in event]
    assert min(event["ts"] for event in timed) == 1005000
    assert max(event["ts"] + event.get("dur", 0) for event in timed) == 1205000


def test_hostile_names_stay_text(tmp_path):
    hostile = make_capture(tmp_path / "hostile", hostile=True)
    for kind in "csv", "trace":
        assert_harmless(drawprof("export", kind, hostile).stdout)
    rows = rows_of(hostile)
    assert len(rows) == 400 and rows[0]["Application"].startswith("'" + HOSTILE_START)
    assert tracks_of(events_of(hostile))[HOSTILE][0]["name"] == HOSTILE


def test_a_failed_export_overwrites_nothing(capture, tmp_path):
    kept = tmp_path / "kept"
    kept.write_text("precious")
    for kind in "csv", "trace":
        drawprof("export", kind, __file__, "-o", kept, status=1)
        drawprof("export", kind, capture, "--thread", "nobody", "-o", kept, status=1)
        assert "is a capture" in drawprof("export", kind, capture, "-o", capture, status=1).stderr
        assert "No space" in drawprof("export", kind, capture, "-o", "/dev/full", status=1).stderr
    assert kept.read_text() == "precious"


def test_a_range_without_gpu_work_has_no_gpu_time(capture):
    assert report(capture)["gpu"]["busy_ms"] > 0
    assert report(capture, "--from", 999)["gpu"]["busy_ms"] is None


def test_the_exports_of_a_real_run_agree_with_its_report(tmp_path):
    run = profile(tmp_path, BUILD / "bin/drawprof-demo", "--headless", "--frames", 40)
    whole = report(run.capture)
    tracks = tracks_of(events_of(run.capture))
    assert len(rows_of(run.capture)) == len(tracks["Frames"]) == whole["frames"]["count"]
    gpu = [event for name in tracks if name.startswith("GPU: ") for event in tracks[name]]
    assert len(gpu) == sum(entry["count"] for entry in whole["gpu"]["passes"]) > 0
    assert any(event["cat"] == "zone" for track in tracks.values() for event in track)
