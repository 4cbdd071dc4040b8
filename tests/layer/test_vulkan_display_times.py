"""When frames were shown, on the fake driver's display of 100 Hz."""
import csv

import pytest

from harness import drawprof, tolerance
from vulkan_support import fake_driver, run_profiled


def show(folder, words="", *settings, **variables):
    run = run_profiled(folder, f"counted_frames {words}", *settings,
                       env=fake_driver(present_wait=1, refresh_hz=100) | variables)
    run.assert_no_messages()
    assert run.report["complete"]
    return run


def rows(run):
    return list(csv.DictReader(drawprof("export", "csv", run.capture).stdout.splitlines()))


@pytest.mark.parametrize("words", ["", "own_ids"])
def test_latency_is_that_of_the_queue_of_images(tmp_path, words):
    run = show(tmp_path, words)
    assert not run.facts.lists["visible"]
    assert list(rows(run)[0])[-5:] == [
        "Marks", "MsUntilDisplayed", "MsBetweenDisplayChange", "DisplayLatency", "MissedRefreshes"]
    display, row = run.report["display"], rows(run)[30]
    with tolerance():
        # With three images, a frame is begun as the one two before it is shown.
        assert display["latency_ms"]["mean"] == pytest.approx(20, abs=1)
        assert display["refresh_ms"] == pytest.approx(10, abs=0.2)
        assert (display["missed_refreshes"], display["refresh_inferred"]) == (0, True)
        display_columns = [float(row[name]) for name in list(row)[-4:]]
        assert display_columns == pytest.approx([20, 10, 30, 0], abs=1)
        assert "0 refreshes had no new frame" in " ".join(run.stderr.split())


def test_a_slow_frame_misses_a_refresh(tmp_path):
    run = show(tmp_path, "late")
    missed = {int(row["Frame"]): row["MissedRefreshes"] for row in rows(run)[10:50]
              if row["MissedRefreshes"] != "0"}
    with tolerance():
        assert missed == {15: "1", 25: "1", 35: "1", 45: "1"}
        assert run.report["display"]["missed_refreshes"] in (5, 6)


@pytest.mark.parametrize("words", ["recreates", "exits"])
def test_no_wait_outlasts_its_swapchain_or_the_program(tmp_path, words):
    display = show(tmp_path, words).report["display"]
    with tolerance():
        assert display["frames"] > 25


@pytest.mark.parametrize("words, settings", [
    ("mailbox", []), ("", ["--display-times", "off"]), ("", ["--flight"])])
def test_what_is_not_known_is_not_shown_as_zero(tmp_path, words, settings):
    run = show(tmp_path, words, *settings)
    assert run.report["display"] is None
    assert {row["MsUntilDisplayed"] for row in rows(run)} == {"NA"}


def test_mesas_headless_swapchains_are_not_waited_for(tmp_path):
    run = show(tmp_path, "", "--display-times", "on", MESA_VK_WSI_HEADLESS_SWAPCHAIN=1)
    assert run.report["display"] is None
