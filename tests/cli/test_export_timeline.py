"""`drawprof export`. browser/exports.test.mjs has Perfetto and speedscope read its output."""
import csv
import io
import json
import os
import pty
import subprocess
from collections import defaultdict

import pytest

import capture_support as made
from capture_support import MS, S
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


def write_capture(tmp_path, *records):
    (tmp_path / "made.dprof").write_bytes(made.capture([*records, made.window(3 * S)]))
    return tmp_path / "made.dprof"


def slices_of(*arguments):
    return {name: [(event["name"], event["ts"] / 1000, event["dur"] / 1000) for event in track]
            for name, track in tracks_of(events_of(*arguments)).items()}


def test_the_trace_has_threads_without_api_calls_by_their_last_names(tmp_path):
    path = write_capture(
        tmp_path, made.sampled_thread(2, "game"), made.sample(2, 3000, 3000),
        made.sampled_thread(2, "CPU"), made.sample(2, 9000, 6000, blocked=True),
        made.record(72, S, 7, "mixer", 1, 250 * MS), made.record(72, 2200 * MS, 7, "mixer", 1, MS))
    cpu = {"CPU": [("running", 0, 3), ("blocked in main", 3, 6)]}
    assert slices_of(path) == cpu | {
        "mixer": [("not sampled: ran 25%", 0, 1000), ("not sampled: ran under 1%", 1000, 1200)]}
    assert slices_of(path, "--thread", "CPU") == cpu
    assert slices_of(path, "--thread", 7, "--from", 0.5, "--to", 0.75) == {
        "mixer": [("not sampled: ran 25%", 500, 250)]}
    assert "'CPU', 'mixer'" in drawprof("export", "trace", path, "--thread", "x", status=1).stderr


def test_two_threads_with_one_tid_have_a_track_each(tmp_path):
    path = write_capture(tmp_path, made.record(69, 2, 9, "loader", 0), made.sample(2, 3000, 3000),
                         made.record(69, 3, 9, "saver", 0), made.sample(3, 9000, 2000))
    assert slices_of(path) == {"loader": [("running", 0, 3)], "saver": [("running", 7, 2)]}


def test_a_sample_cannot_claim_a_gigabyte_of_the_trace(tmp_path):
    path = write_capture(tmp_path, made.sample(time_us=4 * 10**9, weight_us=4 * 10**9))
    result = drawprof("export", "perfetto", path, "-o", tmp_path / "out")
    assert "4000000 samples were left out" in result.stderr


def test_perfetto_is_not_written_to_a_terminal(capture):
    ends = pty.openpty()
    result = subprocess.run([BUILD / "bin/drawprof", "export", "perfetto", capture], text=True,
                            stdout=ends[1], stderr=subprocess.PIPE, timeout=60)
    for end in ends:
        os.close(end)
    assert result.returncode == 2 and "binary" in result.stderr


@pytest.mark.parametrize("kind", ["folded", "functions", "perfetto", "trace", "csv", "seconds"])
def test_every_export_prints_the_warnings_once(tmp_path, kind):
    path = make_capture(tmp_path / "gaps", gaps=1)
    result = drawprof("export", kind, path, "-o", tmp_path / "out")
    assert result.stderr.splitlines() == [f"drawprof: {text}" for text in report(path)["warnings"]]
    assert "were not kept" in result.stderr


@pytest.mark.parametrize("text, cell", [(" =1", "' =1"), ('"=1"', '"=1"')])
def test_only_a_formula_gets_an_apostrophe(tmp_path, text, cell):
    path = write_capture(tmp_path, made.frame(0, MS, MS), made.record(114, 0, 0, text))
    assert rows_of(path)[0]["Marks"] == cell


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
    for kind in "csv", "trace", "perfetto":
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
