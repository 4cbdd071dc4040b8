"""Runs programs under the drawprof of the build folder, and reads its reports."""
import json
import os
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DRAWPROF_TEST_BUILD", ROOT / "build")).resolve()
DRAWPROF = BUILD / "bin" / "drawprof"
LIBRARY = next(BUILD.glob("lib*/**/drawprof/libdrawprof.so"))
TIMEOUT_S = int(os.environ.get("DRAWPROF_TEST_TIMEOUT_S", 120))
# Goes before Wine, whose process fails to start if a random heap lies where it needs a page.
FIXED_ADDRESSES = ["setarch", "--addr-no-randomize"]


class WrongStatus(Exception):
    pass


class MissedTolerance(Exception):
    """The only failure after which a test runs again: see conftest.py."""


@contextmanager
def tolerance():
    """For assertions that a machine spoils by losing its cores for a moment: times, rates, sample
    counts, and what follows from those. A wrong figure fails each try.

    Check exact claims first, so that another try cannot hide one, and run no program in here.
    """
    try:
        yield
    except AssertionError as error:
        raise MissedTolerance(error) from error


def require(is_there, what):
    """For what some systems do not offer. Without it a test fails, except in plain `scripts/test`,
    which names what it has left out."""
    if is_there:
        return
    if "DRAWPROF_TEST_LEFT_OUT" not in os.environ:
        pytest.fail(f"it needs {what}")
    with open(os.environ["DRAWPROF_TEST_LEFT_OUT"], "a") as left_out:
        print(what, file=left_out)
    pytest.skip(what)


def wait_until(is_so):
    deadline = time.monotonic() + TIMEOUT_S
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def environment(**variables):
    """The caller's environment without drawprof's settings, plus `variables`; None removes one."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("DRAWPROF")}
    kept["DRAWPROF_SETTINGS"] = "off"
    return {name: str(value) for name, value in (kept | variables).items() if value is not None}


def execute(*command, env=None, status=0, **options):
    """Runs a command to its end and checks its exit status, unless that is None."""
    result = subprocess.run([str(word) for word in command], env=environment(**(env or {})),
                            capture_output=True, text=True, errors="replace", timeout=TIMEOUT_S,
                            **options)
    if status not in (None, result.returncode):
        raise WrongStatus(f"{result.returncode}\n{result.stdout}{result.stderr}")
    return result


def drawprof(*arguments, **options):
    return execute(DRAWPROF, *arguments, **options)


def report(capture, *arguments):
    return json.loads(drawprof("report", capture, "--json", *arguments).stdout)


def layer_search_path():
    """Variables that let the Vulkan loader find the layer without `drawprof run`."""
    others = os.environ.get("XDG_DATA_DIRS", "/usr/local/share:/usr/share")
    return {"XDG_DATA_DIRS": f"{BUILD / 'share'}:{others}"}


@dataclass
class Run:
    capture: Path
    stdout: str
    stderr: str

    @cached_property
    def report(self):
        return report(self.capture, "--seconds")

    def calls(self, name):
        return self.report["calls"].get(name, {"count": 0})["count"]

    def passes(self):
        return {entry["label"]: entry["count"] for entry in self.report["gpu"]["passes"]
                if entry["kind"] != "barriers"}

    def thread(self, name):
        [found] = [thread for thread in self.report["threads"] if thread["name"] == name]
        return found


def profile(folder, *command, settings=(), **options):
    """Runs a command under `drawprof run`, with the capture in `folder`."""
    capture = Path(folder) / "run.dprof"
    result = drawprof("run", "-o", capture, *settings, "--", *command, **options)
    return Run(capture, result.stdout, result.stderr)


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


def values(entries, member="value"):
    return {entry["name"]: entry[member] for entry in entries}
