"""Shade some blank cells, no two sharing a side, and draw one loop through all the other blank
cells. A clue counts the shaded cells from it to the edge in the direction of its arrow.

File: rows of '-' or a clue such as '2n' (n, e, s, w: up, right, down, left); a blank line
between puzzles.
Answer: the loop's segments [[r, c], [r, c]] between adjacent cells (from 1), in any order. The
blank cells it misses are the shaded ones.
"""

from collections.abc import Iterator

import peers
from families import Answer, Cell, Rows, blocks, lattice

ARROWS = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}


def parse(text: str) -> list[Rows]:
    return blocks(text)


def blanks(rows: Rows) -> list[Cell]:
    return [cell for cell, word in lattice.by_cell(rows).items() if word == "-"]


def sight_lines(rows: Rows) -> Iterator[tuple[int, list[Cell]]]:
    """Each clue's count and the blank cells it points at."""
    free = set(blanks(rows))
    for (r, c), word in lattice.clues(rows, str).items():
        dr, dc = ARROWS[word[-1]]
        ray = [(r + k * dr, c + k * dc) for k in range(1, max(len(rows), len(rows[0])))]
        yield int(word[:-1]), [cell for cell in ray if cell in free]


def check(rows: Rows, answer: Answer) -> bool:
    links = lattice.single_loop(answer, len(rows), len(rows[0]))
    free = set(blanks(rows))
    if links is None or not links.keys() <= free:
        return False
    shaded = free - links.keys()
    return not lattice.any_touch(shaded) and all(
        len(shaded.intersection(seen)) == count for count, seen in sight_lines(rows)
    )


def cpsat_model(rows: Rows) -> peers.Built:
    loop = lattice.Circuit(blanks(rows))
    for a, b in loop.segments:
        loop.model.add_bool_or(loop.visits[a], loop.visits[b])
    for count, seen in sight_lines(rows):
        loop.model.add(sum(loop.visits[cell] for cell in seen) == len(seen) - count)
    return loop.finished()


def facts(rows: Rows) -> str:
    arrows = lattice.clues(rows, lambda word: "{},{},{}".format(word[:-1], *ARROWS[word[-1]]))
    return lattice.facts(rows, clue=arrows)


PEERS = {
    "clingo": peers.clingo("yajilin.lp", facts),
    "cp-sat": peers.cpsat(cpsat_model, **peers.LEAN_CPSAT),
}
