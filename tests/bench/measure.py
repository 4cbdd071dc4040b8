"""Runs variants of a workload in turn, so that all of them meet the same noise."""
import os
import resource
import shutil
import statistics
import subprocess
import textwrap
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

Figures = dict[str, float]


class BenchError(Exception):
    pass


@dataclass(frozen=True)
class Variant:
    """A way to run a command. Its folder of work is empty at the start of each run."""
    env: Mapping[str, str] = field(default_factory=dict)
    before: Sequence[str] = ()
    after: Sequence[str] = ()
    leaves: Optional[str] = None  # a file that it must write, as proof that the tool attached
    more_figures: Optional[Callable[[], Figures]] = None  # reads them from what it has left

    def __or__(self, other: "Variant") -> "Variant":
        return Variant({**self.env, **other.env}, [*self.before, *other.before],
                       [*self.after, *other.after], other.leaves or self.leaves,
                       other.more_figures or self.more_figures)


BARE = Variant()


def parameters(**values: float) -> Variant:
    """Those of tests/bench/workloads/workload.h."""
    return Variant(after=[f"{name}={value}" for name, value in values.items()])


@dataclass
class Results:
    """The figures of each run of one variant."""
    runs: list[Figures] = field(default_factory=list)

    def min(self, name: str) -> float:
        return min(run[name] for run in self.runs)

    def median(self, name: str) -> float:
        return statistics.median(run[name] for run in self.runs)


@dataclass
class Bench:
    build: Path
    scratch: Path
    display: str
    quick: bool
    program: Optional[str]
    against: Optional[Path]

    @property
    def folder(self) -> Path:
        """Where the last run worked, and left its files."""
        return self.scratch / "work"

    def workload(self, api: str, name: str) -> list[str]:
        return [str(self.build / "tests/bench/workloads" / f"bench-{api}"), name]

    def repeats(self, full: int) -> int:
        return 1 if self.quick else full

    def seconds(self, full: float) -> float:
        return full / 3 if self.quick else full

    def run(self, command: Sequence[str], variant: Variant = BARE) -> Figures:
        """Gives the lines "= NAME NUMBER" that it printed, and run_s, run_cpu_s and file_bytes."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        env = {name: value for name, value in os.environ.items()
               if not name.startswith(("DRAWPROF", "WAYLAND"))}
        env |= {"DISPLAY": self.display, "XDG_RUNTIME_DIR": str(self.scratch),
                "DRAWPROF_SETTINGS": "off", **variant.env}
        words = [*variant.before, *command, *variant.after]

        cpu_before, start = children_cpu_s(), time.perf_counter()
        try:
            result = subprocess.run(words, env=env, cwd=self.folder, stdin=subprocess.DEVNULL,
                                    capture_output=True, text=True, errors="replace")
        except OSError as error:
            raise BenchError(f"cannot run {words[0]}: {error.strerror}") from error
        figures = {"run_s": time.perf_counter() - start, "run_cpu_s": children_cpu_s() - cpu_before}

        if result.returncode != 0:
            raise BenchError(f"`{' '.join(words)}` ended with status {result.returncode}: "
                             + result.stderr.strip()[-500:])
        if variant.leaves:
            if not (self.folder / variant.leaves).exists():
                raise BenchError(f"`{' '.join(words)}` wrote no {variant.leaves}")
            figures["file_bytes"] = (self.folder / variant.leaves).stat().st_size
        for line in result.stdout.splitlines():
            if line.startswith("= "):
                _, name, value = line.split()
                figures[name] = float(value)
        return figures | (variant.more_figures() if variant.more_figures else {})

    def compare(self, command: Sequence[str], variants: Mapping[str, Variant],
                repeats: int) -> dict[str, Results]:
        """Every other repeat goes backwards, so that a trend favours no variant."""
        results = {name: Results() for name in variants}
        for repeat in range(self.repeats(repeats)):
            for name in list(variants)[::-1 if repeat % 2 else 1]:
                results[name].runs.append(self.run(command, variants[name]))
        return results


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def paragraph(text: str) -> None:
    print("\n" + textwrap.fill(" ".join(text.split()), 100, break_on_hyphens=False))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column is aligned to the left and the others to the right."""
    lines = [header, *rows]
    widths = [max(4, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print()
    for first, *others in lines:
        cells = [first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]
        print("| " + " | ".join(cells) + " |", flush=True)


def target(text: str, is_met: bool) -> None:
    print(f"- {'Met' if is_met else '**Missed**'}: {text}")
