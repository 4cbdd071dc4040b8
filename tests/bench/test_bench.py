"""The benchmark still runs. Its figures are not judged here."""
import re

from harness import BUILD, ROOT, execute

BENCH = [ROOT / "scripts" / "bench", "--build", BUILD]


def test_a_quick_section_prints_its_table():
    output = execute(*BENCH, "--quick", "scaling").stdout
    rows = re.findall(r"^\| \d.*?\|( +-?[\d.]+ \(-?[\d.]+\) \|){3}$", output, re.M)
    assert len(rows) == 4, output


def test_an_unknown_section_is_refused_with_the_known_ones():
    assert "scaling" in execute(*BENCH, "nonsense", status=2).stderr
