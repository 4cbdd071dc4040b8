"""Time added to one call"""
from bench import variants
from bench.measure import BARE, Bench, Variant, paragraph, parameters, table, target

ORDER = 10
CALLS = 3 * 20000

NOISE = "Bare again (the noise)"
FLOOR = "Two cycle-counter reads (the floor)"
CLOCK = "Two `clock_gettime` calls"
EXACT = "drawprof `--zones exact`"
LIGHT = "drawprof `--zones light`"


def measure(bench: Bench, title: str, api: str, driver: Variant, peers: dict[str, Variant]) -> None:
    short = driver | parameters(warm_up=0.05, seconds=bench.seconds(0.1))
    ways = {
        "bare": BARE,
        NOISE: BARE,
        FLOOR: variants.FLOOR,
        CLOCK: variants.CLOCK_ZONE,
        EXACT: variants.drawprof(bench, zones="exact", sample="off"),
        LIGHT: variants.drawprof(bench, zones="light", sample="off"),
        # Time for `auto` to turn light, and for the sampler to start.
        "drawprof, default settings": variants.drawprof(bench) | parameters(warm_up=0.5),
        **peers,
    }
    # Many short runs: a shared core has fast and slow spells, and the minimum needs a fast one.
    results = bench.compare(bench.workload(api, "calls"),
                            {name: short | way for name, way in ways.items()}, repeats=10)
    bare = results.pop("bare")
    least = {name: (result.min("cpu_min_ns") - bare.min("cpu_min_ns")) / CALLS
             for name, result in results.items()}
    usual = {name: (result.median("cpu_median_ns") - bare.median("cpu_median_ns")) / CALLS
             for name, result in results.items()}

    table([f"{title}: {bare.min('cpu_min_ns') / CALLS:.1f} ns bare", "minimum, ns", "median, ns",
           "minimum / floor"],
          [[name, f"{least[name]:.1f}", f"{usual[name]:.1f}", f"{least[name] / least[FLOOR]:.2f}"]
           for name in results])
    if abs(least[NOISE]) > least[FLOOR] / 4:
        paragraph("The noise is too large to judge the targets by this run.")
        return
    print()
    target("exact is at most the floor plus 5 ns", least[EXACT] <= least[FLOOR] + 5)
    target("exact is under half of the `clock_gettime` zone", least[EXACT] < least[CLOCK] / 2)
    target("light is at most a quarter of the floor", least[LIGHT] <= least[FLOOR] / 4)


def run(bench: Bench) -> None:
    paragraph("""Frames of 20,000 draws, each with a bind and a constant; on GL the draws are
              empty. The figures are the calling thread's CPU time for the quickest frame and for
              the median one, less that of the bare run. The two reference zones are compiled into
              the program, so they do not pay for a call into a layer.""")
    measure(bench, "Vulkan, lavapipe", "vulkan", variants.lavapipe(), variants.vulkan_peers())
    measure(bench, "Vulkan, fake driver", "vulkan", variants.fake_driver(bench), {})
    measure(bench, "GL, llvmpipe", "gl", variants.SOFTWARE_GL, variants.gl_peers())
