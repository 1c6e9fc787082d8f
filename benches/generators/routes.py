"""Puzzles of loops, walks and bridges, each made from a planted solution."""

from collections import Counter, defaultdict
from random import Random

from families import Cell
from families.lattice import STEPS, neighbours
from families.slitherlink import sides
from families.yajilin import ARROWS
from generators.common import around, cells, drawn, full_path, grown, shuffled, some


def loop(random: Random, n: int) -> dict[Cell, set[Cell]]:
    """Each point's neighbours on the outline of a branching area of n x n cells."""

    def fits(area: set[Cell], cell: Cell) -> bool:
        beside = [other for other in neighbours(cell) if other in area]
        return len(beside) == 1 and area.intersection(around(cell)) <= {beside[0], *neighbours(beside[0])}

    links: dict[Cell, set[Cell]] = defaultdict(set)
    for cell in grown(random, n, fits):
        for a, b in sides(*cell):
            links[a] ^= {b}
            links[b] ^= {a}
    return dict(sorted(links.items()))


def slitherlink(random: Random, n: int, givens: float) -> str:
    links = loop(random, n)
    fenced = {cell: sum(b in links.get(a, ()) for a, b in sides(*cell)) for cell in cells(n, n)}
    return drawn(n, some(random, givens, fenced))


def masyu(random: Random, n: int, givens: float) -> str:
    links = loop(random, n - 1)
    straight = {point: a[0] == b[0] or a[1] == b[1] for point, (a, b) in links.items()}
    pearls = {
        point: "w" if straight[point] else "b"
        for point, ends in links.items()
        if straight[point] != all(straight[end] for end in ends)
    }
    return drawn(n, some(random, givens, pearls))


def yajilin(random: Random, n: int) -> str:
    links = loop(random, n - 1)
    shaded: set[Cell] = set()
    unvisited = [cell for cell in cells(n, n) if cell not in links]
    for cell in shuffled(random, unvisited):
        if shaded.isdisjoint(neighbours(cell)) and random.random() < 0.7:
            shaded.add(cell)

    def clue(r: int, c: int) -> str:
        arrow = random.choice("nesw")
        down, right = ARROWS[arrow]
        return f"{sum((r + k * down, c + k * right) in shaded for k in range(n))}{arrow}"

    return drawn(n, {cell: clue(*cell) for cell in unvisited if cell not in shaded})


def hashi(random: Random, n: int) -> str:
    water = set(cells(n, n)) - {(1, 1)}
    bridges = Counter({(1, 1): 0})
    for _ in range(20 * n * n):
        (r, c), (down, right) = random.choice(list(bridges)), random.choice(STEPS)
        *span, end = ((r + k * down, c + k * right) for k in range(1, random.randint(3, 6)))
        if water.issuperset(span) and (end in water or (end in bridges and random.random() < 0.05)):
            water -= {*span, end}
            bridges.update([(r, c), end] * random.randint(1, 2))
    return drawn(n, bridges)


def tile_trial(random: Random, n: int, yellow: float) -> str:
    start, *walk, finish = full_path(random, n, neighbours)[: n * n * 9 // 10]
    tiles = {cell: random.choice("o@" if random.random() < yellow else ".**") for cell in walk}
    return drawn(n, tiles | {start: "S", finish: "F"}, "#", "")
