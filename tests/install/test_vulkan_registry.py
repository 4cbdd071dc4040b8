"""The layer against the Vulkan 1.4 headers that scripts/package builds with."""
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
}
# Not yet in the first registries of 1.4.
LATER_STAGES = {"vkWaitForPresent2KHR": "wait", "vkCmdEndRendering2KHR": "targets"}


@pytest.fixture(scope="module")
def prefix():
    result = execute(ROOT / "scripts/vulkan-headers", status=None)
    if result.returncode:
        pytest.skip(result.stderr)
    return Path(result.stdout.strip())


@pytest.fixture(scope="module")
def generated(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build") / "layer/generated"
    execute(sys.executable, "-B", ROOT / "layer/gen/vulkan_wrappers.py",
            prefix / "share/vulkan/registry/vk.xml", folder,
            env={"PYTHONPATH": ROOT / "common/capture"})
    return folder


def test_current_commands_have_their_stages(generated):
    known = (generated / "dispatch.h").read_text()
    stages = dict(re.findall(r'"(vk\w+)".*\bSTAGE_(\w+)', (generated / "wrappers.c").read_text()))
    expected = STAGES | {name: stage for name, stage in LATER_STAGES.items() if name in known}
    assert {name: stages.get(name, "none").lower() for name in expected} == expected


def test_the_layer_compiles(prefix, generated):
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    [entry] = [each for each in entries if each["file"].endswith("layer/dispatch/entry.c")]
    flags = [word for word in shlex.split(entry["command"]) if re.match("-[DIW]|-std", word)]
    execute("cc", "-fsyntax-only", f"-I{generated.parent.parent}", "-isystem", prefix / "include",
            *flags, *generated.glob("*.c"), *(ROOT / "layer").rglob("*.c"))
