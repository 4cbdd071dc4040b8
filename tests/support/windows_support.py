"""Runs the Windows build under Wine, as a user would have it: unpacked from its zip."""
import json
import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness import FIXED_ADDRESSES, ROOT, TIMEOUT_S, WrongStatus, environment
from sampler_support import SampledRun, parse_folded
from vulkan_support import ScenarioRun, lavapipe

WINDOWS_BUILD = Path(os.environ.get("DRAWPROF_TEST_WINDOWS_BUILD", ROOT / "build-windows"))
PROGRAMS = WINDOWS_BUILD / "tests" / "programs"
LOADERS = ROOT / "build-foreign" / "windows" / "loaders"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@dataclass
class Started:
    """Wine's services inherit a program's output, so a pipe would never close."""
    process: subprocess.Popen
    folder: Path
    name: str

    def printed(self, stream):
        return (self.folder / f"{self.name}.{stream}").read_bytes().decode(errors="replace")

    def finish(self, status=0):
        try:
            self.process.wait(TIMEOUT_S)
        finally:
            self.process.kill()
        result = subprocess.CompletedProcess([], self.process.returncode, self.printed("out"),
                                             self.printed("err"))
        if status not in (None, result.returncode):
            raise WrongStatus(f"{result.returncode}\n{result.stdout}{result.stderr}")
        return result


class WindowsRun(ScenarioRun, SampledRun):
    """Its report is the Linux command's, unless it is asked for that of Windows."""
    wine = None

    @cached_property
    def stacks(self):
        return parse_folded(self.wine.drawprof("export", "folded", self.capture.name).stdout)

    def windows_report(self, *options):
        printed = self.wine.drawprof("report", self.capture.name, "--json", *options)
        return json.loads(printed.stdout)


@dataclass
class Wine:
    variables: dict
    installation: Path
    folder: Path
    count: int = 0

    @property
    def command(self):
        return self.installation / "drawprof.exe"

    def environment(self, loader="ordinary", **variables):
        """Wine takes the prefix off, and the Linux side never sees such a variable."""
        own = {("WINE" if name.startswith("VK_") else "") + name: value
               for name, value in variables.items()}
        return environment(**self.variables | lavapipe() | own
                           | {"WINEPATH": windows_path(LOADERS / loader)})

    def start(self, *command, **variables):
        self.count += 1
        name = f"printed-{self.count}"
        with open(self.folder / f"{name}.out", "w") as out, \
                open(self.folder / f"{name}.err", "w") as err:
            process = subprocess.Popen([*FIXED_ADDRESSES, "wine", *map(str, command)],
                                       stdin=subprocess.DEVNULL, stdout=out, stderr=err,
                                       cwd=self.folder, env=self.environment(**variables))
        return Started(process, self.folder, name)

    def execute(self, *command, status=0, **variables):
        return self.start(*command, **variables).finish(status)

    def drawprof(self, *arguments, **options):
        return self.execute(self.command, *arguments, **options)

    def run_of(self, result, capture="run.dprof"):
        run = WindowsRun(self.folder / capture, result.stdout, result.stderr)
        run.wine = self
        return run

    def profile(self, program, *arguments, settings=(), **options):
        return self.run_of(self.drawprof("run", "-o", "run.dprof", *settings,
                                         windows_path(PROGRAMS / program), *arguments, **options))
