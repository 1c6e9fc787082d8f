"""Find a closed knight's tour: visit every cell once and end a knight's move from the start.
When counting, a tour is a set of moves: its direction and its first cell do not matter.

File: `ROWS COLUMNS`. Answer: the cells as [row, column] from 1, in the order visited, each once.
"""

import peers
from families import Answer
from families.notation import dzn, is_grid

Size = tuple[int, ...]


def parse(text: str) -> list[Size]:
    return [tuple(map(int, line.split())) for line in text.splitlines() if line.strip()]


def check(size: Size, answer: Answer) -> bool:
    rows, columns = size
    return (
        is_grid(answer, rows * columns, 2, int)
        and sorted(answer) == [[r + 1, c + 1] for r in range(rows) for c in range(columns)]
        and all(abs((r - s) * (c - d)) == 2 for (r, c), (s, d) in zip(answer, answer[1:] + answer[:1]))
    )


def moves(size: Size) -> dict[int, set[int]]:
    """The cells a move away from each cell. Cells are numbered from 1, farthest from the centre
    first, so that cell 1 is a corner and the lowest number breaks ties in Warnsdorff's rule well."""
    rows, columns = size
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    cells.sort(key=lambda cell: -((2 * cell[0] + 1 - rows) ** 2) - (2 * cell[1] + 1 - columns) ** 2)
    number = {cell: n for n, cell in enumerate(cells, 1)}
    jumps = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
    return {n: {number[r + a, c + b] for a, b in jumps if (r + a, c + b) in number} for (r, c), n in number.items()}


def data(size: Size) -> str:
    return dzn(moves=list(moves(size).values()))


def facts(size: Size) -> str:
    return " ".join(f"move({a},{b})." for a, targets in moves(size).items() for b in targets)


def cpsat_model(size: Size) -> peers.Built:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    targets = moves(size)
    arcs = {(a, b): model.new_bool_var("") for a in targets for b in sorted(targets[a])}
    model.add_circuit([(a - 1, b - 1, used) for (a, b), used in arcs.items()])
    model.add_bool_or([arcs[1, min(targets[1])]])
    return model, list(arcs.values())


PEERS = {
    "clingo": peers.clingo("knights_tour.lp", facts),
    "gecode": peers.minizinc("gecode", "knights_tour_gecode.mzn", data),
    "chuffed": peers.minizinc("chuffed", "knights_tour_chuffed.mzn", data, "-f"),
    "cp-sat": peers.cpsat(cpsat_model),
}
