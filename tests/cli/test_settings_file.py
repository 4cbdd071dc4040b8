"""`run`, the library and `doctor` read one settings file alike."""
import re
from pathlib import Path

from harness import BUILD, drawprof, execute
from vulkan_support import fake_driver

HOST = BUILD / "tests/runtime/runtime-host"
GAME = [HOST, "steady", 20]
DEFAULT_FILE = {"DRAWPROF_SETTINGS": None}


def write(folder: Path, text: str) -> Path:
    file = folder / "config/drawprof/drawprof.ini"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def test_a_game_gets_its_own_section_behind_a_launcher_that_changes_its_home(
        tmp_path: Path) -> None:
    file = write(tmp_path, f"[env]\nout = off\nlog = off\n[Runtime-*]\nout = {tmp_path}/games/\n"
                           "log = game.log\n")
    run = drawprof("run", "env", "XDG_CONFIG_HOME=/none", *GAME, env=DEFAULT_FILE)
    [capture] = (tmp_path / "games").glob("*.dprof")
    assert f"the capture is {capture}" in run.stderr
    assert " per second" in file.with_name("game.log").read_text()


def test_options_win_over_variables_and_those_over_the_file(tmp_path: Path) -> None:
    write(tmp_path, f"[*]\nlog = {tmp_path}/file.log\n")
    variable = DEFAULT_FILE | {"DRAWPROF_LOG": tmp_path / "variable.log"}
    drawprof("run", "--log", tmp_path / "option.log", *GAME, env=variable)
    assert {path.stem for path in tmp_path.glob("*.log")} == {"option"}
    execute(*GAME, env=variable)
    assert {path.stem for path in tmp_path.glob("*.log")} == {"option", "variable"}
    execute(*GAME, env=DEFAULT_FILE)
    assert (tmp_path / "file.log").exists()


def test_an_option_turns_off_a_flag_of_the_file(tmp_path: Path) -> None:
    write(tmp_path, "[*]\nflight = on\n")
    assert "drawprof: runtime-host per" not in drawprof("run", *GAME, env=DEFAULT_FILE).stderr
    assert "drawprof: runtime-host per" in drawprof("run", "--no-flight", *GAME,
                                                    env=DEFAULT_FILE).stderr


def test_a_mistake_is_told_once_and_the_game_starts(tmp_path: Path) -> None:
    file = write(tmp_path, "[*]\nstages = none.ini\n\nkeep = soon\n")
    for run in (execute(*GAME, env=DEFAULT_FILE), drawprof("run", *GAME, env=DEFAULT_FILE),
                drawprof("run", "true", env=DEFAULT_FILE)):
        assert re.findall(rf"^drawprof: {file}:(\d): (\w+): ", run.stderr, re.M) == [
            ("2", "stages"), ("4", "keep")]


def test_programs_that_the_file_leaves_alone_are_recorded_only_by_run(tmp_path: Path) -> None:
    write(tmp_path, "[*]\napi = off\n[glmark2]\napi = all\n")
    probe = [next(BUILD.glob("lib*/**/drawprof/drawprof-probe")), "vulkan", 0]
    layer = fake_driver() | DEFAULT_FILE | {"DRAWPROF": 1, "XDG_DATA_DIRS": BUILD / "share"}
    execute(*probe, env=layer)
    assert not (tmp_path / "state").exists()
    execute(*probe, env=layer | {"DRAWPROF_SETTINGS": "off"})
    assert (tmp_path / "state").exists()
    assert "the capture is" in drawprof("run", *probe, env=fake_driver() | DEFAULT_FILE).stderr

    write(tmp_path, "[*]\napi = off\n[drawprof-probe]\napi = off\n")
    launched = drawprof("run", "env", *probe, env=fake_driver() | DEFAULT_FILE)
    assert "drawprof.ini:4 leaves alone" in " ".join(launched.stderr.split())


def test_vulkan_alone_in_the_file_preloads_nothing(tmp_path: Path) -> None:
    write(tmp_path, "[*]\napi = vulkan\n")
    assert "libdrawprof" not in drawprof("run", "env", env=DEFAULT_FILE).stdout


def test_doctor_says_where_each_setting_comes_from(tmp_path: Path) -> None:
    file = write(tmp_path, "[*]\nflight = on\ngpu = off\nhub = on\n[game*]\nsample-hz = 200\n")
    variables = fake_driver() | DEFAULT_FILE | {
        "__EGL_VENDOR_LIBRARY_FILENAMES": "/none", "DRAWPROF_GPU": "draw"}
    run = drawprof("doctor", "--program", "/opt/Game.exe", env=variables, status=1)
    said = " ".join(run.stdout.split())
    for words in (f"flight = on, from {file}:2", "keep = 300, implied by flight",
                  "gpu = draw, from the environment", f"sample-hz = 200, from {file}:6",
                  f'PROBLEM {file}:4: "hub" is not a setting', "Not ready: 1 problem"):
        assert words in said
