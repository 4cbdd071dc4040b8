"""The demo is a valid program, and shows a profiler what it is meant to show."""
import pytest

from harness import BUILD, execute, profile
from vulkan_support import fake_driver, lavapipe, validation

DEMO = BUILD / "bin" / "drawprof-demo"
FRAMES = 4
DRAWS_PER_FRAME = 46 * 46 + 3


@pytest.mark.parametrize("headless", [False, True], ids=["surface", "headless"])
@pytest.mark.parametrize("api", ["vulkan", "gl"])
def test_both_back_ends_do_the_same_work(tmp_path, request, api, headless):
    if not headless:
        request.getfixturevalue("display")
    run = profile(tmp_path, DEMO, "--api", api, "--frames", FRAMES, *["--headless"] * headless,
                  env=lavapipe() | validation() if api == "vulkan" else {})
    assert run.stdout == ""
    assert run.report["apis"] == [api]
    assert run.thread("GPU thread")["stages"]["draw"]["count"] == FRAMES * DRAWS_PER_FRAME
    assert run.passes()["sky"] == run.passes()["scanout"] == FRAMES <= run.passes()["scene"]
    assert run.report["stages"]["upload"]["bytes"] == 4 * (1024**2 + (4 + 2 * FRAMES) * 32**2)
    if not headless:
        assert run.report["frames"]["count"] == FRAMES


@pytest.mark.parametrize("arguments, status, words", [
    (["--api", "metal"], 2, "vulkan or gl"),
    (["--frames", "many"], 2, "a number"),
    (["--frames", "1"], 1, "--headless"),
])
def test_what_it_cannot_do_is_explained(arguments, status, words):
    assert words in execute(DEMO, *arguments, status=status).stderr


def test_a_command_that_the_driver_lacks_is_named():
    result = execute(DEMO, "--api", "vulkan", "--headless", env=fake_driver(), status=1)
    assert "driver lacks vk" in result.stderr
