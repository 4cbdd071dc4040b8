"""One zone of drawprof.h"""
from bench import variants
from bench.measure import BARE, Bench, paragraph, parameters, table

ORDER = 15
ZONES = 100000
FLOOR = "Two cycle-counter reads (the floor)"


def run(bench: Bench) -> None:
    paragraph("The thread's CPU time for an empty zone in a loop, with the loop.")
    common = parameters(draws=ZONES, warm_up=0.05, seconds=bench.seconds(0.2))
    ways = {"Without drawprof": BARE, FLOOR: variants.FLOOR,
            "With drawprof": variants.drawprof(bench, sample="off")}
    results = bench.compare(bench.workload("zones", "empty"),
                            {name: common | way for name, way in ways.items()}, repeats=5)
    floor = results[FLOOR].min("cpu_min_ns")
    table(["", "minimum, ns", "median, ns", "minimum / floor"],
          [[name, f"{result.min('cpu_min_ns') / ZONES:.1f}",
            f"{result.median('cpu_median_ns') / ZONES:.1f}",
            f"{result.min('cpu_min_ns') / floor:.2f}"] for name, result in results.items()])
