"""Fill an n x n grid so that each row, column and box holds 1 to n once, and each cage holds distinct
digits that add up to its sum. Boxes are 2x2, 2 rows by 3 columns, or 3x3; every cell is in a cage.

File: the sums grid (a cage's sum in one of its cells, '-' elsewhere), then the grid of cage numbers.
Answer: rows of ints.
"""

from math import isqrt

from families import Answer, Rows, blocks, digit_sums
from families.notation import is_grid

Puzzle = tuple[Rows, Rows]


def parse(text: str) -> list[Puzzle]:
    parts = blocks(text)
    return list(zip(parts[::2], parts[1::2], strict=True))


def check(puzzle: Puzzle, answer: Answer) -> bool:
    sums, cages = puzzle
    n = len(sums)
    if not is_grid(answer, n, n, int):
        return False
    height = isqrt(n)
    units: dict[object, list[int]] = {}
    totals = {}
    for r in range(n):
        for c in range(n):
            box = (r // height, c // (n // height))
            for unit in ("row", r), ("column", c), ("box", box), ("cage", cages[r][c]):
                units.setdefault(unit, []).append(answer[r][c])
            if sums[r][c] != "-":
                totals[cages[r][c]] = int(sums[r][c])
    return (
        all(1 <= digit <= n for row in answer for digit in row)
        and all(len(set(digits)) == len(digits) for digits in units.values())
        and all(sum(units["cage", cage]) == total for cage, total in totals.items())
    )


def problem(puzzle: Puzzle) -> digit_sums.Problem:
    """Adds the sums that a solver by hand calls innies and outies, where they are short."""
    sums, names = ([word for row in grid for word in row] for grid in puzzle)
    n = len(puzzle[0])
    height, width, house_sum = isqrt(n), n // isqrt(n), n * (n + 1) // 2
    cages = [
        ([cell for cell, other in enumerate(names, 1) if other == name], int(total))
        for name, total in zip(names, sums)
        if total != "-"
    ]

    def rectangles(row_step: int, column_step: int) -> list[list[int]]:
        def spans(step: int) -> list[range]:
            return [range(a, b) for a in range(0, n, step) for b in range(a + step, n + 1, step)]

        return [[r * n + c + 1 for r in rs for c in cs] for rs in spans(row_step) for cs in spans(column_step)]

    areas = rectangles(1, n) + rectangles(n, 1) + rectangles(height, width)
    implied = {}
    for area in map(set, areas):
        plus, minus, balance = [], [], house_sum * len(area) // n
        for cells, total in cages:
            inside = [cell for cell in cells if cell in area]
            if 2 * len(inside) > len(cells):
                minus += [cell for cell in cells if cell not in area]
                balance -= total
            else:
                plus += inside
        if 0 < len(plus + minus) <= 8:
            implied[frozenset(plus + minus)] = (plus, minus, balance)
    houses = [(area, house_sum) for area in areas if len(area) == n]
    return digit_sums.Problem(n * n, n, houses + cages, list(implied.values()))


PEERS = digit_sums.all_peers(problem)
