"""A Windows program under Wine: its names, and its callers of the driver and of waits."""
import json
import shutil
from pathlib import Path

import pytest

from harness import DRAWPROF, FIXED_ADDRESSES, ROOT, drawprof, execute, tolerance
from sampler_support import FOLDER, SampledRun, both_sources, time_under

SOURCES = ROOT / "tests" / "sampler" / "windows"
WINE = Path("/usr/lib/wine")
DLLS = Path("/usr/lib/x86_64-linux-gnu/wine/x86_64-windows")
START = ["RtlUserThreadStart", "BaseThreadInitThunk", "start"]


def compile_for_windows(folder, source, *options):
    execute("clang", "--target=x86_64-w64-mingw32", "-O2", "-fno-optimize-sibling-calls", "-c",
            *options, SOURCES / source, cwd=folder)


def link(folder, name, *options):
    execute("lld-link", "-lldmingw", "-entry:start", "-subsystem:windows", f"-out:{name}", "game.o",
            "engine.lib", DLLS / "kernel32.dll", DLLS / "ntdll.dll", *options, cwd=folder)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """Its prefix has nothing but Wine's libraries, since filling one takes many seconds."""
    folder = tmp_path_factory.mktemp("game")
    compile_for_windows(folder, "engine.c")
    execute("lld-link", "-dll", "-noentry", "engine.o", cwd=folder)
    compile_for_windows(folder, "game.c", "-gdwarf-4")  # clang 14 garbles the file names of 5
    link(folder, "dwarf.exe", "-debug:dwarf")
    compile_for_windows(folder, "game.c", "-g", "-gcodeview")
    link(folder, "codeview.exe", "-debug")
    link(folder, "other.exe", "-debug", "-stack:0x200000")

    prefix = folder / "prefix"
    (prefix / "drive_c" / "windows").mkdir(parents=True)
    (prefix / "drive_c" / "windows" / "system32").symlink_to(DLLS)
    (prefix / "dosdevices").mkdir()
    (prefix / "dosdevices" / "c:").symlink_to("../drive_c")
    (prefix / "dosdevices" / "z:").symlink_to("/")
    return folder


def record(game, source, program, capture):
    variables = {"WINEPREFIX": game / "prefix", "WINEDEBUG": "-all", "TMPDIR": game,
                 "WINEDLLOVERRIDES": "wineboot.exe,winedbg.exe,conhost.exe=d"}
    # Wine's server would keep a pipe open.
    script = 'LD_PRELOAD="$LD_PRELOAD $0" "$@" >log 2>&1'
    try:
        result = execute(DRAWPROF, "run", "-o", capture, "--sample-source", source,
                         "--", *FIXED_ADDRESSES, "sh", "-c",
                         script, FOLDER / "libwine_driver.so", WINE / "wine64", program,
                         env=variables, cwd=game)
    finally:
        execute(WINE / "wineserver", "-k", env=variables, status=None)
    return SampledRun(capture, result.stdout, result.stderr)


def names(capture, *options, **variables):
    result = drawprof("report", capture, "--json", "--leaves", 50, *options, env=variables)
    report = json.loads(result.stdout)
    return {row["name"] for row in report["functions"]}, " ".join(report["warnings"]), report


def assert_hot_line(report):
    lines = (SOURCES / "game.c").read_text().splitlines()
    [number] = [i + 1 for i, line in enumerate(lines) if "the hot line" in line]
    found = {(row.get("file"), row.get("line")) for row in report["leaves"]}
    assert found & {(str(SOURCES / "game.c"), line) for line in (number - 1, number)}  # or its loop


@both_sources
def test_driver_and_waits_keep_their_windows_callers(game, tmp_path, source):
    run = record(game, source, "dwarf.exe", tmp_path / "run.dprof")
    passes = ["long_shadows", "long_world", "short_sprites", "short_text"]
    ms = [time_under(run.stacks, *START, name, "call_driver", "glClear") for name in passes]
    assert {frames[4] for frames, _ in run.stacks
            if "glClear" in frames and frames[1:4] == START} <= set(passes)

    # COFF symbols and exports are in the capture, and DWARF adds what was inlined.
    found, warnings, _ = names(run.capture, PATH=tmp_path)
    assert "add_forces" not in found
    assert "of dwarf.exe are missing: install llvm-symbolizer" in warnings

    with tolerance():
        assert {"simulate", "engine_update"} <= found
        assert time_under(run.stacks, *START, "simulate", "add_forces")
        assert_hot_line(names(run.capture)[2])
        assert any(frames[-2] == "engine_update" and frames[-1].startswith("engine.dll+0x")
                   for frames, _ in run.stacks)
        # perf's samples lose their callers when they are read late, as on a busy machine.
        assert sum(ms) > (0.95 if source == "timer" else 0.3) * time_under(run.stacks, "glClear")
        assert ms[0] + ms[2] == pytest.approx(0.75 * sum(ms), rel=0.2)
        assert min(ms) > 0
        assert time_under(run.stacks, *START, "pace_frame", "Sleep", "NtDelayExecution")
        assert time_under(run.stacks, *START, "wait_for_loader", "WaitForSingleObject")


def test_only_the_pdb_of_the_same_build_names_functions(game, tmp_path):
    beside = record(game, "perf", "codeview.exe", tmp_path / "beside.dprof").capture
    assert "simulate" in names(beside, PATH=tmp_path)[0]  # the capture itself has the name

    shutil.move(game / "codeview.pdb", tmp_path)
    capture = record(game, "perf", "codeview.exe", tmp_path / "run.dprof").capture
    shutil.move(tmp_path / "codeview.pdb", game)
    found, warnings, report = names(capture, TMPDIR=tmp_path)
    assert {"simulate", "add_forces", "call_driver"} <= found and "are missing" not in warnings
    assert_hot_line(report)
    assert not list(tmp_path.glob("drawprof-*"))

    symbols = tmp_path / "symbols"
    symbols.mkdir()
    shutil.move(game / "codeview.pdb", symbols / "any name")
    shutil.copy(game / "other.pdb", game / "codeview.pdb")
    found, warnings, _ = names(capture)
    assert "simulate" not in found and "the PDB beside it is of another build" in warnings
    assert "simulate" in names(capture, "--debug-dir", symbols)[0]

    shutil.move(game / "codeview.exe", tmp_path)
    shutil.copy(game / "other.exe", game / "codeview.exe")
    found, warnings, _ = names(capture, "--debug-dir", symbols)
    assert "simulate" not in found and "only with the module's own file" in warnings

    shutil.move(tmp_path / "codeview.exe", symbols)
    helper = tmp_path / "llvm-symbolizer"
    helper.write_text("#!/bin/sh\necho nonsense\n")
    helper.chmod(0o755)
    found, warnings, _ = names(capture, "--debug-dir", symbols, PATH=tmp_path)
    assert "simulate" not in found and "llvm-symbolizer failed" in warnings
    assert "simulate" in names(capture, "--debug-dir", symbols)[0]
