"""What the generators share. A cell is (row, column), counted from 1."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from random import Random
from typing import TypeVar

from families import Cell, Grid
from families.lattice import neighbours

T = TypeVar("T")


def cells(height: int, width: int) -> list[Cell]:
    return list(product(range(1, height + 1), range(1, width + 1)))


def shuffled(random: Random, values: Iterable[T]) -> list[T]:
    listed = list(values)
    random.shuffle(listed)
    return listed


def some(random: Random, share: float, values: Mapping[Cell, T]) -> dict[Cell, T]:
    return {key: value for key, value in values.items() if random.random() < share}


def lines(rows: Iterable[Iterable[object]], separator: str = " ") -> str:
    return "\n".join(separator.join(map(str, row)) for row in rows)


def drawn(n: int, marks: Mapping[Cell, object], blank: str = "-", separator: str = " ") -> str:
    """An n x n grid."""
    span = range(1, n + 1)
    return lines(([marks.get((r, c), blank) for c in span] for r in span), separator)


def around(cell: Cell) -> list[Cell]:
    r, c = cell
    return [*neighbours(cell), (r - 1, c - 1), (r - 1, c + 1), (r + 1, c - 1), (r + 1, c + 1)]


def latin_square(random: Random, n: int) -> Grid:
    """Row by row, each a random matching of the columns with the numbers that they lack."""
    lacking = [set(range(1, n + 1)) for _ in range(n)]

    def place(column: int, column_of: dict[int, int], tried: set[int]) -> bool:
        for value in shuffled(random, sorted(lacking[column])):
            if value not in tried:
                tried.add(value)
                if value not in column_of or place(column_of[value], column_of, tried):
                    column_of[value] = column
                    return True
        return False

    square = []
    for _ in range(n):
        column_of: dict[int, int] = {}
        for column in range(n):
            place(column, column_of, set())
        square.append(sorted(column_of, key=column_of.__getitem__))
        for values, value in zip(lacking, square[-1]):
            values.remove(value)
    return square


def rectangles(random: Random, n: int, longest: int) -> list[list[Cell]]:
    """Tiles the grid in reading order with rectangles whose sides are at most `longest`."""
    free, pieces = set(cells(n, n)), []
    for top, left in cells(n, n):
        while (top, left) in free:
            height, width = random.randint(1, longest), random.randint(1, longest)
            piece = [(top + r - 1, left + c - 1) for r, c in cells(height, width)]
            if free.issuperset(piece) and (len(piece) > 1 or random.random() < 0.05):
                free.difference_update(piece)
                pieces.append(piece)
    return pieces


def patches(
    random: Random, n: int, largest: int, kind: Callable[[Cell], object] = lambda cell: cell
) -> list[list[Cell]]:
    """Tiles the grid with connected patches, none of which holds two cells of one kind."""
    free, pieces = set(cells(n, n)), []
    for start in shuffled(random, cells(n, n)):
        piece: list[Cell] = []
        options = [start] if start in free else []
        size = random.randint(2, largest)
        while options and len(piece) < size:
            piece.append(random.choice(options))
            free.remove(piece[-1])
            kinds = set(map(kind, piece))
            options = [b for a in piece for b in neighbours(a) if b in free and kind(b) not in kinds]
        if piece:
            pieces.append(piece)
    return pieces


def numbered(pieces: list[list[Cell]]) -> dict[Cell, int]:
    return {cell: number for number, piece in enumerate(pieces, 1) for cell in piece}


def full_path(random: Random, n: int, adjacent: Callable[[Cell], list[Cell]]) -> list[Cell]:
    """A path through every cell: a snake, whose end is joined to a neighbour again and again."""
    path = [(r, c if r % 2 else n + 1 - c) for r, c in cells(n, n)]
    for _ in range(30 * n * n):
        if random.random() < 0.5:
            path.reverse()
        if (cell := random.choice(adjacent(path[0]))) in path:
            at = path.index(cell)
            path[:at] = reversed(path[:at])
    return path


def grown(random: Random, n: int, fits: Callable[[set[Cell], Cell], bool]) -> set[Cell]:
    """A connected area, to which neighbours are added for as long as one fits."""
    grid, area = set(cells(n, n)), set[Cell]()
    rim = [(n // 2, n // 2)]
    while rim:
        cell = rim.pop(random.randrange(len(rim)))
        if cell in grid and cell not in area and (not area or fits(area, cell)):
            area.add(cell)
            rim += neighbours(cell)
    return area
