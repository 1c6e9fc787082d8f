"""Fill the grid with numbers so that each connected group of equal numbers has that many cells.
A group may hold any number of givens, or none, and may be larger than every given.

File: rows of numbers or '-'; a blank line between puzzles.
Answer: rows of numbers.
"""

import peers
from families import Answer, Cell, Rows, blocks, lattice


def parse(text: str) -> list[Rows]:
    return blocks(text)


def check(rows: Rows, answer: Answer) -> bool:
    if not lattice.is_grid_of(int, answer, rows):
        return False
    number = lattice.by_cell(answer)

    def equal_neighbours(cell: Cell) -> list[Cell]:
        return [other for other in lattice.neighbours(cell) if number.get(other) == number[cell]]

    groups = lattice.components(number, equal_neighbours)
    return lattice.clues(rows).items() <= number.items() and all(number[min(group)] == len(group) for group in groups)


def facts(rows: Rows) -> str:
    givens = lattice.clues(rows)
    return f"#const m={max(givens.values())}. {lattice.facts(rows, clue=givens)}"


PEERS = {
    "clingo": peers.clingo("fillomino.lp", facts, "--configuration=frumpy", "--heuristic=Domain"),
}
