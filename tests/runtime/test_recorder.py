"""Call timers, frames, the log and the capture file, on a made-up API."""
import fcntl
import os
import re
import resource
import stat
import subprocess
import termios

import pytest

from harness import BUILD, Run, environment, execute, tolerance

HOST = BUILD / "tests/runtime/runtime-host"


def record(folder, *case, **settings):
    capture = folder / "host.dprof"
    variables = {f"DRAWPROF_{name.upper()}": value for name, value in settings.items()}
    result = execute(HOST, *case, env={"DRAWPROF_OUT": capture} | variables)
    return Run(capture, result.stdout, result.stderr)


def facts(run):
    return {name: float(value) for name, value in map(str.split, run.stdout.splitlines())}


def messages(stderr):
    return [line for line in stderr.splitlines()
            if not re.search(" per second: | fps |recording to ", line)]


def test_nested_time_is_exclusive_and_the_gap_is_lead_in(tmp_path):
    run = record(tmp_path, "nesting", zones="exact")
    stages, own = run.report["stages"], facts(run)
    assert (stages["upload"]["count"], stages["upload"]["bytes"]) == (5, 5000)
    assert run.report["slow_calls"]["count"] >= 10
    with tolerance():
        assert run.report["slow_calls"]["count"] == 10  # any call is slow if it loses its core
        assert stages["draw"]["ms"] == pytest.approx(own["outer"], rel=0.2)
        assert stages["upload"]["ms"] == pytest.approx(own["inner"], rel=0.1)
        assert stages["draw"]["lead_in_ms"] == pytest.approx(own["lead_in"], rel=0.2)


@pytest.mark.parametrize("zones", ["exact", "light"])
def test_stages_and_states_add_up_to_the_wall_time_in_every_window(tmp_path, zones):
    report = record(tmp_path, "nesting", zones=zones, interval=0.1).report
    for thread in report["threads"] + [t for w in report["windows"] for t in w["threads"]]:
        wall = pytest.approx(thread["ms"], abs=0.001)
        assert sum(stage["ms"] for stage in thread["stages"].values()) == wall
        assert thread["running_ms"] + thread["runnable_ms"] + thread["blocked_ms"] == wall
    with tolerance():
        assert len(report["windows"]) >= 3


def test_sampled_calls_have_no_lead_in_and_say_that_they_are_sampled(tmp_path):
    draw = record(tmp_path, "nesting", zones="light").report["stages"]["draw"]
    assert (draw["count"], draw["lead_in_ms"], draw["sampled"]) == (5, None, True)


def test_very_deep_nesting_is_counted_and_ends(tmp_path):
    run = record(tmp_path, "deep_nesting")
    assert run.calls("draw") == 100
    assert run.report["stages"]["app"]["ms"] >= 0.99 * facts(run)["after"]


def test_a_frames_cpu_time_leaves_out_spinning_in_a_wait(tmp_path):
    frames = record(tmp_path, "spinning_wait").report["frames"]
    assert frames["count"] == 6
    with tolerance():
        assert frames["ms"]["min"] >= 24.9
        assert 4.9 <= frames["cpu_ms"]["p50"] <= 8


def test_frames_that_a_thread_sleeps_through_count_as_its_app_time(tmp_path):
    run = record(tmp_path, "sleeping_thread")
    app = run.thread("sleeper")["stages"]["app"]["frame_ms"]
    with tolerance():
        assert app["mean"] == pytest.approx(run.report["frames"]["ms"]["mean"], rel=0.2)


def test_a_frame_mark_that_waits_takes_no_time_from_the_next_frames_zone(tmp_path):
    [zone] = record(tmp_path, "delayed_mark").report["zones"]
    assert zone["frame_self_ms"]["min"] > 4


def test_threads_that_come_and_go_lose_no_call_silently(tmp_path):
    run = record(tmp_path, "short_threads", log="off")
    dropped = re.search(r"Calls not counted.*: (\d+)", " ".join(run.report["warnings"]))
    assert run.calls("draw") + (int(dropped[1]) if dropped else 0) == 6000
    names = {re.sub(r" \d+", "", thread["name"]) for thread in run.report["threads"]}
    assert names == {"brief", "(brief threads)"}
    with tolerance():
        assert run.calls("draw") > 2048  # the ticker has made room in time


def test_the_log_has_a_line_for_each_thread_and_one_for_the_frame(tmp_path):
    log = tmp_path / "log"
    run = record(tmp_path, "steady", 600, interval=0.2, log=log)
    assert run.stderr == ""
    text = log.read_text()
    with tolerance():
        assert " fps " in text, "no window ended while the program ran"
    assert re.search(r"^drawprof: runtime-host per second: app [\d.]+ ms \|"
                     r".* draw [\d.]+ ms \(\d+/s\)", text, re.M)
    assert re.search(r"^drawprof: [\d.]+ fps \| frame [\d.]+ ms \(max [\d.]+\) \| cpu [\d.]+ ms"
                     r" \| gpu not measured$", text, re.M)


@pytest.mark.parametrize("columns, is_log_file", [(60, False), (30, True)])
def test_the_lines_fit_a_terminal(tmp_path, columns, is_log_file):
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, columns))
    log = os.ttyname(terminal) if is_log_file else "stderr"
    variables = environment(DRAWPROF_OUT="off", DRAWPROF_INTERVAL=0.1, DRAWPROF_LOG=log)
    subprocess.run([HOST, "steady", "400"], env=variables, stdout=subprocess.DEVNULL,
                   stderr=None if is_log_file else terminal, timeout=60, check=True)
    os.write(terminal, b"end")
    text = ""
    while not text.endswith("end"):
        text += os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    lines = re.findall(r"^drawprof: (?:[\d.]+ fps|runtime-).*(?=\r)", text, re.M)
    assert all(len(line) < columns for line in lines), text
    with tolerance():
        assert re.search(r"^drawprof: [\d.]+ fps( \| [^|]*[\d)]( ms)?)* \.\.\r$", text, re.M)
        assert is_log_file or re.search(r"runtime-host, ms per second: \w+ ~?\d", text)


def test_a_threads_line_adds_up_to_a_second_when_the_ticker_is_late(tmp_path):
    run = record(tmp_path, "late_ticker", 1200, interval=0.1)
    lines = re.findall("runtime-host per second: (.*)", run.stderr)
    totals = [sum(map(float, re.findall(r"([\d.]+) ms", line))) for line in lines]
    # The thread began a moment into the first window.
    assert totals[0] <= 1000.2
    assert len(totals) > 2 and totals[1:] == pytest.approx([1000] * (len(totals) - 1), abs=0.2)


def test_a_threads_name_stays_text(tmp_path):
    run = record(tmp_path, "named_thread", os.fsdecode(b"\x1b[2J\"a\nb\xff"))
    assert "drawprof: ?[2J\"a?b? per second" in run.stderr
    assert run.report["threads"][0]["name"] == "\x1b[2J\"a\nb?"


def test_a_program_that_only_creates_objects_gets_no_thread_file_or_message(tmp_path):
    run = record(tmp_path, "only_resources", zones="nonsense")
    assert (facts(run), run.stderr, run.capture.exists()) == ({"threads": 0}, "", False)


@pytest.mark.parametrize("case, draws", [("at_exit", 2), ("main_thread_leaves", 3), ("forks", 20)])
def test_the_capture_is_whole_however_the_program_ends(tmp_path, case, draws):
    run = record(tmp_path, case, interval=0.1)
    assert (run.calls("draw"), run.report["complete"]) == (draws, True)
    assert list(tmp_path.glob("*.dprof")) == [run.capture]


def test_a_program_that_reuses_our_descriptors_keeps_its_file_and_its_capture(tmp_path):
    own = tmp_path / "own"
    run = record(tmp_path, "closes_descriptors", own, interval=0.1)
    assert own.read_bytes() == b""
    assert (run.report["frames"]["count"], run.report["complete"]) == (10, True)


def test_our_threads_do_not_share_the_core_that_the_program_pins_itself_to():
    with subprocess.Popen([HOST, "pinned"], env=environment(DRAWPROF_LOG="off"),
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        host.stdout.readline()
        ours = {int(tid) for tid in os.listdir(f"/proc/{host.pid}/task")} - {host.pid}
        assert len(ours) >= 2
        assert all(os.sched_getaffinity(tid) == os.sched_getaffinity(0) for tid in ours)


def test_a_blocked_log_is_dropped_and_counted(tmp_path):
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    run = Run(tmp_path / "host.dprof", "", "")
    subprocess.run([HOST, "steady", "300"], stderr=writer, check=True, timeout=60,
                   env=environment(DRAWPROF_OUT=run.capture, DRAWPROF_INTERVAL=0.1))
    os.close(reader)
    os.close(writer)
    assert run.report["frames"]["count"] == 30
    assert any("Log lines dropped" in warning for warning in run.report["warnings"])


@pytest.mark.parametrize("settings, words", [
    ({"gpu": "fast"}, 'DRAWPROF_GPU: "fast" is not valid: use pass, draw or off'),
    ({"out": "/proc/none/x.dprof"}, "/proc/none/x.dprof: No such file or directory"),
    ({"out": "/dev/full"}, "No space left on device"),
    ({"log": "/proc/none/log"}, "cannot write the log to /proc/none/log"),
    ({"log": "/dev/full"}, "No space left on device"),
])
def test_a_bad_setting_or_file_costs_one_message(tmp_path, settings, words):
    [message] = messages(record(tmp_path, "steady", 300, interval=0.1, **settings).stderr)
    assert words in message


def test_a_disk_that_fills_leaves_a_capture_that_opens(tmp_path):
    run = Run(tmp_path / "host.dprof", "", "")
    result = execute(HOST, "steady", 1000, env={"DRAWPROF_OUT": run.capture},
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    [message] = messages(result.stderr)
    assert "File too large" in message
    assert not run.report["complete"] and run.report["frames"]["count"] < 100
    with tolerance():
        assert run.report["frames"]["count"] > 0


def test_the_size_limit_ends_the_capture_cleanly_and_the_log_goes_on(tmp_path):
    run = record(tmp_path, "steady", 1200, max_mb=0.001, interval=0.1)
    [message] = messages(run.stderr)
    assert run.capture.stat().st_size <= 1049
    assert run.report["complete"] and "size limit" in run.report["warnings"][0]
    with tolerance():
        assert " fps " in run.stderr.partition(message)[2]


def test_captures_are_private_and_never_overwritten(tmp_path):
    first = record(tmp_path, "steady", 10).capture
    content = first.read_bytes()
    record(tmp_path, "steady", 10)
    [second] = tmp_path.glob("host-*.dprof")
    assert first.read_bytes() == content
    assert stat.S_IMODE(second.stat().st_mode) == 0o600


def test_the_default_name_has_the_program_the_date_and_the_pid(tmp_path):
    execute(HOST, "steady", 10)
    [capture] = (tmp_path / "state/drawprof").iterdir()
    assert re.fullmatch(r"runtime-host-\d{8}-\d{6}-\d+\.dprof", capture.name)
