"""Captures as people pass them on: through pipes, compressed, or joined."""
import bz2
import gzip
import lzma
import subprocess

import pytest

from harness import DRAWPROF, ROOT, drawprof, execute, report

CAPTURES = sorted((ROOT / "tests/captures").glob("*.dprof"))
each_version = pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: path.stem)


@each_version
@pytest.mark.parametrize("view", ["report --json", "export csv", "export folded", "export trace"])
def test_a_pipe_gives_what_the_file_gives(capture, view):
    expected = drawprof(*view.split(), capture).stdout
    for script in 'cat "$1" | "$0" {} -', '"$0" {} - < "$1"', '"$0" {} <(cat "$1")':
        assert execute("bash", "-c", script.format(view), DRAWPROF, capture).stdout == expected


def test_a_trace_from_a_pipe_replaces_its_output_even_beside_a_file_named_dash(tmp_path):
    (tmp_path / "-").write_bytes(CAPTURES[1].read_bytes())
    (tmp_path / "out.json").write_text("old")
    with open(CAPTURES[0]) as source:
        drawprof("export", "trace", "-", "-o", "out.json", stdin=source, cwd=tmp_path)
    assert (tmp_path / "out.json").read_text() == drawprof("export", "trace", CAPTURES[0]).stdout


def test_an_empty_pipe_is_refused():
    for command in "report", "top":
        assert "empty" in drawprof(command, "-", stdin=subprocess.DEVNULL, status=1).stderr


@pytest.mark.parametrize("module", [gzip, bz2, lzma], ids=lambda module: module.__name__)
def test_a_compressed_capture_is_named_as_such(tmp_path, module):
    (tmp_path / "run.dprof").write_bytes(module.compress(CAPTURES[0].read_bytes()))
    for command in "report", "top":
        assert "is compressed" in drawprof(command, tmp_path / "run.dprof", status=1).stderr


@each_version
def test_of_joined_captures_the_first_is_read(tmp_path, capture):
    (tmp_path / "both.dprof").write_bytes(capture.read_bytes() + CAPTURES[0].read_bytes())
    joined, alone = report(tmp_path / "both.dprof"), report(capture)
    assert "several captures" in joined["warnings"].pop(0)
    assert joined == alone


@pytest.mark.parametrize("format", ["folded", "functions", "csv", "seconds", "trace", "perfetto"])
def test_every_export_tells_that_a_capture_is_cut_off(tmp_path, format):
    (tmp_path / "cut.dprof").write_bytes(CAPTURES[0].read_bytes()[:-2000])
    result = drawprof("export", format, tmp_path / "cut.dprof", "-o", tmp_path / "out")
    assert "is cut off" in result.stderr


@pytest.mark.parametrize("name, cell", [(b"=1+1", "'=1+1"), (b'"+a"', "'\"+a\"")])
def test_functions_keeps_a_name_from_being_a_formula(tmp_path, name, cell):
    renamed = CAPTURES[0].read_bytes().replace(b"main\0", name + b"\0")
    (tmp_path / "run.dprof").write_bytes(renamed)
    cells = drawprof("export", "functions", tmp_path / "run.dprof").stdout.replace("\n", "\t")
    assert cell in cells.split("\t") and name.decode() not in cells.split("\t")


def test_a_flag_that_begins_other_options_takes_no_value():
    assert "--hud takes no value" in drawprof("run", "--hud=1", "true", status=2).stderr
