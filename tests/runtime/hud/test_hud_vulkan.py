"""The panel on Vulkan swapchains, under validation or on the fake driver."""
import subprocess

import pytest

from hud_support import show
from vulkan_support import fake_driver, validation

pytestmark = pytest.mark.usefixtures("display")
B8G8R8A8_UNORM, B8G8R8A8_SRGB, A2R10G10B10_UNORM, B10G11R11_UFLOAT = 44, 50, 58, 122
PROTECTED, SHARED_CONTINUOUS_REFRESH = 2, 1000111001
COMPUTE, TRANSFER, UNTIMED = 1, 2, 3


def show_validated(folder, *settings, env=None, **options):
    run = show(folder, "vulkan", *settings, env=validation() | (env or {}), **options)
    run.assert_no_messages()
    run.assert_exact_calls()
    assert not run.refusals()
    return run


def show_on_fake(folder, config=None, **options):
    run = show(folder, "vulkan", env=fake_driver(**config or {}), snapshot=0, **options)
    run.assert_no_messages()
    run.assert_exact_calls()
    return run


@pytest.mark.parametrize("options", [
    {"format": B8G8R8A8_UNORM, "frames": 40}, {"format": B8G8R8A8_SRGB}, {"no_semaphores": 1},
    {"regions": 1}, {"resize": 2, "new_width": 700, "new_height": 500},
    {"width": 100, "resize": 0, "new_width": 700, "new_height": 500}], ids=str)
def test_panel_is_drawn_and_the_rest_is_unchanged(tmp_path, options):
    show_validated(tmp_path, **options).snapshot().panel()


@pytest.mark.parametrize("options", [
    {"format": B8G8R8A8_UNORM, "frames": 20, "resize": 9, "new_width": 700, "new_height": 500},
    {"format": B8G8R8A8_SRGB}], ids=str)
def test_see_through_panel_is_blended_into_the_programs_picture(tmp_path, options):
    run = show_validated(tmp_path, "--hud-opacity", "60", **options)
    panel = run.snapshot().panel(opacity=0.6, linear=options["format"] == B8G8R8A8_SRGB)
    assert "outline" in panel.inks[3]
    assert not run.why_opaque()


def test_queue_that_cannot_draw_gets_an_opaque_panel(tmp_path):
    run = show(tmp_path, "vulkan", "--hud-opacity", "60", env=fake_driver(), snapshot=0,
               family=COMPUTE)
    run.assert_no_messages()
    assert run.why_opaque() == ["the queue that presents it cannot draw."] and not run.refusals()


@pytest.fixture
def deep_display():
    command = "Xvfb -displayfd 1 -screen 0 640x480x30 -nolisten tcp -noreset".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def test_ten_bit_surface_gets_the_same_colours(tmp_path, deep_display):
    """Older lavapipe renders such images, but cannot hand them to the server."""
    run = show_validated(tmp_path, env={"DISPLAY": deep_display}, format=A2R10G10B10_UNORM,
                         frames=8, read_back=1)
    run.snapshot("image", bits=10).panel()


def test_each_swapchain_of_one_present_gets_the_panel(tmp_path):
    run = show_validated(tmp_path, windows=2, frames=10)
    assert run.snapshot().panel().inks == run.snapshot("second").panel().inks


@pytest.mark.parametrize("family, host_reset",
                         [(0, 0), (COMPUTE, 0), (TRANSFER, 0), (TRANSFER, 1), (UNTIMED, 0)])
def test_present_on_any_queue_follows_the_programs_semaphores_and_never_waits(tmp_path, family,
                                                                              host_reset):
    run = show_on_fake(tmp_path, family=family, host_reset=host_reset, held=24)
    assert not run.refusals()
    assert run.report["frames"]["count"] == 4 + 24
    assert ("hud_gpu_ms" in run.report["overhead"]) == (family in (0, COMPUTE))


@pytest.mark.parametrize("options, reason", [
    ({"format": B10G11R11_UFLOAT}, "format"), ({"swapchain_flags": PROTECTED}, "protected"),
    ({"present_mode": SHARED_CONTINUOUS_REFRESH}, "shares")], ids=str)
def test_swapchain_that_cannot_take_the_panel_gets_one_message(tmp_path, options, reason):
    run = show_on_fake(tmp_path, **options)
    [refusal] = run.refusals()
    assert reason in refusal
    assert run.report["frames"]["count"] == 4 and sum(run.passes().values()) == 4


def test_any_call_of_the_panel_may_run_out_of_memory(tmp_path):
    """The program ends itself when the failure is its own. An opaque panel makes fewer calls."""
    refusals = 0
    for call in range(1, 200):
        run = show(tmp_path, "vulkan", "--hud-opacity", "50", env=fake_driver(fail_call=call),
                   snapshot=0, frames=2, status=None)
        assert "violation" not in run.stdout
        if "= failed" not in run.stdout:
            break
        if run.refusals():
            assert "= vkDestroyDevice 1" in run.stdout
            refusals += 1
    assert refusals >= 12
