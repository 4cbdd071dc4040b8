"""A real program from start to end"""
import shlex

from bench import variants
from bench.measure import Bench, paragraph, table

ORDER = 60


def measure(bench: Bench, title: str, command: list[str]) -> None:
    driver = variants.lavapipe() | variants.SOFTWARE_GL
    bench.run(command, driver)  # fills the driver's shader cache
    results = bench.compare(command, {
        "bare": driver, "Bare again (the noise)": driver,
        "drawprof, default settings": driver | variants.drawprof(bench)}, repeats=3)
    bare = results.pop("bare")
    table([f"`{title}`: {bare.median('run_s'):.2f} s bare", "wall time", "CPU time"],
          [[name, *(f"{result.min(figure) / bare.min(figure):.3f} "
                    f"({result.median(figure) / bare.median(figure):.3f})"
                    for figure in ["run_s", "run_cpu_s"])] for name, result in results.items()])


def run(bench: Bench) -> None:
    paragraph("""A fixed number of unpaced frames on the software drivers, start-up included. Ratios
              to the bare run, of the minima (and of the medians). `--program` names another
              command.""")
    if bench.program:
        measure(bench, bench.program, shlex.split(bench.program))
        return
    for api in ["vulkan", "gl"]:
        words = ["--api", api, "--fps", "0", "--frames", "30" if bench.quick else "90"]
        measure(bench, shlex.join(["drawprof-demo", *words]),
                [str(bench.build / "bin/drawprof-demo"), *words])
