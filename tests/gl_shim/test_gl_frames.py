"""What ends a frame in GL, and what counts as its work. The programs are in frames.c."""
import re

import pytest

from gl_support import NO_SAMPLES, PROGRAMS, profile_case, warnings
from harness import execute, profile
from vulkan_support import Dump, Surface

FRAMES, DRAWS = 30, 20


def record(folder, case, *settings):
    return profile(folder, PROGRAMS / "gl_frames", case, settings=(*NO_SAMPLES, *settings))


@pytest.mark.parametrize("gpu", ["pass", "off"])
def test_a_toolbar_ends_no_frame_while_the_game_stands_still(tmp_path, display, gpu):
    run = record(tmp_path, "toolbar", "--gpu", gpu)
    assert run.report["frames"]["count"] == FRAMES
    game, toolbar = Dump(run.capture).surfaces
    assert game[:3] == (160, 120, FRAMES) and toolbar[:3] == (48, 16, 100)


def test_draws_count_for_the_window_that_was_current(tmp_path, display):
    run = record(tmp_path, "one_context")
    game, other = Dump(run.capture).surfaces
    assert game[:3] == (160, 120, FRAMES) and other[:3] == (200, 150, 2 * (FRAMES - 1))
    assert game.frames >= FRAMES - 2 and other.frames <= 2


def test_a_window_that_is_made_again_loses_no_frame(tmp_path, display):
    run = record(tmp_path, "made_again")
    assert Dump(run.capture).surfaces == [Surface(160, 120, 15, 15), Surface(64, 48, 15, 15)]


def test_the_size_follows_a_resize_without_a_request_for_each_frame(tmp_path, display):
    run = record(tmp_path, "resized")
    assert Dump(run.capture).surfaces == [Surface(200, 100, FRAMES, FRAMES)]
    assert run.stdout == execute(PROGRAMS / "gl_frames", "resized").stdout


def test_an_egl_surface_has_its_size(tmp_path):
    assert Dump(profile_case(tmp_path, "plain_frames").capture).surfaces == [Surface(96, 80, 3, 3)]


@pytest.mark.parametrize("case, frame_end, frames, note", [
    ("single_buffer", "auto", FRAMES, "flushes of the front buffer"),
    ("front_buffer", "auto", FRAMES, "flushes of the front buffer"),
    ("front_buffer", "present", 0, None),
    ("back_buffer", "auto", 0, None),
    ("back_buffer", "flush", FRAMES, "--frame-end flush"),
    ("back_buffer", "submit", FRAMES, "--frame-end submit"),
    ("flushes_and_swaps", "auto", FRAMES, None),
    ("flushes_and_swaps", "flush", 2 * (FRAMES - 1), "--frame-end flush"),
    ("read_back", "flush", 0, None),
    ("read_back", "submit", FRAMES, "--frame-end submit"),
])
def test_frame_end(tmp_path, display, case, frame_end, frames, note):
    run = record(tmp_path, case, "--frame-end", frame_end)
    assert run.report["frames"]["count"] == frames
    notes = re.findall("Frames end at.*", warnings(run))
    assert [note in each for each in notes] == [True] * bool(note)


@pytest.mark.parametrize("zones", ["exact", "light"])
def test_a_multi_draw_counts_its_draws(tmp_path, display, zones):
    run = record(tmp_path, "multi_draws", "--zones", zones, "--interval", "100")
    assert Dump(run.capture).called_draws == [5 + 3 + 4 + 1] * FRAMES
    assert run.calls("glMultiDrawArrays") == FRAMES
    [(draws, presents)] = zip(re.findall(r"\| draw [\d.]+ ms \((\d+)/s\) \|", run.stderr),
                              re.findall(r"\| present [\d.]+ ms \((\d+)/s\)", run.stderr))
    assert int(draws) == pytest.approx(13 * int(presents), abs=7)


def test_beside_vulkan_a_frame_keeps_its_gl_draws(tmp_path):
    run = profile_case(tmp_path, "with_vulkan", "core")
    assert [work.draws for work in Dump(run.capture).work] == [1, 1, 1]


def test_allocating_is_no_upload(tmp_path, display):
    run = record(tmp_path, "allocations")
    upload = run.report["stages"]["upload"]
    assert (upload["count"], upload["bytes"]) == (2, 100 + 64)
    for command in ["glBufferData", "glBufferStorage", "glTexImage2D"]:
        allocation = run.report["calls"][f"{command} (no data)"]
        assert (allocation["count"], allocation["stage"]) == (1, "resources")
