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
from accuracy.runs import run_simulated, why_spoiled
from accuracy.scenarios import make_scenario

ROOT = Path(__file__).resolve().parents[2]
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
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    arguments = parser.parse_args()
    if not 0 < arguments.count <= SEEDS_IN_A_SET:
        parser.error(f"--count must be from 1 to {SEEDS_IN_A_SET}")
    if not (arguments.build / "tests/accuracy/accuracy-simulated").exists():
        parser.error(f"{arguments.build} holds no finished build")
    return arguments


def choose_seeds(arguments: argparse.Namespace) -> list[int]:
    if arguments.seed:
        return list(arguments.seed)
    first = FIRST_SEEDS.get(arguments.seeds, (2 + secrets.randbelow(10**6)) * SEEDS_IN_A_SET)
    return list(range(first, first + arguments.count))


def main() -> int:
    arguments = parse_arguments()
    seeds = choose_seeds(arguments)
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            run = run_simulated(arguments.build, make_scenario(seed), folder / f"{seed}.dprof")
            if why := why_spoiled(run.scenario, run.measured):
                print("SPOILED", seed, why, run.scenario.describe())
            results.append(mark_run(run))
    tables.print_verdicts(results)
    tables.print_hitches(results)
    tables.print_misses(results)
    print("To repeat one: scripts/accuracy --simulated --seed SEED --keep FOLDER")
    return 0 if meets_target(results) else 1


if __name__ == "__main__":
    sys.exit(main())
