"""Checks verdicts, GPU headroom and the causes of hitches on scenarios with known answers.

Prints Markdown, and exits 1 if the target of docs/accuracy.md is missed.
"""
import argparse
import secrets
import sys
import tempfile
from pathlib import Path

from accuracy import tables
from accuracy.marking import mark_run, meets_target
from accuracy.runs import Run, on_fake_drivers, read_run, run_real, run_simulated
from accuracy.scenarios import make_scenario

ROOT = Path(__file__).resolve().parents[2]
TRIES = 3
MAX_UNJUDGED = 0.05
SEEDS_IN_A_SET = 1_000_000
FIRST_SEEDS = {"tuning": 0, "reporting": SEEDS_IN_A_SET}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/accuracy", description=__doc__)
    parser.add_argument("--simulated", action="store_true",
                        help="judge synthetic captures, which always give the same result")
    parser.add_argument("--seeds", choices=[*FIRST_SEEDS, "fresh"], default="tuning",
                        help="change the analysis only for misses of the default, tuning")
    parser.add_argument("--count", type=int, default=200, help="of scenarios (default: 200)")
    parser.add_argument("--seed", type=int, nargs="+", help="run only these")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave SEED.dprof there")
    parser.add_argument("--reuse", action="store_true",
                        help="judge the captures that --keep left, and run nothing")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    arguments = parser.parse_args()
    if not 0 < arguments.count <= SEEDS_IN_A_SET:
        parser.error(f"--count must be from 1 to {SEEDS_IN_A_SET}")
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


def run_one(arguments: argparse.Namespace, seed: int, capture: Path) -> Run:
    build, scenario = arguments.build.resolve(), make_scenario(seed)
    if not arguments.simulated:
        scenario = on_fake_drivers(scenario)
    if not arguments.reuse:
        (run_simulated if arguments.simulated else run_real)(build, scenario, capture)
    elif not capture.exists():
        raise SystemExit(f"{capture} was not kept")
    return read_run(build, scenario, capture)


def run_all(arguments: argparse.Namespace, seeds: list[int], folder: Path) -> list[Run]:
    """Spoiled runs are repeated after all the others, when the load may have passed."""
    runs: list[Run] = []
    for _ in range(1 if arguments.simulated or arguments.reuse else TRIES):
        latest = [run_one(arguments, seed, folder / f"{seed}.dprof") for seed in seeds]
        runs += latest
        seeds = [run.scenario.seed for run in latest if run.why_spoiled]
    return runs


def main() -> int:
    arguments = parse_arguments()
    seeds = choose_seeds(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        runs = run_all(arguments, seeds, folder)
    results = [mark_run(run) for run in runs if not run.why_spoiled]
    last_runs = {run.scenario.seed: run for run in runs}
    unjudged = [run for run in last_runs.values() if run.why_spoiled]

    print(f"{len(seeds)} scenarios from seed {seeds[0]}, "
          f"{'simulated' if arguments.simulated else 'run on the fake drivers'}. "
          f"Spoiled runs: {len(runs) - len(results)}. Scenarios left unjudged: {len(unjudged)}.\n")
    if results:
        tables.print_verdicts(results)
        tables.print_hitches(results)
    if tables.print_misses(results, unjudged):
        print(f"To repeat one: scripts/accuracy{' --simulated' * arguments.simulated} "
              "--seed SEED --keep FOLDER")
    return 0 if meets_target(results) and len(unjudged) <= MAX_UNJUDGED * len(seeds) else 1


if __name__ == "__main__":
    sys.exit(main())
