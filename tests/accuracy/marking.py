"""Compares drawprof's answers with those that a scenario was built to have."""
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from accuracy.runs import Run
from accuracy.scenarios import BOUNDS, CAUSES, DRIVER_THREAD, Scenario, Stutter

MARKS = ("right", "unknown", "wrong")
MIN_RIGHT, MAX_WRONG, MAX_HEADROOM_POINTS = 0.95, 0.01, 5
THREAD_NAMES = ("game", "guest", "submit", "database", "mixer", DRIVER_THREAD)

# With frames in flight, a planted cost shows this many frames early or late at most.
HITCH_REACH = 4

LOCK_TAKER = "machine_lock"


@dataclass
class Answer:
    mark: str
    said: str
    lacks_thread: bool = False


@dataclass
class Result:
    scenario: Scenario
    verdict: Answer
    causes: list[Answer]  # of the scenario's stutters
    headroom_points: float | None  # too high if positive; None if drawprof gives no figure

    @property
    def headroom_is_right(self) -> bool:
        return self.headroom_points is not None and abs(self.headroom_points) <= MAX_HEADROOM_POINTS


@dataclass
class StutterResult:
    scenario: Scenario
    stutter: Stutter
    cause: Answer
    function: Answer

    @property
    def is_right(self) -> bool:
        return self.cause.mark == self.function.mark == "right"


def blamed_thread(verdict: dict[str, Any]) -> str | None:
    """That with most of the bound's work on the path. Older releases name it only in words."""
    if "path" in verdict:
        parts = [part for part in verdict["path"] if f"cpu-{part['what']}" == verdict["bound"]]
        return max(parts, key=itemgetter("share"))["thread"] if parts else None
    words = [word.strip(",.;") for word in verdict["evidence"].split()]
    return next((word for word in words if word in THREAD_NAMES), None)


def mark_verdict(scenario: Scenario, verdict: dict[str, Any]) -> Answer:
    bound, thread = verdict["bound"], blamed_thread(verdict)
    said = f"{bound} on {thread}" if thread and bound.startswith("cpu") else bound
    if bound == "unknown":
        return Answer("unknown", said)
    blames_another = scenario.limiting_thread and thread not in (None, scenario.limiting_thread)
    if bound != BOUNDS[scenario.limit] or blames_another:
        return Answer("wrong", said)
    return Answer("right", said, lacks_thread=thread is None and bound.startswith("cpu"))


def find_hitch(stutter: Stutter, hitches: list[dict[str, Any]]) -> dict[str, Any] | None:
    near = [hitch for hitch in hitches if abs(hitch["frame"] - stutter.frame) <= HITCH_REACH]
    return max(near, key=itemgetter("excess_ms")) if near else None


def mark_cause(stutter: Stutter, hitches: list[dict[str, Any]]) -> Answer:
    hitch = find_hitch(stutter, hitches)
    if not hitch or hitch["cause"] == "unknown":
        return Answer("unknown", "unknown" if hitch else "no hitch")
    return Answer("right" if hitch["cause"] == CAUSES[stutter.kind] else "wrong", hitch["cause"])


def mark_function(stutter: Stutter, hitches: list[dict[str, Any]]) -> Answer:
    """Either side of a lock may come first, and the other has to follow."""
    hitch = find_hitch(stutter, hitches)
    if not hitch or not hitch["functions"]:
        return Answer("unknown", "no function")
    names = hitch["functions"]
    wanted = {stutter.routine, LOCK_TAKER} if stutter.kind == "lock" else {stutter.routine}
    return Answer("right" if names[0] in wanted and wanted <= set(names) else "wrong",
                  ", ".join(names))


def mark_stutters(run: Run) -> list[StutterResult]:
    hitches = run.report["hitches"]
    return [StutterResult(run.scenario, stutter, mark_cause(stutter, hitches),
                          mark_function(stutter, hitches))
            for stutter in run.scenario.stutters if not run.why_stutter_spoiled(stutter)]


def mark_run(run: Run) -> Result:
    verdict = run.report["verdict"]
    headroom = verdict["gpu_headroom"]
    return Result(run.scenario, mark_verdict(run.scenario, verdict),
                  [mark_cause(stutter, run.report["hitches"]) for stutter in run.scenario.stutters],
                  None if headroom is None else 100 * (headroom - run.gpu_headroom))


def meets_target(results: list[Result]) -> bool:
    marks = [result.verdict.mark for result in results]
    return (bool(marks) and marks.count("right") >= MIN_RIGHT * len(marks)
            and marks.count("wrong") <= MAX_WRONG * len(marks)
            and all(result.headroom_is_right for result in results))


def stutters_meet_target(results: list[StutterResult]) -> bool:
    """With each source of samples by itself."""
    by_source = [[result.is_right for result in results if result.scenario.source == source]
                 for source in {result.scenario.source for result in results}]
    return bool(results) and all(sum(rights) >= MIN_RIGHT * len(rights) for rights in by_source)
