"""Keys that are typed on an X server reach drawprof, and whoever has the focus as well."""
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import BUILD, DRAWPROF, TIMEOUT_S, drawprof, environment, report, tolerance
from hud_support import PROGRAMS, Shown
from vulkan_support import lavapipe, validation
from x11_support import Server, User

HOST = BUILD / "tests/runtime/runtime-host"
MARK, PAUSE, PANEL = (("Control_L", "Shift_L", key) for key in ("End", "Pause", "Home"))
NOTICE_Y = 38


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    server = Server(tmp_path_factory.mktemp("x11"))
    yield server
    server.stop()


@pytest.fixture
def user(server: Server) -> Iterator[User]:
    user = User(server)
    yield user
    user.leave()


def key_thread(pid: int) -> Path:
    deadline = time.monotonic() + TIMEOUT_S
    while time.monotonic() < deadline:
        for task in Path(f"/proc/{pid}/task").iterdir():
            if (task / "comm").read_text() == "drawprof-keys\n":
                return task
        time.sleep(0.01)
    raise TimeoutError


class Game:
    """Has shown two frames, and shows the rest when the `with` ends."""
    result: Shown

    def __init__(self, user: User, pid: int) -> None:
        self.user, self.thread = user, key_thread(pid)
        self.settle()

    def thread_state(self) -> list[str]:
        return [line for line in (self.thread / "status").read_text().splitlines()
                if line.startswith(("State", "voluntary"))]

    def settle(self, seconds: float = 0.03) -> int:
        """Waits until the thread sleeps with no answer to come. Returns how often it had not."""
        for tries in range(1000):
            before = self.thread_state()
            self.user.sync()
            time.sleep(seconds)
            self.user.sync()
            if self.thread_state() == before and "sleeping" in before[0]:
                return tries
        raise TimeoutError

    def press(self, *keys: str) -> None:
        self.user.press(*keys)
        self.settle()


@contextmanager
def play(folder: Path, server: Server, user: User, api: str, *settings: str,
         **options: int) -> Iterator[Game]:
    capture = folder / "run.dprof"
    words = [f"{name}={value}" for name, value in ({"gate": 2} | options).items()]
    with subprocess.Popen(
            [DRAWPROF, "run", "-o", capture, "--sample", "off", *settings,
             PROGRAMS / f"hud-{api}", *words], cwd=folder, text=True,
            env=environment(**lavapipe(), **validation(), **server.variables),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout
        waiting = next(line for line in run.stdout if line.startswith("= waiting"))
        game = Game(user, int(waiting.split()[2]))
        yield game
        stdout, stderr = run.communicate(timeout=TIMEOUT_S)
    assert run.returncode == 0, stderr
    game.result = Shown(capture, stdout, stderr)
    game.result.assert_no_messages()


def test_a_mark_needs_its_modifiers_and_the_focus_and_shows_a_hidden_panel(
        tmp_path: Path, server: Server, user: User) -> None:
    with play(tmp_path, server, user, "gl", "--hotkeys", "on", "--hud-key", "off") as game:
        assert game.settle(0.3) == 0, "the thread woke without a key"
        for keys in ("End",), ("Control_L", "End"), PANEL:
            game.press(*keys)
        user.focus_own_window()
        game.press(*MARK)
        user.focus_under_pointer()
        game.press("Alt_L", *MARK)
    assert [mark["text"] for mark in game.result.report["marks"]] == ["mark 1"]
    with tolerance():
        assert game.result.snapshot().panel().line(NOTICE_Y) == "marked: mark 1"


def test_global_keys_act_under_a_grab_and_are_not_taken_away(
        tmp_path: Path, server: Server, user: User) -> None:
    with play(tmp_path, server, user, "vulkan", "--hud", "--hotkeys", "global", "--mark-key", "m",
              "--hud-key", "Super+M") as game:
        user.focus_own_window()
        game.press("m")
        user.grab_keyboard()
        game.press("m")
        game.press("Super_L", "m")
        assert user.presses_received() == 4
    assert len(game.result.report["marks"]) == 2
    assert game.result.refusals() == []


def test_a_pause_stays_on_the_panel(tmp_path: Path, server: Server, user: User) -> None:
    with play(tmp_path, server, user, "gl", "--hud", hitch=3, hitch_ms=2200) as game:
        game.press(*PAUSE)
    assert game.result.snapshot().panel().line(NOTICE_Y) == "paused"


def test_the_panel_is_hidden_by_its_key(tmp_path: Path, server: Server, user: User) -> None:
    with play(tmp_path, server, user, "vulkan", "--hud") as game:
        game.press(*MARK)
        game.press(*PANEL)
    game.result.snapshot().assert_untouched()


@pytest.mark.parametrize("setting, options, refusals", [
    ("--hud-hidden", {}, 0),
    ("--hotkeys=on", {"copied_to": 1}, 0),
    ("--hotkeys=on", {"resize": 3, "new_width": 600, "new_height": 400, "frames": 6}, 1),
])
def test_vulkan_gets_the_panel_at_run_time_as_soon_as_its_swapchain_allows(
        tmp_path: Path, server: Server, user: User, setting: str, options: dict[str, int],
        refusals: int) -> None:
    with play(tmp_path, server, user, "vulkan", setting, **options) as game:
        game.press(*PANEL)
    assert game.result.snapshot().panel().bars()
    assert ["--hud-hidden" in each for each in game.result.refusals()] == [True] * refusals


def test_a_server_that_hangs_or_dies_does_not_harm_the_program(tmp_path: Path) -> None:
    server = Server(tmp_path)
    variables = server.variables | {"DRAWPROF_HOTKEYS": "on", "DRAWPROF_OUT": tmp_path / "a.dprof"}
    try:
        server.process.send_signal(signal.SIGSTOP)
        # Here the process ends only once all of drawprof's threads have.
        assert "hotkeys" not in drawprof("run", HOST, "main_thread_leaves", env=variables).stderr
        server.process.send_signal(signal.SIGCONT)
        with subprocess.Popen([HOST, "steady", "100000"], stderr=subprocess.PIPE, text=True,
                              env=environment(**variables, DRAWPROF_LOG="off")) as host:
            assert host.stderr
            user = User(server)
            Game(user, host.pid)
            user.leave()
            server.stop()
            assert "the connection to the window system was lost" in host.stderr.readline()
            host.terminate()
        assert host.returncode == -signal.SIGTERM
    finally:
        server.process.send_signal(signal.SIGCONT)
        server.stop()


@pytest.mark.parametrize("variables, cause", [
    ({"DISPLAY": None}, "DISPLAY is not set"),
    ({"XAUTHORITY": "/none"}, "refused the connection"),
    ({"WAYLAND_DISPLAY": "none"}, "does not use XWayland"),
])
def test_without_hotkeys_the_cause_is_told_and_the_run_recorded(
        tmp_path: Path, server: Server, variables: dict[str, str | None], cause: str) -> None:
    capture = tmp_path / "run.dprof"
    run = drawprof("run", "-o", capture, "--hotkeys", "on", HOST, "steady", 300,
                   env=server.variables | variables)
    assert report(capture)["frames"]["count"] == 30
    with tolerance():
        assert cause in run.stderr
