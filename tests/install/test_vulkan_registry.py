"""The layer against the Vulkan headers that scripts/package builds with: 1.4, if it can."""
import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from harness import BUILD, ROOT, execute

STAGES = {
    "vkCmdBindDescriptorSets2KHR": "descriptors", "vkCmdPushConstants2KHR": "constants",
    "vkCmdBindIndexBuffer2KHR": "buffers", "vkCmdPushDescriptorSet": "descriptors",
    "vkCreateShadersEXT": "compile", "vkCopyMemoryToImageEXT": "upload",
    "vkLatencySleepNV": "wait", "vkAntiLagUpdateAMD": "wait",
    "vkWaitForPresent2KHR": "wait", "vkCmdEndRendering2KHR": "targets", "vkCmdDraw": "draw",
}


@pytest.fixture(scope="module")
def prefix():
    result = execute(ROOT / "scripts/vulkan-headers", status=None)
    return Path("/usr" if result.returncode else result.stdout.strip())


@pytest.fixture(scope="module")
def generated(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build") / "layer/generated"
    execute(sys.executable, "-B", ROOT / "layer/gen/vulkan_wrappers.py",
            prefix / "share/vulkan/registry/vk.xml", folder,
            env={"PYTHONPATH": ROOT / "common/capture"})
    return folder


def test_current_commands_have_their_stages():
    script = ("import sys, stages, vulkan_commands\n"
              "for name in sys.argv[1:]: print(stages.stage_of(name, vulkan_commands.STAGES))")
    found = execute(sys.executable, "-B", "-c", script, *STAGES,
                    env={"PYTHONPATH": f"{ROOT}/common/capture:{ROOT}/layer/gen"}).stdout
    assert dict(zip(STAGES, found.split())) == STAGES


def test_those_that_the_registry_has_are_wrapped(generated):
    known = (generated / "dispatch.h").read_text()
    stages = dict(re.findall(r'"(vk\w+)".*\bSTAGE_(\w+)', (generated / "wrappers.c").read_text()))
    expected = {name: stage for name, stage in STAGES.items() if re.search(rf"{name}\b", known)}
    assert "vkCmdDraw" in expected
    assert {name: stages.get(name, "none").lower() for name in expected} == expected


def test_the_layer_compiles(prefix, generated):
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    [entry] = [each for each in entries if each["file"].endswith("layer/dispatch/entry.c")]
    flags = [word for word in shlex.split(entry["command"]) if re.match("-[DIW]|-std", word)]
    execute("cc", "-fsyntax-only", f"-I{generated.parent.parent}", "-isystem", prefix / "include",
            *flags, *generated.glob("*.c"), *(ROOT / "layer").rglob("*.c"))
