"""Draw one closed fence along the grid's lines that neither crosses nor touches itself.
A number says how many of its cell's four sides are fenced.

File: rows of 0 to 3, or '-' for a blank; a blank line between puzzles.
Answer: the unit segments [[r, c], [r, c]] between corner points, in any order. The top left
corner of the top left cell is [1, 1].
"""

from collections.abc import Iterable

import peers
from families import Answer, Cell, Rows, blocks, lattice


def parse(text: str) -> list[Rows]:
    return blocks(text)


def sides(r: int, c: int) -> Iterable[tuple[Cell, Cell]]:
    corners = [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)]
    return zip(corners, corners[1:] + corners[:1])


def check(rows: Rows, answer: Answer) -> bool:
    links = lattice.single_loop(answer, len(rows) + 1, len(rows[0]) + 1)
    return links is not None and all(
        sum(b in links.get(a, ()) for a, b in sides(*cell)) == count for cell, count in lattice.clues(rows).items()
    )


def cpsat_model(rows: Rows) -> peers.Built:
    corners = [(r, c) for r in range(1, len(rows) + 2) for c in range(1, len(rows[0]) + 2)]
    loop = lattice.Circuit(corners)
    for cell, count in lattice.clues(rows).items():
        loop.model.add(sum(loop.segment(a, b) for a, b in sides(*cell)) == count)
    return loop.finished()


def facts(rows: Rows) -> str:
    return lattice.facts(rows, clue=lattice.clues(rows))


PEERS = {
    "clingo-frumpy": peers.clingo("slitherlink.lp", facts, "--configuration=frumpy"),
    "clingo": peers.clingo("slitherlink.lp", facts),
    "cp-sat": peers.cpsat(cpsat_model, **peers.LEAN_CPSAT),
}
