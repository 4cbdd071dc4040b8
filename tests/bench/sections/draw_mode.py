"""The cost of timing each draw on the GPU"""
from bench import variants
from bench.measure import BARE, Bench, paragraph, parameters, table, target

ORDER = 80
OWN = "The program stamps each draw"
OURS = "drawprof `--gpu draw`"


def run(bench: Bench) -> None:
    paragraph("Milliseconds for a frame of 1,000 small draws, as minimum (median).")
    ways = {"Bare": BARE, OWN: parameters(own_stamps=1),
            OURS: variants.drawprof(bench, gpu="draw", sample="off")}
    common = parameters(draws=1000, warm_up=0.4, seconds=bench.seconds(0.6))
    drivers = {"Vulkan, lavapipe": ("vulkan", variants.lavapipe()),
               "GL, llvmpipe": ("gl", variants.SOFTWARE_GL)}
    results = {title: bench.compare(bench.workload(api, "frames"),
                                    {name: common | driver | way for name, way in ways.items()},
                                    repeats=3)
               for title, (api, driver) in drivers.items()}

    # With frames in flight one frame can be very short, so the minimum is of the runs' medians.
    table(["", *drivers],
          [[name, *(f"{result[name].min('wall_median_ns') / 1e6:.2f} "
                    f"({result[name].median('wall_median_ns') / 1e6:.2f})"
                    for result in results.values())] for name in ways])
    print()
    for title, result in results.items():
        ratio = result[OURS].median("wall_median_ns") / result[OWN].median("wall_median_ns")
        target(f"{title}: at most 1.1 times the program's own stamps ({ratio:.2f})", ratio <= 1.1)
