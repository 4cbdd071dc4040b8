"""`drawprof top`, in tmux and as plain text."""
import os
import re
import signal
import subprocess
import time

import pytest

from harness import BUILD, DRAWPROF, drawprof, environment, execute, profile, report
from names_support import stack_of, write_capture
from views_support import assert_harmless, make_capture

PATIENCE_S = 60
UTF8 = {"LC_ALL": "C.UTF-8"}


class Terminal:
    """A tmux server of the test's own, with one pane."""

    def __init__(self, socket):
        self.socket = socket

    def tmux(self, *words, **options):
        return execute("tmux", "-u", "-f", "/dev/null", "-S", self.socket, *words,
                       env=UTF8 | {"TMUX": None, "NO_COLOR": None}, **options).stdout

    def start(self, *arguments, env=()):
        self.tmux("new-session", "-d", "-x", 80, "-y", 24, "sh", "-c",
                  '"$@"; echo "status $?"; read -r _', "sh", "env", *env,
                  DRAWPROF, "top", *arguments)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def expect(self, *patterns, styled=False):
        """Waits for a screen that matches them all."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            screen = self.tmux("capture-pane", "-p", *["-e"] * styled)
            if all(re.search(pattern, screen, re.MULTILINE) for pattern in patterns):
                return screen
            assert time.monotonic() < deadline, f"{patterns} are not on:\n{screen}"
            time.sleep(0.05)


@pytest.fixture
def terminal(tmp_path_factory):
    made = Terminal(tmp_path_factory.mktemp("tmux") / "socket")
    yield made
    made.tmux("kill-server", status=None)


@pytest.fixture
def capture(tmp_path):
    return make_capture(tmp_path / "known")


def test_each_view_shows_the_figures_of_a_second(terminal, capture):
    terminal.start(capture)
    terminal.expect("game +pid 101 +ended +whole run", "q quit")
    terminal.press("Right")
    terminal.expect(r"0\.0 to 1\.0 s", r"fps +frame 10\.0 ms", r"CPU 10\.0 ms.*█.*GPU 5\.00 ms",
                    "[▁-█]{20}", r"draw +██▍ +300 .* 50,000 +6\.00")
    for key, *patterns in [
            ("2", r"vkCmdDraw .* 300 .* 50,000"),
            ("3", r"scene .* 400 ", r"terrain +0+abc0.* 300 .* 40,000"),
            ("4", r"bytes uploaded +409,600", r"vertices +3,000,000"),
            ("5", r"decode_texture +program .* (39|40)\d "),
            ("6", "None so far"), ("Right", r"frame 150: compile +90\.0 +10\.0"),
            ("7", "Nothing"), ("8", r"Path .*\n  Video, in its own code .* \d\.\d\d "),
            ("Tab", "Video +running")]:
        terminal.press(key)
        terminal.expect(*patterns)
    terminal.press("q")
    terminal.expect("status 0")


def test_a_chosen_function_shows_its_callers_and_callees(terminal, tmp_path):
    def second(hash_ms):
        return [(stack_of("main;draw;hash"), hash_ms), (stack_of("main;load;hash;hash;copy"), 100),
                (stack_of("main;load;hash;read"), 50, {"blocked": True}),
                (stack_of("main;draw;hash"), 10, {"thread": 2}),
                (stack_of("main;idle"), 840 - hash_ms, {"blocked": True})]

    terminal.start(write_capture(tmp_path / "stacks", [second(600), second(600), second(300)]))
    terminal.expect("ended")
    terminal.press("Home", "Right", "5")
    terminal.expect(r"1\.0 to 2\.0 s", r"^  hash .* 600 ", "enter callers")
    terminal.press("Enter")
    terminal.expect(r"with all that it calls.*\n  hash .* 750 +700 +50\.0$",
                    r"Called from.*\n  draw .* 600 +600 +0\n  load .* 150 +100 +50\.0$",
                    r"Calls.*\n  \(its own code\) .* 600 .*\n  copy .* 100 .*\n  read .* 50\.0$")
    terminal.press("Right")
    terminal.expect(r"calls.*\n  hash .* 450 +400 ")
    terminal.press("Down", "Enter")
    terminal.expect(r"calls.*\n  load .* 150 .*\nCalled from.*\n  main .*\nCalls.*\n  hash ")
    terminal.press("BSpace")
    terminal.expect(r"calls.*\n  hash ")
    terminal.expect(r"\x1b\[(1;)?7m(\x1b\[\d+m)*load", styled=True)
    terminal.press("BSpace")
    terminal.expect("own running time")


def test_rows_can_keep_their_order_and_counters_go_into_columns(terminal, capture):
    terminal.start(capture)
    terminal.expect("ended")
    terminal.press("Right", "2")
    terminal.expect(r"vkCmdDraw.*\n.*vkQueuePresentKHR.*\n.*vkQueueSubmit.*\n.*vkCmdCopy")
    terminal.press("s")
    terminal.expect(r"vkCreateGraphics.*\n.*vkQueuePresentKHR.*\n.*vkQueueSubmit")
    terminal.expect(r"\x1b\[2m *vkCreateGraphics", styled=True)
    terminal.press("c")
    terminal.expect(r"^submits +100  vkCmdDraw +50,000$", r"^vertices +3,000,000  ")


def test_it_follows_the_size_of_the_terminal_and_scrolls(terminal, capture):
    terminal.start(capture)
    terminal.expect("ended")
    for width, height in (1, 1), (12, 5), (30, 12):
        terminal.tmux("resize-window", "-x", width, "-y", height)
        terminal.press("c", "6", "1")
    terminal.expect(r"j k \d+ more")
    terminal.press(*["Down"] * 30)
    terminal.expect("render", "j k scroll")
    terminal.tmux("resize-window", "-x", 120, "-y", 40)
    lines = terminal.expect(r"^.{100,}whole run|^game.{90,} s$", "render", "q quit").splitlines()
    assert "q quit" in lines[39]


def test_it_has_no_colour_under_no_color_and_only_ascii_in_the_c_locale(terminal, tmp_path):
    hostile = make_capture(tmp_path / "hostile", hostile=True)
    colour = r"\x1b\[(\d+;)*3[1-6]m"
    terminal.start(hostile, env=["NO_COLOR=1", "LC_ALL=C"])
    screen = terminal.expect("=1</script>", "draw.*##", "q.*quit", styled=True)
    assert screen.isascii() and not re.search(colour, screen)
    terminal.start(hostile)
    terminal.expect(colour, "█", styled=True)


def test_it_waits_follows_pauses_and_sees_a_hang_and_the_next_run(terminal, tmp_path):
    whole = make_capture(tmp_path / "whole", frames=600, idle_s=4, cut_off=True).read_bytes()
    path = tmp_path / "growing"
    terminal.start(path)
    terminal.expect("Waiting for a program to start")
    with open(path, "wb", buffering=0) as growing:
        growing.write(whole[:len(whole) // 2])
        terminal.expect("fps")
        terminal.press("Home")
        terminal.expect(r"0\.0 to 1\.0 s")
        growing.write(whole[len(whole) // 2:])

        # Records of a kind from a later version keep the capture alive without moving it on.
        with subprocess.Popen(["sh", "-c", r"while printf '\177\000'; do sleep 0.2; done"],
                              stdout=growing) as heartbeat:
            try:
                terminal.expect(r"hangs: no frame for \d s +paused +0\.0 to 1\.0 s")
                terminal.press("Space")
                terminal.expect(r"^0 fps", r"wait +█+.* 900 ")
            finally:
                heartbeat.kill()
    terminal.expect("ended: killed or crashed")
    os.replace(make_capture(tmp_path / "next", frames=200), path)
    terminal.expect(r"ended +whole run, 2\.08 s")


def test_it_finds_a_real_program_by_its_launchers_pid(terminal, tmp_path):
    command = [DRAWPROF, "run", "-o", tmp_path / "any name", "--interval", "0.25", "--",
               BUILD / "bin/drawprof-demo", "--headless", "--fps", "10", "--seconds", "100"]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.DEVNULL) as launcher:
        try:
            terminal.start(launcher.pid)
            screen = terminal.expect(r"drawprof-demo +pid \d+ +running", r"\d fps", r"^  draw ")
            demo = int(re.search(r"pid (\d+)", screen)[1])
            assert " fps" in drawprof("top", demo).stdout
            os.kill(demo, signal.SIGSTOP)
            try:
                terminal.expect("stopped or hangs: silent for")
            finally:
                os.kill(demo, signal.SIGKILL)
            terminal.expect("ended: killed or crashed")
        finally:
            launcher.terminate()


def test_it_takes_a_loading_screen_back_and_shows_a_freeze(terminal, tmp_path, display):
    program = BUILD / "tests/analysis/planted/phases-gl"
    run = profile(tmp_path, program, "load", "load", "load", "play", "deadlock", status=None)
    whole, path = run.capture.read_bytes(), tmp_path / "growing"
    # It begins with a part that ends within the loading screen.
    for size in range(len(whole), 0, -len(whole) // 50):
        path.write_bytes(whole[:size])
        if report(path)["frames"]["count"] < 25:
            break
    terminal.start(path)
    terminal.expect("fps")
    with open(path, "ab") as growing:
        growing.write(whole[size:])
    terminal.expect("killed or crashed", "whole run", r"Frozen for 2\.\d+ s", "take_lock",
                    rf"^{run.report['frames']['fps']:.1f} fps")


def test_a_pipe_gets_every_view_as_plain_text(capture, terminal):
    text = drawprof("top", capture, env=UTF8).stdout
    for words in ["whole run", "vkCmdDraw", "scene", "terrain", "vertices", "decode_texture",
                  "frame 150: compile"]:
        assert words in text
    assert max(map(len, text.splitlines())) <= 80
    terminal.start(capture, "--once")
    assert "\x1b" not in terminal.expect("status 0", styled=True)


def test_a_finished_capture_comes_through_a_pipe_and_keys_from_the_terminal(capture, terminal):
    for script in 'cat "$1" | "$0" top -', '"$0" top <(cat "$1")':
        piped = execute("bash", "-c", script, DRAWPROF, capture).stdout
        assert piped == drawprof("top", capture).stdout
    terminal.tmux("new-session", "-d", "-x", 80, "-y", 24, "sh", "-c",
                  'cat "$1" | "$0" top -; echo "status $?"; read -r _', DRAWPROF, capture)
    terminal.expect("ended +whole run")
    terminal.press("Right")
    terminal.expect(r"0\.0 to 1\.0 s")
    terminal.press("q")
    terminal.expect("status 0")


def test_stage_rules_split_app(capture, tmp_path):
    rules = tmp_path / "rules.ini"
    rules.write_text("[textures]\nmatch = decode_*\n")
    text = drawprof("top", capture, "--stages", rules).stdout
    assert re.search(r"textures .* ~39\d +[34]\.\d\d", text)
    assert re.search(r"app .* ~29\d +3\.0\d", text)


@pytest.mark.parametrize("knobs, words", [
    ({"bare": True}, ["GPU not measured", "no GPU work was timed", "the sampler did not run"]),
    ({"frames": 0, "idle_s": 2}, ["No frames", "900"]),
    ({"frames": 0}, ["Nothing was recorded"]),
    ({"frames": 1}, ["fps"]),
    ({"hostile": True}, ["=1</script>", "漢"]),
])
def test_unusual_captures_give_sensible_text(tmp_path, knobs, words):
    text = drawprof("top", make_capture(tmp_path / "odd", **knobs), env=UTF8).stdout
    assert [each for each in words if each not in text] == []
    assert "nan" not in text
    assert_harmless(text)


def test_what_cannot_be_followed_is_an_error(terminal, tmp_path):
    assert "No such file" in drawprof("top", tmp_path / "none", status=1).stderr
    assert "there is no capture in" in drawprof("top", "--once", status=1).stderr
    assert "writes no capture" in drawprof("top", os.getpid(), status=1).stderr
    assert "there is no process" in drawprof("top", 2**31 - 1, status=1).stderr
    terminal.start(__file__)
    terminal.expect("not a drawprof\\s*capture", "status 1")


def test_it_steps_through_gaps_and_to_marks(terminal, tmp_path):
    terminal.start(make_capture(tmp_path / "kept", gaps=1, marks=1, flight=1))
    terminal.expect(r"4\.08 of 84\.1 s recorded", "marks 2", "unwrapped calls")
    terminal.press("Right", "]")
    terminal.expect(r"50\.0 fps +frame 20\.0 ms", "GPU not measured",
                    r"Not kept +From 3\.1 to 63\.1 s")
    terminal.press("m", "6")
    terminal.expect(r"2\.0 to 3\.0 s", "mark 1: boss", r"Frame 150 \(90\.0 ms, compile\) ended")
    terminal.press("m", "Left", "4")
    terminal.expect("Recording paused", "Not recorded")
    terminal.press("Right")
    terminal.expect(r"draws +- +-$")
