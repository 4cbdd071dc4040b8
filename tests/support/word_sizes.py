"""Profiles programs of either word size on the fake drivers, with any copy of the command."""
import shutil
from dataclasses import dataclass
from pathlib import Path

from abi_support import check_frames, fake_gles
from harness import BUILD, DRAWPROF, LIBRARY, execute
from vulkan_support import CANVAS, ScenarioRun, scene_passes


@dataclass
class Size:
    bits: int
    tests: Path

    @property
    def abi(self):
        return self.tests / "gl_shim" / "abi"

    @property
    def gl(self):
        return [self.abi / "abi-gl", "linked"]

    def profile(self, folder, program, drawprof=DRAWPROF, settings=("--sample", "off"), env=None):
        capture = folder / "run.dprof"
        drivers = fake_gles(self.abi) | {
            "VK_ICD_FILENAMES": self.tests / "fake_driver" / "fake_driver.json"}
        result = execute(drawprof, "run", "-o", capture, *settings, "--", *program,
                         env=drivers | (env or {}))
        assert "ld.so" not in result.stderr and "ELFCLASS" not in result.stderr
        return ScenarioRun(capture, result.stdout, result.stderr)

    def profile_vulkan(self, folder, scenario, launcher=(), **options):
        run = self.profile(folder, [*launcher, self.tests / "layer" / "vulkan-scenario",
                                    *scenario.split()], **options)
        run.assert_no_messages()
        run.assert_exact_calls()
        return run

    def check_both_apis(self, folder, launcher=(), **options):
        check_frames(self.profile(folder, [*launcher, *self.gl], **options).report)
        run = self.profile_vulkan(folder, "resubmit", launcher, **options)
        assert run.passes() == scene_passes(100) | CANVAS

    def check_samples(self, folder, *settings, **options):
        """The program spins for half a second of its own time, so there is always a sample."""
        run = self.profile(folder, [*self.gl, "work"], settings=settings, **options)
        stacks = execute(DRAWPROF, "export", "folded", run.capture).stdout
        assert ";main;work;spin " in stacks, run.stderr
        return run, stacks


SIZE_64 = Size(64, BUILD / "tests")
SIZE_32 = Size(32, BUILD / "i386" / "tests")


def copy_installation(folder):
    """Returns the copy's command, and its folder of libraries."""
    libdir = LIBRARY.parent.relative_to(BUILD)
    for part in [libdir, "share"]:
        shutil.copytree(BUILD / part, folder / part, symlinks=True)
    (folder / "bin").mkdir()
    return Path(shutil.copy(DRAWPROF, folder / "bin")), folder / libdir
