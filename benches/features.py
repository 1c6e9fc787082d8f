"""Times each feature of the command line as a whole process, on a small input and a large one.

A job runs on one thread unless its name says otherwise. Its output is read and dropped; race.py and
the project's tests check the answers.
"""

import argparse
import contextlib
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import cases
from cases import Wrong, shown
from families import sudoku
from generators import digits, routes
from generators.common import drawn, lines

SHARDS = 7
ONE_THREAD = "--threads 1"


class Job(NamedTuple):
    """A run of btsolve in a folder that holds the `inputs`."""

    name: str
    arguments: str
    exit: int = 0
    rival: str = ""  # a command to compare with: another program, or btsolve with these arguments


def inputs() -> dict[str, str]:
    random = Random(1)
    grids = sudoku.parse("\n\n".join(digits.sudoku(random, 9, 0.5) for _ in range(1000)))
    files = {model.name: model.read_text() for model in cases.ROOT.glob("models/*.bt")}
    files["read.bt"] = "given clues: square grid of 1..9 or blank  show side = height(clues)"
    for count in 1, 20_000:
        batch = (grids * 20)[:count]
        files[f"lines-{count}.txt"] = lines(([digit for row in grid for digit in row] for grid in batch), "")
        files[f"rows-{count}.txt"] = "\n\n".join(map(lines, batch))
        files[f"sheet-{count}.csv"] = "\n\n".join(lines(grid, ",") for grid in batch)
        files[f"objects-{count}.json"] = json.dumps(
            [{"clues": [[digit or None for digit in row] for row in grid]} for grid in batch]
        )
    files["sudokus-16.txt"] = "\n\n".join([digits.sudoku(random, 16, 0.4) for _ in range(100)] * 10)
    for n in 7, 20, 40:
        files[f"loop-{n}.txt"] = routes.slitherlink(random, n, 1)
    for n in 9, 25:
        solution = digits.sudoku_solution(random, n)
        clues = {(r, c): digit for (r, c), digit in solution.items() if random.random() < 0.65}
        files[f"sudoku-{n}.txt"] = drawn(n, clues, ".")
        files[f"broken-{n}.txt"] = drawn(n, clues | {(1, 1): solution[1, n], (1, n): solution[1, n]}, ".")
    return files


def solving() -> Iterator[Job]:
    for count in 1, 20_000:
        for form, suffix in ("lines", "txt"), ("rows", "txt"), ("sheet", "csv"), ("objects", "json"):
            yield Job(f"read {count} Sudokus as {form}", f"read.bt {form}-{count}.{suffix} --count {ONE_THREAD}")
    for form in "text", "json", "data", "svg":
        flags = f"--format {form} {ONE_THREAD}"
        yield Job(f"{form} of 1 Sudoku", f"sudoku.bt lines-1.txt {flags}")
        if form != "svg":
            yield Job(f"{form} of 20000 Sudokus", f"sudoku.bt lines-20000.txt {flags}")
        for n in 7, 40:
            yield Job(f"{form} of a {n}x{n} Slitherlink", f"slitherlink.bt loop-{n}.txt {flags}")
    for n in 6, 12:
        for flags in "--count", "--all", "--all --format json":
            yield Job(f"{flags} of {n} queens", f"queens.bt -D n={n} {flags} {ONE_THREAD}")


def spreading() -> Iterator[Job]:
    for name, run in [
        ("1 Sudoku", "sudoku.bt lines-1.txt"),
        ("20000 Sudokus", "sudoku.bt lines-20000.txt --format data"),
        ("1000 Sudokus of 16x16", "sudoku.bt sudokus-16.txt --format data"),
        ("the count of 14 queens", "queens.bt -D n=14 --count"),
        ("a Golomb ruler of 11", "golomb.bt -D n=11"),
    ]:
        yield Job(f"2 threads on {name}", f"{run} --threads 2", rival=f"{run} {ONE_THREAD}")
    for n in 8, 14:
        for k in range(1, SHARDS + 1):
            yield Job(
                f"shard {k}/{SHARDS} of {n} queens", f"queens.bt -D n={n} --count --shard {k}/{SHARDS} {ONE_THREAD}"
            )


def subcommands() -> Iterator[Job]:
    yield Job("play Mastermind", "play mastermind.bt --secret FCBE")
    yield Job("play every Mastermind secret", "play mastermind.bt --every-secret")
    yield Job("play 8 pegs of 10 colors", "play mastermind.bt -D pegs=8 -D colors=ABCDEFGHIJ --secret JACFHBBE")
    for n in 4, 7:
        yield Job(f"tree of {n} queens", f"queens.bt -D n={n} --count --tree tree.html {ONE_THREAD}")
        yield Job(f"compare levels on {n} queens", f"compare queens.bt -D n={n}")
    for n in 9, 25:
        yield Job(f"why of a {n}x{n} Sudoku", f"why sudoku.bt sudoku-{n}.txt")
        yield Job(f"why of a broken {n}x{n} Sudoku", f"why sudoku.bt broken-{n}.txt", exit=1)
    for flags in "", " --all":
        for n in 9, 25:
            yield Job(f"hint{flags} of a {n}x{n} Sudoku", f"hint sudoku.bt sudoku-{n}.txt{flags}")
        for n in 7, 20:
            yield Job(f"hint{flags} of a {n}x{n} Slitherlink", f"hint slitherlink.bt loop-{n}.txt{flags}")
    for name, arguments, rival in [
        ("1 Sudoku", "sudoku.bt --size 9x9", "qqwing --generate 1"),
        ("1000 Sudokus", "sudoku.bt --size 9x9 -n 1000", "qqwing --generate 1000"),
        ("a 16x16 Sudoku", "sudoku.bt --size 16x16", ""),
        (
            "10 Slitherlinks",
            "slitherlink.bt --size 10x10 -n 10 --solvable-by probe",
            "sgt-loopy --generate 10 10x10t0dh",
        ),
    ]:
        yield Job(f"generate {name}", f"generate {arguments} --seed 1 {ONE_THREAD}", rival=rival)


def compared(job: Job, ours: float, args: argparse.Namespace) -> str:
    program, *arguments = job.rival.split()
    if program.endswith(".bt"):
        label, command = "1 thread", [args.bin, program, *arguments]
    elif path := shutil.which(program) or shutil.which(program, path="/usr/games"):
        label, command = program, [path, *arguments]
    else:
        return f"  {program} is not installed"
    seconds, _ = cases.timed(command, args.limit, [0])
    return f"  {label:>10} {shown(seconds)} {seconds / ours:8.2f}x"


def run(job: Job, args: argparse.Namespace) -> bool:
    print(f"{job.name:<40}", end="", flush=True)
    try:
        seconds, output = cases.timed([args.bin, *job.arguments.split()], args.limit, [job.exit])
        print(f"{shown(seconds)} {len(output):>12,} characters{compared(job, seconds, args) if job.rival else ''}")
    except Wrong as error:
        print(f"FAILED: {error}")
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    cases.add_run_options(parser)
    args = parser.parse_args()
    args.bin = Path(shutil.which(args.bin) or args.bin).resolve()
    jobs = [job for job in [*solving(), *spreading(), *subcommands()] if args.only in job.name]
    if not jobs:
        parser.error(f"no job's name contains {args.only!r}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in inputs().items():
            Path(name).write_text(text + "\n")
        passed = [run(job, args) for job in jobs]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
