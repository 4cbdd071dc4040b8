"""A whole process at 60 fps"""
from bench import variants
from bench.measure import BARE, Bench, BenchError, Variant, paragraph, parameters, table, target

ORDER = 50
DEFAULT = "drawprof, default settings"
COLUMNS = {"API thread's CPU": "thread_cpu_ns", "process's CPU": "process_cpu_ns",
           "frame time": "wall_median_ns"}


def perf(bench: Bench) -> dict[str, Variant]:
    variant = Variant(before=["perf", "record", "-q", "-N", "-B", "-F", "1000", "-e", "task-clock",
                              "--call-graph", "dwarf", "-o", "perf.data"], leaves="perf.data")
    try:
        bench.run(["true"], variant)
    except BenchError:
        paragraph("`perf record` is not installed or not allowed, so it is left out.")
        return {}
    return {"`perf record --call-graph dwarf`, 1000 Hz": variant}


def run(bench: Bench) -> None:
    paragraph("""Fixed work with 10,000 Vulkan calls and 20 passes a frame, on the fake driver.
              Ratios to the bare run, of the minima (and of the medians). perf's own process is not
              counted.""")
    common = variants.fake_driver(bench) | parameters(
        draws=3340, passes=20, work=2000, fps=60, warm_up=0.5, seconds=bench.seconds(1.5))
    ways = {"bare": BARE, "Bare again (the noise)": BARE, DEFAULT: variants.drawprof(bench),
            "drawprof `--sample off`": variants.drawprof(bench, sample="off"), **perf(bench)}
    results = bench.compare(bench.workload("vulkan", "frames"),
                            {name: common | way for name, way in ways.items()}, repeats=12)
    bare = results.pop("bare")

    table(["", *COLUMNS], [
        ["Bare, ms a frame", *(f"{bare.median(figure) / 1e6:.2f}" for figure in COLUMNS.values())],
        *([name, *(f"{result.min(figure) / bare.min(figure):.3f} "
                   f"({result.median(figure) / bare.median(figure):.3f})"
                   for figure in COLUMNS.values())] for name, result in results.items())])
    print()
    target("default settings add at most 3% to the API thread's CPU time",
           results[DEFAULT].median("thread_cpu_ns") <= 1.03 * bare.median("thread_cpu_ns"))
