"""Plays `flatpak`: `run [OPTIONS] APP ARGS` hides what is not shared, and runs ARGS.

Of the host's variables it drops those that flatpak drops.
"""
import os
import re
import sys
from itertools import takewhile
from pathlib import Path

from container_support import container

command, *words = sys.argv[1:]
if command == "info":
    sys.exit()
assert command == "run", "any other command could change something for good"

options = list(takewhile(lambda word: word.startswith("-"), words))
shared = [re.sub(r"\\(.)", r"\1", found[1]) for option in options
          if (found := re.fullmatch(r"--filesystem=((?:[^:\\]|\\.)*):r[ow]", option))]
assert all(os.path.exists(path) and "/../" not in path for path in shared), shared
given = [option.removeprefix("--env=") for option in options if option.startswith("--env=")]
for name in ["LD_PRELOAD", "LD_LIBRARY_PATH", "XDG_DATA_DIRS", "VK_ADD_LAYER_PATH"]:
    os.environ.pop(name, None)
os.environ["XDG_STATE_HOME"] = "/tmp/state-of-the-app"
sandbox = container(Path(sys.argv[0]).parent, *filter(os.path.isdir, shared))
os.execvp(sandbox[0], [*sandbox, "env", *given, *words[len(options) + 1:]])
