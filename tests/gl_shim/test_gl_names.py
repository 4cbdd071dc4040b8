"""The names of GL's spans are cached, and stay right. The cases are in cases_names.c."""
import pytest

from gl_support import PROGRAMS, profile_case


@pytest.mark.parametrize("case", ["shared_objects_change", "shared_objects_change_elsewhere"])
def test_names_follow_changes_to_shared_objects(tmp_path, case):
    # Only the context that uses a program knows that deleting it leaves it at work.
    after_deletion = "dispatch" if case.endswith("elsewhere") else "blur"
    expected = {
        "framebuffer 1": 4, "8x8 RGBA8": 2, "16x16 RGBA8": 2, "16x16 RGB8": 2,
        "16x16 RGB8+DEPTH_COMPONENT16": 2, "16x16 RGB8+DEPTH_COMPONENT24": 2, "depth": 4,
        "colour": 2, "renamed": 2, "16x16 DEPTH_COMPONENT24": 2,
        "dispatch": 1, "blur": 2, "sharpen": 1}
    expected[after_deletion] += 1
    assert profile_case(tmp_path, case, "core").passes() == expected


def test_names_follow_changes_to_the_contexts_own_state(tmp_path):
    assert profile_case(tmp_path, "own_objects_change").passes() == {
        "96x80 window": 2, "200x100 window": 2, "32x32 RGBA": 2, "16x16 RG8": 2, "8x8 RG8": 4,
        "first label": 2, "first group": 2, "second label": 2, "second group": 2}


def test_usual_pass_takes_no_lock(tmp_path):
    run = profile_case(tmp_path, "usual_passes", "core",
                       env={"LD_PRELOAD": PROGRAMS / "libgl_counted_locks.so"})
    first, *later = map(int, run.stdout.split())
    assert first > 0
    assert later == [0, 0, 0]
    assert run.passes() == {"96x80 window": 4, "8x8 RGBA": 4, "labelled": 4, "group": 12}
