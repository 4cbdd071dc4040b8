"""A missed tolerance gets further tries, and no other failure does."""
import shutil
import sys

import pytest

from harness import ROOT, execute

SUITE = """
import pytest
from harness import execute, tolerance

tries = 0

@pytest.fixture
def bad_teardown():
    yield
    assert tries > 1

def test_it(tmp_path, request):
    global tries
    tries += 1
    print("<try>")
    (tmp_path / "fresh").mkdir()
    {statements}
"""


@pytest.mark.parametrize("statements, tries, status, words", [
    (["with tolerance(): assert tries == 1"], 1, 0, "1 passed"),
    (["with tolerance(): assert tries == 3"], 3, 0, "try 2: harness.MissedTolerance: assert 2 =="),
    (["with tolerance(): assert tries == 0"], 4, 1, "MissedTolerance: assert 4 == 0"),
    (["assert tries > 1"], 1, 1, "assert 1 > 1"),
    (["assert tries != 2", "with tolerance(): assert tries == 3"], 2, 1, "assert 2 != 2"),
    (["with tolerance(): assert {2: True}[tries]"], 1, 1, "KeyError"),
    (["with tolerance(): [row] = range(tries - 1)"], 1, 1, "ValueError"),
    (["with tolerance(): execute('false')"], 1, 1, "WrongStatus"),
    (["request.getfixturevalue('bad_teardown')", "with tolerance(): assert tries > 1"], 1, 1,
     "1 error"),
])
def test_only_a_missed_tolerance_is_tried_again(tmp_path, statements, tries, status, words):
    shutil.copy(ROOT / "tests/conftest.py", tmp_path)
    suite = tmp_path / "test_suite.py"
    suite.write_text(SUITE.format(statements="\n    ".join(statements)))
    output = execute(sys.executable, "-m", "pytest", "-c", ROOT / "setup.cfg", "-s", "--basetemp",
                     tmp_path / "tries", suite, status=status).stdout
    assert output.replace('"<try>"', "").count("<try>") == tries
    assert words in output
