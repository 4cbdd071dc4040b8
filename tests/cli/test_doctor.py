"""`drawprof doctor` finds what is planted in the environment and the drivers."""
import re
import shutil

import pytest

from harness import BUILD, DRAWPROF, LIBRARY, drawprof, execute, layer_search_path
from sampler_support import UNPRIVILEGED, perf_is_allowed, require_source
from vulkan_support import fake_driver, lavapipe, validation

# Most tests are not about GL, whose drivers take the longest to start.
NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/none"}


def doctor(env, status=0, before=(), command=DRAWPROF):
    """The findings, each on one line, by the first word of their section."""
    output = execute(*before, command, "doctor", env=env, status=status).stdout
    assert ("Ready." in output) == (status == 0) == ("PROBLEM" not in output), output
    return {section.split()[0]: re.sub(r" +", " ", re.sub(r"\n {11}", " ", section))
            for section in output.split("\n\n")}


def test_on_a_sound_machine_everything_attaches_and_nothing_is_left_behind(tmp_path, display):
    (tmp_path / "scratch").mkdir()
    found = doctor(lavapipe() | layer_search_path() | {"TMPDIR": tmp_path / "scratch"})
    assert "finds the layer, also without `run`" in found["Vulkan"]
    assert re.search(r"ok llvmpipe.*: attaches, with calibrated GPU timestamps", found["Vulkan"])
    assert re.findall(r"ok (.*) on .*: attaches", found["OpenGL"]) == ["GLX", "EGL", "GL ES"]
    assert "ok Source: perf" in found["Sampler"] or not perf_is_allowed()
    assert not list((tmp_path / "scratch").iterdir()) and not (tmp_path / "state").exists()


@pytest.mark.parametrize("driver, words", [
    ({"valid_bits": 36, "period_ns": 52.0833},
     "calibrated GPU timestamps. Valid bits by queue: graphics 36, compute 36, transfer 36.*52.08"),
    ({"calibration": 0}, "note .*timestamps but no calibration"),
    ({"valid_bits": 0}, "note .*GPU time is not measured"),
])
def test_each_device_is_said_to_have_timestamps_and_calibration_or_not(driver, words):
    found = doctor(fake_driver(**driver) | NO_GL)
    assert re.search(words, found["Vulkan"], re.S), found["Vulkan"]
    assert "GLX is not available: there is no X display" in found["OpenGL"]


def test_a_layer_that_is_found_but_kept_out_is_a_problem():
    found = doctor(fake_driver() | NO_GL | {"VK_LOADER_LAYERS_DISABLE": "*DRAWPROF*"}, status=1)
    assert re.search("PROBLEM .* did not attach. VK_LOADER_LAYERS_DISABLE", found["Vulkan"])


def test_a_machine_without_drivers_is_a_problem():
    found = doctor(NO_GL | {"VK_ICD_FILENAMES": "/none"}, status=1)
    assert "Vulkan is not available: no Vulkan driver works" in found["Vulkan"]
    assert "PROBLEM Neither Vulkan nor OpenGL works" in found["OpenGL"]


def test_other_layers_and_preloads_are_named():
    found = doctor(lavapipe() | validation() | NO_GL | {"LD_PRELOAD": "libm.so.6"})
    assert "VK_LAYER_KHRONOS_validation is on too" in found["Vulkan"]
    assert "LD_PRELOAD holds libm.so.6" in found["Environment"]


def test_a_second_copy_is_a_problem(tmp_path):
    found = doctor(fake_driver() | NO_GL | {"LD_PRELOAD": shutil.copy(LIBRARY, tmp_path)}, status=1)
    assert re.search(f"PROBLEM Two copies.*{tmp_path}", found["Vulkan"])


@pytest.mark.parametrize("only_with_drawprof, words", [
    (True, "works without drawprof, but with it the test program crashed"),
    (False, "does not work, without drawprof either: the test program crashed"),
])
def test_a_driver_that_crashes_is_survived_and_the_cause_is_named(tmp_path, only_with_drawprof,
                                                                  words):
    (tmp_path / "driver.c").write_text(f"""
        #include <stdlib.h>
        #include <string.h>
        __attribute__((constructor)) static void start(int argc, char **argv) {{
            if (argc == 3 && strcmp(argv[1], "vulkan") == 0 &&
                !({int(only_with_drawprof)} && getenv("DRAWPROF_DISABLE")))
                abort();
        }}""")
    execute("gcc", "-shared", "-fPIC", "driver.c", "-o", "driver.so", cwd=tmp_path)
    found = doctor(fake_driver() | NO_GL | {"LD_PRELOAD": tmp_path / "driver.so"}, status=1)
    assert words in found["Vulkan"] and "Source: " in found["Sampler"]


def test_where_perf_is_denied_it_says_who_denies_it():
    found = doctor(fake_driver() | NO_GL, before=[UNPRIVILEGED, "--deny-perf"])
    assert "Source: CPU timers" in found["Sampler"]
    assert re.search("seccomp filter|perf_event_paranoid is", found["Sampler"])


def test_too_little_lockable_memory_is_said():
    require_source("perf")
    found = doctor(fake_driver() | NO_GL, before=[UNPRIVILEGED, "--lock-kb", 2048])
    assert "Raise `ulimit -l` to 8192" in found["Sampler"]


def test_each_bad_variable_is_named_and_the_other_checks_go_on():
    found = doctor(fake_driver() | NO_GL | {
        "DRAWPROF_DISABLE": 1, "DRAWPROF_GPU": "fast", "DRAWPROF_SAMPEL": "\033[2J",
        "DRAWPROF_API": "gl", "DRAWPROF": "yes", "DRAWPROF_STAGES": "/none.ini",
        "DRAWPROF_OUT": "/dev/null/x.dprof"}, status=1)
    for words in ["PROBLEM DRAWPROF_DISABLE is set", 'PROBLEM DRAWPROF_GPU: "fast" is not valid',
                  "DRAWPROF_SAMPEL=?[2J is not a setting", "DRAWPROF_API=gl applies",
                  "DRAWPROF=yes does nothing", "PROBLEM DRAWPROF_STAGES",
                  "PROBLEM Captures cannot be written to /dev/null/x.dprof: Not a directory"]:
        assert words in found["Environment"]
    assert ": attaches" in found["Vulkan"]


def test_a_missing_sampler_is_a_problem(tmp_path):
    for part in DRAWPROF, LIBRARY, LIBRARY.with_name("drawprof-probe"):
        (tmp_path / part.relative_to(BUILD)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(part, tmp_path / part.relative_to(BUILD))
    shutil.copytree(BUILD / "share", tmp_path / "share")
    found = doctor(fake_driver() | NO_GL, status=1, command=tmp_path / "bin/drawprof")
    assert re.search("PROBLEM The sampler did not start.*sampler.so", found["Sampler"], re.S)


def test_it_takes_no_arguments():
    assert "unexpected argument" in drawprof("doctor", "now", status=2).stderr
