"""Seeded puzzle files for every family, for when no puzzle folder is given."""

import json
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from generators import digits, problems, routes, shading, unshipped
from generators.common import drawn, lines


class File(NamedTuple):
    name: str
    task: str
    puzzles: int
    make: Callable[[Random], str]


def text_of(family: str, file: File, seed: int) -> str:
    random = Random(f"{seed} {family} {file.name}")
    return "\n\n".join(file.make(random) for _ in range(file.puzzles)) + "\n"


def made(name: str, task: str, puzzles: int, maker: Callable[..., str], *arguments: float) -> File:
    return File(name, task, puzzles, lambda random: maker(random, *arguments))


def fixed(name: str, task: str, text: str) -> File:
    return File(name, task, 1, lambda _: text)


FILES = {
    "abc_path": [
        made("many", "unique", 200, digits.abc_path, 24),
        made("count", "count", 3, digits.abc_path, 8),
    ],
    "coloring": [
        made("many", "solve", 100, problems.coloring, 40, 90, 4),
        made("300-with-3", "solve", 3, problems.coloring, 300, 690, 3),
        made("100-with-5", "solve", 3, problems.coloring, 100, 650, 5),
    ],
    "fillomino": [
        made("many", "unique", 20, digits.fillomino, 8, 0.5),
        made("20x20", "unique", 1, digits.fillomino, 20, 0.55),
    ],
    "golomb": [
        fixed("marks-8", "optimize", "8"),
        fixed("marks-10", "optimize", "10"),
    ],
    "hashi": [
        made("many", "unique", 40, routes.hashi, 12),
        made("40x40", "unique", 1, routes.hashi, 40),
    ],
    "heyawake": [
        made("many", "unique", 20, shading.heyawake, 8),
        made("18x18", "unique", 1, shading.heyawake, 18),
    ],
    "hidoku": [
        made("many", "unique", 40, digits.hidoku, 8, 0.35),
        made("15x15", "unique", 1, digits.hidoku, 15, 0.35),
    ],
    "hitori": [
        made("many", "unique", 40, shading.hitori, 10),
        made("25x25", "unique", 1, shading.hitori, 25),
    ],
    "jobshop": [
        made("many", "optimize", 20, problems.jobshop, 6, 6),
        made("10x10", "optimize", 1, problems.jobshop, 10, 10),
    ],
    "kakuro": [
        made("many", "unique", 40, digits.kakuro, 10),
        made("30x30", "unique", 1, digits.kakuro, 30),
    ],
    "killer_sudoku": [
        made("many", "unique", 40, digits.killer_sudoku, 3),
        made("large-cages", "unique", 3, digits.killer_sudoku, 5),
    ],
    "knights_tour": [
        fixed("count-6x6", "count", "6 6"),
        fixed("solve-24x24", "solve", "24 24"),
    ],
    "lights_out": [
        made("many", "optimize", 500, shading.lights_out, 5),
        made("19x19", "optimize", 1, shading.lights_out, 19),
    ],
    "mastermind": [
        made("many", "count", 300, problems.mastermind, 4, 6, 3),
        made("12x10", "unique", 1, problems.mastermind, 12, 10, 20),
    ],
    "masyu": [
        made("many", "unique", 40, routes.masyu, 10, 0.7),
        made("35x35", "unique", 1, routes.masyu, 35, 0.9),
    ],
    "nonogram": [
        made("many", "unique", 40, shading.nonogram, 15, 0.55),
        made("30x30", "unique", 1, shading.nonogram, 30, 0.5),
    ],
    "nurikabe": [
        made("many", "unique", 20, shading.nurikabe, 9),
        made("20x20", "unique", 1, shading.nurikabe, 20),
    ],
    "pentomino": [
        fixed("count-3x20", "count", lines(["." * 20] * 3, "")),
        fixed("solve-6x10", "solve", lines(["." * 10] * 6, "")),
    ],
    "queens": [
        fixed("count-11", "count", "11"),
        fixed("solve-200", "solve", "200"),
    ],
    "slitherlink": [
        made("many", "unique", 40, routes.slitherlink, 10, 0.6),
        made("30x30", "unique", 1, routes.slitherlink, 30, 0.65),
    ],
    "star_battle": [
        made("many", "unique", 40, shading.star_battle, 8, 1),
        made("12x12", "unique", 5, shading.star_battle, 12, 2),
    ],
    "sudoku": [
        made("many", "unique", 1000, digits.sudoku, 9, 0.4),
        made("16x16", "unique", 20, digits.sudoku, 16, 0.45),
        made("25x25", "unique", 1, digits.sudoku, 25, 0.55),
    ],
    "tile_trial": [
        made("many", "solve", 40, routes.tile_trial, 8, 0.1),
        made("20x20", "solve", 1, routes.tile_trial, 20, 0.05),
    ],
    "yajilin": [
        made("many", "unique", 40, routes.yajilin, 10),
        made("24x24", "unique", 1, routes.yajilin, 24),
    ],
    "futoshiki": [
        made("many-7x7", "unique", 200, unshipped.futoshiki, 7, 0.15, 0.75),
        made("9x9", "unique", 100, unshipped.futoshiki, 9, 0.15, 0.75),
        made("12x12", "unique", 10, unshipped.futoshiki, 12, 0.15, 0.7),
        made("20x20", "unique", 3, unshipped.futoshiki, 20, 0.35, 0.4),
        made("count-6x6", "count", 5, unshipped.futoshiki, 6, 0, 0.3),
    ],
    "langford": [
        fixed("count-8", "count", "8"),
        fixed("count-11", "count", "11"),
        fixed("unsolvable-10", "solve", "10"),
        fixed("solve-40", "solve", "40"),
        fixed("solve-100", "solve", "100"),
    ],
    "magic_square": [
        made("many-5x5", "unique", 100, unshipped.magic_square, 5, 10),
        made("count-5x5", "count", 5, unshipped.magic_square, 5, 7),
        made("7x7", "solve", 5, unshipped.magic_square, 7, 20),
        fixed("count-4x4", "count", drawn(4, {}, ".")),
        fixed("empty-7x7", "solve", drawn(7, {}, ".")),
    ],
    "shikaku": [
        made("many-10x10", "unique", 100, unshipped.shikaku, 10, 4),
        made("25x25", "unique", 5, unshipped.shikaku, 25, 7),
        made("50x50", "unique", 1, unshipped.shikaku, 50, 10),
        made("80x80", "unique", 1, unshipped.shikaku, 80, 14),
    ],
    "skyscrapers": [
        made("many-5x5", "unique", 200, unshipped.skyscrapers, 5, 0),
        made("7x7", "unique", 50, unshipped.skyscrapers, 7, 0.05),
        made("9x9", "unique", 10, unshipped.skyscrapers, 9, 0.12),
        made("12x12", "unique", 3, unshipped.skyscrapers, 12, 0.28),
    ],
    "tents": [
        made("many-10x10", "unique", 100, unshipped.tents, 10),
        made("20x20", "unique", 10, unshipped.tents, 20),
        made("30x30", "unique", 3, unshipped.tents, 30),
        made("40x40", "unique", 1, unshipped.tents, 40),
    ],
}


def write(family: str, folder: Path, seed: int) -> None:
    """Writes the family's files and `expected.json`, which keeps the results of unchanged files."""
    folder.mkdir(parents=True, exist_ok=True)
    index = folder / "expected.json"
    known = json.loads(index.read_text()) if index.exists() else {}
    cases = {}
    for file in FILES[family]:
        path, text = folder / f"{file.name}.txt", text_of(family, file, seed)
        case = known.get(path.name, {})
        if not (path.exists() and path.read_text() == text and case.get("task") == file.task):
            path.write_text(text)
            case = {"task": file.task}
        cases[path.name] = case
    index.write_text(json.dumps(cases))
