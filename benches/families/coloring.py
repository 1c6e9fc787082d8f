"""Give each vertex of a graph one of k colours so that no edge joins two vertices of one colour.

File: k, then an edge `A B` per line; the vertices run from 1 to the largest one named.
Answer: each vertex's colour, from 1.
"""

import peers
from families import Answer, blocks, boolean_model
from families.notation import dzn, is_list

Puzzle = tuple[int, list[tuple[int, ...]]]


def parse(text: str) -> list[Puzzle]:
    parts = [[tuple(map(int, line)) for line in part] for part in blocks(text)]
    return [(k, edges) for [(k,)], edges in zip(parts[::2], parts[1::2], strict=True)]


def check(puzzle: Puzzle, answer: Answer) -> bool:
    k, edges = puzzle
    return (
        is_list(answer, max(map(max, edges)), int)
        and all(1 <= colour <= k for colour in answer)
        and all(answer[a - 1] != answer[b - 1] for a, b in edges)
    )


def structure(puzzle: Puzzle) -> tuple[int, int, list[set[int]]]:
    """Renumbers the vertices, a large clique first and then the most attached to earlier ones.

    Returns the number of vertices, the size of that clique, and cliques that cover all edges.
    The models make colours first appear in rising order, which loses no answer to "solve".
    """
    _, edges = puzzle
    beside: dict[int, set[int]] = {v: set() for v in range(1, max(map(max, edges)) + 1)}
    for a, b in edges:
        beside[a].add(b)
        beside[b].add(a)

    def grown(*clique: int) -> list[int]:
        common = set.intersection(*(beside[v] for v in clique))
        if not common:
            return list(clique)
        return grown(*clique, max(sorted(common), key=lambda v: len(beside[v] & common)))

    cliques, covered = [], set()
    for a, b in edges:
        if (a, b) not in covered:
            cliques.append(clique := grown(a, b))
            covered |= {(v, w) for v in clique for w in clique}
    largest = max(cliques, key=lambda clique: (len(clique), sum(len(beside[v]) for v in clique)))
    number = {v: n for n, v in enumerate(largest, 1)}
    while rest := sorted(beside.keys() - number.keys()):
        following = max(rest, key=lambda v: (len(beside[v] & number.keys()), len(beside[v])))
        number[following] = len(number) + 1
    return len(beside), len(largest), [{number[v] for v in clique} for clique in cliques]


def data(puzzle: Puzzle) -> str:
    vertices, fixed, cliques = structure(puzzle)
    return dzn(k=puzzle[0], vertices=vertices, fixed=fixed, cliques=cliques)


def facts(puzzle: Puzzle) -> str:
    vertices, fixed, cliques = structure(puzzle)
    lines = [f"#const k={puzzle[0]}. #const fixed={fixed}. vertex(1..{vertices})."]
    lines += [f"member({n},{v})." for n, clique in enumerate(cliques) for v in clique if len(clique) > 2]
    lines += [f"edge({min(clique)},{max(clique)})." for clique in cliques if len(clique) == 2]
    return " ".join(lines + [f"full({n})." for n, clique in enumerate(cliques) if len(clique) == puzzle[0] > 2])


def booleans(puzzle: Puzzle) -> boolean_model.Model:
    k = puzzle[0]
    vertices, fixed, cliques = structure(puzzle)
    model = boolean_model.Model()
    has = {v: [model.new(decision=True) for _ in range(k)] for v in range(1, vertices + 1)}
    seen = [-model.true] * k
    for v, colours in has.items():
        model.clause(*(colours[v - 1 : v] if v <= fixed else colours))
        for c in range(k - 1, fixed, -1):
            model.clause(-colours[c], seen[c - 1])
            earlier, seen[c - 1] = seen[c - 1], model.new()
            model.clause(-seen[c - 1], earlier, colours[c - 1])
    for clique in cliques:
        for c in range(k):
            if len(clique) == 2:
                model.clause(*(-has[v][c] for v in clique))
            else:
                (model.exactly if len(clique) == k else model.at_most)(1, (has[v][c] for v in clique))
    return model


PEERS = {
    "minicard": boolean_model.sat("minicard", booleans),
    "cadical": boolean_model.sat("cadical195", booleans),
    "clingo": peers.clingo("coloring.lp", facts),
    "gecode": peers.minizinc("gecode", "coloring.mzn", data),
    "chuffed": peers.minizinc("chuffed", "coloring.mzn", data, "-f"),
    "cp-sat": boolean_model.cpsat(booleans, linearization_level=0),
}
