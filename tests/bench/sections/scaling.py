"""More threads and more command buffers"""
from bench import variants
from bench.measure import BARE, Bench, paragraph, parameters, table
from bench.sections.calls import CALLS

ORDER = 20

LOADS = {
    "1 recording thread": parameters(threads=1),
    "2 recording threads": parameters(threads=2),
    "4 recording threads": parameters(threads=4),
    "10,000 live command buffers": parameters(live_buffers=10000),
}


def run(bench: Bench) -> None:
    paragraph("Nanoseconds added to one Vulkan call on the fake driver, as minimum (median).")
    common = variants.fake_driver(bench) | parameters(warm_up=0.05, seconds=bench.seconds(0.15))
    ways = {"bare": BARE, "floor": variants.FLOOR}
    ways |= {zones: variants.drawprof(bench, zones=zones, sample="off")
             for zones in ["exact", "light"]}
    results = bench.compare(bench.workload("vulkan", "calls"),
                            {f"{load}/{way}": common | LOADS[load] | ways[way]
                             for load in LOADS for way in ways}, repeats=4)

    def added(load: str, way: str) -> str:
        result, bare = results[f"{load}/{way}"], results[f"{load}/bare"]
        least = result.min("cpu_min_ns") - bare.min("cpu_min_ns")
        usual = result.median("cpu_median_ns") - bare.median("cpu_median_ns")
        return f"{least / CALLS:.1f} ({usual / CALLS:.1f})"

    columns = list(ways)[1:]
    table(["", *columns], [[load, *(added(load, way) for way in columns)] for load in LOADS])
