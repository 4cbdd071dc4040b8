import subprocess
import zipfile

import pytest

from harness import FIXED_ADDRESSES, ROOT, environment
from windows_support import Wine


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    [archive] = (ROOT / "build-package").glob("drawprof-*-windows-x86_64.zip")
    folder = tmp_path_factory.mktemp("zip") / "Programme für 日本"
    zipfile.ZipFile(archive).extractall(folder)
    return folder / archive.stem


@pytest.fixture(scope="session")
def prefix(tmp_path_factory, xvfb):
    folder = tmp_path_factory.mktemp("wine")
    # Without the debugger a crash ends the program. Khronos's loader takes the place of Wine's.
    variables = {"WINEPREFIX": folder, "WINEDEBUG": "-all", "DISPLAY": xvfb, "LC_ALL": "C.UTF-8",
                 "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml=d;vulkan-1=n",
                 "XDG_RUNTIME_DIR": folder}
    for command in ["wineserver", "--persistent"], [*FIXED_ADDRESSES, "wineboot", "--init"]:
        subprocess.run(command, env=environment(**variables), check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    (folder / "drive_c/windows/system32/vulkan-1.dll").unlink()
    yield variables
    subprocess.run(["wineserver", "--kill"], env=environment(**variables))


@pytest.fixture
def wine(prefix, installation, tmp_path):
    folder = tmp_path / "папка 2"
    folder.mkdir()
    return Wine(prefix, installation, folder)
