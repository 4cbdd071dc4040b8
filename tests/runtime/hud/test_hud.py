"""What the panel shows and where, the same in both APIs."""
import re

import pytest

from harness import tolerance
from hud_support import COMPACT_HEIGHT, HEIGHT, HITCH_Y, LIMIT_Y, WIDTH, show

pytestmark = pytest.mark.usefixtures("display")
APIS = ["vulkan", "gl"]
# Longer than the time between two updates of the panel, so the last frame shows all before it.
PAUSE_MS = 210


@pytest.mark.parametrize("api", APIS)
def test_panel_is_off_by_default(tmp_path, api):
    run = show(tmp_path, api, hud=False)
    run.snapshot().assert_untouched()
    assert "hud_ms" not in run.report["overhead"]


@pytest.mark.parametrize("api", APIS)
def test_panel_shows_the_figures_of_the_capture(tmp_path, api):
    run = show(tmp_path, api, frames=5, pause_ms=PAUSE_MS)
    panel = run.snapshot().panel()
    ends = run.dump.frame_ends[:-1]
    frames = [end - start for start, end in zip(ends, ends[1:])]
    while sum(frames[1:]) >= 2000:
        frames.pop(0)
    mean_ms = sum(frames) / len(frames)

    assert float(panel.line(6, end=52, zoom=2)) == pytest.approx(1000 / mean_ms, abs=0.011)
    assert float(panel.line(14, start=90).split()[1]) == pytest.approx(mean_ms, abs=0.6)
    assert float(panel.line(4, start=90).split()[2]) <= 1000 / max(frames) + 0.011
    assert len(panel.bars()) == 3
    cpu_ms, gpu_ms = re.fullmatch(r"CPU (\S+) ms GPU (\S+) ms", panel.line(63)).groups()
    least, mean, most = map(float, panel.stages()["app"])
    assert least <= mean <= most
    with tolerance():
        assert 0 < float(cpu_ms) < mean_ms - PAUSE_MS + 1 and 0 < float(gpu_ms) < mean_ms
        assert PAUSE_MS <= least and most <= max(frames) + 1
        assert "present" in panel.stages()  # only the longest have a row


def test_hitch_is_marked_at_its_frame_and_named_with_the_limit(tmp_path):
    run = show(tmp_path, "gl", frames=9, pause_ms=PAUSE_MS, hitch=3, hitch_ms=1500)
    panel = run.snapshot().panel()
    bars = panel.bars()
    with tolerance():
        assert re.fullmatch(r"hitch 15\d\d ms waiting [01] s ago", panel.line(HITCH_Y))
        assert panel.line(LIMIT_Y) == "waits outside the API"
        assert bars[2] == "hitch" and bars.count("frame") >= 5


def test_stage_from_a_rule_is_marked_as_sampled_and_its_name_is_cut_to_fit(tmp_path):
    rules = tmp_path / "rules.ini"
    rules.write_text("[caf\u00e9 %s and a long rest]\nmatch = *nanosleep*\n", encoding="utf-8")
    run = show(tmp_path, "gl", "--sample", "main", "--stages", rules, "--interval", "0.25", "--log",
               "off", frames=8, pause_ms=PAUSE_MS)
    stages, name = run.snapshot().panel().stages(), "~caf? %s and a lo"
    with tolerance():
        assert any(shown.startswith("~") for shown in stages), "no sample has reached the panel"
    least, mean, most = stages[name]
    assert least == most == "-"
    with tolerance():
        assert float(mean) > PAUSE_MS / 10


@pytest.mark.parametrize("api", APIS)
def test_gpu_time_that_is_not_measured_is_not_shown_as_zero(tmp_path, api):
    panel = show(tmp_path, api, "--gpu", "off", frames=3, pause_ms=PAUSE_MS).snapshot().panel()
    assert panel.line(63).endswith("ms GPU not timed")


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("corner, left, top", [
    ("top-right", 640 - 2 * WIDTH - 8, 8), ("bottom-left", 8, 480 - 2 * HEIGHT - 8)])
def test_corner_and_scale_are_settings(tmp_path, api, corner, left, top):
    show(tmp_path, api, "--hud-corner", corner, "--hud-scale", "2").snapshot().panel(left, top, 2)


@pytest.mark.parametrize("api", APIS)
def test_compact_panel_has_two_lines_and_fits_a_low_window(tmp_path, api):
    run = show(tmp_path, api, "--hud-layout", "compact", "--hud-corner", "bottom-right",
               "--hud-scale", "2", "--hud-opacity", "0", height=100, frames=1)
    panel = run.snapshot().panel(640 - 2 * WIDTH - 8, 100 - 2 * COMPACT_HEIGHT - 8, 2,
                                 COMPACT_HEIGHT, opacity=0)
    assert [panel.line(4), panel.line(14)] == ["- fps limit unknown", "no recent hitch"]


@pytest.mark.parametrize("api", APIS)
def test_panel_follows_a_resize(tmp_path, api):
    run = show(tmp_path, api, "--hud-corner", "bottom-right", frames=6, resize=3, new_width=1280,
               new_height=720)
    run.snapshot().panel(1280 - 2 * WIDTH - 8, 720 - 2 * HEIGHT - 8, 2)


@pytest.mark.parametrize("api", APIS)
def test_small_surface_gets_one_message_and_is_profiled(tmp_path, api):
    run = show(tmp_path, api, width=WIDTH - 1)
    run.snapshot().assert_untouched()
    [refusal] = run.refusals()
    assert f"smaller than {WIDTH}x{HEIGHT}" in refusal
    assert run.report["frames"]["count"] == 4


@pytest.mark.parametrize("api", APIS)
def test_panel_counts_as_own_cost_and_not_as_the_programs_work(tmp_path, api):
    def counts(run):
        calls = {name: call["count"] for name, call in run.report["calls"].items()}
        return calls, run.passes(), run.report["gpu"]["dropped"]

    without = counts(show(tmp_path, api, hud=False, frames=20))
    for opacity in "100", "50":
        run = show(tmp_path, api, "--hud-opacity", opacity, frames=20)
        assert counts(run) == without
        assert run.report["overhead"]["hud_ms"] > 0 and run.report["overhead"]["hud_gpu_ms"] > 0
