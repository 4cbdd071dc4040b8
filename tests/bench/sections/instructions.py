"""Instructions added to one call"""
import re
import shutil

from bench import variants
from bench.measure import BARE, Bench, Variant, paragraph, parameters, table

ORDER = 30
DRAWS = 20000
ROUNDS = 3  # one of them is the warm-up

CALLGRIND = Variant(before=["valgrind", "--tool=callgrind", "--toggle-collect=measured_calls*",
                            "--callgrind-out-file=counts"])


def count(bench: Bench, api: str, variant: Variant) -> float:
    bench.run(bench.workload(api, "calls"),
              CALLGRIND | variant | parameters(draws=DRAWS, rounds=ROUNDS - 1))
    [total] = re.findall(r"^summary: (\d+)", (bench.folder / "counts").read_text(), re.MULTILINE)
    return int(total) / (3 * DRAWS * ROUNDS)


def run(bench: Bench) -> None:
    if not shutil.which("valgrind"):
        paragraph("valgrind is not installed, so this section is left out.")
        return
    paragraph("Counted by callgrind, so the figures repeat from run to run.")
    drivers = {"vulkan": variants.fake_driver(bench)}
    if not bench.quick:
        drivers["gl"] = variants.SOFTWARE_GL
    ways = {"Two cycle-counter reads (the floor)": variants.FLOOR}
    ways |= {f"drawprof `--zones {zones}`": variants.drawprof(bench, zones=zones, sample="off")
             for zones in ["exact", "light"]}

    bare = {api: count(bench, api, driver | BARE) for api, driver in drivers.items()}
    table(["", *["Vulkan", "GL"][:len(drivers)]],
          [[name, *(f"{count(bench, api, driver | way) - bare[api]:.1f}"
                    for api, driver in drivers.items())] for name, way in ways.items()])
