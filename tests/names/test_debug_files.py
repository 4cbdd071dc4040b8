"""Where debug files are found, and what is said when there is none."""
import os
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

from harness import drawprof, execute, report
from names_support import (DECODE, SOURCE, build_id_of, build_marked, capture_marked, line_of,
                           stack_of, times, write_capture)
from sampler_support import PROGRAM, UNPRIVILEGED


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Their sources are gone."""
    folder = tmp_path_factory.mktemp("builds")
    found = {"id": build_marked(folder / "id"), "other": build_marked(folder / "other", "-O1"),
             "no id": build_marked(folder / "none", "-Wl,--build-id=none")}
    for program in found.values():
        shutil.rmtree(program.parent / "src")
    return found


def ship(folder, program, link="names.dbg"):
    """Gives the capture of a stripped copy, and its debug file."""
    debug = folder / link
    execute("objcopy", "--only-keep-debug", program, debug)
    execute("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", program, folder / "game")
    return capture_marked(folder / "run.dprof", folder / "game", draw_own=17, draw_swap=2), debug


def names(capture, *options):
    return {row["name"] for row in report(capture, *options)["functions"]}


def move(file, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return file.rename(target)


@pytest.mark.parametrize("build", ["id", "no id"])
def test_a_debug_link_is_followed(tmp_path, builds, build):
    capture, debug = ship(tmp_path, builds[build])
    assert {DECODE, "video::swap_bytes"} <= names(capture)
    debug = move(debug, tmp_path / ".debug/names.dbg")
    assert DECODE in names(capture)
    debug = move(debug, tmp_path / "symbols/deep/names.dbg")
    assert DECODE not in names(capture)
    assert DECODE in names(capture, "--debug-dir", tmp_path / "symbols")

    shutil.copy(builds["other"], tmp_path / "names.dbg")
    assert all(name.startswith("game+0x") for name in names(capture))


def test_without_a_build_id_the_checksum_and_the_age_decide(tmp_path, builds):
    capture, debug = ship(tmp_path, builds["no id"])
    good = debug.read_bytes()
    debug.write_bytes(good + b"\0")
    assert DECODE not in names(capture)
    assert any("no build id" in warning for warning in report(capture)["warnings"])
    debug.write_bytes(good)
    assert DECODE in names(capture)

    # As a package does it: another file, with an old date. File times are as coarse as the tick.
    while (tmp_path / "game").stat().st_ctime_ns <= capture.stat().st_ctime_ns + 10**7:
        shutil.copy2(builds["other"], tmp_path / "game")
    assert all(name.startswith("game+0x") for name in names(capture))


def test_modules_without_build_ids_keep_their_own_files(tmp_path, builds):
    capture, _ = ship(tmp_path, builds["no id"])
    offset = int(report(capture, "--leaves", 1)["leaves"][0]["offset"], 16)
    write_capture(capture, [[([(1, offset, ""), (2, offset, "")], 1)]],
                  [(tmp_path / "game", ""), (tmp_path / "gone.so", "")])
    assert names(capture) == {DECODE, f"gone.so+{offset:#x}"}


def share_with_dwz(folder, program):
    """Gives a copy that needs a shared file, and that file."""
    (folder / "lib/.dwz").mkdir(parents=True)
    (folder / "lib/bin").mkdir()
    copies = [shutil.copy(program, folder / "lib/bin" / name) for name in ["a", "b"]]
    execute("dwz", "-m", folder / "lib/.dwz/shared", "-M", "../.dwz/shared", *copies)
    return copies[0], folder / "lib/.dwz/shared"


def test_the_shared_file_of_dwz_is_found_from_the_real_place_of_its_owner(tmp_path, builds):
    owner, shared = share_with_dwz(tmp_path, builds["id"])
    capture, debug = ship(tmp_path, builds["id"])
    debug.unlink()
    debug.symlink_to(owner)
    assert "video::swap_bytes" in names(capture)

    move(shared, tmp_path / "symbols/any")
    os.mkfifo(shared)
    assert names(capture) == {"main", "draw()", DECODE}
    assert "video::swap_bytes" in names(capture, "--debug-dir", tmp_path / "symbols")


@pytest.fixture
def use_server(tmp_path, monkeypatch):
    def use(port):
        monkeypatch.setenv("DEBUGINFOD_URLS", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("DEBUGINFOD_CACHE_PATH", str(tmp_path / "cache"))
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
    return use


@pytest.fixture
def server(use_server):
    """A debuginfod on loopback. It serves `files` by their paths, and lists what was `asked`."""
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = unquote(self.path)
            self.server.asked.append(path)
            file = self.server.files.get(path)
            body = file.read_bytes() if file else b"not found"
            self.send_response(200 if file else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        http.files, http.asked = {}, []
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        use_server(http.server_port)
        yield http
        http.shutdown()


def url_of(program, what="debuginfo"):
    return f"/buildid/{build_id_of(program)}/{what}"


def test_debuginfod_gives_names_lines_and_sources(tmp_path, builds, server, monkeypatch):
    capture, debug = ship(tmp_path, builds["id"])
    assert DECODE in names(capture) and server.asked == [], "a file that is here is not fetched"
    debug.unlink()
    owner, shared = share_with_dwz(tmp_path, builds["id"])
    source = url_of(owner, f"source{builds['id'].parent}/src/marked.cpp")
    server.files = {url_of(owner): owner, url_of(shared): shared, source: SOURCE}
    assert "Loader" not in drawprof("top", capture, "--once").stdout and server.asked == []

    result = drawprof("report", capture)
    assert "downloading the debug file of game (" in result.stderr
    assert "video::Loader::decode" in result.stdout
    decode = report(capture, "--function", "decode")["function"]
    assert times(decode["lines"], "line") == [(line_of("own work"), 17),
                                              (line_of("calls swap_bytes"), 2)]
    assert decode["lines"][0]["source"].startswith("mark(own_mark)")
    assert "Loader" in drawprof("top", capture, "--once").stdout, "from the cache"
    assert server.asked == list(server.files)

    monkeypatch.setenv("DEBUGINFOD_URLS", "")
    assert DECODE not in names(capture)


def test_a_server_s_wrong_file_is_not_used_and_a_bad_id_is_not_sent(tmp_path, builds, server):
    capture, debug = ship(tmp_path, builds["id"])
    debug.unlink()
    server.files = {url_of(builds["id"]): builds["other"]}
    assert all(name.startswith("game+0x") for name in names(capture))
    write_capture(capture, [[(stack_of("0x10;0x10@2"), 1)]], [("a", "../../x"), ("b", "abcd")])
    assert drawprof("report", capture).stderr == ""
    assert server.asked == [url_of(builds["id"]), "/buildid/abcd/debuginfo"]


def test_a_server_that_fails_is_asked_once(tmp_path, use_server):
    capture = write_capture(tmp_path / "run.dprof", [[(stack_of("0x10;0x10@2"), 1)]],
                            [("a", "1111"), ("b", "2222")])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_server(closed.getsockname()[1])
        [message] = drawprof("report", capture).stderr.splitlines()
    assert "debuginfod failed on the debug file of a (Connection refused)" in message


def test_a_run_asks_no_server(tmp_path, server):
    execute("strip", "-o", tmp_path / "game", PROGRAM)
    capture = tmp_path / "run.dprof"
    drawprof("run", "-o", capture, "--", UNPRIVILEGED, tmp_path / "game", "split", 3)
    assert server.asked == []
    server.files = {url_of(PROGRAM): PROGRAM}
    assert "main" in names(capture)


@pytest.mark.parametrize("stack, module, is_warning", [
    ("0x10;0x20", "game", True), ("0x10;memcpy@2", "game", True),
    ("main;0x30@2", "libc.so.6", False), ("main;0x30@3", "libvulkan_lvp.so", False),
    ("0x10;work", None, False), ("main;0x30@4", None, False),
])
def test_missing_names_get_one_line_of_advice(tmp_path, stack, module, is_warning):
    modules = [(name, f"{id:04}") for id, name in enumerate(
        ["game", "libc.so.6", "libvulkan_lvp.so", "[vdso]", "libX11.so"])]
    capture = write_capture(tmp_path / "run.dprof",
                            [[(stack_of(stack), 200), (stack_of("0x50@5"), 1)]],
                            modules)
    shown = drawprof("report", capture).stdout
    assert shown.count("For the names in") == shown.count(f"in {module}, install") == bool(module)
    assert any("--debug-dir" in warning for warning in report(capture)["warnings"]) == is_warning
