"""Write each number from 1 to the number of cells once, keeping the givens, so that consecutive
numbers touch along a side or at a corner.

File: the grid, '-' for a blank. Answer: rows of ints.
"""

import peers
from families import Answer, Rows, batch_peers, blocks, boolean_model
from families.notation import dzn, is_grid

parse = blocks


def check(grid: Rows, answer: Answer) -> bool:
    if not is_grid(answer, len(grid), len(grid[0]), int):
        return False
    path = sorted((n, r, c) for r, row in enumerate(answer) for c, n in enumerate(row))
    return (
        [n for n, _, _ in path] == list(range(1, len(path) + 1))
        and all(grid[r][c] in ("-", str(n)) for n, r, c in path)
        and all(abs(r - s) <= 1 and abs(c - d) <= 1 for (_, r, c), (_, s, d) in zip(path, path[1:]))
    )


def layout(grid: Rows) -> tuple[dict[int, set[int]], dict[int, set[int]]]:
    """Each cell's neighbours, and each number's cells within reach of the givens; both from 1."""
    height, width = len(grid), len(grid[0])
    words = dict(enumerate((word for row in grid for word in row), 1))
    given = {int(word): i for i, word in words.items() if word != "-"}
    blank = {i for i, word in words.items() if word == "-"}

    def around(i: int, reach: int) -> set[int]:
        r, c = divmod(i - 1, width)
        rows = range(max(0, r - reach), min(height, r + reach + 1))
        columns = range(max(0, c - reach), min(width, c + reach + 1))
        return {row * width + column + 1 for row in rows for column in columns}

    def places(n: int) -> set[int]:
        nearest = sorted(m for m in given if m < n)[-1:] + sorted(m for m in given if m > n)[:1]
        return blank.intersection(*(around(given[m], abs(n - m)) for m in nearest))

    neighbours = {i: around(i, 1) - {i} for i in words}
    return neighbours, {n: {given[n]} if n in given else places(n) for n in words}


def numbers(grid: Rows) -> list[int]:
    neighbours, places = layout(grid)
    lists = [*neighbours.values(), *places.values()]
    return [len(places), *(n for cells in lists for n in (*sorted(cells), 0))]


def data(grid: Rows) -> str:
    neighbours, places = layout(grid)
    return dzn(neighbours=list(neighbours.values()), places=list(places.values()))


def facts(grid: Rows) -> str:
    neighbours, places = layout(grid)
    lines = [f"touch({i},{j})." for i in neighbours for j in neighbours[i]]
    return " ".join(lines + [f"fits({n},{i})." for n in places for i in places[n]])


def booleans(grid: Rows) -> boolean_model.Model:
    neighbours, places = layout(grid)
    model = boolean_model.Model()
    at = {n: {i: model.new(decision=True) for i in places[n]} for n in places}
    for n in at:
        model.exactly(1, at[n].values())
        for m in {n - 1, n + 1} & at.keys():
            for i, here in at[n].items():
                model.clause(-here, *(at[m][j] for j in neighbours[i] & places[m]))
    for i in neighbours:
        model.exactly(1, (at[n][i] for n in at if i in at[n]))
    return model


PEERS = {
    "minicard": boolean_model.sat("minicard", booleans),
    "cadical": boolean_model.sat("cadical195", booleans),
    "cp-sat": boolean_model.cpsat(booleans, **peers.LEAN_CPSAT),
    "gecode": batch_peers.gecode("hidoku_gecode.cpp", numbers),
    "clingo": peers.clingo("hidoku.lp", facts),
    "chuffed": peers.minizinc("chuffed", "hidoku.mzn", data, "-f"),
}
