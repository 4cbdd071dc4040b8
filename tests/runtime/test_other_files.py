"""No output destroys a file that the user did not mean, nor a capture."""
import subprocess
import time

import pytest

from harness import BUILD, DRAWPROF, TIMEOUT_S, drawprof, environment, report
from sampler_support import PROGRAM

HOST = BUILD / "tests/runtime/runtime-host"
SAMPLED = (PROGRAM, "split", 1)


@pytest.mark.parametrize("name", ["notes.txt", "notes.folded"])
def test_sample_out_leaves_a_users_file(tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = drawprof("run", "--sample-out", tmp_path / "notes", *SAMPLED)
    [own] = tmp_path.glob("notes-*.txt")
    assert (tmp_path / name).read_text() == "mine" and own.read_text().startswith("self_ms\t")
    assert f"the samples go to {own}" in result.stderr


def test_sample_out_replaces_an_earlier_runs_files_but_not_another_processs(tmp_path):
    for _ in range(2):
        drawprof("run", "--sample-out", tmp_path / "out", *SAMPLED)
    assert sorted(path.name for path in tmp_path.glob("out*")) == ["out.folded", "out.txt"]
    drawprof("run", "--sample-out", tmp_path / "out", "sh", "-c", '"$@"; "$@"', "sh", *SAMPLED)
    assert len(list(tmp_path.glob("out*.txt"))) == len(list(tmp_path.glob("out*.folded"))) == 2


def test_overlapping_runs_with_one_name_keep_every_capture(tmp_path):
    runs = []
    deadline = time.monotonic() + TIMEOUT_S
    for count in (1, 2, 3):
        runs.append(subprocess.Popen([DRAWPROF, "run", "-o", tmp_path / "same.dprof", HOST, "game"],
                                     stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                                     env=environment()))
        while sum(path.stat().st_size > 0 for path in tmp_path.glob("same*.dprof")) < count:
            assert time.monotonic() < deadline
            time.sleep(0.02)
    assert all(b"the capture is" in run.communicate(timeout=TIMEOUT_S)[1] for run in runs)
    assert [report(path)["complete"] for path in tmp_path.glob("same*")] == [True] * 3


def test_no_log_is_appended_to_a_capture(tmp_path):
    capture = tmp_path / "first.dprof"
    drawprof("run", "-o", capture, HOST, "steady", 10)
    before = capture.read_bytes()
    result = drawprof("run", "--log", capture, "--interval", 0.05, HOST, "steady", 200)
    assert capture.read_bytes() == before and "is a capture" in result.stderr


@pytest.mark.parametrize("option, value", [
    ("--log", "stdout"), ("--log", "-"), ("-o", "-"), ("-o", "--hud"), ("--sample-out", "stderr"),
])
def test_a_stream_or_an_option_is_no_name_for_a_file(tmp_path, option, value):
    result = drawprof("run", option, value, HOST, "steady", 10, cwd=tmp_path, status=2)
    assert f'"{value}" is not valid' in result.stderr and "./" in result.stderr


def test_sample_out_can_be_off(tmp_path):
    drawprof("run", "--sample-out", "off", *SAMPLED, cwd=tmp_path)
    assert not list(tmp_path.glob("off*"))
