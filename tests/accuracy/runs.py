"""Runs a scenario, and reads what the program measured and what drawprof says."""
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accuracy.scenarios import DRAW_MS, Scenario, Stutter

TIMEOUT_S = 60
MAX_RATE_ERROR = 0.06
MAX_CORE_WAIT = 0.15

# Calls and wake-ups add to a thread's work, and a low clock to a GPU's. The limit stays the limit.
MAX_LIMIT_SLOWDOWN = 0.15

# A stutter's frame is at least this many times as long as usual, and this much longer.
MIN_STUTTER_RATIO, MIN_STUTTER_EXCESS_MS = 2, 10
MAX_STUTTER_SLOWDOWN = 0.5


@dataclass
class Run:
    scenario: Scenario
    measured: dict[str, float]
    report: dict[str, Any]

    @property
    def gpu_headroom(self) -> float:
        """Of an ordinary frame, by the driver's account of its GPU and the program's clock."""
        busy_ms = self.measured["gpu_work_ms"] + self.measured.get("gpu_barriers_ms", 0)
        busy_ms -= sum(stutter.ms for stutter in self.scenario.stutters if stutter.kind == "gpu")
        return max(1 - busy_ms / self.scenario.frames / self.measured["frame_ms"], 0)

    @property
    def why_spoiled(self) -> str | None:
        """How the run was not the scenario that was planned. The report has no say in this."""
        core_wait, frame_ms = self.measured.get("core_wait", 0), self.measured["frame_ms"]
        if core_wait > MAX_CORE_WAIT:
            return f"a thread waited for a core {core_wait:.0%} of the time"
        slowdown = frame_ms / self.scenario.frame_ms - 1
        has_slow_gpu = self.scenario.limit == "gpu" and self.scenario.profile.slows_gpu
        may_be_slower = self.scenario.limiting_thread or has_slow_gpu
        most = MAX_LIMIT_SLOWDOWN if may_be_slower else MAX_RATE_ERROR
        if self.scenario.limit != "idle" and not -MAX_RATE_ERROR <= slowdown <= most:
            return f"its frames took {frame_ms:.1f} ms"
        return None

    def why_stutter_spoiled(self, stutter: Stutter) -> str | None:
        """Likewise: queued frames hid it, or the machine added much to it."""
        ms, usual_ms = self.measured[f"longest_{stutter.frame}_ms"], self.measured["frame_ms"]
        least_ms = max(MIN_STUTTER_RATIO * usual_ms, usual_ms + MIN_STUTTER_EXCESS_MS)
        most_ms = (1 + MAX_STUTTER_SLOWDOWN) * stutter.ms + 2 * self.scenario.frame_ms
        if least_ms <= ms <= most_ms:
            return None
        return f"its frame took {ms:.0f} ms, and usual ones {usual_ms:.1f}"


def execute(*command: object, env: dict[str, str] | None = None) -> str:
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith(("DRAWPROF", "FAKE_"))}
    words = [str(word) for word in command]
    result = subprocess.run(words, env=kept | {"DRAWPROF_SETTINGS": "off"} | (env or {}),
                            capture_output=True, text=True, errors="replace", timeout=TIMEOUT_S)
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(words)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def read_run(build: Path, scenario: Scenario, capture: Path) -> Run:
    """The program's own measurements lie beside the capture."""
    facts = re.findall(r"^= (\w+) ([\d.]+)$", capture.with_suffix(".txt").read_text(),
                       re.MULTILINE)
    return Run(scenario, {name: float(number) for name, number in facts},
               json.loads(execute(build / "bin/drawprof", "report", capture, "--json")))


def run_simulated(build: Path, scenario: Scenario, capture: Path) -> None:
    output = execute(build / "tests/accuracy/accuracy-simulated", capture, *scenario.arguments())
    capture.with_suffix(".txt").write_text(output)


def driver_variables(build: Path, scenario: Scenario) -> dict[str, str]:
    return {
        "FAKE_PROFILE": scenario.profile.name,
        "FAKE_REFRESH_HZ": str(1000 / scenario.refresh_ms),
        "VK_ICD_FILENAMES": str(build / "tests/fake_driver/fake_driver.json"),
        "FAKE_DRIVER": f"draw_ns={DRAW_MS * 1e6} barrier_us={scenario.barrier_ms * 1000} "
                       f"compile_us={scenario.compile_ms * 1000}",
        "FAKE_GLES": str(build / "tests/accuracy/libgallium-fake.so"),
        "FAKE_GLES_DRAW_CPU_US": str(DRAW_MS * 1000),
        "FAKE_GLES_LINK_CPU_US": str(scenario.compile_ms * 1000),
        "FAKE_GLES_UPLOAD_CPU_US": str(scenario.upload_ms * 1000),
        "FAKE_GLES_FRAMES_IN_FLIGHT": str(max(scenario.in_flight, 2)),
    }


def without_privileges() -> list[str]:
    """Root's perf may look into the kernel, and the usual user's may not."""
    capabilities = "-perfmon,-sys_admin"
    return ["setpriv", f"--bounding-set={capabilities}"] if os.geteuid() == 0 else []


def run_real(build: Path, scenario: Scenario, capture: Path, flight: bool = False) -> None:
    source = "--sample=off" if scenario.source == "off" else f"--sample-source={scenario.source}"
    output = execute(*without_privileges(), build / "bin/drawprof", "run", "-o", capture, source,
                     *["--sample=all"] * scenario.samples_all, *["--flight"] * flight, "--",
                     build / f"tests/accuracy/accuracy-{scenario.profile.api}",
                     *scenario.arguments(), env=driver_variables(build, scenario))
    capture.with_suffix(".txt").write_text(output)
