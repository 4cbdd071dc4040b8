"""Devices, contexts and threads come and go in thousands, and nothing is lost or left behind."""
import pytest

from stress_support import scaled, stress


def test_a_thousand_lives_of_instances_devices_and_contexts(tmp_path):
    lives = scaled(1000)
    run = stress(tmp_path, "cycles", lives, settings={"gpu": "draw", "interval": 1})
    assert run.calls("vkCmdDraw") == run.calls("glDrawArrays") == lives
    assert run.passes()["vulkan life"] == run.passes()["gl life"] == lives
    assert run.report["frames"]["count"] == lives and run.report["complete"]
    assert run.report["functions"]


@pytest.mark.parametrize("source, count", [("perf", scaled(10_000)), ("timer", scaled(1000))])
def test_thousands_of_brief_threads(tmp_path, source, count):
    run = stress(tmp_path, "threads", count,
                 settings={"sample_source": source, "log": "off", "interval": 1})
    assert run.calls("vkCmdDraw") == run.calls("glDrawArrays") == count / 2
    assert run.passes()["vulkan thread"] == count / 2
    # After the first 1,024 threads, brief ones share rows.
    rows = sum(thread["name"] == "brief" for thread in run.report["threads"])
    assert min(count, 1000) <= rows < 5000
    assert run.report["complete"]
