"""report --function, and the lines of --leaves."""
import os
import re
import shutil

import pytest

from capture_support import MS, record
from harness import ROOT, drawprof, report, tolerance
from names_support import (DECODE, build_marked, capture_marked, line_of, stack_of, times,
                           write_capture)
from sampler_support import sample

TIMES = dict(draw_hash=40, draw_own=17, draw_swap=6, preload_hash=10, preload_own=3,
             preload_swap=1, preload_swap_itself=5, walk_hash=90)


@pytest.fixture(scope="module", params=[["g++"], ["clang++"], ["g++", "-gdwarf-4", "-gz"],
                                        ["g++", "-gsplit-dwarf"]], ids=" ".join)
def any_build(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    program = build_marked(folder, *request.param[1:], compiler=request.param[0])
    return capture_marked(folder / "run.dprof", program, **TIMES)


@pytest.fixture
def marked(tmp_path):
    return capture_marked(tmp_path / "run.dprof", build_marked(tmp_path), **TIMES)


def function(capture, name, *options):
    return report(capture, "--function", name, *options)["function"]


def text(capture, name, *options):
    return re.sub(r"\s+", " ", drawprof("report", capture, "--function", name, *options).stdout)


def made_up(folder, *frames, modules=(("game", ""),)):
    return write_capture(folder / "run.dprof", [[(stack_of(stack), *rest) for stack, *rest in frame]
                                                for frame in frames], modules)


def short(rows):
    return [(name.split("(")[0], ms) for name, ms in times(rows)]


def test_callers_callees_and_lines(any_build):
    decode = function(any_build, "decode")
    assert (decode["name"], decode["ms"], decode["self_ms"]) == (DECODE, 77, 27)
    assert short(decode["callers"]) == [("draw", 63), ("preload", 14)]
    assert short(decode["callees"]) == [("video::hash", 50), ("video::swap_bytes", 7)]
    assert [row["inlined"] for row in decode["callees"]] == [False, True]
    assert [(row["line"], row["ms"], row["self_ms"]) for row in decode["lines"]] == [
        (line_of("calls hash"), 50, 0), (line_of("own work"), 20, 20),
        (line_of("calls swap_bytes"), 7, 7)]
    assert {row["file"] for row in decode["lines"]} == {str(any_build.parent / "src/marked.cpp")}
    assert decode["lines"][1]["source"].startswith("mark(own_mark);")
    assert not decode["recursive"] and not decode["lines"][0]["source_is_newer"]


def test_an_inlined_function_is_merged_over_its_copies(any_build):
    swap = function(any_build, "swap_bytes")
    assert short(swap["callers"]) == [("video::Loader::decode", 7), ("preload", 5)]
    assert times(swap["lines"], "line") == [(line_of("swapping"), 12)]


def test_recursion_counts_each_stack_once(any_build):
    walk = function(any_build, "walk")
    assert walk["recursive"] and walk["ms"] == 90
    assert short(walk["callers"]) == [("main", 90)]
    assert short(walk["callees"]) == [("video::hash", 90)]
    assert times(walk["lines"], "line") == [(line_of("at the bottom"), 90)]


def test_leaves_have_lines_and_their_addresses_name_a_function(any_build):
    leaves = report(any_build, "--leaves", 3)["leaves"]
    assert times(leaves, "line") == [(line_of("hashing"), 140), (line_of("own work"), 20),
                                     (line_of("swapping"), 7)]
    assert f" marked.cpp:{line_of('hashing')}\n" in drawprof("report", any_build, "--leaves",
                                                             1).stdout
    offset = int(leaves[1]["offset"], 16)
    assert function(any_build, f"marked+{offset:#x}")["name"] == DECODE
    assert function(any_build, f"marked+{offset - 1:#x}")["name"] == DECODE, "one not sampled"


def test_the_text_shows_the_source_as_text_and_says_when_it_is_doubtful(tmp_path, marked):
    shown = text(marked, "decode")
    assert "77.0 ms sampled in 1.00 s: 27.0 ms self. Thread: worker." in shown
    assert "63.0 82% draw 14.0 18% preload" in shown
    assert f"50.0 65% {line_of('calls hash')} hash(hash_mark);" in shown
    assert "newer" not in shown

    source = tmp_path / "src/marked.cpp"
    hostile = b"\t\x1b]0;title\x07\xff%n" + b"x" * 10**5 + b"\r\n"
    source.write_bytes(hostile * line_of("own work"))
    os.utime(source, (2**31 - 1, 2**31 - 1))
    shown = text(marked, "decode")
    assert "newer than the binary" in shown and "?]0;title??%nxxx" in shown and len(shown) < 2000
    lines = function(marked, "decode")["lines"]
    assert lines[0]["source_is_newer"] and lines[2]["source"] is None

    source.unlink()
    os.mkfifo(source)
    assert "The file is not here; --source-dir" in text(marked, "decode")
    (tmp_path / "tree/src").mkdir(parents=True)
    shutil.copy(ROOT / "tests/names/marked.cpp", tmp_path / "tree/src")
    (tmp_path / "tree/marked.cpp").write_text("another file of that name\n" * 100)
    assert "hash(hash_mark);" in text(marked, "decode", "--source-dir", tmp_path / "tree")


def test_a_rebuilt_program_gives_no_lines(tmp_path):
    program = build_marked(tmp_path)
    capture = write_capture(tmp_path / "run.dprof", [[([(1, 0x1200, "work")], 5)]],
                            [(program, "0123456789abcdef")])
    work = function(capture, "work")
    assert (work["lines"], work["without_line_ms"]) == ([], 5)
    assert "Lines not known > They need the debug information" in text(capture, "work")


def test_ranges_frames_threads_and_waits(tmp_path):
    capture = made_up(
        tmp_path, [("main;boot;load;parse", 100)],
        [("main;tick;load;read", 30, {"blocked": True}), ("run;load", 8, {"thread": 2})],
        [("main;tick", 4)])
    whole = function(capture, "load")
    assert times(whole["callers"]) == [("boot", 100), ("tick", 30), ("run", 8)]
    assert times(whole["threads"]) == [("worker", 130), ("loader", 8)]
    assert (whole["ms"], whole["running_ms"], whole["self_ms"]) == (138, 108, 8)
    assert times(function(capture, "load", "--to", 1)["callees"]) == [("parse", 100)]
    for options in [("--from", 1), ("--frame", 1)]:
        assert times(function(capture, "load", *options)["callers"]) == [("tick", 30), ("run", 8)]
    assert "38.0 ms sampled in frame 1: 8.00 ms self, 30.0 ms blocked" in text(capture, "load",
                                                                               "--frame", 1)
    error = drawprof("report", capture, "--function", "load", "--frame", 2, status=1).stderr
    assert "no sample in frame 2 has a function 'load'" in error


GET_INT, GET_FLOAT = "gpu::Pool<int>::get(bool) const", "gpu::Pool<float>::get(bool) const"
NAMED = [("_ZNK3gpu4PoolIiE3getEb", 1), ("_ZNK3gpu4PoolIfE3getEb", 2), ("_ZN5Queue3getEv", 4),
         ("_ZN12_GLOBAL__N_14pathB5cxx11EPKc", 8), ("_ZN3VecltERKS_", 16), ("_ZN3VecclEj", 32),
         ("copy", 64), ("copy@2", 128), ("0x1a20", 256), ("JIT_PPC 8000 <loop> (hot)@3", 5),
         ("_Znwm", 11)]


@pytest.mark.parametrize("typed, ms, others", [
    (GET_INT, 1, [2]), ("gpu::Pool<int>::get( bool )", 1, [2]), ("Pool<float>::get", 2, [1]),
    ("_ZNK3gpu4PoolIiE3getEb", 1, [2]), ("const T *gpu::Pool<int>::get(bool) const", 1, [2]),
    ("gpu::Pool::get", 3, []), ("Pool::get", 3, []), ("get", 4, [2, 1]), ("get(bool)", 3, [4]),
    ("gpu::Pool::g..", 3, []), ("gpu::*", 3, []), ("path", 8, []), ("path(const char *)", 8, []),
    ("(anonymous namespace)::path[abi:cxx11](char const*)", 8, []), ("Vec::operator<", 16, []),
    ("Vec::operator()", 32, []), ("operator new", 11, []), ("copy", 192, []),
    ("libc.so.6!copy", 128, []), ("game+0x1a20", 256, []), ("game+0x001A20", 256, []),
    ("ga..+0x1a20", 256, []), ("JIT_PPC 8000 <loop> (hot)", 5, []),
])
def test_names_as_people_type_them(tmp_path, typed, ms, others):
    capture = made_up(tmp_path, [(f"main;{name}", ms) for name, ms in NAMED],
                      modules=[("game", ""), ("/lib/libc.so.6", ""), ("[jit]", "")])
    found = function(capture, typed)
    assert (found["ms"], [row["ms"] for row in found["other_matches"]]) == (ms, others)


def test_the_text_says_what_was_merged_and_what_was_not(tmp_path):
    capture = made_up(tmp_path, [(f"main;{name}", ms) for name, ms in NAMED[:3]])
    shown = text(capture, "get(bool)")
    assert shown.startswith("gpu::Pool::get 3.00 ms")
    assert f"merged here module 2.00 {GET_FLOAT} game 1.00 {GET_INT} game" in shown
    assert "left out module 4.00 Queue::get() game" in shown and "types" not in shown
    assert "None with the types that you gave" in text(capture, "Pool<char>::get")


@pytest.mark.parametrize("typed, advice", [
    ("pool::GET", "the nearest: 'gpu::Pool::get'\n"), ("Qeue::get", "the nearest: 'Queue::get'\n"),
    ("et", "the nearest: 'Queue::get', 'gpu::Pool::get'\n"), ("zzzzzz", "export functions"),
    ("game+0x999", "export functions"), ("\x1b[2J" + "<(" * 5000, "?[2J"),
], ids=lambda value: ascii(value[:12]))
def test_no_match_names_the_nearest(tmp_path, typed, advice):
    capture = made_up(tmp_path, [(f"main;{name}", ms) for name, ms in NAMED[:3]])
    result = drawprof("report", capture, "--json", "--function", typed, status=1)
    assert advice in result.stderr and not result.stdout


def test_bad_usage(tmp_path):
    capture = made_up(tmp_path, [("main", 1)])
    assert "needs a name" in drawprof("report", capture, "--function", " ", status=2).stderr
    drawprof("report", capture, "--function", "main", "--html", "-", status=2)
    late = drawprof("report", capture, "--function", "main", "--from", 9, status=1)
    assert "1.0" in late.stderr and "nearest" not in late.stderr
    capture.write_bytes(capture.read_bytes().replace(record(64, 1, MS), b"").split(b"main")[0])
    assert "needs stack samples" in drawprof("report", capture, "--function", "f", status=1).stderr


def test_a_sampled_program(tmp_path):
    run = sample(tmp_path, "split", 5)
    found = function(run.capture, "scenario_split", "--source-dir", ROOT)
    assert found["ms"] == run.function("scenario_split")["total_ms"]
    assert found["ms"] == pytest.approx(sum(row["ms"] for row in found["lines"])
                                        + found["without_line_ms"])
    with tolerance():
        assert found["callers"][0]["name"] == "main"
        assert found["callees"][0]["name"] == "three_quarters"
        assert "three_quarters(" in found["lines"][0]["source"]
