"""vkcube on a Wayland compositor."""
import shutil
import subprocess
import time

import pytest

from harness import profile
from vulkan_support import lavapipe


@pytest.fixture
def wayland(tmp_path, private_folders, monkeypatch):
    weston = subprocess.Popen(["weston", "--backend=headless-backend.so", "--socket=wl",
                               "--shell=desktop-shell.so", "--no-config", "--idle-time=0"],
                              stderr=subprocess.DEVNULL)
    while not (tmp_path / "wl").exists():
        assert weston.poll() is None, "weston did not start"
        time.sleep(0.02)
    monkeypatch.setenv("WAYLAND_DISPLAY", "wl")
    yield
    weston.terminate()
    weston.wait()


def test_vkcube_under_headless_weston(tmp_path, wayland):
    separate = shutil.which("vkcube-wayland")
    vkcube = [separate] if separate else ["vkcube", "--wsi", "wayland"]
    run = profile(tmp_path, *vkcube, "--c", "30", env=lavapipe())
    assert run.calls("vkQueuePresentKHR") == run.report["frames"]["count"] == 30
    passes = [entry for entry in run.report["gpu"]["passes"] if entry["kind"] == "pass"]
    assert [entry["count"] for entry in passes] == [30]
    assert run.report["complete"]
