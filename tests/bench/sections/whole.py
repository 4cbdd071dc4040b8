"""A whole process at 60 fps"""
import json
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import replace

from bench import variants
from bench.measure import (BARE, Bench, BenchError, Figures, Results, Variant, paragraph,
                           parameters, table, target)

ORDER = 50
SOURCES = ("perf", "timer")
# Until symbols are read, and stack samples have taken over the light zones.
SETTLING_S = 3

Figure = Callable[[Figures], float]


def costs(work: str) -> dict[str, Figure]:
    """In nanoseconds a frame, for the frames with that kind of work."""
    return {"process's CPU": lambda run: run[f"{work}_cpu_ns"] + run["other_threads_ns"],
            "API thread's CPU": lambda run: run[f"{work}_cpu_ns"],
            "frame time": lambda run: run[f"{work}_wall_ns"]}


def median(results: Results, figure: Figure) -> float:
    return statistics.median(map(figure, results.runs))


def added(results: Results, bare: Results, figure: Figure) -> float:
    return median(results, figure) / median(bare, figure) - 1


def perf(bench: Bench) -> dict[str, Variant]:
    variant = Variant({"BENCH_FILE": "perf.data"},
                      before=["perf", "record", "-q", "-N", "-B", "-F", "1000", "-e", "task-clock",
                              "--call-graph", "dwarf", "-o", "perf.data"], leaves="perf.data")
    try:
        bench.run(["true"], variant)
    except BenchError:
        paragraph("`perf record` is not installed or not allowed, so it is left out.")
        return {}
    return {"`perf record --call-graph dwarf`, 1000 Hz": variant}


def source_works(bench: Bench, source: str) -> bool:
    """Without its samples, a run would look cheap."""
    bench.run(bench.workload("vulkan", "frames"),
              variants.fake_driver(bench) | variants.drawprof(bench, sample_source=source)
              | parameters(work=200, seconds=0.5))
    report = subprocess.run([bench.build / "bin/drawprof", "report", "--json",
                             bench.folder / variants.CAPTURE], capture_output=True, check=True)
    samples = json.loads(report.stdout)["samples"]
    if samples and samples["source"] == source and samples["count"] > 0:
        return True
    paragraph(f"The sample source `{source}` does not work here, so it is left out.")
    return False


def drawprof_ways(bench: Bench, sources: list[str]) -> dict[str, Variant]:
    settled = Variant({"BENCH_FILE": variants.CAPTURE}) | parameters(warm_up=SETTLING_S)
    tiers: dict[str, tuple[Bench, dict[str, str]]] = {
        "Default": (bench, {}), "`--flight`": (bench, {"flight": "1"})}
    if bench.against:
        tiers["The other build"] = (replace(bench, build=bench.against), {})
    ways = {f"{tier}, {source}": variants.drawprof(build, sample_source=source, **more) | settled
            for tier, (build, more) in tiers.items() for source in sources}
    ways["`--flight --gpu off`"] = variants.drawprof(bench, flight="1", gpu="off") | settled
    return ways


def print_costs(title: str, work: str, results: dict[str, Results], bare: Results) -> None:
    def spread(result: Results, figure: Figure) -> float:
        return (max(map(figure, result.runs)) - min(map(figure, result.runs))) / 2

    figures = costs(work).values()
    table([title, *costs(work)], [
        ["Bare, ms a frame", *(f"{median(bare, figure) / 1e6:.2f}" for figure in figures)],
        *([name, *(f"{added(result, bare, figure):+.2%} "
                   f"±{100 * spread(result, figure) / median(bare, figure):.2f}"
                   for figure in figures)] for name, result in results.items())])


def print_targets(source: str, results: dict[str, Results], bare: Results) -> None:
    process, thread, frame = costs("timed").values()
    flight, default = results[f"`--flight`, {source}"], results[f"Default, {source}"]
    for text, value, limit, unit in [
            ("`--flight` adds to the process", 100 * added(flight, bare, process), 1, "%"),
            ("`--flight` adds to the frame time", 100 * added(flight, bare, frame), 1, "%"),
            ("its threads take of a core", 100 * flight.median("profiler_share"), 0.5, "%"),
            ("they wake in a second", flight.median("profiler_wake_ups"), 60, " times"),
            ("it writes in a minute", flight.median("profiler_mb"), 1, " MB"),
            ("the default adds to the API thread", 100 * added(default, bare, thread), 3, "%"),
            ("the default adds to the process", 100 * added(default, bare, process), 6, "%")]:
        target(f"{source}: {text} {value:.2f}{unit}, at most {limit}", value <= limit)
    if other := results.get(f"The other build, {source}"):
        ratio = default.median("profiler_share") / other.median("profiler_share")
        target(f"{source}: its threads take {ratio:.2f} of the other build's, at most 0.5",
               ratio <= 0.5)


def run(bench: Bench) -> None:
    paragraph("""10,000 Vulkan calls and 20 passes a frame, on the fake driver. Between the calls,
              every other frame does fixed arithmetic, whose time varies with the speed of the core.
              The others spin for a fixed time, not counting interruptions: that shows the hooks and
              the samples without this noise, but not what they cost in the caches. Added to the
              bare run, as the median of the runs and half their range. perf's own process counts
              only in the last table.""")
    sources = [source for source in SOURCES if source_works(bench, source)]
    common = variants.fake_driver(bench) | parameters(
        draws=3340, passes=20, work=2000, work_ns=2800, fps=60, warm_up=0.3,
        seconds=bench.seconds(4))
    profilers = {**drawprof_ways(bench, sources), **perf(bench)}
    ways = {"bare": BARE, "Bare again (the noise)": BARE, **profilers}
    results = bench.compare(bench.workload("vulkan", "frames"),
                            {name: common | way for name, way in ways.items()}, repeats=5)
    bare = results.pop("bare")

    print_costs("Fixed arithmetic", "computed", results, bare)
    print_costs("Fixed time", "timed", results, bare)
    table(["The profiler's threads", "share of a core", "wake-ups a second", "MB a minute"],
          [[name, f"{results[name].median('profiler_share'):.2%}",
            f"{results[name].median('profiler_wake_ups'):.0f}",
            f"{results[name].median('profiler_mb'):.2f}"] for name in profilers])
    paragraph("By the frames of fixed time:")
    print()
    for source in sources:
        print_targets(source, results, bare)
