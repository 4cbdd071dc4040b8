"""The in-game panel"""
from bench import variants
from bench.measure import BARE, Bench, Results, Variant, paragraph, parameters, table, target

ORDER = 65
BUDGET_MS = 0.2
WARM_UP_FRAMES = 20
ES2 = Variant({"MESA_GLES_VERSION_OVERRIDE": "2.0"}) | parameters(es=2)


def added_ms(result: Results, baseline: Results) -> float:
    return result.median("cpu_ms") - baseline.median("cpu_ms")


def measure(bench: Bench, api: str, common: Variant, peers: dict[str, Variant]) -> dict[str, float]:
    frames = WARM_UP_FRAMES + int(bench.seconds(1.2) * 60)
    common |= parameters(frames=frames, warm_up=WARM_UP_FRAMES, pause_ms=15, snapshot=0)
    ways = {"bare": BARE, "drawprof": variants.drawprof(bench, sample="off"),
            "panel": variants.drawprof(bench, sample="off", hud="1"), **peers}
    results = bench.compare([str(bench.build / "tests/runtime/hud" / f"hud-{api}")],
                            {name: common | way for name, way in ways.items()}, repeats=3)
    return {"bare": results["bare"].median("cpu_ms"),
            "panel": added_ms(results["panel"], results["drawprof"]),
            "drawprof with the panel": added_ms(results["panel"], results["bare"]),
            **{name: added_ms(results[name], results["bare"]) for name in peers}}


def run(bench: Bench) -> None:
    paragraph("""Milliseconds of the presenting thread's CPU time in a frame, at about 60 fps in a
              1280x720 window that is only cleared, with the sampler off. `panel` is what it adds to
              drawprof; the columns after it are what each tool adds to the bare program. The fake
              driver shows the panel's own share. A software driver adds its work of setting up a
              copy or a draw.""")
    peers = variants.present({"MangoHud": variants.program_peer("mangohud", "--dlsym")})
    window = parameters(width=1280, height=720)
    fake, gl = variants.fake_driver(bench), variants.SOFTWARE_GL | window
    rows = {
        "Vulkan, fake driver": measure(bench, "vulkan", fake | window, {}),
        "Vulkan, fake driver, 3840x2160": measure(
            bench, "vulkan", fake | parameters(width=3840, height=2160), {}),
        "Vulkan, lavapipe": measure(bench, "vulkan", variants.lavapipe() | window, peers),
        "GL, llvmpipe": measure(bench, "gl", gl | parameters(core=1), peers),
        "ES 2, llvmpipe": measure(bench, "gl", gl | ES2, {}),
    }
    columns = list(rows["Vulkan, lavapipe"])
    table(["", *columns], [[title, *(f"{row[name]:.3f}" if name in row else "" for name in columns)]
                           for title, row in rows.items()])
    print()
    for title, row in rows.items():
        target(f"the panel takes under {BUDGET_MS} ms of CPU a frame ({title})",
               row["panel"] < BUDGET_MS)
