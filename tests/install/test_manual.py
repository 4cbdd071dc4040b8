"""The man page, the docs and the bash completion know what the command knows."""
import re

import pytest

from harness import BUILD, DRAWPROF, ROOT, drawprof, execute

COMMANDS = ["run", "report", "top", "export", "diff", "control", "doctor", "counters", "install",
            "uninstall"]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def options_of(command):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", drawprof(command, "--help").stdout, re.M)


def test_the_man_page_has_every_command_and_option_and_no_other():
    page = execute("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=999n", BUILD / "drawprof.1")
    assert page.stderr == ""
    assert drawprof("--version").stdout.strip() in page.stdout
    assert re.findall(r"^  (\w+)  ", drawprof("--help").stdout, re.M) == COMMANDS
    sections = dict(re.findall(r"^([A-Z]+)\n((?: .*\n|\n)*)", page.stdout, re.M))
    for command in COMMANDS:
        assert set(re.findall(r"--[\w-]+", sections[command.upper()])) == set(options_of(command))


def test_every_option_of_run_is_in_the_docs():
    options = re.findall(r"(?:--|DRAWPROF_)\w[\w-]*", drawprof("run", "--help").stdout)
    manual = (ROOT / "docs/settings.md").read_text()
    assert len(options) > 30
    assert [word for word in options if word.removeprefix("DRAWPROF_") not in manual] == []


def test_every_link_in_the_docs_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / path if path else page
            assert linked.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-")
                                  for each in headings], f"{page.name}: {path}#{anchor}"


def test_the_docs_build_with_ninja_because_setup_installs_no_make():
    commands = [command for page in PAGES
                for command in re.findall(r"cmake -[SB] [^&\n]*", page.read_text())]
    assert len(commands) >= 3
    assert [command for command in commands if "-G Ninja" not in command] == []


def completions(folder, line):
    words = re.findall(r"=|[^ =]+", line) + [""] * line.endswith(" ")
    script = """
        source /usr/share/bash-completion/bash_completion && source "$0"
        compopt() { :; } # it works only while a key is being handled
        COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
        _drawprof
        printf '%s\\n' "${COMPREPLY[@]}" """
    result = execute("bash", "-c", script, ROOT / "docs/man/drawprof.bash", line, *words,
                     cwd=folder, env={"PATH": f"{DRAWPROF.parent}:/usr/bin:/bin"})
    assert result.stderr == ""
    return set(result.stdout.splitlines()) - {""}


@pytest.mark.parametrize("line, expected", [
    ("drawprof ", {*COMMANDS, "--help", "--version"}),
    ("drawprof run --gpu ", {"pass", "draw", "off"}),
    ("drawprof run --zones=e", {"exact"}),
    ("drawprof run --stages do", {"dolphin", "dosbox"}),
    ("drawprof run -o no", {"notes.txt"}),
    ("drawprof run --hud --gpu draw drawprof-d", {"drawprof-demo"}),
    ("drawprof run --gpu=draw -- drawprof-d", {"drawprof-demo"}),
    ("drawprof run --hud cat no", {"notes.txt"}),
    ("drawprof export ", {"folded", "functions", "perfetto", "trace", "csv", "seconds"}),
    ("drawprof control ", {"mark", "pause", "resume", "hud", "save"}),
    ("drawprof export -o out csv ", {"a run.dprof", "symbols"}),
    ("drawprof report --debug-dir ", {"symbols"}),
    ("drawprof report --frame ", set()),
    ("drawprof doctor ", set()),
])
def test_completion(tmp_path, line, expected):
    (tmp_path / "a run.dprof").touch()
    (tmp_path / "notes.txt").touch()
    (tmp_path / "symbols").mkdir()
    assert completions(tmp_path, line) == expected


@pytest.mark.parametrize("command", COMMANDS)
def test_completion_offers_every_option(tmp_path, command):
    assert completions(tmp_path, f"drawprof {command} --") == {*options_of(command), "--help"}


def test_every_path_of_the_source_that_the_docs_name_exists():
    tops = "|".join(path.name for path in ROOT.iterdir() if path.is_dir() and path.name != "build")
    paths = {path for page in PAGES
             for path in re.findall(rf"`((?:{tops})/[\w./*-]*)`", page.read_text())}
    assert len(paths) > 50
    assert [path for path in paths if not any(ROOT.glob(path))] == []
