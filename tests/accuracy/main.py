"""Checks verdicts, GPU headroom and the code behind stutters on scenarios with known answers.

Prints Markdown, and exits 1 if the target of docs/accuracy.md is missed.
"""
import argparse
import secrets
import sys
import tempfile
from pathlib import Path

from accuracy import tables
from accuracy.marking import mark_run, mark_stutters, meets_target, stutters_meet_target
from accuracy.runs import Run, read_run, run_real, run_simulated
from accuracy.scenarios import make_scenario
from accuracy.stutters import make_stutter_scenario

ROOT = Path(__file__).resolve().parents[2]
TRIES = 3
MAX_UNJUDGED = 0.05
SEEDS_IN_A_SET = 1_000_000
FIRST_SEEDS = {"tuning": 0, "reporting": SEEDS_IN_A_SET}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/accuracy", description=__doc__)
    parser.add_argument("--stutters", action="store_true",
                        help="judge the causes and functions of stutters, in place of verdicts")
    parser.add_argument("--simulated", action="store_true",
                        help="judge synthetic captures, which always give the same result")
    parser.add_argument("--flight", action="store_true",
                        help="record with --flight; stutters then last 50 ms or more")
    parser.add_argument("--seeds", choices=[*FIRST_SEEDS, "fresh"], default="tuning",
                        help="change the analysis only for misses of the default, tuning")
    parser.add_argument("--count", type=int,
                        help="of scenarios (default: 200, or 30 with seven stutters each)")
    parser.add_argument("--seed", type=int, nargs="+", help="run only these")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="leave [flight-][stutters-]SEED.dprof there")
    parser.add_argument("--reuse", action="store_true",
                        help="judge the captures that --keep left, and run nothing")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    arguments = parser.parse_args()
    if arguments.count is None:
        arguments.count = 30 if arguments.stutters else 200
    if not 0 < arguments.count <= SEEDS_IN_A_SET:
        parser.error(f"--count must be from 1 to {SEEDS_IN_A_SET}")
    if arguments.flight and arguments.simulated:
        parser.error("--flight needs real runs, so it does not go with --simulated")
    if arguments.reuse and not arguments.keep:
        parser.error("--reuse needs --keep")
    if not (arguments.build / "tests/accuracy/accuracy-simulated").exists():
        parser.error(f"{arguments.build} holds no finished build")
    return arguments


def choose_seeds(arguments: argparse.Namespace) -> list[int]:
    if arguments.seed:
        return list(dict.fromkeys(arguments.seed))
    first = FIRST_SEEDS.get(arguments.seeds, (2 + secrets.randbelow(10**6)) * SEEDS_IN_A_SET)
    return list(range(first, first + arguments.count))


def run_one(arguments: argparse.Namespace, seed: int, folder: Path) -> Run:
    build = arguments.build.resolve()
    scenario = (make_stutter_scenario(seed, arguments.flight) if arguments.stutters
                else make_scenario(seed))
    prefix = "flight-" * arguments.flight + "stutters-" * arguments.stutters
    capture = folder / f"{prefix}{seed}.dprof"
    if arguments.reuse:
        if not capture.exists():
            raise SystemExit(f"{capture} was not kept")
    elif arguments.simulated:
        run_simulated(build, scenario, capture)
    else:
        run_real(build, scenario, capture, arguments.flight)
    return read_run(build, scenario, capture)


def is_spoiled(arguments: argparse.Namespace, run: Run) -> bool:
    """A run with one spoiled stutter still has six to judge."""
    if arguments.stutters:
        return sum(bool(run.why_stutter_spoiled(each)) for each in run.scenario.stutters) > 1
    return bool(run.why_spoiled)


def run_all(arguments: argparse.Namespace, seeds: list[int], folder: Path) -> list[Run]:
    """Each seed's last run. Spoiled ones are repeated at the end, when the load may have passed."""
    runs: dict[int, Run] = {}
    for _ in range(1 if arguments.simulated or arguments.reuse else TRIES):
        runs |= {seed: run_one(arguments, seed, folder) for seed in seeds}
        seeds = [seed for seed in seeds if is_spoiled(arguments, runs[seed])]
    return list(runs.values())


def print_how_to_repeat(arguments: argparse.Namespace) -> None:
    print(f"To repeat one: scripts/accuracy{' --stutters' * arguments.stutters}"
          f"{' --simulated' * arguments.simulated}{' --flight' * arguments.flight} "
          "--seed SEED --keep FOLDER")


def judge_verdicts(arguments: argparse.Namespace, runs: list[Run]) -> bool:
    results = [mark_run(run) for run in runs if not run.why_spoiled]
    unjudged = [run for run in runs if run.why_spoiled]
    print(f"Scenarios left unjudged: {len(unjudged)}.\n")
    if results:
        tables.print_verdicts(results)
        tables.print_hitches(results)
    if tables.print_misses(results, unjudged):
        print_how_to_repeat(arguments)
    return meets_target(results) and len(unjudged) <= MAX_UNJUDGED * len(runs)


def judge_stutters(arguments: argparse.Namespace, runs: list[Run]) -> bool:
    results = [result for run in runs for result in mark_stutters(run)]
    planted = sum(len(run.scenario.stutters) for run in runs)
    unjudged = planted - len(results)
    print(f"Stutters left unjudged: {unjudged} of {planted}.\n")
    tables.print_stutters(results)
    if tables.print_stutter_misses(results, runs):
        print_how_to_repeat(arguments)
    return stutters_meet_target(results) and unjudged <= MAX_UNJUDGED * planted


def main() -> int:
    arguments = parse_arguments()
    seeds = choose_seeds(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        runs = run_all(arguments, seeds, folder)
    print(f"{len(seeds)} scenarios from seed {seeds[0]}, "
          f"{'simulated' if arguments.simulated else 'run on the fake drivers'}"
          f"{' with --flight' * arguments.flight}.", end=" ")
    return 0 if (judge_stutters if arguments.stutters else judge_verdicts)(arguments, runs) else 1


if __name__ == "__main__":
    sys.exit(main())
