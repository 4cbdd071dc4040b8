"""`drawprof control`, --keep, --paused and the folder's limit, on a made-up API."""
import os
import shutil
import signal
import stat
import subprocess
import time
from contextlib import contextmanager

import pytest

from harness import BUILD, ROOT, drawprof, environment, execute, report, tolerance, wait_until

HOST = BUILD / "tests/runtime/runtime-host"
NOBODY = 65534


class Game:
    def __init__(self, process, variables):
        self.process, self.variables = process, variables
        folder = variables["XDG_STATE_HOME"] / "drawprof"
        wait_until(lambda: any(path.stat().st_size
                               for path in folder.glob(f"*-{process.pid}.dprof")))
        self.began = time.monotonic()
        [self.capture] = folder.glob(f"*-{process.pid}.dprof")

    def control(self, *words, status=0):
        return drawprof("control", *words, env=self.variables, status=status)

    def hitch(self):
        self.process.stdin.write(b"h")
        self.process.stdin.flush()

    def play_until(self, seconds):
        time.sleep(max(0, self.began + seconds - time.monotonic()))


@contextmanager
def playing(folder, **settings):
    variables = {"XDG_STATE_HOME": folder, "DRAWPROF_LOG": "off", "DRAWPROF_HOTKEYS": "off"}
    variables |= {f"DRAWPROF_{name.upper()}": value for name, value in settings.items()}
    with subprocess.Popen([HOST, "game"], stdin=subprocess.PIPE,
                          env=environment(**variables)) as process:
        yield Game(process, variables)


def test_an_early_hitch_outlives_the_time_around_it_and_a_kill(tmp_path):
    with playing(tmp_path, keep=1) as game:
        game.play_until(0.5)
        game.hitch()
        game.play_until(12.3)
        game.process.kill()
        killed_s = time.monotonic() - game.began
    found = report(game.capture, "--seconds")
    assert not found["complete"] and stat.S_IMODE(game.capture.stat().st_mode) == 0o600
    assert any(hitch["ms"] >= 200 and hitch["frame"] < 100 for hitch in found["hitches"])
    assert found["recorded_s"] + sum(gap["ms"] for gap in found["gaps"]) / 1000 \
        == pytest.approx(found["seconds"], abs=0.001)
    with tolerance():
        assert found["gaps"] and len(found["windows"]) >= 12
        assert found["seconds"] >= killed_s - 0.5
        assert found["frames"]["fps"] == pytest.approx(95, rel=0.15)


def test_a_mark_gets_the_hitch_before_it_and_its_text_stays_text(tmp_path):
    with playing(tmp_path) as game:
        game.play_until(0.5)
        game.hitch()
        game.play_until(1.2)
        assert game.control("mark", "boss \x1b[2J\"").stdout.startswith("marked at ")
        game.control("mark")
    assert [mark["text"] for mark in report(game.capture)["marks"]] == ["boss \x1b[2J\"", "mark 2"]
    text = drawprof("report", game.capture).stdout
    assert "\x1b" not in text and text.index("Marks") < text.index("Hitches")
    assert os.listdir(game.capture.parent) == [game.capture.name]


@pytest.mark.parametrize("keep", [0, 60])
def test_a_pause_is_a_gap_and_no_hitch(tmp_path, keep):
    with playing(tmp_path, keep=keep, paused=1) as game:
        assert game.control("pause").stdout.startswith("already paused")
        game.hitch()
        game.play_until(0.8)
        game.control("resume")
        time.sleep(0.6)
        game.control("pause")
        time.sleep(0.6)
        game.control("resume")
        time.sleep(0.6)
    found = report(game.capture)
    first, second = found["gaps"]
    assert (first["start_s"], first["reason"], second["reason"]) == (0, "paused", "paused")
    assert found["complete"] and not any("alformed" in text for text in found["warnings"])
    assert min(first["ms"], second["ms"]) >= 590
    with tolerance():
        assert found["frames"]["ms"]["max"] < 190
        assert found["frames"]["count"] == pytest.approx(98 * found["recorded_s"], rel=0.15)


@pytest.mark.parametrize("keep", [0, 60])
def test_a_saved_copy_is_whole_and_overwrites_nothing(tmp_path, keep):
    copy = tmp_path / "copy.dprof"
    with playing(tmp_path, keep=keep) as game:
        game.control("mark", "here")
        game.play_until(0.7)
        game.control("save", copy)
        saved = copy.read_bytes()
        assert "not overwritten" in game.control("save", copy, status=1).stderr
        game.play_until(1.5)
    found = report(copy)
    assert copy.read_bytes() == saved and found["complete"] and found["marks"][0]["text"] == "here"
    assert 0.69 <= found["seconds"] < report(game.capture)["seconds"]


def test_the_newest_running_capture_is_the_default(tmp_path):
    with playing(tmp_path) as older:
        with playing(tmp_path) as newer:
            newer.control("mark", "named", "--capture", older.capture)
            for _ in range(4):
                newer.control("mark", "x")
        older.control("mark", "newest")
    assert [mark["text"] for mark in report(older.capture)["marks"]] == ["named", "newest"]
    assert len(report(newer.capture)["marks"]) == 4
    assert "is being recorded" in older.control("mark", status=1).stderr
    assert "has ended" in older.control("mark", "--capture", older.capture, status=1).stderr


def test_a_request_that_a_stopped_program_does_not_answer_is_taken_back(tmp_path):
    with playing(tmp_path) as game:
        game.process.send_signal(signal.SIGSTOP)
        os.waitpid(game.process.pid, os.WUNTRACED)
        result = game.control("mark", status=None)
        game.process.send_signal(signal.SIGCONT)
        assert result.returncode == 1 and "nothing was done" in result.stderr
        game.control("mark", "later")
    assert [mark["text"] for mark in report(game.capture)["marks"]] == ["later"]


def test_only_the_owner_may_control(tmp_path):
    """Without root, a file of root's stands for another user's capture."""
    others = "/etc/passwd"
    if os.geteuid() == 0:
        others = shutil.copy(ROOT / "tests/captures/version-1.dprof", tmp_path)
        os.chown(others, NOBODY, NOBODY)
    assert "another user" in drawprof("control", "pause", "--capture", others, status=1).stderr


@pytest.mark.parametrize("words, cause", [
    ((), "mark"), (("stop",), "stop"), (("save",), "save"), (("pause", "x.dprof"), "--capture"),
])
def test_bad_usage_names_the_cause(words, cause):
    assert cause in drawprof("control", *words, status=2).stderr


def test_only_old_flight_captures_under_their_own_names_are_pruned(tmp_path):
    folder = tmp_path / "drawprof"

    def record(**settings):
        with playing(tmp_path, **settings) as game:
            pass
        os.truncate(game.capture, 400_000)
        return game.capture

    plain = record()
    renamed = record(flight=1).rename(folder / "boss.dprof")
    with playing(tmp_path, flight=1) as running:
        running.control("save", folder / "saved.dprof")
        running.process.send_signal(signal.SIGSTOP)
        os.truncate(running.capture, 400_000)
        oldest, older, newer = [record(flight=1) for _ in range(3)]
        execute(HOST, "steady", 10, env={"XDG_STATE_HOME": tmp_path, "DRAWPROF_FOLDER_MB": 1})
        assert oldest.exists()
        record(flight=1, folder_mb=1)
        running.process.send_signal(signal.SIGCONT)
    assert not oldest.exists()
    assert all(path.exists() for path in (plain, renamed, folder / "saved.dprof", running.capture,
                                          older, newer))
