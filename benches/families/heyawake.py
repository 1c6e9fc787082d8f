"""Shade cells, no two sharing a side, so that the others stay connected. A number counts its
room's shaded cells, and no straight run of unshaded cells crosses two room borders.

File: rows of numbers or '-', a blank line, then rows that name each cell's room (any word); a
blank line between puzzles. Rooms are rectangles and hold at most one number.
Answer: rows of booleans, true for shaded.
"""

from itertools import groupby
from operator import itemgetter

import peers
from families import Answer, Rows, blocks, lattice

Puzzle = tuple[Rows, Rows]


def parse(text: str) -> list[Puzzle]:
    grids = blocks(text)
    return list(zip(grids[::2], grids[1::2]))


def check(puzzle: Puzzle, answer: Answer) -> bool:
    rows, rooms = puzzle
    if not lattice.is_grid_of(bool, answer, rows):
        return False
    shaded, clear = lattice.split_shading(answer)
    room = lattice.by_cell(rooms)
    for shades, names in zip([*answer, *zip(*answer)], [*rooms, *zip(*rooms)]):
        for is_shaded, run in groupby(zip(shades, names), key=itemgetter(0)):
            if not is_shaded and len(list(groupby(run))) > 2:
                return False
    return (
        not lattice.any_touch(shaded)
        and len(lattice.components(clear)) == 1
        and all(
            sum(room[other] == room[cell] for other in shaded) == count for cell, count in lattice.clues(rows).items()
        )
    )


def cpsat_model(puzzle: Puzzle) -> lattice.BuiltWithCuts:
    rows, rooms = puzzle
    model, shaded, broken = lattice.sparse_shading(rows)
    room = lattice.by_cell(rooms)
    for cell, count in lattice.clues(rows).items():
        model.add(sum(shaded[other] for other in room if room[other] == room[cell]) == count)
    for axis in (0, 1):
        for _, line in groupby(sorted(room, key=itemgetter(axis)), key=itemgetter(axis)):
            runs = [list(run) for _, run in groupby(line, key=room.get)]
            for before, middle, after in zip(runs, runs[1:], runs[2:]):
                model.add_bool_or(shaded[cell] for cell in [before[-1], *middle, after[0]])
    return model, list(shaded.values()), broken


def facts(puzzle: Puzzle) -> str:
    rows, rooms = puzzle
    ids: dict[str, int] = {}
    room = {cell: ids.setdefault(name, len(ids)) for cell, name in lattice.by_cell(rooms).items()}
    return lattice.facts(rows, clue=lattice.clues(rows), room=room)


PEERS = {
    # Turning the room counts into plain rules is what cracks the large, dense rooms.
    "clingo-jumpy": peers.clingo("heyawake.lp", facts, "--configuration=jumpy", "--trans-ext=all"),
    "clingo": peers.clingo("heyawake.lp", facts),
    "cp-sat": lattice.cpsat_with_cuts(cpsat_model, **peers.LEAN_CPSAT),
}
