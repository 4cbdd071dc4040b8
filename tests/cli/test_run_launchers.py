"""`run` waits for a game that its launcher has left behind, and reports on the game."""
import os
import signal
import subprocess
import time
from contextlib import contextmanager

from harness import BUILD, DRAWPROF, drawprof, environment, profile, tolerance, wait_until

HOST = BUILD / "tests/runtime/runtime-host"


@contextmanager
def launched(script, before=()):
    """What the script leaves running finds the input of `run` as descriptor 3."""
    command = [*before, DRAWPROF, "run", "--log", "off", "sh", "-c", f"exec 3<&0; {script}"]
    with subprocess.Popen(command, env=environment(HOST=HOST), stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          start_new_session=True) as run:
        yield run


def read_until(run, words):
    assert any(words in line for line in run.stderr)


def test_each_capture_is_found_behind_a_launcher(tmp_path):
    script = f"cd /; export HOME=/none XDG_STATE_HOME=; '{HOST}' steady 10; '{HOST}' steady 200"
    for options in [[], ["-o", "relative.dprof"], ["-o", "new/folder/"]]:
        stderr = drawprof("run", *options, "sh", "-c", script, cwd=tmp_path).stderr
        assert "Frames  20 at" in stderr
        assert f"another process recorded {tmp_path}/" in stderr


def test_the_game_is_what_drew_most_and_not_the_largest_capture(tmp_path):
    script = f"DRAWPROF_INTERVAL=0.01 '{HOST}' nesting; '{HOST}' steady 100"
    run = profile(tmp_path, "sh", "-c", script)
    [game] = tmp_path.glob("run-*.dprof")
    assert run.capture.stat().st_size > game.stat().st_size
    assert f"the capture is {game}" in run.stderr


def test_a_game_that_loads_for_long_wins_over_a_launcher_that_drew_more():
    with launched('"$HOST" steady 100; setsid -f sh -c \'read go; "$HOST" steady 30\' <&3') as run:
        read_until(run, "Waiting up to 30 s")
        run.stdin.close()
        assert "Frames  3 at" in run.stderr.read()


def test_a_game_wins_over_what_it_has_opened_and_that_draws_little():
    with launched('"$HOST" steady 2000; setsid -f sh -c \'read go; "$HOST" steady 10\' <&3') as run:
        read_until(run, "Waiting up to 30 s")
        run.stdin.close()
        assert "Frames  200 at" in run.stderr.read()


def test_under_nohup_a_hangup_does_not_end_the_wait():
    with launched('setsid -f sh -c \'read go; "$HOST" steady 30\' <&3', ["nohup"]) as run:
        read_until(run, "Waiting up to 30 s")
        run.send_signal(signal.SIGHUP)
        run.stdin.close()
        assert "Frames  3 at" in run.stderr.read()


def test_a_game_that_a_service_starts_is_waited_for():
    with launched('echo "$DRAWPROF_RUN_ID"; read done') as run:
        identity = environment(DRAWPROF_RUN_ID=run.stdout.readline().strip(), DRAWPROF_LOG="off")
        with subprocess.Popen([HOST, "game"], env=identity, stdin=subprocess.PIPE):
            wait_until(lambda: drawprof("control", "mark", status=None).returncode == 0)
            print(file=run.stdin, flush=True)
            read_until(run, "a program that it started is recording")
        rest = run.stderr.read()
    assert "the capture is" in rest and "cut off" not in rest and "Waiting" not in rest


def test_ctrl_c_ends_the_wait_and_leaves_a_game_that_it_did_not_reach():
    with launched('setsid "$HOST" game <&3 2>/dev/null &') as run:
        read_until(run, "is recording")
        os.killpg(run.pid, signal.SIGINT)
        rest = run.stderr.read()
        assert "the recording goes on" in rest and "the capture is" in rest and run.wait() == 0
        drawprof("control", "mark")


def test_a_game_that_ctrl_c_did_reach_has_a_moment_to_end_its_capture():
    with launched('"$HOST" game <&3 &') as run:
        read_until(run, "is recording")
        os.killpg(run.pid, signal.SIGINT)
        # A shell's background job ignores the signal, so its slow end is played here.
        time.sleep(0.2)
        run.stdin.close()
        rest = run.stderr.read()
    assert "the capture is" in rest
    with tolerance():
        assert "cut off" not in rest
