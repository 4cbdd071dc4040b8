"""The lint step for the architecture finds each kind of breach."""
import pytest

from harness import ROOT, execute

SOUND = {
    "common/os/lock.h": "<stdbool.h>",
    "common/os/linux/lock.c": '"common/os/lock.h" <pthread.h>',
    "runtime/calls/thread.h": '"common/os/lock.h"',
    "runtime/recorder/ticker.c": '"runtime/calls/thread.h" "sampler/interface.h"',
}


def check(folder, files, status):
    for path, headers in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("".join(f"#include {each}\n" for each in headers.split()))
    return execute(ROOT / "scripts/check_includes.py", folder, status=status).stderr


def test_a_sound_tree_passes(tmp_path):
    assert check(tmp_path, SOUND, 0) == ""


@pytest.mark.parametrize("files, message", [
    ({"runtime/calls/a.c": '"runtime/recorder/ticker.h"'}, "runtime/calls may not include"),
    ({"layer/a.c": '"gl_shim/a.h"'}, "layer may not include"),
    ({"layer/a.c": '"common/stacks/a.h"'}, "layer may not include"),
    ({"runtime/recorder/a.c": '"sampler/a.h"'}, "runtime/recorder may not include"),
    ({"analysis/model/a.c": '"analysis/profile.h"'}, "analysis/model may not include"),
    ({"cli/a.c": "<unistd.h>"}, "<unistd.h> belongs behind common/os"),
    ({"cli/a.c": '"common/os/linux/procfs.h"'}, "one system's back ends"),
    ({"runtime/new/a.c": ""}, "not listed"),
    ({"cli/a.c": '"cli/b.h"', "cli/b.c": '"cli/a.h"'}, "a circle of modules"),
])
def test_a_breach_is_named(tmp_path, files, message):
    [line] = check(tmp_path, SOUND | files, 1).splitlines()
    assert message in line
