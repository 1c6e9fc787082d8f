"""Give each tree a tent of its own on the grass beside it. No two tents touch, not even at a corner,
and the numbers count the tents in each row and column. Solutions differ only by where tents stand.

File: a line of row counts, a line of column counts, then unseparated rows of 'T' (tree) and '.';
a blank line between puzzles. Answer: rows of booleans, true for a tent.
"""

from typing import NamedTuple

import peers
from families import Answer, Cell, blocks, integers, lattice
from families.notation import is_grid


class Field(NamedTuple):
    in_row: list[int]
    in_column: list[int]
    spots: dict[Cell, list[Cell]]  # the grass beside each tree


def parse(text: str) -> list[Field]:
    fields = []
    for block in blocks(text):
        in_row, in_column = integers(block[:2])
        marks = lattice.by_cell([row for (row,) in block[2:]])
        trees = [cell for cell in marks if marks[cell] == "T"]
        spots = {tree: [c for c in lattice.neighbours(tree) if marks.get(c) == "."] for tree in trees}
        fields.append(Field(in_row, in_column, spots))
    return fields


def check(field: Field, answer: Answer) -> bool:
    if not is_grid(answer, len(field.in_row), len(field.in_column), bool):
        return False
    tents, _ = lattice.split_shading(answer)
    owner: dict[Cell, Cell] = {}

    def matched(tree: Cell, tried: set[Cell]) -> bool:
        for tent in field.spots[tree]:
            if tent in tents and tent not in tried:
                tried.add(tent)
                if tent not in owner or matched(owner[tent], tried):
                    owner[tent] = tree
                    return True
        return False

    return (
        [sum(line) for line in [*answer, *zip(*answer)]] == field.in_row + field.in_column
        and not any({(r, c + 1), (r + 1, c - 1), (r + 1, c), (r + 1, c + 1)} & tents for r, c in tents)
        and all(matched(tree, set()) for tree in field.spots)
        and owner.keys() == tents
    )


def facts(field: Field) -> str:
    lines = [f"spot({t},{r},{c})." for t, spots in enumerate(field.spots.values()) for r, c in spots]
    lines += [f"row{count}." for count in enumerate(field.in_row, 1)]
    return "".join(lines + [f"column{count}." for count in enumerate(field.in_column, 1)])


PEERS = {
    "clingo": peers.clingo("tents.lp", facts, "--project"),
    "clingo-jumpy": peers.clingo("tents.lp", facts, "--project", "--configuration=jumpy"),
}
