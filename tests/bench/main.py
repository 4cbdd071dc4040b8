"""Measures what drawprof costs, and prints Markdown tables.

Each module in sections/ is a section. It has a docstring, whose first line is its title, a
number ORDER, and a function run(bench) that prints its tables.
"""
import argparse
import importlib
import os
import pkgutil
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from bench import sections
from bench.measure import Bench, BenchError
from bench.variants import LIBRARY


def find_sections() -> dict[str, ModuleType]:
    found = {module.name: importlib.import_module(f"{sections.__name__}.{module.name}")
             for module in pkgutil.iter_modules(sections.__path__)}
    return dict(sorted(found.items(), key=lambda item: int(item[1].ORDER)))


def title(section: ModuleType) -> str:
    return str(section.__doc__).splitlines()[0].rstrip(".")


def parse_arguments(known: dict[str, ModuleType]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description=__doc__.splitlines()[0],
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections:\n" + "\n".join(f"  {name:14}{title(known[name])}" for name in known))
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--quick", action="store_true", help="fewer and shorter runs; noisy")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build",
                        help="the build folder (default: build)")
    parser.add_argument("--program", metavar="COMMAND",
                        help="what the section 'program' runs in place of the demo")
    parser.add_argument("--against", type=Path, metavar="FOLDER",
                        help="another build or installation, for more rows in the section 'whole'")
    arguments = parser.parse_args()
    if arguments.against and not any(arguments.against.glob(LIBRARY)):
        parser.error(f"{arguments.against} holds no {LIBRARY}")
    for name in arguments.sections:
        if name not in known:
            parser.error(f"there is no section '{name}'; choose from {', '.join(known)}")
    if not (arguments.build / "tests/bench/workloads/bench-vulkan").exists():
        parser.error(f"{arguments.build} holds no benchmark; build the preset 'release' first")
    return arguments


@contextmanager
def virtual_display() -> Iterator[str]:
    """Even where there is a display, so that no compositor or vsync is measured."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten",
                           "tcp", "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True) as server:
        try:
            assert server.stdout
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
            f"Linux {platform.release()}. Load at the start: {os.getloadavg()[0]:.1f}.")


def main() -> int:
    known = find_sections()
    arguments = parse_arguments(known)
    status = 0
    print(describe_machine() + (" Quick run." if arguments.quick else ""))
    with tempfile.TemporaryDirectory(prefix="drawprof-bench-") as scratch, \
            virtual_display() as display:
        bench = Bench(arguments.build.resolve(), Path(scratch), display, arguments.quick,
                      arguments.program, arguments.against and arguments.against.resolve())
        for name in arguments.sections or known:
            print(f"\n## {title(known[name])}", flush=True)
            start = time.monotonic()
            try:
                known[name].run(bench)
            except BenchError as error:
                print(f"\nThis section failed: {error}")
                status = 1
            sys.stdout.flush()
            print(f"({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
