"""Shade cells so that the runs of shaded cells in each row and column have the lengths in its clue,
in that order, with at least one unshaded cell between two runs.

File: the row clues from the top, then the column clues from the left; a clue is one line, and 0 for
no runs. Answer: rows of booleans, true for shaded.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

import peers
from families import Answer, Grid, batch_peers, blocks, boolean_model
from families.notation import dzn, is_grid

Puzzle = tuple[Grid, Grid]


def parse(text: str) -> list[Puzzle]:
    parts = [[[int(w) for w in line if w != "0"] for line in part] for part in blocks(text)]
    return list(zip(parts[::2], parts[1::2], strict=True))


def check(puzzle: Puzzle, answer: Answer) -> bool:
    def runs(lines: Iterable[Iterable[bool]]) -> Grid:
        return [[len(list(run)) for shaded, run in groupby(line) if shaded] for line in lines]

    rows, columns = puzzle
    shaped = is_grid(answer, len(rows), len(columns), bool)
    return shaped and runs(answer) == rows and runs(zip(*answer)) == columns


def numbers(puzzle: Puzzle) -> list[int]:
    rows, columns = puzzle
    return [len(rows), len(columns), *(n for clue in rows + columns for n in (*clue, 0))]


def data(puzzle: Puzzle) -> str:
    rows, columns = puzzle
    clues = rows + columns
    ends = [0, *accumulate(map(len, clues))]
    return dzn(height=len(rows), width=len(columns), runs=sum(clues, []), ends=ends)


def facts(puzzle: Puzzle) -> str:
    rows, columns = puzzle
    lines = [f"cell(0..{len(rows) - 1},0..{len(columns) - 1})."]
    for kind, clues, size in ("row", rows, len(columns)), ("column", columns, len(rows)):
        for i, clue in enumerate(clues):
            slack, first = size - sum(clue) - len(clue) + 1, 0
            for b, length in enumerate(clue):
                lines.append(f"run(({kind},{i}),{b},{length},{first},{slack}).")
                first += length + 1
    return "\n".join(lines)


def add_runs(model: boolean_model.Model, clue: list[int], cells: Sequence[int]) -> None:
    """The order encoding: `moved[k]` says that a run starts at least k cells past its first place."""
    slack, first = len(cells) - sum(clue) - len(clue) + 1, 0
    covers: Grid = [[] for _ in cells]
    before = None
    for length in clue:
        moved = [model.true, *(model.new() for _ in range(slack)), -model.true]
        for k in range(1, slack + 1):
            model.clause(-moved[k], moved[k - 1])
            if before:
                model.clause(-before[k], moved[k])
        for k in range(slack + length):
            reaches, passed = moved[max(0, k - length + 1)], moved[min(k, slack) + 1]
            covers[first + k].append(cover := model.new())
            model.clause(-cover, reaches)
            model.clause(-cover, -passed)
            model.clause(-reaches, passed, cover)
            model.clause(-cover, cells[first + k])
        first, before = first + length + 1, moved
    for cell, options in zip(cells, covers):
        model.clause(-cell, *options)


def booleans(puzzle: Puzzle) -> boolean_model.Model:
    rows, columns = puzzle
    model = boolean_model.Model()
    shaded = [[model.new(decision=True) for _ in columns] for _ in rows]
    for clue, cells in zip(rows + columns, [*shaded, *zip(*shaded)]):
        add_runs(model, clue, cells)
    return model


PEERS = {
    "minicard": boolean_model.sat("minicard", booleans),
    "cadical": boolean_model.sat("cadical195", booleans),
    "gecode": batch_peers.gecode("nonogram_gecode.cpp", numbers),
    "clingo": peers.clingo("nonogram.lp", facts),
    "cp-sat": boolean_model.cpsat(booleans, **peers.LEAN_CPSAT),
    "chuffed": peers.minizinc("chuffed", "nonogram.mzn", data, "-f"),
}
