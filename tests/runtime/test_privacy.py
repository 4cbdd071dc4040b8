"""What drawprof writes is its owner's alone, and it does nothing with borrowed rights."""
import os
import stat

import pytest

from harness import BUILD, LIBRARY, drawprof, execute
from sampler_support import PROGRAM
from vulkan_support import Facts

PRIVILEGED = BUILD / "tests/stress/privileged-program"
NOBODY = 65534


def modes(folder):
    return {str(path.relative_to(folder)): stat.S_IMODE(path.stat().st_mode)
            for path in folder.rglob("*")}


@pytest.mark.parametrize("umask", [0o000, 0o022])
@pytest.mark.parametrize("through_run", [False, True])
def test_every_file_and_folder_is_private_whatever_the_umask(tmp_path, umask, through_run):
    env = {"XDG_STATE_HOME": tmp_path / "new/state", "DRAWPROF_LOG": tmp_path / "log",
           "DRAWPROF_SAMPLE_OUT": tmp_path / "stacks"}
    if through_run:
        drawprof("run", PROGRAM, "split", 1, env=env, umask=umask)
    else:
        execute(PROGRAM, "split", 1, env=env | {"LD_PRELOAD": LIBRARY}, umask=umask)
    [capture] = tmp_path.rglob("*.dprof")
    assert modes(tmp_path) == {
        "new": 0o700, "new/state": 0o700, "new/state/drawprof": 0o700, "log": 0o600,
        f"new/state/drawprof/{capture.name}": 0o600, "stacks.folded": 0o600, "stacks.txt": 0o600}


def run_linked(folder, **options):
    variables = {"DRAWPROF_OUT": folder / "run.dprof", "DRAWPROF_LOG": folder / "log",
                 "DRAWPROF_SAMPLE_OUT": folder / "stacks", "DRAWPROF_GPU": "nonsense"}
    result = execute(PRIVILEGED, env=variables | options.pop("env", {}), **options)
    facts = Facts(result.stdout)
    return {name: int(facts[name]) for name in facts.lists}, result.stderr


def ways_to_be_setuid():
    """Only root can start a program whose two user ids differ, as a setuid one's do."""
    yield pytest.param({"env": {"PRETEND_SECURE": 1}}, id="pretended")
    if os.geteuid() == 0:
        yield pytest.param({"preexec_fn": lambda: os.setresuid(NOBODY, 0, 0)}, id="real")


@pytest.mark.parametrize("way", ways_to_be_setuid())
def test_in_a_setuid_program_there_is_no_thread_file_or_message(tmp_path, way):
    facts, stderr = run_linked(tmp_path, **way)
    assert facts == {"secure": 1, "swapped": 1, "present": 0, "threads": 1}
    assert (stderr, modes(tmp_path)) == ("", {})

    facts, stderr = run_linked(tmp_path)
    assert (facts["secure"], facts["present"]) == (0, 1) and facts["threads"] > 1
    assert "nonsense" in stderr and {"run.dprof", "log"} <= modes(tmp_path).keys()
