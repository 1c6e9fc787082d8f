"""Walk from the start to the finish by orthogonal steps and collect every crystal. A red tile, the
start and the finish bear one visit, a yellow tile two; reaching the finish ends the walk.

File: rows of unseparated 'S' start, 'F' finish, '.' red, 'o' yellow, '*' crystal on red,
'@' crystal on yellow and '#' no tile, with a blank line between boards.
Answer: the walk, both ends included, as a list of [row, column] counted from 1.
The peers count walks only on boards without yellow tiles.
"""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any

import peers
from families import Answer, Cell, batch_peers, blocks

Board = dict[Cell, str]
Tiles = dict[int, str]
Edges = list[tuple[int, int]]

VISITS = {"S": 1, "F": 1, ".": 1, "*": 1, "o": 2, "@": 2}


def parse(text: str) -> list[Board]:
    """Each board as a dict from (row, column) to the tile's character."""
    return [
        {(r, c): t for r, (row,) in enumerate(block, 1) for c, t in enumerate(row, 1) if t != "#"}
        for block in blocks(text)
    ]


def check(board: Board, answer: Answer) -> bool:
    walk = [(r, c) for r, c in answer]
    visits = Counter(walk)
    return (
        all(cell in board and times <= VISITS[board[cell]] for cell, times in visits.items())
        and [board[cell] for cell in walk[:1] + walk[-1:]] == ["S", "F"]
        and all(abs(r - i) + abs(c - j) == 1 for (r, c), (i, j) in zip(walk, walk[1:]))
        and all(cell in visits for cell, tile in board.items() if tile in "*@")
    )


def graph(board: Board) -> tuple[Tiles, Edges]:
    """The tiles by number from 1, and each pair of neighbours once."""
    number = {cell: x for x, cell in enumerate(board, 1)}
    pairs = [((r, c), other) for r, c in board for other in ((r, c + 1), (r + 1, c))]
    edges = [(number[cell], number[other]) for cell, other in pairs if other in board]
    return dict(enumerate(board.values(), 1)), edges


def cpsat_model(board: Board) -> peers.Built:
    """A circuit closed from the finish to the start, with a node per visit that a tile bears."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    tiles, edges = graph(board)
    start, finish = (next(x for x in tiles if tiles[x] == end) for end in "SF")
    nodes = {x: [x, x + len(tiles)][: VISITS[tile]] for x, tile in tiles.items()}
    steps = [
        (a, b, model.new_bool_var(""))
        for x, y in edges + [(y, x) for x, y in edges]
        if x != finish and y != start
        for a in nodes[x]
        for b in nodes[y]
    ]
    skips = {x: model.new_bool_var("") for tile in nodes.values() for x in tile}
    for x, tile in tiles.items():
        if tile in "SF*@":
            model.add(skips[x] == 0)
        if tile in "o@":
            model.add_implication(skips[x], skips[nodes[x][1]])
    loops = [(x, x, skip) for x, skip in skips.items()]
    model.add_circuit([*steps, *loops, (finish, start, True)])
    return model, [step for _, _, step in steps]


def facts(board: Board) -> str:
    tiles, edges = graph(board)
    roles = {"S": "start", "F": "finish", "*": "crystal", "@": "crystal"}
    lines = [f"tile({x},{VISITS[tile]})." for x, tile in tiles.items()]
    lines += [f"{roles[tile]}({x})." for x, tile in tiles.items() if tile in roles]
    return "".join(lines + [f"edge({x},{y})." for x, y in edges])


def crossings(board: Board) -> tuple[Tiles, Edges]:
    """As `graph`, with an edge at a yellow tile listed twice: it may be crossed there and back."""
    tiles, edges = graph(board)
    return tiles, [(x, y) for x, y in edges for _ in range(max(VISITS[tiles[x]], VISITS[tiles[y]]))]


def islands(tiles: Tiles, edges: Edges) -> list[set[int]]:
    """The groups of tiles that the edges join to a crystal but not to the start."""
    group = {x: {x} for x in tiles}
    for x, y in edges:
        small, large = sorted((group[x], group[y]), key=len)
        if small is not large:
            large |= small
            group.update(dict.fromkeys(small, large))
    start = next(x for x in tiles if tiles[x] == "S")
    stranded = [group[x] for x in tiles if tiles[x] in "*@" and start not in group[x]]
    return list({id(island): island for island in stranded}.values())


def lazy_cuts(board: Board, solver: Any) -> peers.Outcome:
    """Satisfies the degrees, then makes each island open to the rest. Times the SAT calls only."""
    tiles, edges = crossings(board)
    touching: dict[int, list[int]] = {x: [] for x in tiles}
    for e, edge in enumerate(edges, 1):
        for x in edge:
            touching[x].append(e)
    degrees = {"S": {1}, "F": {1}, ".": {0, 2}, "*": {2}, "o": {0, 2, 4}, "@": {2, 4}}
    for x, tile in tiles.items():
        for signs in product((1, -1), repeat=len(touching[x])):
            if signs.count(1) not in degrees[tile]:
                solver.add_clause([-sign * e for sign, e in zip(signs, touching[x])])
    seconds = 0.0
    while True:
        started = time.perf_counter()
        satisfied = solver.solve()
        seconds += time.perf_counter() - started
        cut_off = satisfied and islands(tiles, [edges[e - 1] for e in solver.get_model() if e > 0])
        if not cut_off:
            return int(satisfied), seconds
        for island in cut_off:
            shore = [e for x in island for e in touching[x] if not island.issuperset(edges[e - 1])]
            for unused in shore or [0]:  # the walk must go in and come out again
                solver.add_clause([e for e in shore if e != unused])


def cadical(boards: Sequence[Board], task: str) -> list[peers.Outcome]:
    try:
        from pysat.solvers import Cadical153
    except ImportError:
        raise peers.Unavailable("python-sat") from None
    if task != "solve":
        raise peers.Unavailable("cadical")
    return [lazy_cuts(board, Cadical153()) for board in boards]


def dzn(board: Board) -> str:
    tiles, edges = crossings(board)
    ends, crystals = (",".join(str(x) for x in tiles if tiles[x] in kind) for kind in ("SF", "*@"))
    return (
        f"visits = {[VISITS[tile] for tile in tiles.values()]};"
        f"from = {[x for x, _ in edges]}; to = {[y for _, y in edges]};"
        f"ends = {{{ends}}}; crystals = {{{crystals}}};"
    )


PEERS = {
    "cadical": cadical,
    "clingo": peers.clingo("tile_trial.lp", facts, "--configuration=trendy"),
    "chuffed": batch_peers.chuffed("tile_trial.mzn", dzn),
    "cp-sat": peers.cpsat(cpsat_model, linearization_level=0),
    "cp-sat-lp": peers.cpsat(cpsat_model, cp_model_presolve=False, cp_model_probing_level=0),
}
