"""The drivers to run on, drawprof, and the tools to compare it with."""
import os
import platform
import shutil
from pathlib import Path

from bench.measure import Bench, BenchError, Variant, paragraph, parameters

CAPTURE = "run.dprof"
LIBRARY = "lib*/**/drawprof/libdrawprof.so"
FLOOR = parameters(zone=1)
CLOCK_ZONE = parameters(zone=2)
SOFTWARE_GL = Variant({"LIBGL_ALWAYS_SOFTWARE": "1"})
VULKAN_DATA = Path("/usr/share/vulkan")


def lavapipe() -> Variant:
    manifests = sorted(VULKAN_DATA.glob("icd.d/lvp_icd*.json"),
                       key=lambda path: platform.machine() not in path.name)
    if not manifests:
        raise BenchError("lavapipe is not installed")
    return Variant({"VK_ICD_FILENAMES": str(manifests[0])})


def fake_driver(bench: Bench) -> Variant:
    """Its calls cost next to nothing, and its GPU takes no CPU from the program."""
    return Variant({"VK_ICD_FILENAMES": str(bench.build / "tests/fake_driver/fake_driver.json")})


def library(bench: Bench) -> Path:
    return next(bench.build.glob(LIBRARY))


def installed(bench: Bench) -> Variant:
    others = os.environ.get("XDG_DATA_DIRS", "/usr/local/share:/usr/share")
    return Variant({"XDG_DATA_DIRS": f"{bench.build / 'share'}:{others}"})


def drawprof(bench: Bench, **settings: str) -> Variant:
    """As under `drawprof run`, but without the report at the end."""
    env = {f"DRAWPROF_{name.upper()}": value for name, value in settings.items()}
    env |= {"DRAWPROF": "1", "DRAWPROF_OUT": str(bench.folder / CAPTURE),
            "LD_PRELOAD": str(library(bench))}
    return installed(bench) | Variant(env, leaves=CAPTURE)


def present(candidates: dict[str, tuple[bool, Variant]]) -> dict[str, Variant]:
    """Those that are installed. Names the others."""
    missing = [name for name, (exists, _) in candidates.items() if not exists]
    if missing:
        paragraph(f"Not installed, so left out: {', '.join(missing)}.")
    return {name: variant for name, (exists, variant) in candidates.items() if exists}


def program_peer(*words: str, leaves: str = "") -> tuple[bool, Variant]:
    return shutil.which(words[0]) is not None, Variant(before=words, leaves=leaves or None)


def layer_peer(manifest: str, variant: Variant) -> tuple[bool, Variant]:
    return (VULKAN_DATA / "explicit_layer.d" / manifest).exists(), variant


def vulkan_peers() -> dict[str, Variant]:
    return present({
        "Mesa overlay (counts only)": layer_peer("VkLayer_MESA_overlay.json", Variant(
            {"VK_INSTANCE_LAYERS": "VK_LAYER_MESA_overlay"})),
        "MangoHud (sees no draw)": program_peer("mangohud"),
        "gfxreconstruct": layer_peer("VkLayer_gfxreconstruct.json", Variant(
            {"VK_INSTANCE_LAYERS": "VK_LAYER_LUNARG_gfxreconstruct",
             "GFXRECON_CAPTURE_FILE": "run.gfxr", "GFXRECON_CAPTURE_FILE_TIMESTAMP": "false"},
            leaves="run.gfxr")),
    })


def gl_peers() -> dict[str, Variant]:
    return present({
        "MangoHud (sees no draw)": program_peer("mangohud", "--dlsym"),
        "apitrace": program_peer("apitrace", "trace", "-o", "run.trace", leaves="run.trace"),
    })
