"""The file that `export -o` and `report --html` write, and what was there before."""
import gzip
import os
import subprocess

import pytest

from harness import DRAWPROF, ROOT, drawprof, execute

CAPTURE = ROOT / "tests/captures/version-1.dprof"
VIEWS = ["report --html", *(f"export {format} -o" for format in
                            ["folded", "functions", "csv", "seconds", "trace", "perfetto"])]


def export(out, **options):
    return drawprof("export", "csv", CAPTURE, "-o", out, **options)


@pytest.fixture(scope="module")
def rows():
    return drawprof("export", "csv", CAPTURE).stdout


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("trap, status", [("trap '' XFSZ", 1), (":", 153)], ids=["error", "signal"])
def test_a_failure_half_way_leaves_the_earlier_file_and_no_other(tmp_path, view, trap, status):
    (tmp_path / "out").write_text("earlier")
    script = f'{trap}; ulimit -c 0 -f 0; "$0" {view} out "$1"; exit'
    execute("bash", "-c", script, DRAWPROF, CAPTURE, cwd=tmp_path, status=status)
    assert os.listdir(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "earlier"


def test_a_capture_is_not_overwritten_under_another_name_or_compressed(tmp_path):
    (tmp_path / "run").write_bytes(CAPTURE.read_bytes())
    (tmp_path / "packed").write_bytes(gzip.compress(CAPTURE.read_bytes()))
    (tmp_path / "soft").symlink_to("run")
    os.link(tmp_path / "run", tmp_path / "hard")
    for path in tmp_path.iterdir():
        before = path.read_bytes()
        assert "a capture, and is not overwritten" in export(path, status=1).stderr
        assert path.read_bytes() == before


def test_a_link_and_the_permissions_stay_and_so_does_another_name_of_the_file(tmp_path, rows):
    file, soft, hard = tmp_path / "file", tmp_path / "soft", tmp_path / "hard"
    file.write_text("earlier")
    file.chmod(0o604)
    soft.symlink_to("file")
    os.link(file, hard)
    export(soft)
    assert soft.is_symlink() and file.read_text() == rows and hard.read_text() == "earlier"
    export(tmp_path / "new", umask=0o027)
    assert [path.stat().st_mode & 0o777 for path in (file, tmp_path / "new")] == [0o604, 0o640]


def test_a_descriptor_is_appended_to_and_a_pipe_is_written(tmp_path, rows):
    (tmp_path / "all").write_text("earlier\n")
    execute("sh", "-c", '"$0" export csv "$1" -o /dev/stdout >> all', DRAWPROF, CAPTURE,
            cwd=tmp_path)
    assert (tmp_path / "all").read_text() == "earlier\n" + rows

    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(["cat", tmp_path / "pipe"], stdout=subprocess.PIPE, text=True) as reader:
        try:
            export(tmp_path / "pipe")
            assert reader.communicate(timeout=60)[0] == rows
        finally:
            reader.kill()


@pytest.mark.parametrize("words, message", [
    ("export csv -o stdout", "- for standard output"), ("export csv -o -x", "put ./ first"),
    ("export csv -o --stalls", "-o needs a value before --stalls"),
    ("report --html --json", "--html needs a value before --json"),
    ("report --html stderr", "put ./ first"), ("control save - --capture", "not a stream"),
])
def test_a_stream_or_an_option_is_no_name_for_a_file(tmp_path, words, message):
    assert message in drawprof(*words.split(), CAPTURE, cwd=tmp_path, status=2).stderr
    assert os.listdir(tmp_path) == []
