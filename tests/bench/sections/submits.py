"""Time added to a pass, a submit and a present"""
from bench import variants
from bench.measure import Bench, Variant, paragraph, parameters, table

ORDER = 40

# A workload, what it stands for, and how many of that a round holds.
WORKLOADS = {"passes": ("pass", 100), "submits": ("submit", 100), "presents": ("present", 1)}


def measure(bench: Bench, api: str, driver: Variant, workload: str) -> list[str]:
    size = WORKLOADS[workload][1]
    common = driver | parameters(passes=size, warm_up=0.05, seconds=bench.seconds(0.15))
    results = bench.compare(bench.workload(api, workload), {
        "bare": common, "drawprof": common | variants.drawprof(bench, sample="off")}, repeats=4)
    bare, profiled = results.values()
    nanoseconds = [bare.median("cpu_median_ns"),
                   profiled.min("cpu_min_ns") - bare.min("cpu_min_ns"),
                   profiled.median("cpu_median_ns") - bare.median("cpu_median_ns")]
    return [f"{ns / size / 1000:.2f}" for ns in nanoseconds]


def run(bench: Bench) -> None:
    paragraph("""Microseconds of the calling thread's CPU time, with the sampler off. A submit holds
              one pass. The fake driver shows drawprof's own share; the others add what the driver
              takes for the timestamps.""")
    drivers = [("Vulkan, fake driver", "vulkan", variants.fake_driver(bench)),
               ("Vulkan, lavapipe", "vulkan", variants.lavapipe()),
               ("GL, llvmpipe", "gl", variants.SOFTWARE_GL)]
    table(["", "bare", "added, minimum", "added, median"],
          [[f"{title}: {noun}", *measure(bench, api, driver, workload)]
           for title, api, driver in drivers for workload, (noun, _) in WORKLOADS.items()
           if (api, workload) != ("gl", "submits")])
