"""Puzzles that are filled with numbers or letters, each made from a planted solution."""

from itertools import takewhile
from random import Random
from string import ascii_uppercase

from families import Cell
from families.lattice import components, neighbours
from families.sudoku import box_height
from generators.common import around, cells, drawn, full_path, numbered, patches, shuffled, some


def sudoku_solution(random: Random, n: int) -> dict[Cell, int]:
    """A pattern of shifted rows, with its digits, its bands and the lines in each band shuffled."""
    height = box_height(n)
    width = n // height

    def order(size: int) -> list[int]:
        return [band + i for band in shuffled(random, range(0, n, size)) for i in shuffled(random, range(size))]

    rows, columns, digits = order(height), order(width), shuffled(random, range(1, n + 1))
    shifts = [row % height * width + row // height for row in rows]
    return {(r, c): digits[(shifts[r - 1] + columns[c - 1]) % n] for r, c in cells(n, n)}


def sudoku(random: Random, n: int, givens: float) -> str:
    return drawn(n, some(random, givens, sudoku_solution(random, n)), ".")


def killer_sudoku(random: Random, largest: int) -> str:
    digit = sudoku_solution(random, 9)
    cages = patches(random, 9, largest, digit.get)
    return drawn(9, {min(cage): sum(digit[c] for c in cage) for cage in cages}) + "\n\n" + drawn(9, numbered(cages))


def kakuro(random: Random, n: int) -> str:
    digit: dict[Cell, int] = {}

    def run(cell: Cell, down: int, right: int) -> list[int]:
        ahead = (digit.get((cell[0] + down * i, cell[1] + right * i), 0) for i in range(1, n))
        return list(takewhile(bool, ahead))

    for cell in cells(n, n):
        unused = sorted(set(range(1, 10)) - {*run(cell, -1, 0), *run(cell, 0, -1)})
        if 1 not in cell and unused and random.random() < 0.75:
            digit[cell] = random.choice(unused[:3])  # low sums leave few ways to fill a run
    sums = {cell: f"{sum(run(cell, 1, 0)) or ''},{sum(run(cell, 0, 1)) or ''}" for cell in cells(n, n)}
    return drawn(n, {cell: clue for cell, clue in sums.items() if clue != ","} | dict.fromkeys(digit, "0"))


def fillomino(random: Random, n: int, givens: float) -> str:
    size = {cell: len(patch) for patch in patches(random, n, 8) for cell in patch}

    def equal_neighbours(cell: Cell) -> list[Cell]:
        return [other for other in neighbours(cell) if size.get(other) == size[cell]]

    while True:
        groups = components(size, equal_neighbours)
        merged = [group for group in groups if len(group) != size[min(group)]]
        if not merged:
            return drawn(n, some(random, givens, size))
        size |= {cell: len(group) for group in merged for cell in group}


def hidoku(random: Random, n: int, givens: float) -> str:
    return drawn(n, some(random, givens, {cell: i for i, cell in enumerate(full_path(random, n, around), 1)}))


def abc_path(random: Random, clues: int) -> str:
    start, *rest = ((r + 1, c + 1) for r, c in full_path(random, 5, around))
    marks = {start: "A"}
    for letter, (r, c) in shuffled(random, zip(ascii_uppercase[1:], rest)):
        places = [(r, 1), (r, 7), (1, c), (7, c)] + [(1, 1), (7, 7)] * (r == c) + [(1, 7), (7, 1)] * (r + c == 8)
        free = [place for place in places if place not in marks]
        if free and len(marks) <= clues:
            marks[random.choice(free)] = letter
    return drawn(7, marks, ".", "")
