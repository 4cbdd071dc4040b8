"""A real program from start to end"""
import shlex
import statistics

from bench import variants
from bench.measure import Bench, Variant, paragraph, table

ORDER = 60
COLUMNS = {"median frame": "frame_us", "wall time": "run_s", "CPU time": "run_cpu_s"}


def frame_clock(bench: Bench) -> Variant:
    """Mesa's overlay layer, drawing nothing: the bare run needs someone to time its frames too."""
    log = bench.folder / "frames.csv"

    def median_frame() -> dict[str, float]:
        rows = log.read_text().splitlines()[1:] if log.exists() else []
        times = [float(row.rpartition(",")[2]) for row in rows]
        return {"frame_us": statistics.median(times)} if times else {}

    config = f"no_display=1,frame_timing,fps_sampling_period=0,output_file={log}"
    return Variant({"VK_INSTANCE_LAYERS": "VK_LAYER_MESA_overlay",
                    "VK_LAYER_MESA_OVERLAY_CONFIG": config}, more_figures=median_frame)


def measure(bench: Bench, title: str, command: list[str]) -> None:
    driver = variants.lavapipe() | variants.SOFTWARE_GL | frame_clock(bench)
    figures = bench.run(command, driver)  # also fills the driver's shader cache
    columns = {name: figure for name, figure in COLUMNS.items() if figure in figures}
    results = bench.compare(command, {
        "bare": driver, "Bare again (the noise)": driver,
        "drawprof, default settings": driver | variants.drawprof(bench),
        "drawprof `--sample off`": driver | variants.drawprof(bench, sample="off"),
        "drawprof `--sample off --gpu off`":
            driver | variants.drawprof(bench, sample="off", gpu="off")}, repeats=10)
    bare = results.pop("bare")
    table([f"`{title}`: {bare.median('run_s'):.2f} s bare", *columns],
          [[name, *(f"{result.min(figure) / bare.min(figure):.3f} "
                    f"({result.median(figure) / bare.median(figure):.3f})"
                    for figure in columns.values())] for name, result in results.items()])


def run(bench: Bench) -> None:
    paragraph("""A fixed number of unpaced frames on the software drivers, start-up included. Ratios
              to the bare run, of the minima (and of the medians). Mesa's overlay layer times the
              frames of a Vulkan program in every run. `--program` names another command.""")
    if bench.program:
        measure(bench, bench.program, shlex.split(bench.program))
        return
    for api in ["vulkan", "gl"]:
        words = ["--api", api, "--fps", "0", "--frames", "30" if bench.quick else "90"]
        measure(bench, shlex.join(["drawprof-demo", *words]),
                [str(bench.build / "bin/drawprof-demo"), *words])
