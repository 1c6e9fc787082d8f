"""Shade cells so that no number is left twice in a row or a column. No two shaded cells share a
side, and the unshaded cells stay connected.

File: rows of numbers; a blank line between puzzles.
Answer: rows of booleans, true for shaded.
"""

from typing import Any

import peers
from families import Answer, Rows, blocks, lattice


def parse(text: str) -> list[Rows]:
    return blocks(text)


def check(rows: Rows, answer: Answer) -> bool:
    if not lattice.is_grid_of(bool, answer, rows):
        return False
    shaded, clear = lattice.split_shading(answer)
    number = lattice.clues(rows)
    return (
        all(len({(cell[axis], number[cell]) for cell in clear}) == len(clear) for axis in (0, 1))
        and not lattice.any_touch(shaded)
        and len(lattice.components(clear)) == 1
    )


def cpsat_model(rows: Rows) -> lattice.BuiltWithCuts:
    model, shaded, broken = lattice.sparse_shading(rows)
    rivals: dict[tuple[int, int, int], list[Any]] = {}
    for cell, number in lattice.clues(rows).items():
        for axis in (0, 1):
            rivals.setdefault((axis, cell[axis], number), []).append(~shaded[cell])
    for clear in rivals.values():
        if len(clear) > 1:
            model.add_at_most_one(clear)
    return model, list(shaded.values()), broken


def facts(rows: Rows) -> str:
    return lattice.facts(rows, clue=lattice.clues(rows))


PEERS = {
    "cp-sat": lattice.cpsat_with_cuts(cpsat_model, **peers.LEAN_CPSAT),
    "clingo": peers.clingo("hitori.lp", facts, "--eq=0"),
}
