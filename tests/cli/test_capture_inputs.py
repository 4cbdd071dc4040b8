"""Captures as people pass them on: through pipes, compressed, or joined."""
import bz2
import gzip
import lzma
import subprocess
import zipfile
from io import BytesIO

import pytest

from harness import BUILD, DRAWPROF, ROOT, drawprof, environment, execute, report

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


def test_diff_and_save_take_a_pipe(tmp_path):
    def piped(*words, **options):
        with open(CAPTURES[0]) as source:
            return drawprof(*words, stdin=source, **options)

    assert piped("diff", "-", CAPTURES[1]).stdout == drawprof("diff", *CAPTURES[:2]).stdout
    assert "only one of the two" in piped("diff", "-", "-", status=2).stderr
    piped("control", "save", tmp_path / "saved.dprof", "--capture", "-")
    assert report(tmp_path / "saved.dprof")["frames"] == report(CAPTURES[0])["frames"]
    assert "not a pipe" in piped("control", "mark", "--capture", "-", status=2).stderr
    assert "standard input: cannot copy it into the folder for temporary files" in piped(
        "report", "-", env={"TMPDIR": tmp_path / "none"}, status=1).stderr


def zipped(content):
    with zipfile.ZipFile(archive := BytesIO(), "w") as file:
        file.writestr("run.dprof", content)
    return archive.getvalue()


def zstd_frame(content):
    """One block that is stored as it is: Python has no compressor."""
    return b"\x28\xb5\x2f\xfd\0\x38" + (len(content) << 3 | 1).to_bytes(3, "little") + content


COMPRESSORS = {"gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress, "zip": zipped,
               "zstd": zstd_frame}


@pytest.mark.parametrize("name", COMPRESSORS)
def test_a_compressed_capture_is_named_as_such(tmp_path, name):
    path = tmp_path / "run.dprof"
    path.write_bytes(COMPRESSORS[name](CAPTURES[0].read_bytes()))
    for command in "report", "top", "control mark --capture":
        assert f"is compressed with {name}:" in drawprof(*command.split(), path, status=1).stderr


@each_version
def test_of_joined_captures_the_first_is_read(tmp_path, capture):
    (tmp_path / "both.dprof").write_bytes(capture.read_bytes() + CAPTURES[0].read_bytes())
    joined, alone = report(tmp_path / "both.dprof"), report(capture)
    assert "several captures" in joined["warnings"].pop(0)
    assert joined == alone


def assert_only_the_first_is_read(folder, first):
    (folder / "first.dprof").write_bytes(first)
    (folder / "both.dprof").write_bytes(first + CAPTURES[1].read_bytes())
    joined = report(folder / "both.dprof")
    assert "several captures" in joined["warnings"].pop(0)
    assert joined == report(folder / "first.dprof")


def test_a_second_capture_is_seen_behind_one_that_ends_within_a_record(tmp_path):
    for size in range(20000, 20004):
        assert_only_the_first_is_read(tmp_path, CAPTURES[0].read_bytes()[:size])


def test_a_second_capture_is_seen_behind_pages_that_were_never_closed(tmp_path):
    path = tmp_path / "killed.dprof"
    variables = environment(DRAWPROF_OUT=path, DRAWPROF_KEEP=10, DRAWPROF_HOTKEYS="off")
    with subprocess.Popen([BUILD / "tests/runtime/runtime-host", "game"], env=variables,
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as game:
        assert any(" per second" in line for line in game.stderr)
        game.kill()
    assert_only_the_first_is_read(tmp_path, path.read_bytes())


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
