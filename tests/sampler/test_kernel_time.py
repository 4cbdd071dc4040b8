"""Time in the kernel lies under the code that caused it, and an estimate of that is marked."""
import re
from pathlib import Path

import pytest

from harness import DRAWPROF, drawprof, execute, tolerance
from sampler_support import PROGRAM, SampledRun, parse_folded, require_source, sample, time_under

EXACT, ESTIMATED = "[kernel]", "[kernel, estimated]"
CAP_SYS_ADMIN, CAP_PERFMON = 21, 38


def may_sample_kernel(with_capabilities):
    status = Path("/proc/self/status").read_text()
    in_first_namespace = Path("/proc/self/uid_map").read_text().split()[2] == "4294967295"
    capabilities = int(re.search(r"CapEff:\s*(\w+)", status)[1], 16)
    is_capable = in_first_namespace and capabilities & (1 << CAP_SYS_ADMIN | 1 << CAP_PERFMON)
    level = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
    return level <= 1 or bool(with_capabilities and is_capable)


def run_scenario(folder, with_capabilities):
    require_source("perf")
    rules = folder / "rules.ini"
    rules.write_text("[memory]\nmatch = touch_pages\n[loading]\nmatch = load_level\n")
    settings = ["--stages", rules, "--sample-out", folder / "out", "--stall-ms", 20]
    if not with_capabilities:
        return sample(folder, "kernel", settings=settings)
    result = execute(DRAWPROF, "run", "-o", folder / "run.dprof", *settings, "--", PROGRAM,
                     "kernel")
    return SampledRun(folder / "run.dprof", result.stdout, result.stderr)


@pytest.mark.parametrize("with_capabilities", [True, False])
def test_each_way_into_the_kernel_is_charged_to_its_caller(tmp_path, with_capabilities):
    run = run_scenario(tmp_path, with_capabilities)
    is_exact = may_sample_kernel(with_capabilities)
    marker = EXACT if is_exact else ESTIMATED
    truth, stacks = run.measured, run.stacks
    live = parse_folded((tmp_path / "out.folded").read_text())
    text = drawprof("report", run.capture, "--all").stdout

    assert all(name not in stack[:-1] for stack, _ in stacks for name in (EXACT, ESTIMATED))
    assert is_exact or time_under(stacks, "main", EXACT) == 0
    assert time_under(live) == pytest.approx(time_under(stacks))
    toucher = run.function("touch_pages")
    assert toucher["kernel_ms"] <= toucher["self_running_ms"]
    assert is_exact or "~ estimated" in text and re.search(r"touch_pages .* ~\d", text)
    with tolerance():
        for tree in (stacks, live):
            assert time_under(tree, "touch_pages", marker) > 0.6 * truth["touch_pages"]
            assert time_under(tree, "run_guest_code", marker) > 0.4 * truth["run_guest_code"]
            assert time_under(tree, "load_level", marker) > 0.8 * truth["read_file"]
        for name in ("touch_pages", "call_often", "compute"):
            assert time_under(stacks, name) == pytest.approx(truth[name], rel=0.2)
        # One long call has no sample near it, and the functions next to it are not to blame.
        assert time_under(stacks, "parse_header") + time_under(stacks, "parse_body") < 20
        assert not is_exact or time_under(stacks, "read_file", EXACT) > 0.8 * truth["read_file"]
        assert not is_exact or time_under(stacks, "patch_access", EXACT) > 0
        assert toucher["kernel_estimated_ms"] / toucher["kernel_ms"] == pytest.approx(
            0 if is_exact else 1, abs=0.1)

        stages = run.report["threads"][0]["stages"]
        assert stages["memory"]["ms"] > 0.8 * truth["touch_pages"]
        assert stages["loading"]["ms"] > 0.8 * truth["read_file"]
        assert f"{marker} < touch_pages" in run.stderr
