"""Another thread may close a library while the shim looks at it."""
import pytest

from gl_support import PROGRAMS
from harness import LIBRARY, execute

EXPIRING_PATHS = PROGRAMS / "libgl_expiring_paths.so"


@pytest.mark.parametrize("case", ["export_with_nothing_below", "local_then_global", "plugin_scope",
                                  "closed_library", "two_implementations"])
def test_path_of_a_library_is_not_used_after_the_linkers_lock(case):
    execute(PROGRAMS / "gl_look_ups", case, env={"LD_PRELOAD": f"{LIBRARY}:{EXPIRING_PATHS}"})


@pytest.mark.parametrize("closed", ["earlier", "provider"])
def test_search_of_all_libraries_survives_a_dlclose(closed):
    execute(PROGRAMS / "gl_unloading", closed, PROGRAMS / "libgl_dlsym_hook.so",
            PROGRAMS / "libfake_gles.so", env={"LD_PRELOAD": LIBRARY})
