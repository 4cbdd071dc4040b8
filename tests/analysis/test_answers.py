"""Programs with a planted limit or planted stutters get the right verdict and causes."""
import pytest

from harness import BUILD, drawprof, execute, profile, report, tolerance

APIS = ["vulkan", "gl"]
UNCACHED = {"MESA_SHADER_CACHE_DISABLE": "true"}

# The function of the program that works, calls or waits. Vulkan's work runs when it is waited for.
FUNCTIONS = {
    "vulkan": {"compile": "renderer_finish_work", "upload": "renderer_finish_work",
               "readback": "renderer_finish_work", "gpu": "renderer_finish_work",
               "app": "planted_arithmetic", "driver": "renderer_occupy_driver",
               "blocked": "stutter_by_blocking"},
    "gl": {"compile": "draw", "upload": "renderer_upload",
           "readback": "renderer_read_back", "gpu": "renderer_finish_work",
           "app": "planted_arithmetic", "driver": "renderer_occupy_driver",
           "blocked": "stutter_by_blocking"},
}


def planted(folder, api, what, *settings):
    program = BUILD / "tests/analysis/planted" / f"planted-{api}"
    return profile(folder, program, what, settings=settings, env=UNCACHED)


@pytest.mark.parametrize("limit", ["gpu", "cpu-app", "cpu-driver", "paced"])
@pytest.mark.parametrize("api", APIS)
def test_a_planted_limit_is_the_verdict(tmp_path, display, api, limit):
    run = planted(tmp_path, api, limit)
    verdict = run.report["verdict"]
    assert verdict["software_gpu"] and "software driver" in verdict["evidence"]
    with tolerance():
        assert verdict["bound"] == limit, verdict["evidence"]
        assert limit in [window["verdict"]["bound"] for window in run.report["windows"]]
        if limit == "cpu-app":
            assert "planted_arithmetic" in verdict["advice"]
            assert verdict["gpu_headroom"] > 0.5
        if limit == "gpu":
            assert verdict["cpu_headroom"] > 0.5


@pytest.mark.parametrize("sample", ["all", "off"])
def test_a_thread_that_never_calls_the_api_can_be_the_limit(tmp_path, display, sample):
    verdict = planted(tmp_path, "vulkan", "guest-thread", "--sample", sample).report["verdict"]
    with tolerance():
        assert verdict["bound"] == "cpu-app", verdict["evidence"]
        assert verdict["evidence"].startswith("guest, which makes no API calls")


@pytest.mark.parametrize("zones", ["exact", "light"])
@pytest.mark.parametrize("api", APIS)
def test_planted_stutters_have_their_frame_cause_and_function(tmp_path, display, api, zones):
    run = planted(tmp_path, api, "stutters", "--zones", zones)
    frames = {cause: int(frame) for cause, frame in map(str.split, run.stdout.splitlines())}
    assert frames.keys() == {*FUNCTIONS[api], "preempted"}

    compiling = report(run.capture, "--frame", frames["compile"])["frame"]
    assert len(compiling["pipelines_created"]) == len(compiling["pipelines_first_used"]) == 4
    [queue] = compiling["queues"]
    assert 0 < queue["busy_ms"] == pytest.approx(compiling["gpu_ms"])

    hitches = {hitch["frame"]: hitch for hitch in run.report["hitches"]}
    with tolerance():
        for cause, frame in frames.items():
            assert frame in hitches, cause
            assert hitches[frame]["cause"] == cause, hitches[frame]
            # A thread that waits for a core gives no samples.
            if cause != "preempted":
                assert FUNCTIONS[api][cause] in hitches[frame]["functions"], hitches[frame]


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    """Twenty seconds, with hitches in frames 150, 450, 750 and 1050."""
    capture = tmp_path_factory.mktemp("synthetic") / "emulator.dprof"
    execute(BUILD / "tests/support/synthetic-emulator", capture, 20)
    return capture


def test_the_answers_lead_a_report_of_about_one_screen(emulator):
    lines = drawprof("report", emulator).stdout.splitlines()
    headings = [line.split()[0] for line in lines if line and not line.startswith(" ")]
    assert headings[:4] == ["emulator", "Paced", "Hitches", "Frames"]
    assert len(lines) <= 75 and max(map(len, lines)) <= 80


def test_hitches_are_grouped_by_cause_with_the_worst_first(emulator):
    found = report(emulator)
    assert [(hitch["frame"], hitch["cause"], hitch["functions"][0])
            for hitch in found["hitches"]] == [
        (150, "compile", "Video::GetPipeline"), (450, "upload", "Video::LoadTexture"),
        (750, "blocked", "Video::LoadPack"), (1050, "compile", "Video::GetPipeline")]
    assert [(group["cause"], group["count"]) for group in found["hitch_causes"]] == [
        ("compile", 2), ("upload", 1), ("blocked", 1)]
    everything = drawprof("report", emulator, "--all").stdout
    assert all(f"Frame {hitch['frame']}:" in everything for hitch in found["hitches"])


def test_a_frame_is_shown_in_full(emulator):
    text = drawprof("report", emulator, "--frame", 150).stdout
    for words in ["Frame 150", "caused by compile", "vkCreateGraphicsPipelines", "gpu idle",
                  "submit to start", "scene/pass", "3 created, 3 first used", "Video::GetPipeline"]:
        assert words in text

    frame = report(emulator, "--frame", 20)["frame"]
    assert (frame["kind"], frame["cause"], len(frame["passes"])) == ("normal", None, 20)
    [queue] = frame["queues"]
    assert queue["latency_ms"] == pytest.approx(0.3)
    assert queue["busy_ms"] == pytest.approx(sum(entry["ms"] for entry in frame["passes"]), 1e-4)
    assert queue["busy_ms"] + queue["idle_ms"] == pytest.approx(frame["ms"])
    assert report(emulator, "--frame", 0)["frame"]["kind"] == "startup"


@pytest.mark.parametrize("arguments, status, message", [
    (["--frame", "99999"], 1, "the last is frame"),
    (["--frame", "150", "--from", "10"], 1, "outside --from and --to"),
    (["--frame", "-1"], 2, "--frame"),
    (["--frame", "soon"], 2, "--frame"),
])
def test_a_frame_that_cannot_be_shown_is_explained(emulator, arguments, status, message):
    assert message in drawprof("report", emulator, *arguments, status=status).stderr
