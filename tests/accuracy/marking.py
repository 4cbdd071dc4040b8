"""Compares drawprof's answers with those that a scenario was built to have."""
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from accuracy.runs import Run
from accuracy.scenarios import BOUNDS, CAUSES, DRIVER_THREAD, Scenario

MARKS = ("right", "unknown", "wrong")
MIN_RIGHT, MAX_WRONG, MAX_HEADROOM_POINTS = 0.95, 0.01, 5
THREAD_NAMES = ("game", "guest", "submit", "database", "mixer", DRIVER_THREAD)

# With frames in flight, a planted cost shows this many frames early or late at most.
HITCH_REACH = 4


@dataclass
class Answer:
    mark: str
    said: str
    lacks_thread: bool = False


@dataclass
class Result:
    scenario: Scenario
    verdict: Answer
    hitch: Answer | None
    headroom_points: float | None  # too high if positive; None if drawprof gives no figure

    @property
    def headroom_is_right(self) -> bool:
        return self.headroom_points is not None and abs(self.headroom_points) <= MAX_HEADROOM_POINTS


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


def mark_hitch(scenario: Scenario, hitches: list[dict[str, Any]]) -> Answer | None:
    if scenario.hitch == "none":
        return None
    near = [hitch for hitch in hitches if abs(hitch["frame"] - scenario.hitch_frame) <= HITCH_REACH]
    if not near:
        return Answer("unknown", "no hitch")
    cause = max(near, key=itemgetter("excess_ms"))["cause"]
    if cause == "unknown":
        return Answer("unknown", cause)
    return Answer("right" if cause == CAUSES[scenario.hitch] else "wrong", cause)


def mark_run(run: Run) -> Result:
    verdict = run.report["verdict"]
    headroom = verdict["gpu_headroom"]
    return Result(run.scenario, mark_verdict(run.scenario, verdict),
                  mark_hitch(run.scenario, run.report["hitches"]),
                  None if headroom is None else 100 * (headroom - run.gpu_headroom))


def meets_target(results: list[Result]) -> bool:
    marks = [result.verdict.mark for result in results]
    return (bool(marks) and marks.count("right") >= MIN_RIGHT * len(marks)
            and marks.count("wrong") <= MAX_WRONG * len(marks)
            and all(result.headroom_is_right for result in results))
