"""Makes a scenario from a seed. Its limit is chosen first, and its times are then set to fit."""
from dataclasses import dataclass, field
from random import Random

# A seed's place in this list is its limit, so that any run of seeds has them all.
LIMITS = ("gpu", "program", "guest thread", "paced", "driver thread", "driver", "paced", "gpu",
          "idle", "paced")
PACINGS = ("none", "sleep", "spin", "audio", "vsync")
THREADS = ("one", "split", "bystander")
SOURCES = ("off", "perf", "timer")
COMMON_RATES = (30, 50, 59.94, 60, 72, 75, 90, 120, 144)

BOUNDS = {"gpu": "gpu", "program": "cpu-app", "guest thread": "cpu-app", "driver": "cpu-driver",
          "driver thread": "cpu-driver", "paced": "paced", "idle": "idle"}
CAUSES = {"program": "app", "guest thread": "app", "gpu": "gpu", "file": "blocked",
          "compile": "compile", "driver": "driver", "branch": "app",
          "branch on another thread": "app", "lock": "blocked", "page faults": "app",
          "upload": "upload"}

# The stutters of the verdicts' scenarios: their thread, and their routine if they have one.
HITCHES = {"program": ("game", ""), "guest thread": ("guest", ""), "gpu": ("gpu", ""),
           "file": ("game", "load_level"), "compile": ("recorder", "link_programs"),
           "driver": ("recorder", "")}

# In the order of game/scenario.h.
SITE_THREADS = ("game", "guest", "worker", "saver", "recorder", "gpu")
SITES = ("top", "top, inlined", "nested", "nested, inlined")
DRIVER_THREAD = "fake:gl0"

RUN_MS = 1400
MAX_FRAME_MS = 34
IDLE_FRAMES = 10
LAST_FRAMES = 16  # after the last stutter
DRAW_MS = 0.04
MAX_SLOWDOWN, SLOWED_BUSY = 2, 0.9


@dataclass(frozen=True)
class Profile:
    """`name` is the FAKE_PROFILE. The rest tells the simulation what that one does."""
    api: str
    name: str
    throttle: str
    tells_refresh: bool = False  # as under GLX; the real program uses EGL
    costly_barriers: bool = False
    slows_gpu: bool = False


PROFILES = (
    Profile("vulkan", "radv", "before drawing", costly_barriers=True),
    Profile("vulkan", "anv", "before drawing", costly_barriers=True, slows_gpu=True),
    Profile("vulkan", "nvidia", "by spinning"),
    Profile("vulkan", "tiler", "before drawing"),
    Profile("gl", "radeonsi", "on its thread", tells_refresh=True, costly_barriers=True),
    Profile("gl", "iris", "before drawing", tells_refresh=True),
    Profile("gl", "nvidia", "by spinning"),
    Profile("gl", "panfrost", "in present"),
)


@dataclass(frozen=True)
class Stutter:
    kind: str
    frame: int
    ms: float
    thread: str
    routine: str = ""  # of game/routines.c; without one, there is more of the usual work
    site: str = "top"

    def describe(self) -> str:
        return (f"{self.kind} in frame {self.frame}: {self.ms:.0f} ms on {self.thread}"
                + f" in {self.routine} ({self.site})" * bool(self.routine))

    def argument(self) -> str:
        site = 1 + SITES.index(self.site) if self.routine else 0
        return (f"stutter={self.frame},{SITE_THREADS.index(self.thread)},{site},"
                f"{round(self.ms * 1e6)},{self.routine}")


@dataclass
class Scenario:
    seed: int
    limit: str
    pacing: str
    profile: Profile
    threads: str
    source: str
    in_flight: int = 2
    guest_lead: int = 0
    frame_ms: float = 0  # that the limit allows
    period_ms: float = 0  # of the pacing, which only a paced scenario reaches
    refresh_ms: float = 1000 / 60
    present_mode: str = "immediate"
    has_mixer: bool = False
    guest_ms: float = 0
    program_ms: float = 0
    driver_ms: float = 0
    gpu_ms: float = 0
    passes: int = 1
    between: int = 0  # the percentage of the GPU's time that barriers take
    bystander: int = 0
    jitter: int = 0
    stutters: list[Stutter] = field(default_factory=list)
    compile_ms: float = 0  # for a pipeline
    upload_ms: float = 0  # for a texture

    # Only the scenarios of stutters.py have these.
    has_call_tree: bool = False
    samples_all: bool = False
    locker: str = "game"
    worker_ms: float = 0  # of program_ms

    @property
    def frames(self) -> int:
        if self.limit == "idle":
            return IDLE_FRAMES
        return max([round(RUN_MS / self.frame_ms),
                    *(stutter.frame + LAST_FRAMES for stutter in self.stutters)])

    @property
    def barrier_ms(self) -> float:
        return self.gpu_ms * self.between / 100 / self.passes

    @property
    def draws_apart(self) -> bool:
        return self.threads == "split" and self.profile.api == "gl"

    @property
    def limiting_thread(self) -> str | None:
        return {"program": "game", "guest thread": "guest", "driver thread": DRIVER_THREAD,
                "driver": "submit" if self.draws_apart else "game"}.get(self.limit)

    @property
    def limit_is_outside_api(self) -> bool:
        return self.limit.endswith("thread") or (self.limit == "program" and self.draws_apart)

    def describe(self) -> str:
        work = {"guest": self.guest_ms, "program": self.program_ms, "driver": self.driver_ms,
                "GPU": self.gpu_ms}
        guest = f", guest {self.guest_lead} ahead" if self.guest_lead else ""
        return (f"{self.limit}; {self.profile.api} {self.profile.name}, pacing {self.pacing}"
                f"{' by a mixer' * self.has_mixer}, {self.present_mode} at "
                f"{1000 / self.refresh_ms:.0f} Hz, threads {self.threads}, source {self.source}, "
                f"{self.in_flight} in flight{guest}; of {self.frame_ms:.1f} ms, "
                + ", ".join(f"{name} {ms:.1f}" for name, ms in work.items() if ms))

    def arguments(self) -> list[str]:
        """For game/scenario.h, whose enumerations these lists follow."""
        pacing = {"vsync": "none", "audio": "mixer" if self.has_mixer else "audio"}
        numbers = {
            "seed": self.seed, "frames": self.frames, "in_flight": self.in_flight,
            "passes": self.passes, "bystander": self.bystander,
            "jitter": self.jitter, "guest_lead": self.guest_lead,
            "has_call_tree": self.has_call_tree, "samples_all": self.samples_all,
            "locker": SITE_THREADS.index(self.locker),
            "split": self.threads == "split", "on_change": self.limit == "idle",
            "tells_refresh": self.profile.tells_refresh, "slows_gpu": self.profile.slows_gpu,
            "api": ("vulkan", "gl").index(self.profile.api),
            "source": SOURCES.index(self.source),
            "pacing": ("none", "sleep", "spin", "audio", "mixer").index(
                pacing.get(self.pacing, self.pacing)),
            "present_mode": ("unknown", "immediate", "mailbox", "fifo").index(self.present_mode),
            "throttle": ("before drawing", "on its thread", "in present", "by spinning").index(
                self.profile.throttle),
        }
        times = {"guest": self.guest_ms, "program": self.program_ms, "driver": self.driver_ms,
                 "draw": DRAW_MS, "barrier": self.barrier_ms,
                 "gpu": self.gpu_ms, "period": self.period_ms,
                 "refresh": self.refresh_ms, "worker": self.worker_ms,
                 "compile": self.compile_ms, "upload": self.upload_ms}
        numbers |= {f"{name}_ns": round(ms * 1e6) for name, ms in times.items()}
        return [*(f"{name}={int(number)}" for name, number in numbers.items()),
                *(stutter.argument() for stutter in self.stutters)]


def choose_kind(seed: int, random: Random) -> Scenario:
    limit = LIMITS[seed % len(LIMITS)]
    profiles = [profile for profile in PROFILES if not limit.startswith("driver")
                or (profile.throttle == "on its thread") == (limit == "driver thread")]
    scenario = Scenario(seed, limit, random.choice(PACINGS[limit == "paced":]),
                        random.choice(profiles), random.choice(THREADS), random.choice(SOURCES))

    # A GPU that slows down while the CPU waits for it would become the limit.
    can_take_turns = scenario.threads != "split" and not scenario.profile.slows_gpu
    scenario.in_flight = random.choice((1, 2, 2, 3, 3) if can_take_turns else (2, 3))
    if limit == "guest thread" or (limit != "idle" and random.random() < 0.3):
        scenario.guest_lead = random.choice((1, 2, 2))
    scenario.has_mixer = scenario.pacing == "audio" and random.random() < 0.5
    scenario.bystander = random.choice((60, 92, 100)) if scenario.threads == "bystander" else 0
    scenario.between = random.randint(5, 30) if scenario.profile.costly_barriers else 0
    scenario.passes = random.randint(1, 6)
    scenario.jitter = random.randint(1, 8)
    return scenario


def choose_rates(scenario: Scenario, random: Random) -> None:
    rate = random.choice(COMMON_RATES) if random.random() < 0.6 else random.uniform(35, 140)
    scenario.period_ms = scenario.frame_ms = 1000 / rate
    if scenario.limit not in ("paced", "idle"):
        scenario.frame_ms = scenario.period_ms * random.uniform(1.2, 2.4)
        if scenario.pacing == "none":
            scenario.frame_ms = random.uniform(7, 33)

    scenario.refresh_ms = 1000 / random.choice((60, 75, 120, 144, 165))
    modes = ("immediate", "mailbox") if scenario.profile.api == "vulkan" else ("immediate",)
    scenario.present_mode = random.choice(modes)
    if scenario.pacing == "vsync":
        scenario.present_mode, scenario.refresh_ms = "fifo", scenario.period_ms
    elif scenario.pacing != "none" and random.random() < 0.25:
        scenario.present_mode = "fifo"


def parts_that_take_turns(scenario: Scenario) -> list[list[str]]:
    """The lists run side by side, so the longest sum sets the rate."""
    game = ["program"]
    groups = [game]
    for part, is_present, joins_game in (("driver", True, not scenario.draws_apart),
                                         ("guest", scenario.guest_lead, scenario.guest_lead == 1),
                                         ("gpu", True, scenario.in_flight == 1)):
        if is_present and joins_game:
            game.append(part)
        elif is_present:
            groups.append([part])
    return groups


def choose_work(scenario: Scenario, random: Random) -> None:
    limit = scenario.limit.removesuffix(" thread")
    for group in parts_that_take_turns(scenario):
        most = 0.9 if group == ["gpu"] and limit == "paced" else 0.8
        share = 1 if limit in group else random.uniform(0.04, most)
        if group == ["gpu"] and limit != "gpu" and scenario.profile.slows_gpu:
            # A GPU that could slow down to more than a frame would at times be the limit.
            share = random.choice((share, random.uniform(0.8, SLOWED_BUSY))) / MAX_SLOWDOWN
        left_ms = scenario.frame_ms * share
        if limit in group:
            limit_ms = left_ms * (1 if len(group) == 1 else random.uniform(0.65, 0.92))
            setattr(scenario, f"{limit}_ms", limit_ms)
            left_ms -= limit_ms
        weights = {part: random.uniform(0.2, 1) for part in group if part != limit}
        for part, weight in weights.items():
            setattr(scenario, f"{part}_ms", left_ms * weight / sum(weights.values()))


def fits_two_cores(scenario: Scenario) -> bool:
    """With room for drawprof. A bystander takes only what is left."""
    groups = parts_that_take_turns(scenario)
    loads: list[float] = [sum(getattr(scenario, f"{part}_ms") for part in group if part != "gpu")
                          / scenario.frame_ms for group in groups]
    held_by = scenario.pacing if scenario.limit == "paced" else scenario.limit
    if held_by == "spin":
        loads[groups.index(["guest"]) if scenario.guest_lead > 1 else 0] = 1

    if scenario.profile.throttle == "by spinning" and held_by in ("gpu", "vsync"):
        if scenario.draws_apart:
            loads[groups.index(["driver"])] = 1
        elif scenario.threads == "split":
            loads.append(1)
        else:
            loads[0] = 1
    return sum(loads) <= 1.55 and sum(sorted(loads)[:-2]) <= 0.08


def display_keeps_up(scenario: Scenario) -> bool:
    """False where the display, or the frames in flight, would hold the frames up as well."""
    frame_ms, gpu_ms = scenario.frame_ms, scenario.gpu_ms
    if scenario.profile.slows_gpu and scenario.limit != "gpu":
        gpu_ms *= MAX_SLOWDOWN
    latency_ms = (scenario.program_ms + scenario.driver_ms + gpu_ms
                  + scenario.guest_ms * (scenario.guest_lead == 1))

    # Some drivers let a frame begin only when the one two before it is on the display.
    if scenario.present_mode == "fifo" and (scenario.limit, scenario.pacing) not in (
            ("paced", "vsync"), ("idle", "vsync")):
        latency_ms += scenario.refresh_ms
        if scenario.refresh_ms > 0.85 * frame_ms:
            return False
    return latency_ms <= 1.85 * frame_ms


def is_sound(scenario: Scenario) -> bool:
    return (0 < scenario.frame_ms <= MAX_FRAME_MS and display_keeps_up(scenario)
            and fits_two_cores(scenario) and scenario.driver_ms >= scenario.passes * DRAW_MS)


def choose_hitch(scenario: Scenario, random: Random) -> None:
    """None where the GPU would slow down in it, and so limit the frames that follow."""
    if scenario.limit == "idle" or scenario.profile.slows_gpu or random.random() >= 0.45:
        return
    kind = random.choice([kind for kind in HITCHES
                          if kind != "guest thread" or scenario.guest_lead])
    # More than the frames in flight and the sound buffer can hide.
    scenario.compile_ms = ms = 4 * scenario.frame_ms + 40
    frame = random.randint(20, scenario.frames - LAST_FRAMES)
    scenario.stutters = [Stutter(kind, frame, ms, *HITCHES[kind])]


def make_scenario(seed: int) -> Scenario:
    random = Random(seed)
    scenario = choose_kind(seed, random)
    for _ in range(100_000):
        choose_rates(scenario, random)
        choose_work(scenario, random)
        if is_sound(scenario):
            choose_hitch(scenario, random)
            return scenario
    raise ValueError(f"no times fit seed {seed}: {scenario.describe()}")
