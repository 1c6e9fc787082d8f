"""Draw one loop through cell centres that visits every pearl and no cell twice. It goes straight
through a white pearl and turns in at least one of the two cells beside it; it turns on a black
pearl and goes straight through both cells beside it.

File: rows of 'w' (white), 'b' (black) or '-'; a blank line between puzzles.
Answer: the loop's segments [[r, c], [r, c]] between adjacent cells (from 1), in any order.
"""

import peers
from families import Answer, Cell, Rows, blocks, lattice


def parse(text: str) -> list[Rows]:
    return blocks(text)


def check(rows: Rows, answer: Answer) -> bool:
    links = lattice.single_loop(answer, len(rows), len(rows[0]))
    if links is None:
        return False

    def straight(cell: Cell) -> bool:
        a, b = links[cell]
        return a[0] == b[0] or a[1] == b[1]

    def obeyed(cell: Cell, pearl: str) -> bool:
        turns_beside = not all(map(straight, links[cell]))
        if pearl == "w":
            return straight(cell) and turns_beside
        return not straight(cell) and not turns_beside

    pearls = lattice.clues(rows, str)
    return all(cell in links and obeyed(cell, pearl) for cell, pearl in pearls.items())


def cpsat_model(rows: Rows) -> peers.Built:
    loop = lattice.Circuit(list(lattice.by_cell(rows)))
    model = loop.model
    for (r, c), pearl in lattice.clues(rows, str).items():
        model.add(loop.visits[r, c] == 1)
        for dr, dc in lattice.STEPS[:2]:
            line = [(r + k * dr, c + k * dc) for k in range(-2, 3)]
            far_back, back, ahead, far_ahead = map(loop.segment, line, line[1:])
            if pearl == "w":
                model.add(back == ahead)
                model.add_bool_or(~far_back, ~back, ~far_ahead)
            else:
                model.add_exactly_one(back, ahead)
                model.add_implication(back, far_back)
                model.add_implication(ahead, far_ahead)
    return loop.finished()


def facts(rows: Rows) -> str:
    colours = lattice.clues(rows, {"w": "white", "b": "black"}.get)
    return lattice.facts(rows, clue=colours)


PEERS = {
    "clingo": peers.clingo("masyu.lp", facts),
    "cp-sat": peers.cpsat(cpsat_model, **peers.LEAN_CPSAT),
}
