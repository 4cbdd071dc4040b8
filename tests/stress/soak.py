"""Runs the case `soak` of stress-program on the software drivers, with and without drawprof.

Drivers grow too, so the verdict is on the difference. The first quarter of the run is left out,
in which tables and buffers reach their working size. A third process runs with --flight and a small
--keep. Its file must stay flat too, and still explain a freeze of the first minute.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
PROGRAM = BUILD / "tests/stress/stress-program"
DRAWPROF = BUILD / "bin/drawprof"
FRAMES_PER_S = 30
READINGS_PER_ROW = 12
ROWS = 20
ALLOWED_GROWTH = {"MB": 2.0, "descriptors": 4.0, "mappings": 20.0}
KEEPING = {"DRAWPROF_FLIGHT": "1", "DRAWPROF_KEEP": "30", "DRAWPROF_MAX_MB": "2"}
FREEZING_FUNCTION = "freeze_once"
# glibc allows 8 arenas a core. At that limit new threads take turns among them, and memory that
# the driver freed piles up in each. With the limit of 8 cores, neither process reaches it.
MALLOC_ARENAS = 64

Reading = dict[str, float]


def read_process(pid: int) -> Reading:
    """Memory that is the process's own: the pages of libraries come and go with the page cache."""
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    if "RssAnon" not in status:
        sys.exit("FAILED: a program has died")
    resident_kb = sum(int(status[name].split()[0]) for name in ("RssAnon", "RssShmem", "VmSwap"))
    tables = [process / "fd", *(task / "fd" for task in own_threads(process, "drawprof-write"))]
    return {"MB": resident_kb / 1024,
            "descriptors": sum(count_files(table) for table in tables),
            "mappings": len((process / "maps").read_text().splitlines())}


def own_threads(process: Path, name: str) -> list[Path]:
    def is_named(task: Path) -> bool:
        try:
            return (task / "comm").read_text().strip() == name
        except OSError:
            return False
    return [task for task in (process / "task").iterdir() if is_named(task)]


def count_files(table: Path) -> int:
    """The low numbers of drawprof's own table are stand-ins, which lead to the root folder."""
    return sum(os.path.realpath(link) != "/" for link in table.iterdir())


def median(readings: list[Reading]) -> Reading:
    return {name: statistics.median(each[name] for each in readings) for name in ALLOWED_GROWTH}


@dataclass
class Row:
    bare: Reading
    profiled: Reading

    def added(self) -> Reading:
        return {name: self.profiled[name] - self.bare[name] for name in ALLOWED_GROWTH}

    def text(self) -> str:
        return "".join(f"{self.bare[name]:10.1f}{self.profiled[name]:10.1f}"
                       f"{self.added()[name]:8.1f}" for name in ALLOWED_GROWTH)


def watch(bare: int, profiled: list[int], kept: Path, seconds: float) -> list[list[Row]]:
    """Gives the rows of each profiled process."""
    print(f"{'':14}" + "".join(f"{name:>28}" for name in ALLOWED_GROWTH))
    print(f"{'minute':14}" + f"{'bare':>10}{'drawprof':>10}{'added':>8}" * len(ALLOWED_GROWTH)
          + "  file MB")
    tables: list[list[Row]] = [[] for _ in profiled]
    for number in range(1, ROWS + 1):
        readings = []
        for _ in range(READINGS_PER_ROW):
            time.sleep(seconds / ROWS / READINGS_PER_ROW)
            readings.append([read_process(pid) for pid in (bare, *profiled)])
        bare_reading, *others = [median(list(each)) for each in zip(*readings)]
        for rows, reading in zip(tables, others):
            rows.append(Row(bare_reading, reading))
        print(f"{seconds / 60 * number / ROWS:6.1f} default{tables[0][-1].text()}\n"
              f"{'flight':>14}{tables[1][-1].text()}{kept.stat().st_size / 2**20:9.2f}", flush=True)
    return tables


def is_flat(title: str, rows: list[Row]) -> bool:
    early = median([row.added() for row in rows[ROWS // 4:ROWS // 2]])
    late = median([row.added() for row in rows[-ROWS // 4:]])
    print(f"\nGrowth of what {title} adds, from the second quarter to the last:")
    for name, allowed in ALLOWED_GROWTH.items():
        print(f"  {late[name] - early[name]:+.1f} {name} (at most {allowed:g})")
    return all(late[name] - early[name] <= allowed for name, allowed in ALLOWED_GROWTH.items())


def start(variables: dict[str, str]) -> "subprocess.Popen[bytes]":
    common = {"LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "1",
              "VK_LOADER_DRIVERS_SELECT": "*lvp*", "MALLOC_ARENA_MAX": str(MALLOC_ARENAS)}
    return subprocess.Popen([str(PROGRAM), "soak", str(FRAMES_PER_S)], stdin=subprocess.PIPE,
                            stdout=subprocess.DEVNULL, env=os.environ | common | variables)


def describe(capture: Path) -> bool:
    """Whether it ended well, and explains the freeze."""
    report = json.loads(subprocess.check_output([DRAWPROF, "report", "--json", capture]))
    print(f"Recorded {report['frames']['count']:,} frames, {len(report['threads']):,} threads and "
          f"{report['samples']['count']:,} samples in {capture.stat().st_size / 1e6:.1f} MB.")
    return bool(report["complete"]) and any(FREEZING_FUNCTION in hitch["functions"]
                                            for hitch in report["hitches"])


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    minutes = parser.parse_args().minutes

    with tempfile.TemporaryDirectory() as folder:
        whole, kept = Path(folder) / "whole.dprof", Path(folder) / "kept.dprof"
        profiling = {"DRAWPROF": "1", "DRAWPROF_SETTINGS": "off", "DRAWPROF_SAMPLE": "all",
                     "DRAWPROF_LOG": f"{folder}/log",
                     "XDG_DATA_DIRS": f"{BUILD}/share:/usr/local/share:/usr/share",
                     "LD_PRELOAD": str(next(BUILD.glob("lib*/**/drawprof/libdrawprof.so")))}
        with (start({}) as bare, start(profiling | {"DRAWPROF_OUT": str(whole)}) as default,
              start(profiling | KEEPING | {"DRAWPROF_OUT": str(kept)}) as flight):
            tables = watch(bare.pid, [default.pid, flight.pid], kept, minutes * 60)
        flat = all([is_flat("the default", tables[0]), is_flat("--flight", tables[1]),
                    kept.stat().st_size <= float(KEEPING["DRAWPROF_MAX_MB"]) * 2**20])
        ended_well = (all([describe(whole), describe(kept)])
                      and bare.returncode == default.returncode == flight.returncode == 0)
    print("FAILED: a program or a capture did not end well, or the freeze is not explained"
          if not ended_well else "Flat." if flat else "FAILED: it grows")
    return 0 if flat and ended_well else 1


if __name__ == "__main__":
    sys.exit(main())
