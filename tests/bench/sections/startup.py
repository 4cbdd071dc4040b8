"""Start-up and exit"""
from bench import variants
from bench.measure import BARE, Bench, Variant, paragraph, parameters, table

ORDER = 90


def measure(bench: Bench, command: list[str], common: Variant, ways: dict[str, Variant],
            repeats: int) -> list[list[str]]:
    results = bench.compare(command, {name: common | way
                                      for name, way in {"bare": BARE, **ways}.items()}, repeats)
    bare = results.pop("bare")
    return [[name, *(f"{1000 * seconds:.2f}" for seconds in [
        bare.median("run_s"), result.min("run_s") - bare.min("run_s"),
        result.median("run_s") - bare.median("run_s")])] for name, result in results.items()]


def run(bench: Bench) -> None:
    paragraph("Milliseconds from the start of a process to its end. The graphics programs show two "
              "frames.")
    on, no_sampler = variants.drawprof(bench), variants.drawprof(bench, sample="off")
    two_frames = parameters(draws=1, rounds=1)
    table(["", "bare", "added, minimum", "added, median"], [
        *measure(bench, ["true"], BARE, {"`true`, preloaded": Variant(on.env)}, 200),
        *measure(bench, bench.workload("vulkan", "frames"),
                 variants.fake_driver(bench) | two_frames,
                 {"Vulkan, installed but not enabled": variants.installed(bench),
                  "Vulkan, `--sample off`": no_sampler, "Vulkan, default settings": on}, 20),
        *measure(bench, bench.workload("gl", "frames"), variants.SOFTWARE_GL | two_frames,
                 {"GL, `--sample off`": no_sampler, "GL, default settings": on}, 10),
    ])
