"""Put a digit from 1 to 9 in each white cell. The digits of each run of white cells, across or down,
are distinct and add up to the clue just before the run.

File: a grid of '0' (white), '-' (black) and clues `DOWN,ACROSS`, where one side may be empty.
Answer: rows of ints, 0 in every cell that is not white.
"""

from itertools import takewhile

from families import Answer, Rows, blocks, digit_sums
from families.notation import is_grid

parse = blocks


def check(grid: Rows, answer: Answer) -> bool:
    if not is_grid(answer, len(grid), len(grid[0]), int):
        return False
    rows = [list(zip(words, digits)) for words, digits in zip(grid, answer)]
    if not all(1 <= d <= 9 if word == "0" else d == 0 for row in rows for word, d in row):
        return False
    for side, lines in enumerate((zip(*rows), rows)):
        for line in lines:
            run = []
            for word, digit in reversed(line):
                if word == "0":
                    if digit in run:
                        return False
                    run.append(digit)
                    continue
                clue = word.split(",")[side] if "," in word else ""
                if clue and sum(run) != int(clue):
                    return False
                run = []
    return True


def problem(grid: Rows) -> digit_sums.Problem:
    words = {(r, c): word for r, row in enumerate(grid) for c, word in enumerate(row)}
    white = {cell: n for n, cell in enumerate((cell for cell in words if words[cell] == "0"), 1)}
    groups = []
    for (r, c), word in words.items():
        for clue, (down, right) in zip(word.split(","), ((1, 0), (0, 1))):
            if "," in word and clue:
                ahead = (white.get((r + down * i, c + right * i), 0) for i in range(1, 10))
                groups.append((list(takewhile(bool, ahead)), int(clue)))
    return digit_sums.Problem(len(white), 9, groups)


PEERS = digit_sums.all_peers(problem)
