"""Holds each family's generator, checker and models to each other, with no peer installed.

`BTSOLVE` names the binary; the default is the one that `cargo test` builds.
"""

import copy
import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from itertools import combinations, islice
from pathlib import Path
from typing import Any

import cases
import generators
import rewritten

BINARY = os.environ.get("BTSOLVE", cases.ROOT / "target/debug/btsolve")


def leaves(answer: list[Any]) -> Iterator[tuple[list[Any], int]]:
    for i, value in enumerate(answer):
        yield from leaves(value) if isinstance(value, list) else [(answer, i)]


def swaps(answer: list[Any]) -> Iterator[list[Any]]:
    """The answer with two of its different values exchanged."""
    answer = copy.deepcopy(answer)
    for (a, i), (b, j) in combinations(leaves(answer), 2):
        if a[i] != b[j]:
            a[i], b[j] = b[j], a[i]
            yield answer
            a[i], b[j] = b[j], a[i]


class Families(unittest.TestCase):
    def check_model(self, family: str, model: Path, folder: Path) -> None:
        small = generators.FILES[family][0]._replace(puzzles=2)
        task = "optimize" if small.task == "optimize" else "solve"
        case = cases.Case(folder / family / "small.txt", task, None)
        case.file.parent.mkdir()
        case.file.write_text(generators.text_of(family, small, 1))
        command = [BINARY, model, case.file, "--format", "json"]
        output = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout
        cases.checked_results(case, output)

        records = map(json.loads, output.splitlines())
        mine, another = (record["solution"]["answer"] for record in records if "solution" in record)
        puzzle = case.puzzles[0]
        self.assertFalse(all(case.family.check(puzzle, wrong) for wrong in islice(swaps(mine), 100)))
        self.assertFalse(case.family.check(puzzle, mine[:-1]))
        if puzzle != case.puzzles[1]:
            self.assertFalse(case.family.check(puzzle, another))

    def test_answers_pass_and_damaged_ones_do_not(self) -> None:
        models = [(family, cases.model_of(family)) for family in generators.FILES]
        for family, model in [*models, *rewritten.MODELS.items()]:
            with self.subTest(model=model), tempfile.TemporaryDirectory() as folder:
                self.check_model(family, model, Path(folder))

    def test_results_are_kept_only_while_their_file_is_unchanged(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            generators.write("jobshop", folder, 1)
            cases.Case(folder / "10x10.txt", "optimize", None).record([900])
            for seed, kept in (1, [900]), (2, None):
                generators.write("jobshop", folder, seed)
                self.assertEqual(json.loads((folder / "expected.json").read_text())["10x10.txt"].get("results"), kept)
