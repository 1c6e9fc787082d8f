"""Place the given number of stars in every row, every column and every region.
No two stars touch, not even at a corner.

File: the number of stars, then the grid of region numbers. Answer: rows of booleans, true for a star.
"""

from collections import Counter
from itertools import combinations

import peers
from families import Answer, Rows, blocks, boolean_model
from families.notation import dzn, is_grid

Puzzle = tuple[int, Rows]


def parse(text: str) -> list[Puzzle]:
    parts = blocks(text)
    return [(int(stars[0][0]), grid) for stars, grid in zip(parts[::2], parts[1::2], strict=True)]


def check(puzzle: Puzzle, answer: Answer) -> bool:
    count, grid = puzzle
    n = len(grid)
    if not is_grid(answer, n, n, bool):
        return False
    stars = [(r, c) for r in range(n) for c in range(n) if answer[r][c]]
    return (
        Counter(r for r, _ in stars) == Counter(c for _, c in stars) == dict.fromkeys(range(n), count)
        and Counter(grid[r][c] for r, c in stars) == {name: count for row in grid for name in row}
        and all(max(abs(r - s), abs(c - d)) > 1 for (r, c), (s, d) in combinations(stars, 2))
    )


def data(puzzle: Puzzle) -> str:
    count, grid = puzzle
    return dzn(n=len(grid), stars=count, region=[int(name) for row in grid for name in row])


def facts(puzzle: Puzzle) -> str:
    count, grid = puzzle
    cells = (f"cell({r},{c},{name})." for r, row in enumerate(grid) for c, name in enumerate(row))
    return f"#const stars={count}. " + " ".join(cells)


def booleans(puzzle: Puzzle) -> boolean_model.Model:
    count, grid = puzzle
    n = len(grid)
    model = boolean_model.Model()
    star = [[model.new(decision=True) for _ in row] for row in grid]
    regions: dict[str, list[int]] = {}
    for names, row in zip(grid, star):
        for name, cell in zip(names, row):
            regions.setdefault(name, []).append(cell)
    for unit in [*star, *zip(*star), *regions.values()]:
        model.exactly(count, unit)
    for r in range(n - 1):
        for c in range(n - 1):
            model.at_most(1, star[r][c : c + 2] + star[r + 1][c : c + 2])
    return model


PEERS = {
    "minicard": boolean_model.sat("minicard", booleans),
    "clingo": peers.clingo("star_battle.lp", facts),
    "cadical": boolean_model.sat("cadical195", booleans),
    "chuffed": peers.minizinc("chuffed", "star_battle.mzn", data, "-f"),
    "cp-sat": boolean_model.cpsat(booleans, linearization_level=2),
    "gecode": peers.minizinc("gecode", "star_battle.mzn", data),
}
