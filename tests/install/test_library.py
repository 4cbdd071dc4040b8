"""What libdrawprof.so brings into a process."""
import re

from harness import BUILD, LIBRARY, execute

OWN_EXPORTS = {"dlsym", "vkNegotiateLoaderLayerInterfaceVersion"}


def dynamic_symbols(option):
    return {line.split()[-1] for line in execute("nm", "-D", option, LIBRARY).stdout.splitlines()}


def test_needs_only_libc():
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", execute("readelf", "-d", LIBRARY).stdout)
    assert needed == ["libc.so.6"]


def test_uses_nothing_private_or_recent_of_glibc():
    """The headers of glibc 2.38 and later rename strtol and its kin by themselves."""
    versions = {symbol.partition("@GLIBC_")[2] for symbol in dynamic_symbols("--undefined-only")
                if not symbol.startswith("__isoc23_")}
    assert "PRIVATE" not in versions
    assert max(tuple(map(int, version.split("."))) for version in versions - {""}) <= (2, 34)


def test_exports_only_its_entry_points_and_the_wrapped_commands():
    wrapped = set(re.findall(r"export_command (\w+)", (BUILD / "gl_shim/exports.inc").read_text()))
    assert {"glDrawArrays", "glXSwapBuffers", "eglGetProcAddress"} <= wrapped
    assert all(re.fullmatch(r"e?gl[A-Z]\w+", name) for name in wrapped)
    assert dynamic_symbols("--defined-only") - wrapped == OWN_EXPORTS
    assert dynamic_symbols("--defined-only") >= wrapped
