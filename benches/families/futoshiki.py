"""Fill an n x n grid with 1..n, once each in every row and column, keeping the givens and the signs.

File: the grid, '.' for a blank; a blank line; then a line per sign with the row and column (from 1)
of its smaller cell and of its larger one. Answer: rows of integers.
"""

import peers
from families import Answer, Grid, batch_peers, blocks, integers, latin

Puzzle = tuple[Grid, Grid]


def parse(text: str) -> list[Puzzle]:
    parts = [integers(part) for part in blocks(text)]
    return list(zip(parts[::2], parts[1::2], strict=True))


def check(puzzle: Puzzle, answer: Answer) -> bool:
    grid, signs = puzzle
    return (
        latin.completes(grid, answer)
        and latin.is_latin(answer)
        and all(answer[r - 1][c - 1] < answer[s - 1][d - 1] for r, c, s, d in signs)
    )


def signed_cells(puzzle: Puzzle) -> list[tuple[int, int]]:
    grid, signs = puzzle
    return [((r - 1) * len(grid) + c - 1, (s - 1) * len(grid) + d - 1) for r, c, s, d in signs]


def numbers(puzzle: Puzzle) -> list[int]:
    return [len(puzzle[0]), *latin.flat(puzzle[0]), *(x for sign in signed_cells(puzzle) for x in sign)]


def facts(puzzle: Puzzle) -> str:
    return latin.facts(puzzle[0]) + "".join(f"less{sign}." for sign in signed_cells(puzzle))


PEERS = {
    "gecode": batch_peers.gecode("futoshiki_gecode.cpp", numbers, "domain"),
    "gecode-val": batch_peers.gecode("futoshiki_gecode.cpp", numbers),
    "clingo": peers.clingo("futoshiki.lp", facts),
}
