"""The shim for WGL, and `run`'s way of putting it into programs."""
import shutil

import pytest

from harness import tolerance, wait_until
from hud_support import Snapshot
from vulkan_support import Facts
from windows_support import PROGRAMS, windows_path
from x11_support import User

CALLS = {"glClear": 30, "glDrawArrays": 150, "glBindBuffer": 150, "glReadPixels": 30,
         "wglSwapBuffers": 20, "wglSwapLayerBuffers": 10, "wglMakeCurrent": 2, "wglShareLists": 1}
PROGRAM = windows_path(PROGRAMS / "wgl-imports.exe")


def assert_exact(run):
    assert {name: run.calls(name) for name in CALLS} == CALLS
    assert run.report["frames"]["count"] == 30 and run.report["complete"]


@pytest.mark.parametrize("program", ["wgl-imports.exe", "wgl-loads.exe"])
def test_calls_frames_pixels_and_errors_are_exact(wine, program):
    shutil.copy(PROGRAMS / program, wine.folder / "game.exe")
    bare = wine.execute("game.exe")
    run = wine.run_of(wine.drawprof("run", "-o", "../run.dprof", "game"), "../run.dprof")
    assert run.stdout == bare.stdout and Facts(bare.stdout)["failure"] != "0"
    assert_exact(run)
    assert run.passes()["scene"] == 30
    [surface] = run.report["surfaces"]
    assert (surface["width"], surface["height"], surface["presents"]) == (256, 256, 30)
    assert [each for each in wine.folder.iterdir() if "printed" not in each.name] == [
        wine.folder / "game.exe"]


def test_each_context_keeps_its_own_drivers_function(wine):
    run = wine.profile("two-drivers.exe", WINEDLLOVERRIDES="winedbg.exe=d;opengl32=n")
    assert run.facts["sums"] == f"{20 * 123456} {10 * 123456}" and run.facts["refusal"] == "1"
    assert run.calls("glProgramUniform4f") == 30


@pytest.mark.parametrize("how", ["wait", "suspended", "leave"])
def test_a_launchers_child_is_recorded(wine, how):
    assert_exact(wine.profile("launcher.exe", how, f"cmd /c {PROGRAM}"))


def test_the_program_gets_its_line_as_it_was_typed_and_gives_its_status(wine):
    words = ["say", "*.*", "two words", 'a "quote"', "", "back\\", "é日本"]
    bare = wine.execute(windows_path(PROGRAMS / "launcher.exe"), *words, status=42)
    run = wine.profile("launcher.exe", *words, settings=["--log", 'a "b".txt'], status=42)
    assert run.stdout.partition("say")[2] == bare.stdout.partition("say")[2] != ""


class Staying:
    def __init__(self, wine, *settings):
        self.wine = wine
        self.started = wine.start(wine.command, "run", "-o", "run.dprof", "--log", "lines.txt",
                                  *settings, PROGRAM, "stay", "snapshot")
        log = wine.folder / "lines.txt"
        wait_until(lambda: log.exists() and log.read_text().count(" fps | frame") >= 1)

    def control(self, *words):
        return self.wine.drawprof("control", *words, "--capture", "run.dprof")

    def finish(self):
        (self.wine.folder / "stop").touch()
        return self.wine.run_of(self.started.finish())


def test_a_running_program_is_watched_marked_saved_and_given_a_panel(wine):
    staying = Staying(wine, "--hud-hidden", "--keep", 60)
    try:
        live = wine.drawprof("top", "run.dprof", "--once").stdout
        staying.control("hud")
        staying.control("mark", "здесь")
        staying.control("save", "copy.dprof")
    finally:
        run = staying.finish()
    assert "wgl-imports.exe" in live and "running" in live
    assert [mark["text"] for mark in run.report["marks"]] == ["здесь"]
    assert "здесь" in wine.drawprof("report", "copy.dprof").stdout
    assert "per second" not in run.stderr
    assert "present" in Snapshot(wine.folder / "window.pixels").panel().stages()


def test_a_hotkey_sets_a_mark(wine):
    staying = Staying(wine, "--hotkeys", "on")
    try:
        User.at(wine.variables["DISPLAY"]).hold(0.3, "Control_L", "Shift_L", "End")
    finally:
        run = staying.finish()
    with tolerance():
        assert len(run.report["marks"]) == 1
