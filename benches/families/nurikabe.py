"""Shade one connected sea that has no 2 x 2 block. Each island it leaves holds exactly one
number, which is the island's size. Cells connect through their sides.

File: rows of numbers or '-'; a blank line between puzzles.
Answer: rows of booleans, true for the sea.
"""

import peers
from families import Answer, Rows, blocks, lattice


def parse(text: str) -> list[Rows]:
    return blocks(text)


def check(rows: Rows, answer: Answer) -> bool:
    if not lattice.is_grid_of(bool, answer, rows):
        return False
    sea, land = lattice.split_shading(answer)
    sizes = lattice.clues(rows)
    return (
        sizes.keys() <= land
        and len(lattice.components(sea)) <= 1
        and not any({(r, c + 1), (r + 1, c), (r + 1, c + 1)} <= sea for r, c in sea)
        and all(
            [sizes[cell] for cell in island if cell in sizes] == [len(island)] for island in lattice.components(land)
        )
    )


def facts(rows: Rows) -> str:
    return lattice.facts(rows, clue=lattice.clues(rows))


PEERS = {
    f"clingo-{name}": peers.clingo("nurikabe.lp", facts, f"--configuration={name}")
    for name in ("jumpy", "trendy", "frumpy")
}
