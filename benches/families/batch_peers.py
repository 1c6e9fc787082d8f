"""Peers in their best form for files of many small puzzles: one process, one grounding."""

import hashlib
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import peers

Atom = tuple[str | int, ...]
Clues = Sequence[tuple[Atom, bool]]
Literals = dict[Atom, int]

HEADERS = b"".join(path.read_bytes() for path in sorted(peers.ENCODINGS.glob("*.hpp")))
LIBRARIES = ["-lgecodesearch", "-lgecodeint", "-lgecodekernel", "-lgecodesupport"]
MOST_PROCESSES = 20
PROGRAMS = peers.ENCODINGS.parents[1] / "target/peers"

sources: dict[peers.Peer, Path] = {}  # of the peers that are written in C++


def compile_all(entrants: Iterable[peers.Peer]) -> None:
    """To be called before they are timed, so that no time limit cuts a build short."""
    for peer in sources.keys() & entrants:
        compiled(sources[peer])


@cache
def compiled(source: Path) -> Path | None:
    """The program's path, built once per version of its source; None without g++ or Gecode."""
    digest = hashlib.sha256(source.read_bytes() + HEADERS).hexdigest()[:12]
    program = PROGRAMS / f"{source.stem}-{digest}"
    if not program.exists():
        probe = ["g++", "-E", "-x", "c++", "-include", "gecode/support/config.hpp", os.devnull]
        if not shutil.which("g++") or subprocess.run(probe, capture_output=True).returncode:
            return None
        PROGRAMS.mkdir(parents=True, exist_ok=True)
        partial = program.with_suffix(f".{os.getpid()}")
        build: peers.Command = ["g++", "-std=c++17", "-O2", "-DNDEBUG", source, "-o", partial, *LIBRARIES]
        subprocess.run(build, check=True)
        partial.replace(program)
    return program


def gecode(source: str, numbers: Callable[[Any], Iterable[int]], *options: str) -> peers.Peer:
    """A C++ Gecode model, given each puzzle as `numbers(puzzle)`. Times posting and search."""

    def run(puzzles: Sequence[Any], task: str) -> list[peers.Outcome]:
        program = compiled(sources[run])
        if program is None:
            raise peers.Unavailable("gecode")
        text = "".join(" ".join(map(str, numbers(puzzle))) + "\n" for puzzle in puzzles)
        output = subprocess.check_output([program, task, *options], input=text, text=True)
        lines = map(str.split, output.splitlines())
        return [(None if result == "none" else int(result), float(s)) for result, s in lines]

    sources[run] = peers.ENCODINGS / source
    return run


def clingo(
    encoding: str,
    facts: Callable[[Any], str],
    blank: Callable[[Any], str],
    clues: Callable[[Any], Clues],
    *options: str,
) -> peers.Peer:
    """Solves a lone puzzle from `facts`; for many, grounds each distinct `blank(puzzle)` once.

    `clues(puzzle)` are then assumed, as pairs of an atom such as ("at", 1, 2) and its truth.
    """
    alone = peers.clingo(encoding, facts, *options)

    def ground(program: str, task: str) -> tuple[Any, Literals, float]:
        import clingo as api

        started = time.perf_counter()
        control = api.Control([str(peers.WANTED[task]), "--warn=none", *options])
        control.add("base", [], program)
        control.ground([("base", [])])
        seconds = time.perf_counter() - started
        literals = {
            (atom.symbol.name, *(term.number for term in atom.symbol.arguments)): atom.literal
            for atom in control.symbolic_atoms
            if not atom.is_fact
        }
        return control, literals, seconds

    def run(puzzles: Sequence[Any], task: str) -> list[peers.Outcome]:
        if len(puzzles) == 1:
            return alone(puzzles, task)
        rules = (peers.ENCODINGS / encoding).read_text()
        grounded: dict[str, tuple[Any, Literals]] = {}
        outcomes: list[peers.Outcome] = []
        for puzzle in puzzles:
            shape, seconds = blank(puzzle), 0.0
            if shape not in grounded:
                control, literals, seconds = ground(rules + shape, task)
                grounded[shape] = control, literals
            control, literals = grounded[shape]
            assumed = [literals[atom] if true else -literals[atom] for atom, true in clues(puzzle)]
            started = time.perf_counter()
            control.solve(assumptions=assumed)
            seconds += time.perf_counter() - started
            summary = control.statistics["summary"]
            result: int | None = int(summary["models"]["enumerated"])
            if task == "optimize":
                result = int(summary["costs"][0]) if result else None
            outcomes.append((result, seconds))
        return outcomes

    return run


def chuffed(model: str, dzn: Callable[[Any], str], free: bool = True) -> peers.Peer:
    """Chuffed through MiniZinc, kept off the batches: with a process per puzzle it cannot win them.

    It never counts with free search, under which it prints some solutions twice.
    """

    def run(puzzles: Sequence[Any], task: str) -> list[peers.Outcome]:
        if len(puzzles) > MOST_PROCESSES:
            raise peers.Unavailable("chuffed")
        options = ["-f"] if free and task != "count" else []
        return peers.minizinc("chuffed", model, dzn, *options)(puzzles, task)

    return run
