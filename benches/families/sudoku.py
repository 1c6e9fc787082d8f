"""Fill an n x n grid with 1..n, once each in every row, column and box, keeping the givens.
A box is h rows by n/h columns, where h is the largest divisor of n not above its square root.

File: a 9x9 puzzle per line of 81 characters, '.' or '0' for a blank; or grids of space-separated
numbers, '.' for a blank, with a blank line between grids. Answer: rows of integers.
"""

from math import isqrt

import peers
from families import Answer, Cell, Grid, Rows, batch_peers, blocks, integers


def parse(text: str) -> list[Grid]:
    grids: list[Rows] = []
    for block in blocks(text):
        if len(block[0]) == 1:
            grids += [[list(line[i : i + 9]) for i in range(0, 81, 9)] for (line,) in block]
        else:
            grids.append(block)
    return [integers(grid) for grid in grids]


def box_height(n: int) -> int:
    return max(h for h in range(1, isqrt(n) + 1) if n % h == 0)


def houses(n: int) -> list[list[Cell]]:
    """The rows, columns and boxes, each as a list of (row, column)."""
    h = box_height(n)
    w = n // h
    rows = [[(i, j) for j in range(n)] for i in range(n)]
    columns = [[(j, i) for j in range(n)] for i in range(n)]
    corners = [(r, c) for r in range(0, n, h) for c in range(0, n, w)]
    boxes = [[(r + i, c + j) for i in range(h) for j in range(w)] for r, c in corners]
    return rows + columns + boxes


def givens(grid: Grid) -> list[tuple[int, int, int]]:
    return [(r, c, digit) for r, row in enumerate(grid) for c, digit in enumerate(row) if digit]


def check(grid: Grid, answer: Answer) -> bool:
    n = len(grid)
    digits = list(range(1, n + 1))
    return (
        [len(row) for row in answer] == [n] * n
        and all(answer[r][c] == digit for r, c, digit in givens(grid))
        and all(sorted(answer[r][c] for r, c in house) == digits for house in houses(n))
    )


def cpsat_model(grid: Grid) -> peers.Built:
    from ortools.sat.python import cp_model

    n = len(grid)
    model = cp_model.CpModel()
    digits = set(range(1, n + 1))
    options = {(r, c): set(digits) for r in range(n) for c in range(n) if not grid[r][c]}
    missing = []
    for house in houses(n):
        blanks = [cell for cell in house if cell in options]
        absent = digits - {grid[r][c] for r, c in house}
        missing += [(blanks, digit) for digit in absent]
        for cell in blanks:
            options[cell] &= absent
    at = {cell: {digit: model.new_bool_var("") for digit in options[cell]} for cell in options}
    for choices in at.values():
        model.add_exactly_one(choices.values())
    for blanks, digit in missing:
        model.add_exactly_one(at[cell][digit] for cell in blanks if digit in at[cell])
    return model, [choice for choices in at.values() for choice in choices.values()]


def blank(grid: Grid) -> str:
    n, h = len(grid), box_height(len(grid))
    return f"size({n},{h},{n // h})."


def facts(grid: Grid) -> str:
    return blank(grid) + "".join(f"given{given}." for given in givens(grid))


def clues(grid: Grid) -> batch_peers.Clues:
    return [(("at", *given), True) for given in givens(grid)]


def numbers(grid: Grid) -> list[int]:
    return [len(grid), box_height(len(grid)), *sum(grid, [])]


def dzn(grid: Grid) -> str:
    return f"n = {len(grid)}; h = {box_height(len(grid))}; given = array2d(I, I, {sum(grid, [])});"


PEERS = {
    "gecode": batch_peers.gecode("sudoku_gecode.cpp", numbers, "domain"),
    "gecode-val": batch_peers.gecode("sudoku_gecode.cpp", numbers),
    "clingo": batch_peers.clingo("sudoku.lp", facts, blank, clues),
    "chuffed": batch_peers.chuffed("sudoku.mzn", dzn),
    "cp-sat": peers.cpsat(cpsat_model, **peers.LEAN_CPSAT),
}
