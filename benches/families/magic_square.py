"""Write each number from 1 to n*n once, keeping the givens, so that all rows and columns and both
diagonals have the same sum. Rotations and reflections all count.

File: the grid, '.' for a blank; a blank line between puzzles. Answer: rows of integers.
"""

from families import Answer, Grid, batch_peers, blocks, integers, latin


def parse(text: str) -> list[Grid]:
    return [integers(block) for block in blocks(text)]


def check(grid: Grid, answer: Answer) -> bool:
    if not latin.completes(grid, answer):
        return False
    diagonals = [[row[i] for i, row in enumerate(rows)] for rows in (answer, answer[::-1])]
    sums = {sum(line) for line in [*answer, *zip(*answer), *diagonals]}
    return len(sums) == 1 and sorted(latin.flat(answer)) == list(range(1, len(grid) ** 2 + 1))


def numbers(grid: Grid) -> list[int]:
    return [len(grid), *latin.flat(grid)]


PEERS = {
    "gecode-afc": batch_peers.gecode("magic_square_gecode.cpp", numbers, "afc"),
    "gecode": batch_peers.gecode("magic_square_gecode.cpp", numbers),
}
