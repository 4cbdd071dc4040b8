"""The results as Markdown."""
from collections.abc import Callable, Iterable

from accuracy.marking import MARKS, MAX_HEADROOM_POINTS, Answer, Result, StutterResult
from accuracy.runs import Run
from accuracy.scenarios import HITCHES, Scenario
from accuracy.stutters import ROUTINES, SOURCES

KINDS: dict[str, Callable[[Scenario], str]] = {
    "Limit": lambda scenario: scenario.limit,
    "Pacing": lambda scenario: scenario.pacing,
    "Driver": lambda scenario: f"{scenario.profile.api} {scenario.profile.name}",
    "Threads": lambda scenario: scenario.threads,
    "Samples": lambda scenario: scenario.source + (
        ", and the limit makes no API calls"
        if scenario.source == "off" and scenario.limit_is_outside_api else ""),
}


def print_table(heading: list[str], rows: Iterable[list[str]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def count_marks(answers: list[Answer], with_shares: bool = False) -> list[str]:
    counts = [sum(answer.mark == mark for answer in answers) for mark in MARKS]
    return [str(len(answers)), *(f"{count} ({count / len(answers):.1%})" if with_shares
                                 else str(count) for count in counts)]


def verdict_row(name: str, results: list[Result], with_shares: bool = False) -> list[str]:
    errors = [abs(each.headroom_points) for each in results if each.headroom_points is not None]
    return [name, *count_marks([result.verdict for result in results], with_shares),
            f"{sum(errors) / len(errors):.1f}, {max(errors):.1f}" if errors else "-"]


def print_verdicts(results: list[Result]) -> None:
    rows = [verdict_row("**All**", results, with_shares=True)]
    for title, kind_of in KINDS.items():
        for kind in sorted({kind_of(result.scenario) for result in results}):
            rows.append(verdict_row(f"{title}: {kind}",
                                    [each for each in results if kind_of(each.scenario) == kind]))
    print_table(["Verdicts", "Scenarios", "Right", "Unknown", "Wrong",
                 "Error of GPU headroom in points: mean, worst"], rows)
    unnamed = sum(result.verdict.lacks_thread for result in results)
    print(f"Right verdicts that name no thread, although one is the limit: {unnamed}.\n")


def print_hitches(results: list[Result]) -> None:
    answers: dict[str, list[Answer]] = {kind: [] for kind in HITCHES}
    for result in results:
        for stutter, cause in zip(result.scenario.stutters, result.causes, strict=True):
            answers[stutter.kind].append(cause)
    rows = [[planted, *count_marks(found)] for planted, found in answers.items() if found]
    if rows:
        print_table(["Hitch planted in", "Scenarios", "Right", "Unknown or not found", "Wrong"],
                    rows)


def describe_misses(result: Result) -> list[str]:
    misses = []
    if result.verdict.mark != "right":
        misses.append(f"{result.verdict.mark} verdict: {result.verdict.said}")
    if result.headroom_points is None:
        misses.append("no GPU headroom")
    elif abs(result.headroom_points) > MAX_HEADROOM_POINTS:
        misses.append(f"GPU headroom {result.headroom_points:+.0f} points")
    for stutter, cause in zip(result.scenario.stutters, result.causes, strict=True):
        if cause.mark != "right":
            misses.append(f"hitch planted in {stutter.kind}: {cause.said}")
    return misses


def print_misses(results: list[Result], unjudged: list[Run]) -> bool:
    """Whether there are any."""
    rows = [[str(result.scenario.seed), "; ".join(misses), result.scenario.describe()]
            for result in results if (misses := describe_misses(result))]
    rows += [[str(run.scenario.seed), f"unjudged: {run.why_spoiled}", run.scenario.describe()]
             for run in unjudged]
    if rows:
        print_table(["Seed", "Miss", "Scenario"], rows)
    return bool(rows)


def stutter_cells(results: list[StutterResult], with_share: bool) -> list[str]:
    right = sum(result.is_right for result in results)
    share = f" ({right / len(results):.1%})" if with_share and results else ""
    return [f"{right} of {len(results)}{share}",
            str(sum(result.cause.mark == "right" for result in results)),
            str(sum(result.function.mark == "right" for result in results))]


def print_stutters(results: list[StutterResult]) -> None:
    groups = {"**All**": results} | {
        kind.capitalize(): [result for result in results if result.stutter.kind == kind]
        for kind in ROUTINES}
    rows = [[name, *(cell for source in SOURCES for cell in stutter_cells(
        [result for result in group if result.scenario.source == source], group is results))]
            for name, group in groups.items()]
    print_table(["Stutters", "Right with perf", "Cause", "Function",
                 "Right with timers", "Cause", "Function"], rows)


def print_stutter_misses(results: list[StutterResult], runs: list[Run]) -> bool:
    """Whether there are any."""
    rows = [[str(result.scenario.seed), result.stutter.describe(),
             f"{result.cause.said}: {result.function.said}", result.scenario.describe()]
            for result in results if not result.is_right]
    rows += [[str(run.scenario.seed), stutter.describe(), f"unjudged: {why}",
              run.scenario.describe()]
             for run in runs for stutter in run.scenario.stutters
             if (why := run.why_stutter_spoiled(stutter))]
    if rows:
        print_table(["Seed", "Planted", "Said", "Scenario"], rows)
    return bool(rows)
