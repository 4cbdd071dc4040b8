"""Captures with chosen stacks and times, of made-up functions or of tests/names/marked.cpp."""
import re
import shutil
import time

from capture_support import (MS, S, frame, record, sample, sampled_thread, thread, thread_slice,
                             window)
from harness import ROOT, execute

SOURCE = ROOT / "tests/names/marked.cpp"
DECODE = "video::Loader::decode(char const*, char const*, char const*)"


def write_capture(path, frames, modules=(("game", ""),)):
    """Each frame takes a second, and lists (stack, ms) or (stack, ms, options of `sample`).

    A stack lists (module's number, offset, symbol), outermost first. Each frame numbers its
    functions and calls from 1 again, as the sampler may.
    """
    records = [b"DRAWPROF\1\0\0\0", record(1, "game", "0", "", 1, time.time_ns(), 0, S, 50 * MS),
               record(64, 1, MS), thread(1), sampled_thread(1), sampled_thread(2, "loader"),
               *(record(65, id, str(file), build) for id, (file, build) in enumerate(modules, 1))]
    for index, stacks in enumerate(frames):
        id, now_us = 0, index * 10**6
        for stack, ms, *options in stacks:
            for depth, (module, offset, symbol) in enumerate(stack):
                id += 1
                records += [record(66, id, module, offset, symbol), record(67, id, 1, id, 0),
                            record(68, id, 1, 0 if depth else id - 1, id)]
            now_us += ms * 1000
            records += [sample(time_us=now_us, weight_us=ms * 1000, leaf=id,
                               caller=id - 1 if stack[1:] else 0, **dict(*options))]
        records += [frame(index, (index + 1) * S, S), thread_slice(1, S), window((index + 1) * S)]
    path.write_bytes(b"".join([*records, record(6, 0, 0)]))
    return path


def stack_of(text):
    """From "main;read@2", where 2 is a module's number, and a number stands for unnamed code."""
    parts = (part.partition("@") for part in text.split(";"))
    return [(int(module or 1), *((int(name, 16), "") if name[:2] == "0x" else (16, name)))
            for name, _, module in parts]


def line_of(comment):
    [number] = [number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
                if line.endswith(f"/* {comment} */")]
    return number


def build_id_of(program):
    found = re.search(r"Build ID: (\w+)", execute("readelf", "-n", program).stdout)
    return found[1] if found else ""


def build_marked(folder, *flags, compiler="g++"):
    """Builds from a copy of the source, by a relative name, as build systems do."""
    (folder / "src").mkdir(parents=True)
    shutil.copy(SOURCE, folder / "src")
    execute(compiler, "-O2", "-g", "-fPIE", "-pie", "-fno-optimize-sibling-calls", "-Wl,--build-id",
            *flags, "src/marked.cpp", "-o", "marked", "-ldl", cwd=folder)
    return folder / "marked"


def capture_marked(path, program, **ms_by_mark):
    """The capture has no names, like that of a stripped program."""
    lines = (line.split() for line in execute(program).stdout.splitlines())
    stacks = {name: [(1, int(address) - 1, "") for address in reversed(addresses)]
              for name, *addresses in lines}
    return write_capture(path, [[(stacks[name], ms) for name, ms in ms_by_mark.items()]],
                         [(program, build_id_of(program))])


def times(rows, key="name"):
    return [(row[key], row["ms"]) for row in rows]
