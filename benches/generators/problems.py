"""Problems that have no board."""

from itertools import combinations
from random import Random
from string import ascii_uppercase

from families.mastermind import score
from generators.common import lines, shuffled


def coloring(random: Random, vertices: int, edges: int, colours: int) -> str:
    return f"{colours}\n\n" + lines(sorted(random.sample(list(combinations(range(1, vertices + 1), 2)), edges)))


def jobshop(random: Random, jobs: int, machines: int) -> str:
    return lines([f"{m} {random.randint(1, 99)}" for m in shuffled(random, range(machines))] for _ in range(jobs))


def mastermind(random: Random, pegs: int, colours: int, guesses: int) -> str:
    palette = ascii_uppercase[:colours]
    secret, *tried = ("".join(random.choices(palette, k=pegs)) for _ in range(1 + guesses))
    return lines([(pegs, palette), *((guess, *score(secret, guess)) for guess in tried)])
