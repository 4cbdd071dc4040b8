"""No output destroys a file that the user did not mean, nor a capture."""
import gzip
import os
import subprocess

import pytest

from harness import (BUILD, DRAWPROF, ROOT, TIMEOUT_S, drawprof, environment, execute, report,
                     wait_until)
from sampler_support import PROGRAM

HOST = BUILD / "tests/runtime/runtime-host"
SAMPLED = (PROGRAM, "split", 1)
BRIEF = (HOST, "steady", 10)
CAPTURE = (ROOT / "tests/captures/version-1.dprof").read_bytes()


def frame_counts(folder):
    return {path.name: report(path)["frames"]["count"] for path in folder.glob("run.dprof*")}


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


@pytest.mark.parametrize("content, later_s", [(b"main;mine 1\n", 1), (b"main;mine 1\n", -3600),
                                              (CAPTURE, 0)], ids=["newer", "older", "capture"])
def test_sample_out_leaves_a_file_that_was_put_beside_an_earlier_table(tmp_path, content, later_s):
    table, folded = tmp_path / "out.txt", tmp_path / "out.folded"
    drawprof("export", "functions", ROOT / "tests/captures/version-1.dprof", "-o", table)
    folded.write_bytes(content)
    os.utime(table, (10000, 10000))
    os.utime(folded, (10000 + later_s, 10000 + later_s))
    drawprof("run", "--sample-out", tmp_path / "out", *SAMPLED)
    assert folded.read_bytes() == content and len(list(tmp_path.glob("out-*"))) == 2


def test_sample_out_leaves_a_link_and_files_named_like_its_unfinished_ones(tmp_path):
    (tmp_path / "link.txt").symlink_to("nowhere")
    drawprof("run", "--sample-out", tmp_path / "link", *SAMPLED)
    assert (tmp_path / "link.txt").is_symlink()
    script = 'echo mine | tee out.txt.$$ out.txt.1.part; exec "$@"'
    drawprof("run", "--sample-out", "out", "sh", "-c", script, "sh", *SAMPLED, cwd=tmp_path)
    assert [path.read_text() for path in tmp_path.glob("out.txt.*")] == ["mine\n"] * 2
    assert (tmp_path / "out.txt").read_text().startswith("self_ms\t")


def test_sample_out_leaves_nothing_in_the_next_runs_way_if_it_cannot_write(tmp_path):
    script = "trap '' XFSZ; ulimit -f 0; exec \"$@\""
    result = drawprof("run", "--sample-out", tmp_path / "out", "sh", "-c", script, "sh", *SAMPLED)
    assert "out.txt: File too large" in result.stderr and not list(tmp_path.glob("out.txt*"))


def test_processes_that_end_together_each_get_their_samples_files(tmp_path):
    script = 'for i in 1 2 3 4; do "$@" & done; wait'
    drawprof("run", "--sample-out", tmp_path / "out", "sh", "-c", script, "sh", *SAMPLED)
    assert len(list(tmp_path.glob("out*.txt"))) == len(list(tmp_path.glob("out*.folded"))) == 4


def test_a_pair_that_another_process_is_taking_over_is_left_to_it(tmp_path):
    drawprof("run", "--sample-out", tmp_path / "out", *SAMPLED)
    earlier = (tmp_path / "out.txt").stat().st_mtime_ns
    (tmp_path / "out.txt.lock").touch()
    drawprof("run", "--sample-out", tmp_path / "out", *SAMPLED)
    assert (tmp_path / "out.txt").stat().st_mtime_ns == earlier
    assert len(list(tmp_path.glob("out-*"))) == 2


def test_runs_one_after_another_with_one_name_keep_every_capture(tmp_path):
    for frames in (1, 2, 3):
        result = drawprof("run", "-o", tmp_path / "run.dprof", HOST, "steady", 10 * frames)
    assert f"is kept as {tmp_path}/run.dprof.1.old" in result.stderr
    expected = {"run.dprof": 3, "run.dprof.old": 2, "run.dprof.1.old": 1}
    assert frame_counts(tmp_path) == expected
    drawprof("run", "-o", tmp_path / "run.dprof", "no-such-program", status=127)
    assert frame_counts(tmp_path) == expected


@pytest.mark.parametrize("content", ["mine", ""])
def test_an_old_file_that_is_no_capture_keeps_its_name(tmp_path, content):
    (tmp_path / "run.dprof").write_bytes(CAPTURE)
    (tmp_path / "run.dprof.old").write_text(content)
    drawprof("run", "-o", tmp_path / "run.dprof", *BRIEF)
    assert (tmp_path / "run.dprof.old").read_text() == content
    assert (tmp_path / "run.dprof.1.old").read_bytes() == CAPTURE


def test_overlapping_runs_with_one_name_keep_every_capture(tmp_path):
    runs = []
    for count in (1, 2, 3):
        runs.append(subprocess.Popen([DRAWPROF, "run", "-o", tmp_path / "same.dprof", HOST, "game"],
                                     stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                                     env=environment()))
        wait_until(lambda: count == sum(path.stat().st_size > 0
                                        for path in tmp_path.glob("same*.dprof")))
    assert all(b"the capture is" in run.communicate(timeout=TIMEOUT_S)[1] for run in runs)
    assert [report(path)["complete"] for path in tmp_path.glob("same*")] == [True] * 3


@pytest.mark.parametrize("content", [CAPTURE, gzip.compress(CAPTURE)], ids=["plain", "gzip"])
def test_no_log_is_appended_to_a_capture(tmp_path, content):
    (tmp_path / "first").write_bytes(content)
    result = drawprof("run", "--log", tmp_path / "first", *BRIEF)
    assert (tmp_path / "first").read_bytes() == content
    assert "a capture, so the log goes to standard error" in result.stderr


def test_the_capture_gets_a_name_that_the_log_is_given_too(tmp_path):
    result = drawprof("run", "-o", "run.dprof", "--log", "./run.dprof", *BRIEF, cwd=tmp_path)
    assert "is the capture, so the log" in result.stderr
    assert report(tmp_path / "run.dprof")["complete"]


def test_a_pipe_takes_one_capture_at_a_time_and_no_log_beside_it(tmp_path):
    variables = environment(DRAWPROF_OUT="/dev/stdout", DRAWPROF_LOG="/dev/stdout")
    reader, writer = os.pipe()
    with open(reader, "rb") as pipe, subprocess.Popen(
            [HOST, "game"], stdin=subprocess.PIPE, stdout=writer, env=variables) as first:
        start = pipe.read(1)
        second = subprocess.run([HOST, "steady", "10"], stdout=writer, stderr=subprocess.PIPE,
                                env=variables | {"DRAWPROF_LOG": "off"}, timeout=TIMEOUT_S)
        os.close(writer)
        first.stdin.close()
        (tmp_path / "run.dprof").write_bytes(start + pipe.read())
    assert b"cannot create the capture /dev/stdout" in second.stderr
    whole = report(tmp_path / "run.dprof")
    assert whole["complete"] and "There was no log" in " ".join(whole["warnings"])


@pytest.mark.parametrize("option, value, advice", [
    ("log", "stdout", "a path, stderr or off"), ("log", "-", "a path, stderr or off"),
    ("out", "-", "a path or off"), ("sample-out", "stderr", "a path or off"),
])
def test_a_stream_is_no_name_for_a_file(tmp_path, option, value, advice):
    work = tmp_path / "work"
    work.mkdir()
    (work / "settings").write_text(f"{option} = {value}\n")
    variable = "DRAWPROF_" + option.upper().replace("-", "_")
    for result in (drawprof("run", f"--{option}", value, *BRIEF, cwd=work, status=2),
                   execute(*BRIEF, cwd=work, env={variable: value}),
                   execute(*BRIEF, cwd=work, env={"DRAWPROF_SETTINGS": work / "settings"})):
        assert f'"{value}" is not valid: use {advice};' in result.stderr
    assert os.listdir(work) == ["settings"]


def test_sample_out_can_be_off_or_on(tmp_path):
    drawprof("run", "--sample-out", "off", *SAMPLED, cwd=tmp_path)
    assert not list(tmp_path.glob("*.txt"))
    drawprof("run", "--sample-out", "on", *SAMPLED, cwd=tmp_path)
    assert [path.name for path in tmp_path.glob("*.txt")] == ["samples.txt"]


def test_a_tilde_that_no_shell_has_expanded_is_the_home_folder(tmp_path):
    home = {"HOME": tmp_path / "home"}
    drawprof("run", "--out=~/runs/", *BRIEF, cwd=tmp_path, env=home)
    execute(*BRIEF, cwd=tmp_path, env=home | {"DRAWPROF_OUT": "~/runs/"})
    assert len(list(tmp_path.glob("home/runs/*.dprof"))) == 2 and not (tmp_path / "~").exists()
