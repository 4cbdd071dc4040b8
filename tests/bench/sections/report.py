"""The report on a long capture"""
import os
import subprocess
import time
from pathlib import Path

from bench.measure import Bench, BenchError, Figures, Results, paragraph, table, target

ORDER = 75


def measure(bench: Bench, capture: Path) -> Figures:
    start = time.perf_counter()
    report = subprocess.Popen([bench.build / "bin/drawprof", "report", capture],
                              stdout=subprocess.DEVNULL)
    _, report.returncode, usage = os.wait4(report.pid, 0)
    if report.returncode != 0:
        raise BenchError(f"drawprof report failed on {capture.name}")
    return {"wall_s": time.perf_counter() - start, "cpu_s": usage.ru_utime + usage.ru_stime,
            "memory_mb": usage.ru_maxrss * 1024 / 1e6, "file_mb": capture.stat().st_size / 1e6}


def measure_length(bench: Bench, seconds: int) -> Results:
    capture = bench.scratch / "emulator.dprof"
    bench.run([str(bench.build / "tests/support/synthetic-emulator"), str(capture), str(seconds)])
    results = Results([measure(bench, capture) for _ in range(bench.repeats(3))])
    capture.unlink()
    return results


def run(bench: Bench) -> None:
    paragraph("""`drawprof report` on synthetic captures of an emulator at 60 fps: three threads, 20
              passes a frame, 1,500 samples a second in 20,000 stacks, and a hitch every five
              seconds. The file is in the page cache. Times are the least of the runs.""")
    lengths = (1, 10) if bench.quick else (6, 60)
    results = {minutes: measure_length(bench, 60 * minutes) for minutes in lengths}
    table(["minutes", "file, MB", "wall, s", "CPU, s", "memory, MB"],
          [[str(minutes), f"{runs.min('file_mb'):.0f}", f"{runs.min('wall_s'):.2f}",
            f"{runs.min('cpu_s'):.2f}", f"{runs.min('memory_mb'):.0f}"]
           for minutes, runs in results.items()])

    short, long = results.values()
    growth = long.min("cpu_s") / short.min("cpu_s")
    print()
    if not bench.quick:
        target("an hour takes under 2 s and 300 MB",
               long.min("wall_s") < 2 and long.min("memory_mb") < 300)
    target(f"ten times the length costs at most eleven times as much ({growth:.1f})", growth <= 11)
