"""Cut the grid into rectangles, each with one number in it, which is its area.

File: rows of numbers or '-'; a blank line between puzzles.
Answer: [top, left, height, width] for each number in reading order, with cells counted from 1.
"""

from itertools import product

import peers
from families import Answer, Cell, Rows, blocks, lattice
from families.notation import is_grid

parse = blocks


def covered(top: int, left: int, height: int, width: int) -> set[Cell]:
    return set(product(range(top, top + height), range(left, left + width)))


def check(rows: Rows, answer: Answer) -> bool:
    areas = lattice.clues(rows)
    if not is_grid(answer, len(areas), 4, int):
        return False
    pieces = [covered(*rectangle) for rectangle in answer]
    tiled = sorted(cell for piece in pieces for cell in piece) == list(lattice.by_cell(rows))
    return tiled and all(cell in piece and len(piece) == areas[cell] for cell, piece in zip(areas, pieces))


def exact_cover(rows: Rows) -> list[list[int]]:
    """For each cell, the rectangles (numbered from 1) of which exactly one is used."""
    areas = lattice.clues(rows)
    options: dict[Cell, list[int]] = {cell: [] for cell in lattice.by_cell(rows)}
    number = 0
    for (r, c), area in areas.items():
        for height, width in ((h, area // h) for h in range(1, area + 1) if area % h == 0):
            for top, left in sorted(covered(r - height + 1, c - width + 1, height, width)):
                piece = covered(top, left, height, width)
                if piece <= options.keys() and len(piece & areas.keys()) == 1:
                    number += 1
                    for cell in piece:
                        options[cell].append(number)
    return list(options.values())


def facts(rows: Rows) -> str:
    return " ".join(f"covers({n},{i})." for i, options in enumerate(exact_cover(rows)) for n in options)


PEERS = {"clingo": peers.clingo("exact_cover.lp", facts)}
