"""Looking at a long capture: top, the page, the exports and diff"""
import os
import pty
import select
import subprocess
import time
from pathlib import Path

from bench.measure import Bench, BenchError, paragraph, table, target

ORDER = 130
WRITES_PER_S = 5
TIME_PAGE = Path(__file__).parents[3] / "tests/cli/browser/time_page.mjs"


def cpu_s(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def watch(terminal: int, seconds: float) -> bytes:
    shown, end = b"", time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            shown += os.read(terminal, 65536)
    return shown


def measure_top(bench: Bench, drawprof: str, capture: Path, length_s: int) -> float:
    """Its share of a core while the last seconds of the capture arrive at their own pace."""
    data, live = capture.read_bytes(), bench.scratch / "live.dprof"
    piece = len(data) // length_s // WRITES_PER_S
    measured = round(bench.seconds(15) * WRITES_PER_S)
    start = len(data) - (measured + 20 * WRITES_PER_S) * piece
    pieces = (data[at:at + piece] for at in range(start, len(data), piece))
    terminal, its_side = pty.openpty()
    with open(live, "wb", buffering=0) as file:
        file.write(data[:start])
        top = subprocess.Popen([drawprof, "top", live], stdin=its_side, stdout=its_side,
                               env=os.environ | {"TERM": "xterm", "LINES": "24", "COLUMNS": "80"})
        try:
            for earlier in pieces:
                file.write(earlier)
                if b"fps" in watch(terminal, 1 / WRITES_PER_S):
                    break
            else:
                raise BenchError("top showed no frame rate")
            cpu_before, time_before = cpu_s(top.pid), time.monotonic()
            for _, later in zip(range(measured), pieces):
                file.write(later)
                watch(terminal, 1 / WRITES_PER_S)
            return (cpu_s(top.pid) - cpu_before) / (time.monotonic() - time_before)
        finally:
            top.kill()
            top.wait()
            os.close(terminal)
            os.close(its_side)


def run(bench: Bench) -> None:
    length_s = round(bench.seconds(3600))
    paragraph(f"""A synthetic emulator's capture of {length_s // 60} minutes: 60 fps, 20 passes a
              frame, 1,500 samples a second and a hitch every five. top follows its last seconds in
              an 80x24 terminal. The page is timed in headless Chromium until it has painted.""")
    drawprof, capture = str(bench.build / "bin/drawprof"), bench.scratch / "long.dprof"
    out = bench.scratch / "view.html"
    bench.run([str(bench.build / "tests/support/synthetic-emulator"), str(capture), str(length_s)])

    def cost(*words: str) -> list[str]:
        out.write_bytes(b"")
        seconds = bench.run([drawprof, *words])["run_cpu_s"]
        return [f"{seconds:.1f}", f"{out.stat().st_size / 1e6:.1f}" if out.stat().st_size else ""]

    trace = cost("export", "trace", str(capture), "-o", str(out))
    json_size = out.stat().st_size
    perfetto = cost("export", "perfetto", str(capture), "-o", str(out))
    ratio = out.stat().st_size / json_size
    table(["", "CPU, s", "output, MB"], [
        ["`diff`", *cost("diff", str(capture), str(capture))],
        ["`export csv`", *cost("export", "csv", str(capture), "-o", str(out))],
        ["`export trace`", *trace],
        ["`export perfetto`", *perfetto],
        ["`report --html`", *cost("report", str(capture), "--html", str(out))],
    ])
    page = bench.run(["node", str(TIME_PAGE), str(out)])
    share = measure_top(bench, drawprof, capture, length_s)
    print()
    target(f"top uses under 1% of a core: {share:.2%}", share < 0.01)
    target(f"the Perfetto trace is at most a fifth of the JSON: {ratio:.1%}", ratio <= 0.2)
    target("the page is at most 15 MB", out.stat().st_size <= 15e6)
    target(f"it opens in 3 s: {page['open_s']:.2f} s", page["open_s"] <= 3)
    target(f"it shows a range in 0.2 s: {page['range_s']:.2f} s", page["range_s"] <= 0.2)
    target(f"and a hitch: {page['hitch_s']:.2f} s", page["hitch_s"] <= 0.2)
    capture.unlink()
