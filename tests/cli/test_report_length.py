"""The default report: 60 lines of 80 columns, with the rest behind --all."""
import re

import pytest

from accuracy.runs import run_simulated
from accuracy.scenarios import Stutter, make_scenario
from accuracy.stutters import make_stutter_scenario
from capture_support import MS, S, record
from harness import BUILD, ROOT, drawprof
from names_support import stack_of, write_capture
from views_support import make_capture


def text_of(capture, *options):
    return drawprof("report", capture, *options).stdout


def assert_fits(text):
    lines = text.splitlines()
    assert len(lines) <= 60 and max(map(len, lines)) <= 80, text
    assert not [line for line in lines if line.endswith(" ")]


def headings(text):
    return re.findall(r"\n\n(\w.*?)  ", text)


@pytest.mark.parametrize("seed", range(6))
def test_a_run_with_stutters_fits_and_has_each_answer(tmp_path, seed):
    run_simulated(BUILD, make_stutter_scenario(seed), tmp_path / "run.dprof")
    text = text_of(tmp_path / "run.dprof")
    assert_fits(text)
    assert {"Hitches", "Frames", "Per draw", "GPU"} <= set(headings(text))


def test_lists_give_up_rows_until_it_fits(tmp_path):
    scenario = next(each for each in map(make_scenario, range(100))
                    if (each.limit, each.source) == ("driver", "perf"))
    scenario.stutters = [Stutter("program", 40 * i, 200 + i, "game") for i in range(1, 13)]
    scenario.stutters[0] = Stutter("file", 40, 100, "game", "load_level")
    run_simulated(BUILD, scenario, tmp_path / "run.dprof")
    text = text_of(tmp_path / "run.dprof")
    assert_fits(text)
    assert "Calls" in headings(text), "the limit is in the driver"
    listed = re.findall(r"Frame (\d+):", text)
    assert {"40", "480"} <= set(listed) and f"and {12 - len(listed)} more hitches (--all)" in text
    assert len(re.findall(r"Frame \d+:", text_of(tmp_path / "run.dprof", "--all"))) == 12


def test_all_has_the_rest_and_what_a_run_asked_for_stays(tmp_path):
    capture = make_capture(tmp_path / "known")
    brief, whole = text_of(capture), text_of(capture, "--all")
    assert {"Pipelines", "Counters", "Zones"} <= set(headings(brief))
    assert set(headings(whole)) - set(headings(brief)) >= {"Video", "Calls"}
    assert "By module" in whole and "By module" not in brief

    rules = tmp_path / "rules.ini"
    rules.write_text("[textures]\nmatch = decode_*\n")
    assert "Video" in headings(text_of(capture, "--stages", rules))


def test_a_hitch_is_summed_up_and_all_has_the_whole_evidence(tmp_path):
    capture = make_capture(tmp_path / "known")
    brief, whole = (" ".join(text_of(capture, *options).split()) for options in ([], ["--all"]))
    assert ("Frame 150: 90.0 ms, compile Usually 10.0 ms. 1 pipeline created. Video ran 80.0 ms in "
            'build_shader. That is within zone "render". > Compile') in brief
    assert "compile +" in whole and "compile +" not in brief


def test_a_thread_that_has_functions_is_not_said_to_have_no_samples(tmp_path):
    capture = write_capture(tmp_path / "run", [[(stack_of("main;load"), 400, {"thread": 2})]] * 2)
    end = record(6, 0, 0)
    unsampled = [record(72, S, 2, "loader", 0, 300 * MS), record(72, S, 9, "mixer", 0, 300 * MS)]
    capture.write_bytes(b"".join([capture.read_bytes().removesuffix(end), *unsampled, end]))
    text = " ".join(text_of(capture).split())
    assert "load game loader" in text
    assert "not sampled: loader (only for 300 ms of its time), mixer (300 ms);" in text


@pytest.mark.parametrize("name", ["version-1", "version-2"])
def test_no_line_of_a_released_capture_is_too_wide(name):
    assert max(map(len, text_of(ROOT / f"tests/captures/{name}.dprof").splitlines())) <= 80
