"""Memory and capture size"""
from bench import variants
from bench.measure import Bench, Variant, paragraph, parameters, table, target

ORDER = 70
FPS = 60


def measure(bench: Bench, draws: int, way: Variant) -> tuple[float, float, float]:
    """Added memory at its peak, its growth after the warm-up, and capture a minute; all in MB."""
    command = bench.workload("vulkan", "frames")
    load = variants.fake_driver(bench) | parameters(
        draws=draws, passes=20, work=6e6 // draws, fps=FPS, warm_up=0.5)
    frames = round(bench.seconds(3) * FPS)
    bare = bench.run(command, load | parameters(rounds=1))
    # What a capture holds only once, such as names and symbols, drops out of the difference.
    short = bench.run(command, load | way | parameters(rounds=1))
    long = bench.run(command, load | way | parameters(rounds=1 + frames))
    return ((long["peak_kb"] - bare["peak_kb"]) / 1024, long["growth_kb"] / 1024,
            (long["file_bytes"] - short["file_bytes"]) / frames * FPS * 60 / 1e6)


def run(bench: Bench) -> None:
    paragraph("""Vulkan at 60 fps with 20 passes a frame, on the fake driver, whose query pools and
              buffers count as drawprof's memory. Growth is from the first half second on.""")
    plain = variants.drawprof(bench, sample="off")
    per_draw = variants.drawprof(bench, sample="off", gpu="draw")
    rows = {
        "`--sample off`, 200 draws": measure(bench, 200, plain),
        "`--sample off`, 10,000 draws": measure(bench, 10000, plain),
        "Default settings, 10,000 draws": measure(bench, 10000, variants.drawprof(bench)),
        "`--sample off --gpu draw`, 50,000 draws": measure(bench, 50000, per_draw),
    }
    table(["", "memory added, MB", "growth, MB", "capture, MB a minute"],
          [[name, *(f"{figure:.1f}" for figure in figures)] for name, figures in rows.items()])
    few, many, _, drawn = rows.values()
    print()
    target("the layer takes under 32 MB", max(few[0], many[0]) < 32)
    target("its capture grows by at most 5 MB a minute", max(few[2], many[2]) <= 5)
    target("draw mode takes under 128 MB", drawn[0] < 128)
