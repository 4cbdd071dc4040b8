"""A process ends as it would alone, though the sampler suspends its threads."""
import pytest

import harness
from windows_support import PROGRAMS, windows_path

FLAT_OUT = ["--sample", "all", "--log", "off", "--sample-hz", 10000]


def samples_before_40_exits(wine, folder, *words):
    """Runs two processes at a time. None may hang, and each leaves a whole capture."""
    program = windows_path(PROGRAMS / "exits.exe")
    runs = [wine.start(wine.command, "run", "-o", f"{folder}{name}\\", *FLAT_OUT, program,
                       "many", *words, 20) for name in "ab"]
    assert [wine.run_of(each.finish()).facts["hung"] for each in runs] == ["0", "0"]
    reports = [harness.report(capture) for capture in wine.folder.glob(f"{folder}?/*.dprof")]
    assert len(reports) == 40 and all(each["complete"] for each in reports)
    return [each["samples"]["count"] for each in reports]


def test_200_exits_while_sampling_flat_out_never_hang(wine):
    for batch in range(5):
        assert min(samples_before_40_exits(wine, batch)) > 0


def test_exits_while_the_sampler_starts_never_hang(wine):
    assert min(samples_before_40_exits(wine, "early", "early")) == 0


def test_the_process_ends_with_the_programs_last_thread(wine):
    assert wine.profile("exits.exe", "last_thread").report["complete"]


@pytest.mark.parametrize("way", ["exit", "terminate", "terminate_by_handle", "crash",
                                 "handled_crash"])
def test_no_thread_is_suspended_as_the_process_ends(wine, way):
    run = wine.profile("exits.exe", "watch", way, settings=FLAT_OUT, status=7)
    assert run.facts["stops"] == "0" and run.report["complete"] == (way == "exit")


def test_drawprofs_threads_do_not_race_the_process_to_its_end(wine):
    run = wine.profile("exits.exe", "watch", "exit", settings=FLAT_OUT, status=7)
    assert run.facts["ended_threads"] == "1" and run.report["complete"]


def test_the_end_does_not_wait_for_a_sampler_that_the_program_has_suspended(wine):
    # Only the spinning thread is sampled, so the one that suspends the sampler keeps running.
    run = wine.profile("exits.exe", "suspend_all", status=7,
                       settings=["--sample", "start:spin", "--sample-hz", 10000])
    assert not run.report["complete"]


def test_sampling_goes_on_if_the_process_does(wine):
    run = wine.profile("exits.exe", "survive", settings=FLAT_OUT)
    assert run.facts["stops"] == "3" and run.report["complete"]
