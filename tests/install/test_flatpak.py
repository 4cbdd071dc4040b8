"""`drawprof run flatpak run`, with the real flatpak and an app made of the tests' programs."""
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from abi_support import check_frames
from harness import (BUILD, DRAWPROF, TIMEOUT_S, drawprof, environment, execute, report, require,
                     tolerance, wait_until)
from word_sizes import SIZE_64, copy_installation

APP = "org.test.App"
HOST = BUILD / "tests/runtime/runtime-host"
PROGRAMS = [HOST, SIZE_64.gl[0], SIZE_64.tests / "layer/vulkan-scenario",
            SIZE_64.tests / "sampler/sampled-program", Path("/bin/sh")]
DRIVER = BUILD / "tests/fake_driver/libfake_driver.so"
OWN_LIBRARY = "/usr/lib/libc.so.6"


def make_runtime(usr):
    """It has only what the programs need."""
    for part in ["bin", "lib"]:
        (usr / part).mkdir(parents=True)
    (usr / "lib64").symlink_to("lib")
    for program in [*PROGRAMS, "/sbin/ldconfig"]:
        shutil.copy(program, usr / "bin")
    loader = re.search(r"/\S+/libvulkan.so.1", execute("/sbin/ldconfig", "-p").stdout)[0]
    linked = re.findall(r"(/\S+) \(0x", execute("ldd", *PROGRAMS, DRIVER, loader).stdout)
    for library in {DRIVER, loader, *linked}:
        shutil.copy(library, usr / "lib")
    manifest = DRIVER.with_name("fake_driver.json").read_text()
    (usr / "driver.json").write_text(re.sub(r'[^"]*/(?=libfake)', "/usr/lib/", manifest))


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    """Returns the variables that keep flatpak to a scratch folder, and from the user's buses."""
    require(execute("unshare", "--map-root-user", "true", status=None).returncode == 0,
            "user namespaces, for Flatpak")
    top = tmp_path_factory.mktemp("flatpak")
    make_runtime(top / "runtime/usr")
    for part in ["runtime/files", "app/files", "app/export", "home"]:
        (top / part).mkdir(parents=True)
    runtime = f"runtime=org.test.Runtime/{os.uname().machine}/master\n"
    (top / "runtime/metadata").write_text(f"[Runtime]\nname=org.test.Runtime\n{runtime}")
    (top / "app/metadata").write_text(
        f"[Application]\nname={APP}\n{runtime}command=sh\n[Environment]\n"
        f"LD_PRELOAD={OWN_LIBRARY}\nVK_ICD_FILENAMES=/usr/driver.json\n"
        "FAKE_GLES=/usr/lib/libabi_driver.so\n")
    variables = {"HOME": top / "home", "XDG_CACHE_HOME": top / "home", "XDG_RUNTIME_DIR": top,
                 "FLATPAK_USER_DIR": top / "user", "FLATPAK_SYSTEM_DIR": top / "system",
                 "DBUS_SESSION_BUS_ADDRESS": f"unix:path={top}/none",
                 "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={top}/none"}
    # Except for root, `run` needs a system-wide repository and `install` a system bus.
    execute("dbus-run-session", "--", "sh", "-ec", f"""
        flatpak build-export --runtime repo runtime
        flatpak build-export repo app
        FLATPAK_USER_DIR=$FLATPAK_SYSTEM_DIR flatpak --user remote-add --no-gpg-verify unused repo
        flatpak --user remote-add --no-gpg-verify tests repo
        export DBUS_SYSTEM_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS
        flatpak --user install -y --noninteractive tests {APP}""", env=variables, cwd=top)
    return variables


@pytest.fixture(autouse=True)
def use_installation(installation, private_folders, monkeypatch):
    for name, value in installation.items():
        monkeypatch.setenv(name, str(value))


def in_app(script, *options):
    return ["flatpak", "run", *options, APP, "-c", script]


def test_both_apis_are_recorded_and_no_permission_lasts(tmp_path):
    permissions = execute("flatpak", "info", "--show-permissions", APP).stdout
    command, _ = copy_installation(tmp_path / "my tools")
    result = execute(command, "run", "env",
                     *in_app("abi-gl linked && vulkan-scenario brief && exit 7"), status=7)
    found = {each["apis"][0]: each for each in map(report, tmp_path.glob("state/drawprof/*"))}
    assert set(found) == {"gl", "vulkan"}
    check_frames(found["gl"])
    assert f"{APP} may write in {tmp_path}/state/drawprof\n" in result.stderr
    assert "--allow=devel" in result.stderr
    assert execute("flatpak", "info", "--show-permissions", APP).stdout == permissions


def test_stacks_are_sampled_on_a_runtime_without_libdw(tmp_path):
    capture = tmp_path / "run.dprof"
    drawprof("run", "-o", capture, *in_app("sampled-program split 8"))
    assert report(capture)["samples"]["source"] == "timer"
    with tolerance():
        assert ";main;" in drawprof("export", "folded", capture).stdout


def test_the_app_keeps_its_own_lists_and_gets_no_more_than_is_needed(tmp_path):
    (tmp_path / "secret").touch()
    script = f'echo "$LD_PRELOAD $VK_INSTANCE_LAYERS"; echo {tmp_path}/*'
    result = drawprof("run", *in_app(script, "--allow=devel", "--env=VK_INSTANCE_LAYERS=mine"))
    preload, layers, *seen = result.stdout.split()
    assert preload.endswith(f"/libdrawprof.so:{OWN_LIBRARY}")
    assert layers == "VK_LAYER_DRAWPROF_profiler:mine"
    assert seen == [f"{tmp_path}/state"]
    assert "ptrace" not in result.stderr
    assert "VK_ADD_LAYER_PATH" in result.stderr.partition("NOTHING WAS RECORDED")[2]


def test_odd_paths_reach_the_app_in_any_locale(tmp_path):
    for folder in [r"a b:c\é", "logs", "here"]:
        (tmp_path / folder).mkdir()
    capture, log = tmp_path / r"a b:c\é/run.dprof", tmp_path / "logs/log"
    for target, link in [(capture, "capture"), (log, "log")]:
        target.touch()
        (tmp_path / "here" / link).symlink_to(target)
    result = drawprof("run", "-o", "../here/capture", "--log", "log", "flatpak", "--user", "run",
                      "--", APP, "-c", 'runtime-host steady 20; echo "$CHARSET"',
                      cwd=tmp_path / "here", env={"LC_ALL": "C"})
    assert report(capture)["frames"]["count"] == 2 and "per second" in log.read_text()
    assert result.stdout == "\n"


def test_a_folder_that_would_vanish_with_the_sandbox_is_refused():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        result = drawprof("run", "-o", folder, *in_app("echo started"), status=2)
    assert f"does not share {folder}" in result.stderr and not result.stdout


def test_flatpak_behind_a_script_is_the_one_cause(installation):
    script = installation["FLATPAK_USER_DIR"] / "exports/bin" / APP
    with subprocess.Popen([DRAWPROF, "run", script, "-c", "runtime-host game"], env=environment(),
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert any(line.endswith(f"drawprof run flatpak run {APP}\n") for line in run.stderr)
        run.stdin.close()
        rest = run.stderr.read()
    assert f"the sandbox of {APP} kept drawprof out" in rest and "Likely" not in rest


def test_control_top_and_the_terminals_keys_reach_into_the_sandbox(tmp_path):
    with subprocess.Popen([DRAWPROF, "run", "--log", "off", *in_app("runtime-host game")],
                          env=environment(), stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True, preexec_fn=os.setpgrp) as run:
        while drawprof("control", "mark", "inside", status=None).returncode:
            assert run.poll() is None
            time.sleep(0.02)
        [capture] = tmp_path.glob("state/drawprof/*.dprof")
        assert "runtime-host" in drawprof("top", run.pid).stdout
        os.killpg(run.pid, signal.SIGTSTP)
        try:
            wait_until(lambda: "stopped or hangs" in drawprof("top").stdout)
        finally:
            os.killpg(run.pid, signal.SIGCONT)
        drawprof("control", "mark", "again")
        os.killpg(run.pid, signal.SIGINT)
        assert run.wait(TIMEOUT_S) == 130 and f"the capture is {capture}" in run.stderr.read()
    assert [mark["text"] for mark in report(capture)["marks"]] == ["inside", "again"]
