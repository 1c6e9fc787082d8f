"""Fill an n x n grid with the heights 1..n, once each in every row and column, keeping the givens.
A clue counts the buildings seen from its side, where a taller one hides those behind it.

File: a line of clues each for the top, bottom, left and right, then the grid; '.' for a missing
clue or height, and a blank line between puzzles. Answer: rows of integers.
"""

from itertools import accumulate

import peers
from families import Answer, Grid, batch_peers, blocks, integers, latin

Puzzle = tuple[Grid, Grid]


def parse(text: str) -> list[Puzzle]:
    return [(part[:4], part[4:]) for part in map(integers, blocks(text))]


def views(square: Grid) -> list[Grid]:
    """The lines as seen from the top, bottom, left and right."""
    columns = [list(column) for column in zip(*square)]
    return [[line[::step] for line in lines] for lines in (columns, square) for step in (1, -1)]


def seen(line: list[int]) -> int:
    return len(set(accumulate(line, max)))


def clued_lines(sides: Grid, square: Grid) -> list[tuple[int, list[int]]]:
    return [pair for side, lines in zip(sides, views(square)) for pair in zip(side, lines) if pair[0]]


def check(puzzle: Puzzle, answer: Answer) -> bool:
    sides, grid = puzzle
    return (
        latin.completes(grid, answer)
        and latin.is_latin(answer)
        and all(seen(line) == clue for clue, line in clued_lines(sides, answer))
    )


def clued_cells(puzzle: Puzzle) -> list[tuple[int, list[int]]]:
    n = len(puzzle[1])
    return clued_lines(puzzle[0], [list(range(r * n, r * n + n)) for r in range(n)])


def numbers(puzzle: Puzzle) -> list[int]:
    clues = [x for clue, cells in clued_cells(puzzle) for x in (clue, *cells)]
    return [len(puzzle[1]), *latin.flat(puzzle[1]), *clues]


def facts(puzzle: Puzzle) -> str:
    lines = [latin.facts(puzzle[1])]
    for number, (clue, cells) in enumerate(clued_cells(puzzle)):
        lines += [f"clue({number},{clue}).", *(f"view({number},{i},{x})." for i, x in enumerate(cells))]
    return "".join(lines)


PEERS = {
    "clingo": peers.clingo("skyscrapers.lp", facts),
    "gecode": batch_peers.gecode("skyscrapers_gecode.cpp", numbers, "domain"),
    "gecode-val": batch_peers.gecode("skyscrapers_gecode.cpp", numbers),
}
