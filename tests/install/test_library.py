"""What libdrawprof.so and the sampler bring into a process."""
import re

import pytest

from harness import BUILD, LIBRARY, execute

OWN_EXPORTS = {"dlsym", "vkNegotiateLoaderLayerInterfaceVersion"}
both_libraries = pytest.mark.parametrize(
    "library", [LIBRARY, LIBRARY.with_name("libdrawprof-sampler.so")], ids=lambda path: path.name)


def dynamic_symbols(option, library=LIBRARY):
    return {line.split()[-1] for line in execute("nm", "-D", option, library).stdout.splitlines()}


@both_libraries
def test_needs_only_libc(library):
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", execute("readelf", "-d", library).stdout)
    assert [name for name in needed if not name.startswith("ld-linux")] == ["libc.so.6"]


@both_libraries
def test_uses_nothing_private_or_recent_of_glibc(library):
    """The headers of glibc 2.38 and later rename strtol and its kin by themselves."""
    versions = {symbol.partition("@GLIBC_")[2]
                for symbol in dynamic_symbols("--undefined-only", library)
                if not symbol.startswith("__isoc23_")}
    assert "PRIVATE" not in versions
    assert max(tuple(map(int, version.split("."))) for version in versions - {""}) <= (2, 34)


def test_exports_only_its_entry_points_and_the_wrapped_commands():
    wrapped = set(re.findall(r"export_command (\w+)", (BUILD / "gl_shim/exports.inc").read_text()))
    assert {"glDrawArrays", "glXSwapBuffers", "eglGetProcAddress"} <= wrapped
    assert all(re.fullmatch(r"e?gl[A-Z]\w+", name) for name in wrapped)
    assert dynamic_symbols("--defined-only") - wrapped == OWN_EXPORTS
    assert dynamic_symbols("--defined-only") >= wrapped
