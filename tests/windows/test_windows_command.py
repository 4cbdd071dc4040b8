"""drawprof.exe beside the Linux command, and what is in the zip."""
import json
import re

import pytest

from harness import ROOT, drawprof, execute, tolerance
from windows_support import PROGRAMS, windows_path

CAPTURES = sorted((ROOT / "tests/captures").glob("*.dprof"))
PIECE_HEAD = re.compile(rb"(?s)....[\x80-\xff]*.([\x80-\xff]*.)")
VIEWS = [["report"], ["report", "--all", "--seconds"], ["report", "--json", "--seconds"],
         ["report", "--frame", "5"], ["export", "csv"], ["export", "folded"], ["export", "trace"],
         ["top", "--once"]]


def check_of(content):
    value = 0xcbf29ce484222325
    for byte in content:
        value = (value ^ byte) * 0x100000001b3 % 2**64
    return ((value ^ value >> 32) % 2**32).to_bytes(4, "little")


def with_other_build_ids(original):
    """Only Linux would add names from this machine's ELF files. Pages need new checks."""
    changed = bytearray(re.sub(rb"(?<=\0)[0-9a-f]{40}(?=\0)", lambda id: id[0][::-1], original))
    for page in range(2048, len(original), 2048):
        words, start = original[page:page + 12], page + 12
        while head := PIECE_HEAD.match(original[start:page + 2048]):
            size = sum((byte & 127) << 7 * i for i, byte in enumerate(head[1])) // 2
            end = start + head.end() + size
            if original[start:start + 4] == check_of(words + original[start + 4:end]):
                changed[start:start + 4] = check_of(words + changed[start + 4:end])
            start = end
    return changed


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: path.stem)
def test_both_systems_print_the_same(wine, capture):
    (wine.folder / "é.dprof").write_bytes(with_other_build_ids(capture.read_bytes()))
    for view in [*VIEWS, ["diff", "é.dprof"], ["report", "--html", "-"]]:
        here = drawprof(*view, "é.dprof", cwd=wine.folder, env={"LC_ALL": "C.UTF-8"})
        assert wine.drawprof(*view, "é.dprof").stdout == here.stdout != ""
    assert "alformed" not in drawprof("report", wine.folder / "é.dprof").stdout


def test_captures_go_under_the_users_folder_and_settings_come_from_there(wine):
    [user] = wine.variables["WINEPREFIX"].glob("drive_c/users/*/AppData")
    settings = user / "Roaming/drawprof/drawprof.ini"
    settings.parent.mkdir()
    settings.write_bytes(b"[Planted-*.exe]\r\nlog = lines\\..\\log.txt\r\n")
    result = wine.drawprof("run", windows_path(PROGRAMS / "planted-pdb.exe"), "threads",
                           DRAWPROF_SETTINGS=None)
    settings.unlink()
    [capture] = (user / "Local/drawprof").glob("planted-pdb.exe-*.dprof")
    assert capture.name in result.stderr and " fps " in settings.with_name("log.txt").read_text()
    assert json.loads(wine.drawprof("report", "--json").stdout)["program"] == "planted-pdb.exe"


def test_a_32_bit_or_missing_program_is_refused(wine, tmp_path):
    (tmp_path / "old.c").write_text("int start(void) { return 0; }")
    execute("clang", "--target=i686-w64-mingw32", "-nostdlib", "-fuse-ld=lld", "-Wl,-e,_start",
            tmp_path / "old.c", "-o", wine.folder / "old.exe")
    assert "it is a 32-bit program" in wine.drawprof("run", "old.exe", status=126).stderr
    assert "cannot run new.exe: not found" in wine.drawprof("run", "new.exe", status=127).stderr


def test_doctor_tries_each_part_and_says_what_is_untried(wine):
    text = " ".join(wine.drawprof("doctor").stdout.split())
    for words in ["tested under Wine only", "anti-cheat", "WGL on llvmpipe", "suspending threads",
                  "finds the layer under `run`", "Ready."]:
        assert words in text


def test_verify_finds_the_planted_counts_and_verdicts(wine):
    text = wine.drawprof("doctor", "--verify", status=None).stdout
    assert re.findall(r"(?m)^  (?:frames|draws|pixels).* (\w+)$", text) == ["ok"] * 6
    with tolerance():
        assert re.findall(r"verdict: busy program.* (\w+)", text) == ["ok"] * 2


def test_the_library_needs_only_the_systems_own(installation):
    for name in "drawprof.dll", "drawprof.exe":
        headers = execute("llvm-objdump", "-p", installation / name).stdout
        imports = re.findall(r"DLL Name: (.*)", headers)
        assert imports and all(re.fullmatch(
            r"(api-ms-win-.*|kernel32|ntdll|user32|advapi32|dbghelp)\.dll", each, re.I)
            for each in imports)
    assert {path.stem for path in (installation / "notices").iterdir()} >= {"jansson", "zlib"}


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_header_works_as_microsofts_compiler_reads_it(wine, tmp_path, language):
    (tmp_path / "zones.c").write_text("""#include <drawprof.h>
        int start(void)
        {
            drawprof_zone outer = drawprof_zone_begin("outer");
            for (int i = 0; i < 3; i++) {
                DRAWPROF_ZONE("scoped");
                drawprof_frame_mark();
            }
            drawprof_zone_end(outer);
            return !drawprof_is_present();
        }""".replace("int start", 'extern "C" int start' if language == "c++" else "int start"))
    execute("clang", "--target=x86_64-pc-windows-msvc", "-x", language, "-U__clang__", "-O1",
            "-Wall", "-Werror", "-ffreestanding", "-fno-exceptions", "-nostdlib", "-fuse-ld=lld",
            "-Wl,/entry:start,/subsystem:console", "-I", wine.installation / "include",
            tmp_path / "zones.c", "-o", wine.folder / "zones.exe")
    wine.execute("zones.exe", status=1)
    run = wine.run_of(wine.drawprof("run", "-o", "run.dprof", "zones.exe"))
    assert run.report["frames"]["count"] == 3
    assert {zone["path"]: zone["count"] for zone in run.report["zones"]} == (
        {"outer": 1, "outer/scoped": 3} if language == "c++" else {"outer": 1})
