"""Makes a scenario with a stutter of each kind from a seed, on top of one of scenarios.py."""
from dataclasses import replace
from random import Random

from accuracy.scenarios import SITES, Scenario, Stutter, make_scenario

BRANCHES = ("rebuild_navigation", "take_snapshot", "collect_garbage", "replay_inputs", "grow_table")
ROUTINES = {
    "branch": BRANCHES,
    "branch on another thread": BRANCHES,
    "lock": (*BRANCHES, "merge_save_file"),
    "file": ("load_level", "stream_sounds"),
    "page faults": ("flush_code_cache", "grow_heap"),
    "compile": ("link_programs", "build_pipelines"),
    "upload": ("stream_textures", "load_texture_pack"),
}
SOURCES = ("perf", "timer")
SHORTEST_MS, SHORTEST_FLIGHT_MS, LONGEST_MS = 30, 50, 300
MAX_FRAME_MS = 17

# Each thread works this long in a usual frame, so that samples can tell which functions are new.
MIN_USUAL_MS = 1.5


def choose_base(random: Random) -> Scenario:
    """No GPU that slows down in a stutter, and so limits the frames that follow."""
    while True:
        base = make_scenario(random.getrandbits(48))
        if (base.limit != "idle" and not base.profile.slows_gpu and base.frame_ms <= MAX_FRAME_MS
                and base.program_ms >= (1 if base.guest_lead else 2) * MIN_USUAL_MS
                and (not base.guest_lead or base.guest_ms >= MIN_USUAL_MS)):
            return base


def choose_thread(scenario: Scenario, kind: str, random: Random) -> str:
    others = ["guest"] * bool(scenario.guest_lead) + ["worker"] * bool(scenario.worker_ms)
    threads = {"branch": ["game"], "branch on another thread": others, "lock": ["saver"],
               "compile": ["recorder"], "upload": ["recorder"]}
    return random.choice(threads.get(kind, ["game", "game", *others]))


def hidden_frames(scenario: Scenario, thread: str) -> int:
    """How many frames' time a thread may lose without a late present."""
    if thread == "saver":
        return 1 + hidden_frames(scenario, scenario.locker)
    queued = scenario.in_flight - 1
    return 1 + queued + (scenario.guest_lead - 1 if thread == "guest" else 0)


def choose_stutter(scenario: Scenario, kind: str, frame: int, least_ms: float,
                   random: Random) -> Stutter:
    thread = choose_thread(scenario, kind, random)
    shortest_ms = max(least_ms, (hidden_frames(scenario, thread) + 1) * scenario.frame_ms)
    ms = shortest_ms * (LONGEST_MS / shortest_ms) ** random.random()
    site = "top" if thread in ("saver", "recorder") else random.choice(SITES)
    return Stutter(kind, frame, ms, thread, random.choice(ROUTINES[kind]), site)


def make_stutter_scenario(seed: int, flight: bool = False) -> Scenario:
    random = Random(f"stutters {seed}")
    source = SOURCES[seed % len(SOURCES)]

    # By default, timers sample only the threads that call the API.
    scenario = replace(choose_base(random), seed=seed, source=source, samples_all=source == "timer",
                       has_call_tree=True, stutters=[], compile_ms=random.uniform(3, 20),
                       upload_ms=random.uniform(1.5, 6))
    has_room = scenario.program_ms >= 2 * MIN_USUAL_MS
    if has_room and (not scenario.guest_lead or random.random() < 0.3):
        scenario.worker_ms = random.uniform(MIN_USUAL_MS, scenario.program_ms / 2)
    if scenario.guest_lead and random.random() < 0.5:
        scenario.locker = "guest"
    frame, least_ms = 8, SHORTEST_FLIGHT_MS if flight else SHORTEST_MS
    for kind in random.sample(list(ROUTINES), len(ROUTINES)):
        frame += random.randint(16, 28)
        scenario.stutters.append(choose_stutter(scenario, kind, frame, least_ms, random))
    return scenario
