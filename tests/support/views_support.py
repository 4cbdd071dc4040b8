"""Captures with known figures: see tests/cli/views_capture.c."""
from harness import BUILD, execute

# How the capture's hostile name begins and ends, once its invalid byte has been replaced.
HOSTILE_START = "=1</script><img src=x onerror=alert(1)>\"'\\"
HOSTILE = HOSTILE_START + "\x1b[31m\x9b,\n?漢"


def make_capture(path, **knobs):
    execute(BUILD / "tests/cli/views-capture", path,
            *(f"{name}={float(value)}" for name, value in knobs.items()))
    return path


def assert_harmless(text):
    assert "\x1b" not in text and "\x9b" not in text and "\ufffd" not in text
