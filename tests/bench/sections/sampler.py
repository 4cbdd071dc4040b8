"""The stack sampler"""
import os
import subprocess
import time

from bench import variants
from bench.measure import Bench, BenchError, paragraph, table, target

ORDER = 55
SOURCES = ("perf", "timer")
THIRD_S = 0.3


def workload(bench: Bench, seconds: float, busy: int, idle: int) -> list[str]:
    return [str(word) for word in (bench.build / "tests/bench/sampler/sampler-workload", seconds,
                                   busy,
                                   idle)]


def slowdown(bench: Bench) -> None:
    paragraph("""One busy thread, 25 calls deep, sampled at 1000 Hz in the middle third of each run.
              Its CPU time for fixed work then, over that in the other two thirds.""")
    ways = {"Not sampled (the noise)": variants.drawprof(bench, sample="off"),
            **{source: variants.drawprof(bench, sample_source=source, sample_delay=str(THIRD_S),
                                         sample_seconds=str(THIRD_S)) for source in SOURCES}}
    results = bench.compare(workload(bench, 3 * THIRD_S, 1, 0), ways, repeats=7)
    table(["", "median", "minimum"],
          [[name, f"{result.median('middle_ratio'):.3f}", f"{result.min('middle_ratio'):.3f}"]
           for name, result in results.items()])
    print()
    target("a busy thread slows by at most 2%",
           all(results[source].median("middle_ratio") <= 1.02 for source in SOURCES))


def crowd(bench: Bench) -> None:
    seconds = bench.seconds(9)
    paragraph(f"""32 threads, all sampled, of which two are busy with some 60,000 different stacks,
              for {seconds:g} s. The capture includes what is not samples.""")
    bare = bench.run(workload(bench, 1, 2, 30), variants.drawprof(bench, sample="off"))
    runs = {source: bench.run(workload(bench, seconds, 2, 30),
                              variants.drawprof(bench, sample="all", sample_source=source))
            for source in SOURCES}
    megabytes = {source: run["file_bytes"] / 1e6 * 60 / seconds for source, run in runs.items()}
    table(["", "share of a core", "MB of capture a minute", "MB of memory"],
          [[source, f"{run['sampler_share']:.1%}", f"{megabytes[source]:.1f}",
            f"{run['memory_mb'] - bare['memory_mb']:.0f}"] for source, run in runs.items()])
    print()
    target("the sampler uses at most 5% of a core",
           all(run["sampler_share"] <= 0.05 for run in runs.values()))
    target("at most 5 MB of capture a minute", max(megabytes.values()) <= 5)


def read_samples(bench: Bench, minutes: int) -> tuple[float, float]:
    """The seconds and megabytes that a report takes."""
    capture = bench.scratch / "samples.dprof"
    with capture.open("wb") as out:
        subprocess.run([bench.build / "tests/bench/sampler/sampler-long-capture",
                        str(minutes * 60)],
                       stdout=out, check=True)
    start = time.perf_counter()
    report = subprocess.Popen([bench.build / "bin/drawprof", "report", "--json", capture],
                              stdout=subprocess.DEVNULL)
    _, report.returncode, usage = os.wait4(report.pid, 0)
    seconds = time.perf_counter() - start
    capture.unlink()
    if report.returncode != 0:
        raise BenchError("drawprof report failed on a capture of samples")
    return seconds, usage.ru_maxrss / 1024


def run(bench: Bench) -> None:
    slowdown(bench)
    crowd(bench)
    paragraph("`report --json` on a synthetic capture with the samples of two busy threads.")
    costs = {minutes: read_samples(bench, minutes) for minutes in (6, 60)}
    table(["minutes", "s", "MB"], [[str(minutes), f"{seconds:.2f}", f"{megabytes:.0f}"]
                                   for minutes, (seconds, megabytes) in costs.items()])
