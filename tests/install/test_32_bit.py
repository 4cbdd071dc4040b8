"""`drawprof run` gives each process the library of its own word size."""
import re
import shlex
import shutil

import pytest

from abi_support import check_frames
from harness import LIBRARY, execute, tolerance
from vulkan_support import CANVAS, SITUATIONS
from word_sizes import SIZE_32, SIZE_64, copy_installation

LIBRARY_32 = LIBRARY.parent / "i686" / LIBRARY.name
both_sizes = pytest.mark.parametrize("size", [SIZE_32, SIZE_64], ids=lambda size: size.bits)


def test_the_programs_are_32_bit_and_the_libraries_need_only_libc():
    libraries = [LIBRARY_32, LIBRARY_32.with_name("libdrawprof-sampler.so")]
    for binary in [SIZE_32.gl[0], SIZE_32.tests / "layer" / "vulkan-scenario", *libraries]:
        assert "ELF32" in execute("readelf", "-h", binary).stdout
    for library in libraries:
        dynamic = execute("readelf", "-d", library).stdout
        assert re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic) == ["libc.so.6"]
        assert "TEXTREL" not in dynamic


@pytest.mark.parametrize("situation", SITUATIONS, ids=str)
def test_vulkan_situation_is_reported_exactly(tmp_path, situation):
    run = SIZE_32.profile_vulkan(tmp_path, situation.scenario)
    assert run.passes() == situation.passes | CANVAS


@both_sizes
@pytest.mark.parametrize("script", ['exec "$@"', '/bin/true && "$@" && /bin/true',
                                    'LD_LIBRARY_PATH=/nowhere "$@"',
                                    'LD_PRELOAD="libm.so.6:$LD_PRELOAD" "$@"'])
def test_launch_script(tmp_path, size, script):
    size.check_both_apis(tmp_path, launcher=["sh", "-c", script, "launcher"])


def test_library_is_there_under_every_name_that_glibc_has_for_the_processor():
    for platform in ["x86_64", "haswell", "xeon_phi"]:
        assert (LIBRARY.parent / platform / LIBRARY.name).samefile(LIBRARY)


@both_sizes
def test_path_with_a_space(tmp_path, size):
    drawprof, _ = copy_installation(tmp_path / "my tools")
    size.check_both_apis(tmp_path, launcher=["sh", "-c", '"$@"', "launcher"], drawprof=drawprof)


def test_launcher_that_loses_a_path_with_a_space_is_named(tmp_path):
    drawprof, _ = copy_installation(tmp_path / "my tools")
    result = execute(drawprof, "run", "env", "LD_LIBRARY_PATH=/nowhere", "true")
    assert "move drawprof to a path without a space" in " ".join(result.stderr.split())


def test_both_sizes_in_one_run_leave_a_capture_each(tmp_path):
    script = "; ".join(f"FAKE_GLES={shlex.quote(str(size.abi / 'libabi_driver.so'))} "
                       + shlex.join(map(str, size.gl)) for size in [SIZE_64, SIZE_32])
    run = SIZE_64.profile(tmp_path, ["sh", "-ec", script])
    captures = list(tmp_path.glob("*.dprof"))
    assert len(captures) == 2 and all(str(capture) in run.stderr for capture in captures)


@pytest.mark.parametrize("source", ["perf", "timer"])
def test_stacks_are_whole_running_and_blocked(tmp_path, source):
    run, stacks = SIZE_32.check_samples(tmp_path, "--sample-source", source)
    assert run.report["samples"]["source"] == source
    with tolerance():
        assert ";main;work;doze;" in stacks


def test_without_the_32_bit_sampler_calls_are_timed_and_one_message_says_why(tmp_path):
    drawprof, libdir = copy_installation(tmp_path / "copy")
    (libdir / "i686" / "libdrawprof-sampler.so").unlink()
    run = SIZE_32.profile(tmp_path, SIZE_32.gl, drawprof, settings=())
    check_frames(run.report)
    [warning] = [text for text in run.report["warnings"] if "not sampled" in text]
    assert "i686" in warning


def test_without_the_32_bit_library_the_command_says_so(tmp_path):
    drawprof, libdir = copy_installation(tmp_path / "copy")
    assert "32-bit" not in execute(drawprof, "run", "true").stderr
    shutil.rmtree(libdir / "i686")
    assert "It is 32-bit" in execute(drawprof, "run", "true").stderr
    SIZE_64.check_both_apis(tmp_path, drawprof=drawprof)
