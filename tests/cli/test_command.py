"""What `run` and `report` do with programs, options and files."""
import json
import signal
import subprocess

import pytest

from harness import BUILD, DRAWPROF, drawprof, environment, profile, report, tolerance

HOST = BUILD / "tests/runtime/runtime-host"


@pytest.mark.parametrize("command, status", [
    (["sh", "-c", "exit 7"], 7), (["sh", "-c", "kill -TERM $$"], 143),
    (["no-such-program"], 127), (["/"], 126),
])
def test_run_ends_with_the_programs_status(command, status):
    assert drawprof("run", *command, status=None).returncode == status


def test_run_leaves_the_streams_and_the_options_to_the_program():
    assert drawprof("run", "cat", "-n", input="hi\n").stdout == "     1\thi\n"


def test_run_passes_a_signal_on():
    script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done"
    with subprocess.Popen([DRAWPROF, "run", "sh", "-c", script], env=environment(),
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGTERM)
        assert run.wait(60) == 9


def test_run_asks_sharun_to_keep_the_preload_only_if_there_is_one():
    script = ["sh", "-c", 'echo "$SHARUN_ALLOW_LD_PRELOAD"']
    assert drawprof("run", *script).stdout == "1\n"
    assert drawprof("run", "--api", "vulkan", *script).stdout == "\n"


def test_run_says_why_nothing_may_have_attached():
    assert "Flatpak" in drawprof("run", "true").stderr.partition("NOTHING WAS RECORDED")[2]
    assert "DRAWPROF_DISABLE is set" in drawprof("run", "true", env={"DRAWPROF_DISABLE": 1}).stderr


@pytest.mark.parametrize("out", ["off", "/dev/full", "/proc/none/x.dprof"])
def test_run_does_not_blame_the_program_for_a_missing_capture(out):
    stderr = drawprof("run", "-o", out, HOST, "steady", 10).stderr
    assert " per second" in stderr and "NOTHING" not in stderr


def test_run_names_a_missing_folder_even_if_nothing_attached():
    assert "cannot write in /proc/none/" in drawprof("run", "-o", "/proc/none/x", "true").stderr


def test_run_keeps_an_earlier_capture(tmp_path):
    profile(tmp_path, HOST, "steady", 20)
    run = profile(tmp_path, HOST, "steady", 30)
    assert run.report["frames"]["count"] == 3
    assert report(f"{run.capture}.old")["frames"]["count"] == 2


def test_run_loses_no_file_to_a_mistyped_command(tmp_path):
    earlier = profile(tmp_path, HOST, "steady", 20).capture
    drawprof("run", "-o", earlier, "no-such-program", status=127)
    assert report(earlier)["frames"]["count"] == 2

    game = tmp_path / "game"
    game.write_text("precious")
    assert "is not a capture" in drawprof("run", "-o", game, "true", status=2).stderr
    assert game.read_text() == "precious"


def test_run_records_where_a_link_leads_and_over_an_empty_file(tmp_path):
    link, destination = tmp_path / "link", tmp_path / "destination"
    destination.touch()
    link.symlink_to(destination)
    result = drawprof("run", "-o", link, HOST, "steady", 20)
    assert f"the capture is {destination}" in result.stderr
    assert link.is_symlink() and report(link)["frames"]["count"] == 2
    assert not list(tmp_path.glob("*.old"))


@pytest.mark.parametrize("view", [["report", "--html"], ["export", "csv", "-o"]])
def test_no_view_is_written_over_a_capture(tmp_path, view):
    drawprof("run", HOST, "steady", 10)
    other = profile(tmp_path, HOST, "steady", 20).capture
    assert "is a capture" in drawprof(*view, other, status=1).stderr
    assert report(other)["frames"]["count"] == 2


def test_what_the_page_lacks_is_printed_beside_it(tmp_path):
    capture, page = profile(tmp_path, HOST, "steady", 20).capture, tmp_path / "page.html"
    assert drawprof("report", capture, "--html", page).stdout == ""
    text = drawprof("report", capture, "--html", page, "--leaves", 3).stdout
    assert "Hottest addresses  none: stacks were not sampled" in text


@pytest.mark.parametrize("arguments, env, words", [
    (["run", "--zones", "fast", "true"], {}, "use auto, exact or light"),
    (["run", "true"], {"DRAWPROF_INTERVAL": "soon"}, 'DRAWPROF_INTERVAL: "soon" is not valid'),
    (["run", "--gpu"], {}, "--gpu needs a value"),
    (["run", "-o", "--hud", "true"], {}, "-o needs a value before --hud"),
    (["run", "--sample", "--", "true"], {}, "--sample needs a value before --"),
    (["run", "--hud=1", "true"], {}, "--hud takes no value: alone it is on, and --no-hud is off"),
    (["run"], {}, "name the program"),
    (["report", "--jsno"], {}, "--jsno is not an option"),
    (["report", "a", "-json"], {}, "-json is not an option"),
    (["report", "--all=1"], {}, "--all takes no value"),
    (["report", "--s"], {}, "--s could be any of --seconds, --stages"),
    (["report", "--html", "-", "--json"], {}, "name a file"),
    (["report", "--from", "x"], {}, '--from: "x" is not valid'),
    (["report", "--from", "2", "--to", "1"], {}, "--from must come before --to"),
    (["report", "a", "b"], {}, 'unexpected argument "b"'),
    (["profile"], {}, 'no command "profile"'),
])
def test_bad_usage_exits_2_and_names_the_cause(arguments, env, words):
    assert words in drawprof(*arguments, env=env, status=2).stderr


@pytest.mark.parametrize("content, words", [
    (b"", "empty"), (b"#!/bin/sh\necho hello\n", "not a drawprof capture"),
    (b"DRAWPROF\x63\0\0\0", "newer format version"), (None, "No such file"),
])
def test_report_says_which_kind_of_wrong_file_it_got(tmp_path, content, words):
    path = tmp_path / "wrong.dprof"
    if content is not None:
        path.write_bytes(content)
    result = drawprof("report", path, status=1)
    assert words in result.stderr and result.stdout == ""


def test_report_takes_the_newest_capture():
    assert "no capture in" in drawprof("report", status=1).stderr
    drawprof("run", HOST, "steady", 50)
    drawprof("run", HOST, "steady", 20)
    assert json.loads(drawprof("report", "--json").stdout)["frames"]["count"] == 2


def test_a_cut_or_damaged_capture_shows_what_is_there_and_says_so(tmp_path):
    whole = profile(tmp_path, HOST, "steady", 500).capture.read_bytes()
    path, counts = tmp_path / "cut.dprof", []
    for size in range(12, len(whole), len(whole) // 40):
        path.write_bytes(whole[:size])
        cut = report(path)
        assert not cut["complete"] and "cut off" in cut["warnings"][0]
        counts.append(cut["frames"]["count"])
    assert counts == sorted(counts) and counts[0] == 0

    path.write_bytes(whole[:len(whole) // 2] + bytes(4096))
    assert "damaged at byte" in drawprof("report", path).stdout
    with tolerance():
        assert counts[-1] > 40


def test_ranges_divide_a_capture_without_loss(tmp_path):
    run = profile(tmp_path, HOST, "steady", 800, settings=["--interval", "0.2"])
    parts = [report(run.capture, "--to", 0.4), report(run.capture, "--from", 0.4)]
    assert sum(part["calls"]["draw"]["count"] for part in parts) == 80
    assert sum(part["frames"]["count"] for part in parts) == 80
    assert sum(part["seconds"] for part in parts) == pytest.approx(run.report["seconds"], abs=1e-4)
    assert "Nothing lies in the range" in report(run.capture, "--from", 999)["warnings"][0]
    assert "none in this range" in drawprof("report", run.capture, "--from", 999).stdout
    assert "Nothing lies in the range" in drawprof("export", "folded", run.capture, "--from", 999,
                                                   status=1).stderr


def test_what_was_not_measured_is_not_shown_as_zero(tmp_path):
    run = profile(tmp_path, HOST, "nesting")
    assert run.report["gpu"]["busy_ms"] is None and run.report["frames"]["ms"] is None
    assert run.report["windows"][0]["gpu_ms"] is None
    assert "not measured" in run.stderr
