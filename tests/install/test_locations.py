"""drawprof works through links, inside a container's namespace, and as Wine starts programs."""
import tempfile

import pytest

from abi_support import check_frames, fake_gles
from container_support import container
from harness import DRAWPROF, LIBRARY, execute, report
from word_sizes import SIZE_64


def test_command_through_a_link_in_another_folder(tmp_path):
    (tmp_path / "profile").symlink_to(DRAWPROF)
    SIZE_64.check_both_apis(tmp_path, drawprof=tmp_path / "profile")


def test_preload_through_a_link_finds_its_sampler(tmp_path):
    link, capture = tmp_path / "libother.so", tmp_path / "run.dprof"
    link.symlink_to(LIBRARY)
    execute(*SIZE_64.gl, "work", env=fake_gles(SIZE_64.abi) | {
        "LD_PRELOAD": link, "DRAWPROF_OUT": capture})
    found = report(capture)
    check_frames(found)
    assert "spin" in [function["name"] for function in found["functions"]]


def test_container_needs_to_share_only_the_folder_of_the_capture(tmp_path):
    SIZE_64.check_both_apis(tmp_path, launcher=container(tmp_path, tmp_path))


def test_container_that_hides_the_capture_is_a_named_cause(tmp_path):
    with tempfile.TemporaryDirectory(dir="/tmp") as hidden:
        result = execute(DRAWPROF, "run", *container(tmp_path), *SIZE_64.gl,
                         env=fake_gles(SIZE_64.abi) | {"XDG_STATE_HOME": hidden})
    assert "NOTHING WAS RECORDED" in result.stderr
    assert "hides drawprof's files or the capture's folder" in " ".join(result.stderr.split())


@pytest.mark.parametrize("path", [r"C:\a\game.exe", "/a/game.exe", "game.exe"])
def test_program_is_named_for_the_path_that_wine_gives_it(tmp_path, path):
    run = SIZE_64.profile(tmp_path, SIZE_64.gl, env={"WINDOWS_PATH": path})
    assert run.report["program"] == "game.exe"
