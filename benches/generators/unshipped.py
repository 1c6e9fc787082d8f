"""Puzzles of the kinds that btsolve does not ship, each made from a planted solution."""

from random import Random

from families import Cell
from families.lattice import by_cell, neighbours
from families.skyscrapers import seen, views
from generators.common import around, cells, drawn, latin_square, lines, rectangles, shuffled, some


def futoshiki(random: Random, n: int, givens: float, signs: float) -> str:
    value = by_cell(latin_square(random, n))
    rising = [(*a, *b) for a in value for b in neighbours(a) if value[a] < value.get(b, 0)]
    shown = sorted(random.sample(rising, round(signs * len(rising))))
    return drawn(n, some(random, givens, value), ".") + "\n\n" + lines(shown)


def skyscrapers(random: Random, n: int, givens: float) -> str:
    square = latin_square(random, n)
    sides = lines(map(seen, side) for side in views(square))
    return sides + "\n" + drawn(n, some(random, givens, by_cell(square)), ".")


def tents(random: Random, n: int) -> str:
    grass = set(cells(n, n))
    pitched: set[Cell] = set()
    trees = {}
    for tent in shuffled(random, cells(n, n)):
        beside = [cell for cell in neighbours(tent) if cell in grass]
        if tent in grass and beside and pitched.isdisjoint(around(tent)):
            tree = random.choice(beside)
            trees[tree] = "T"
            pitched.add(tent)
            grass -= {tent, tree}
    counts = [[sum(tent[axis] == i for tent in pitched) for i in range(1, n + 1)] for axis in (0, 1)]
    return lines(counts) + "\n" + drawn(n, trees, ".", "")


def shikaku(random: Random, n: int, longest: int) -> str:
    return drawn(n, {random.choice(piece): len(piece) for piece in rectangles(random, n, longest)})


def magic_square(random: Random, n: int, givens: int) -> str:
    """For odd n: two orthogonal diagonal patterns, with all their digits but the middle one renamed."""
    middle = n // 2

    def renaming() -> list[int]:
        others = shuffled(random, [digit for digit in range(n) if digit != middle])
        return [*others[:middle], middle, *others[middle:]]

    high, low = renaming(), renaming()
    value = {(r, c): n * high[(r + c + middle - 1) % n] + low[(r - c + middle) % n] + 1 for r, c in cells(n, n)}
    return drawn(n, dict(random.sample(sorted(value.items()), givens)), ".")
