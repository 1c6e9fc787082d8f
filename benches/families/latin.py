"""What the families of square grids of numbers share. A blank is 0."""

import peers
from families import Answer, Grid
from families.notation import is_grid


def flat(grid: Grid) -> list[int]:
    return [value for row in grid for value in row]


def completes(grid: Grid, answer: Answer) -> bool:
    """Whether the answer is a square of integers that keeps the grid's numbers."""
    shaped = is_grid(answer, len(grid), len(grid), int)
    return shaped and all(given in (0, value) for given, value in zip(flat(grid), flat(answer)))


def is_latin(square: Grid) -> bool:
    return all(sorted(line) == list(range(1, len(square) + 1)) for line in [*square, *zip(*square)])


def facts(grid: Grid) -> str:
    """The rules of a Latin square, and the grid's numbers."""
    givens = "".join(f"given({x},{value})." for x, value in enumerate(flat(grid)) if value)
    return f'#include "{peers.ENCODINGS / "latin.lp"}". #const n={len(grid)}. {givens}'
