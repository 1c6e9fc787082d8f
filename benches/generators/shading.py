"""Puzzles whose cells are shaded or not, each made from a planted solution."""

from itertools import groupby
from random import Random

from families import Cell
from families.lattice import by_cell, components, neighbours
from generators.common import around, cells, drawn, grown, latin_square, lines, numbered, shuffled


def sparse_shading(random: Random, n: int) -> set[Cell]:
    """As many cells as fit, no two side by side, with the others connected."""
    grid, shaded = set(cells(n, n)), set[Cell]()
    for cell in shuffled(random, cells(n, n)):
        if shaded.isdisjoint(neighbours(cell)) and len(components(grid - shaded - {cell})) == 1:
            shaded.add(cell)
    return shaded


def hitori(random: Random, n: int) -> str:
    number, shaded = by_cell(latin_square(random, n)), sparse_shading(random, n)
    for r, c in sorted(shaded):
        rivals = [cell for cell in number if cell not in shaded and (cell[0] == r or cell[1] == c)]
        number[r, c] = number[random.choice(rivals)]
    return drawn(n, number)


def heyawake(random: Random, n: int) -> str:
    """Rooms are cut in two for as long as no unshaded run then crosses two borders."""
    shaded, rooms = sparse_shading(random, n), [cells(n, n)]
    rows = [[(r, c) for c in range(1, n + 1)] for r in range(1, n + 1)]
    runs = [list(run) for line in [*rows, *zip(*rows)] for dark, run in groupby(line, shaded.__contains__) if not dark]
    for _ in range(3 * n * n):
        cut = random.choice(cells(n, n))
        axis, room = random.randrange(2), next(room for room in rooms if cut in room)
        halves = [[cell for cell in room if (cell[axis] < cut[axis]) == side] for side in (True, False)]
        if min(map(len, halves)) >= 4:
            trial = [other for other in rooms if other is not room] + halves
            name = numbered(trial)
            if all(len({name[cell] for cell in run}) <= 2 for run in runs):
                rooms = trial
    return drawn(n, {room[0]: len(shaded.intersection(room)) for room in rooms}) + "\n\n" + drawn(n, numbered(rooms))


def nurikabe(random: Random, n: int) -> str:
    def fits(sea: set[Cell], cell: Cell) -> bool:
        pools = ({(r, c), (r, cell[1]), (cell[0], c)} for r, c in around(cell)[4:])
        return not any(pool <= sea for pool in pools) and random.random() < 0.8

    islands = sorted(map(sorted, components(set(cells(n, n)) - grown(random, n, fits))))
    return drawn(n, {random.choice(island): len(island) for island in islands})


def nonogram(random: Random, n: int, density: float) -> str:
    picture = [[random.random() < density for _ in range(n)] for _ in range(n)]
    clues = [[len(list(run)) for dark, run in groupby(line) if dark] or [0] for line in [*picture, *zip(*picture)]]
    return lines(clues[:n]) + "\n\n" + lines(clues[n:])


def star_battle(random: Random, n: int, stars: int) -> str:
    """Each cell joins its nearest star, and a region is the cells of a few stars, which may lie apart."""
    placed: list[Cell] = []
    while len(placed) < n * stars:
        row = len(placed) // stars + 1
        roomy = [(row, c) for c in range(1, n + 1) if sum(star[1] == c for star in placed) < stars]
        free = [cell for cell in roomy if not {cell, *around(cell)}.intersection(placed)]
        placed = [*placed, random.choice(free)] if free else placed[: random.randrange(len(placed))]
    placed.sort(key=lambda star: (star[0] // 4, star[1] * (-1) ** (star[0] // 4)))

    def region(r: int, c: int) -> int:
        distances = [abs(r - i) + abs(c - j) for i, j in placed]
        return distances.index(min(distances)) // stars + 1

    return f"{stars}\n\n" + drawn(n, {cell: region(*cell) for cell in cells(n, n)})


def lights_out(random: Random, n: int) -> str:
    lit: set[Cell] = set()
    for cell in random.sample(cells(n, n), n * n // 2):
        lit ^= {cell, *neighbours(cell)}
    return drawn(n, dict.fromkeys(lit, "#"), ".", "")
