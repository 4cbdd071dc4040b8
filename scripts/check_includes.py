#!/usr/bin/env python3
"""Checks that the #includes of the source keep to docs/architecture.md. Usage: [ROOT]"""
import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# What a folder may include besides itself, and what those may in turn. A file belongs to the
# longest entry that its path begins with.
USES: dict[str, list[str]] = {
    "common/util": [],
    "common/os": ["common/util"],
    "common/capture": ["common/os"],
    "common/settings": ["common/os"],
    "common/counters": ["common/capture"],
    "common/offers": ["common/counters"],
    "common/symbols": ["common/capture"],
    "common/stacks": ["common/symbols"],
    "include": [],
    "sampler/interface.h": ["common/capture", "common/settings"],
    "sampler": ["common/stacks", "sampler/interface.h"],
    "runtime/process": ["common/capture", "common/settings"],
    "runtime/live": ["runtime/process"],
    "runtime/calls": ["runtime/live"],
    "runtime/gpu": ["runtime/live", "common/counters"],
    "runtime/sensors": ["runtime/gpu", "sampler/interface.h"],
    "runtime/zones": ["runtime/calls"],
    "runtime/hud": ["runtime/calls"],
    "runtime/hotkeys": ["runtime/hud", "sampler/interface.h"],
    "runtime/recorder": ["runtime/sensors", "runtime/zones", "runtime/hotkeys", "include"],
    "layer": ["runtime/recorder", "common/offers"],
    "gl_shim": ["runtime/recorder", "common/offers"],
    "analysis/outline": ["common/symbols"],
    "analysis/model": ["analysis/outline", "common/stacks", "common/counters"],
    "analysis/diagnosis": ["analysis/model"],
    "analysis/wording": ["analysis/diagnosis"],
    "analysis": ["analysis/wording"],
    "analysis/diff": ["analysis"],
    "cli": ["analysis/diff", "common/settings", "common/offers", "include"],
}

# Every part of these takes the device or the context, which holds every part.
MAY_HAVE_CIRCLES = ("layer/", "gl_shim/")

SYSTEMS = {"linux", "win32"}

# ISO C, the two that every C library adds, and the libraries that exist on every system.
PORTABLE = re.compile(
    r"(assert|ctype|errno|float|inttypes|limits|locale|math|setjmp|std\w+|string|time|wchar|wctype"
    r"|getopt|strings|demangle|ini|jansson|zlib|drawprof|(glad|vulkan)/\w+)\.h")


def folder_of(path: str) -> str:
    return max((name for name in USES if f"{path}/".startswith(f"{name}/")), key=len, default="")


def may_use(folder: str, other: str) -> bool:
    return folder == other or any(may_use(each, other) for each in USES[folder])


def system_of(path: str) -> set[str]:
    return SYSTEMS & set(path.split("/"))


def check_file(path: str, own: list[str], foreign: list[str]) -> Iterator[str]:
    folder = folder_of(path)
    if not folder:
        yield f"{path}: its folder is not listed in {Path(__file__).name}"
        return
    for header in own:
        if not may_use(folder, folder_of(header)):
            yield f"{path}: {folder} may not include {header}"
        elif system_of(header) - system_of(path):
            yield f"{path}: {header} is for one system's back ends"
    for header in foreign:
        if not system_of(path) and not PORTABLE.fullmatch(header):
            yield f"{path}: <{header}> belongs behind common/os, or in a system's folder"


def check(root: Path) -> Iterator[str]:
    modules: dict[str, set[str]] = {}
    tops = sorted({name.split("/")[0] for name in USES} - {"include"})
    for file in (each for top in tops for each in sorted((root / top).rglob("*.[ch]"))):
        path, text = file.relative_to(root).as_posix(), file.read_text()
        own = re.findall(r'^#include "(.*/.*)"', text, re.M)
        yield from check_file(path, own, re.findall(r"^#include <(.*)>", text, re.M))
        if not path.startswith(MAY_HAVE_CIRCLES):
            modules.setdefault(path[:-2], set()).update({each[:-2] for each in own} - {path[:-2]})
    try:
        TopologicalSorter(modules).prepare()
    except CycleError as error:
        yield "a circle of modules: " + " includes ".join(reversed(error.args[1]))


if __name__ == "__main__":
    problems = list(check(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1]))
    sys.exit("\n".join(problems) or None)
