"""Runs a scenario, and reads what the program measured and what drawprof says."""
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accuracy.scenarios import Scenario

TIMEOUT_S = 60
MAX_RATE_ERROR = 0.06


@dataclass
class Run:
    scenario: Scenario
    measured: dict[str, float]
    report: dict[str, Any]

    @property
    def gpu_headroom(self) -> float:
        """Of an ordinary frame, by the driver's account of its GPU and the program's clock."""
        busy_ms = self.measured["gpu_work_ms"] + self.measured.get("gpu_barriers_ms", 0)
        if self.scenario.hitch == "gpu":
            busy_ms -= self.scenario.hitch_ms
        return max(1 - busy_ms / self.scenario.frames / self.measured["frame_ms"], 0)


def why_spoiled(scenario: Scenario, measured: dict[str, float]) -> str | None:
    """How a run was not the scenario that was planned. drawprof's answer has no say in this."""
    if scenario.limit != "idle":
        if abs(measured["frame_ms"] / scenario.frame_ms - 1) > MAX_RATE_ERROR:
            return f"its frames took {measured['frame_ms']:.1f} ms"
    return None


def execute(*command: object, env: dict[str, str] | None = None) -> str:
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith(("DRAWPROF", "FAKE_"))}
    words = [str(word) for word in command]
    result = subprocess.run(words, env=kept | (env or {}), capture_output=True, text=True,
                            errors="replace", timeout=TIMEOUT_S)
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(words)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def read_run(build: Path, scenario: Scenario, capture: Path, output: str) -> Run:
    lines = [line.split() for line in output.splitlines() if line.startswith("= ")]
    return Run(scenario, {name: float(number) for _, name, number in lines},
               json.loads(execute(build / "bin/drawprof", "report", capture, "--json")))


def run_simulated(build: Path, scenario: Scenario, capture: Path) -> Run:
    output = execute(build / "tests/accuracy/accuracy-simulated", capture, *scenario.arguments())
    return read_run(build, scenario, capture, output)
