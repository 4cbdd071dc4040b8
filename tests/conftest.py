"""Fixtures for every end-to-end test, and further tries for one that misses a tolerance."""
import os
import subprocess

import pytest
from _pytest.runner import runtestprotocol

from harness import MissedTolerance

TRIES = 4

# Distributions set it for every shell. Only a test with a server of its own may have it.
os.environ.pop("DEBUGINFOD_URLS", None)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    report = (yield).get_result()
    report.missed_tolerance = bool(call.excinfo and call.excinfo.errisinstance(MissedTolerance))


def pytest_runtest_protocol(item, nextitem):
    """Each try has fresh fixtures. The last one is the result, and earlier ones are warnings."""
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for attempt in range(1, TRIES + 1):
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        failures = [report for report in reports if report.failed]
        if attempt == TRIES or not failures or not all(each.missed_tolerance for each in failures):
            break
        item.warn(pytest.PytestWarning(f"try {attempt}: {failures[0].longrepr.reprcrash.message}"))
    for report in reports:
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """Keeps captures with default names, settings and drivers' sockets out of the user's home."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.delenv("DISPLAY", raising=False)


@pytest.fixture(scope="session")
def xvfb():
    reader, writer = os.pipe()
    server = subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-screen", "0", "1280x720x24",
                               "-nolisten", "tcp", "-noreset"],
                              pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    with os.fdopen(reader) as announcement:
        number = announcement.readline().strip()
    assert number, "Xvfb did not start"
    yield f":{number}"
    server.terminate()
    server.wait()


@pytest.fixture
def display(xvfb, private_folders, monkeypatch):
    """An X display. Tests that do not ask for one run headless."""
    monkeypatch.setenv("DISPLAY", xvfb)
    return xvfb
