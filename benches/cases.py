"""Finds the puzzle files of a family, and checks what btsolve prints for them."""

import argparse
import importlib
import json
import math
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import generators

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
UNSHIPPED = {model.stem for model in HERE.glob("models/*.bt")}
FLAGS = {"solve": [], "optimize": [], "unique": ["--unique"], "count": ["--count"]}

Results = list[int | None]


class Wrong(Exception):
    """A solver failed, or gave an answer other than the expected one."""


@dataclass
class Case:
    """A file of puzzles, what to do with them, and a result for each once that is known."""

    file: Path
    task: str
    results: Results | None

    @property
    def name(self) -> str:
        return f"{self.file.parent.name}/{self.file.name}"

    @cached_property
    def family(self) -> ModuleType:
        return importlib.import_module(f"families.{self.file.parent.name}")

    @cached_property
    def puzzles(self) -> list[Any]:
        return list(self.family.parse(self.file.read_text()))

    def expect(self, results: Results) -> None:
        if self.results is not None and results != self.results:
            raise Wrong(f"it gave {results[:20]}, expected {self.results[:20]}")

    def record(self, results: Results) -> None:
        """Holds every later solver to these results."""
        self.results = results
        index = self.file.with_name("expected.json")
        entries = json.loads(index.read_text())
        entries[self.file.name]["results"] = results
        index.write_text(json.dumps(entries))


def add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bin", default=ROOT / "target/release/btsolve")
    parser.add_argument("--only", default="", help="only the files or jobs whose name contains this")
    parser.add_argument("--limit", type=float, default=20, help="seconds for one run of one solver")


def parse(parser: argparse.ArgumentParser, families: list[str]) -> argparse.Namespace:
    """Adds the options that pick the files and the binary, and reads the command line."""
    parser.add_argument("families", nargs="*", help="default: all")
    add_run_options(parser)
    parser.add_argument("--puzzles", type=Path, help="a folder per family; the others are generated")
    parser.add_argument("--generated", type=Path, default=ROOT / "target/puzzles", help="where to")
    parser.add_argument("--seed", type=int, default=1, help="for the generated puzzles")
    parser.add_argument("--threads", default="1", help="for btsolve only, so quote figures at 1")
    args = parser.parse_args()
    if unknown := set(args.families) - set(families):
        parser.error(f"there is no family {min(unknown)}; choose from {', '.join(families)}")
    if args.puzzles and not any(args.puzzles.glob("*/expected.json")):
        parser.error(f"{args.puzzles} holds no FAMILY/expected.json")
    args.families = args.families or families
    return args


def of_family(family: str, args: argparse.Namespace) -> list[Case]:
    if args.puzzles and (args.puzzles / family).is_dir():
        folder = args.puzzles / family
    else:
        folder = args.generated / f"seed-{args.seed}" / family
        generators.write(family, folder, args.seed)
    entries = json.loads((folder / "expected.json").read_text())
    return [
        Case(folder / name, entry["task"], entry.get("results")) for name, entry in entries.items() if args.only in name
    ]


def model_of(family: str) -> Path:
    return (HERE if family in UNSHIPPED else ROOT) / "models" / f"{family}.bt"


def checked_results(case: Case, output: str) -> Results:
    records = [json.loads(line) for line in output.splitlines()]
    summaries = [record for record in records if "status" in record]
    answers = {r["puzzle"]: r["solution"]["answer"] for r in records if "solution" in r}
    optimizes = case.task == "optimize"
    results = [summary.get("objective" if optimizes else "count") for summary in summaries]
    if len(results) != len(case.puzzles) or any(s["status"] == "unknown" for s in summaries):
        raise Wrong("a puzzle was left undecided")
    case.expect(results)
    for number, (puzzle, result) in enumerate(zip(case.puzzles, results), 1):
        if case.task == "count" or result == (None if optimizes else 0):
            continue
        if not (number in answers and case.family.check(puzzle, answers[number])):
            raise Wrong(f"the answer to puzzle {number} is missing or breaks a rule")
        if optimizes and case.family.objective(puzzle, answers[number]) != result:
            raise Wrong(f"the answer to puzzle {number} does not reach the objective reported")
    return results


def timed(command: Sequence[str | Path], limit: float, exits: Sequence[int] = (0, 1)) -> tuple[float, str]:
    """The best of up to five runs, within about a second in all, and the output."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        started = time.perf_counter()
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=limit)
        except FileNotFoundError:
            sys.exit(f"there is no {command[0]}: run `cargo build --release`, or pass --bin")
        except subprocess.TimeoutExpired:
            raise Wrong(f"no answer in {limit:g} s") from None
        times.append(time.perf_counter() - started)
    if done.returncode not in exits:
        raise Wrong(f"exit {done.returncode}: {done.stderr.decode()[:200]!r}")
    return min(times), done.stdout.decode()


def run_btsolve(model: Path, case: Case, args: argparse.Namespace) -> tuple[float, Results]:
    command = [args.bin, model, case.file, *FLAGS[case.task], "--format", "json"]
    seconds, output = timed([*command, "--threads", args.threads], args.limit)
    try:
        return seconds, checked_results(case, output)
    except (ValueError, LookupError, TypeError) as error:
        raise Wrong(f"unreadable output: {error!r}") from error


def shown(seconds: float) -> str:
    return ("-" if seconds == math.inf else f"{seconds * 1000:.1f} ms").rjust(11)
