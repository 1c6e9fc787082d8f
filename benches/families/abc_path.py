"""Write the first n*n letters into an n x n grid so that each touches the one before it, corners
included. A is given. A clue on the ring around the grid puts its letter in that row or column;
a clue in a corner puts it on that corner's diagonal.

File: n+2 rows of n+2 unseparated characters, the ring included, '.' for an empty cell or a missing
clue, with a blank line between boards. Answer: n rows of one-letter strings.
"""

from string import ascii_uppercase

import peers
from families import Answer, batch_peers, blocks

Board = list[str]


def parse(text: str) -> list[Board]:
    return [[row for (row,) in block] for block in blocks(text)]


def marks(board: Board) -> list[tuple[int, int, str]]:
    return [(r, c, m) for r, row in enumerate(board) for c, m in enumerate(row) if m != "."]


def check(board: Board, answer: Answer) -> bool:
    n = len(board) - 2
    letters = ascii_uppercase[: n * n]
    if [len(row) for row in answer] != [n] * n or sorted(sum(answer, [])) != list(letters):
        return False
    place = {letter: (r, c) for r, row in enumerate(answer, 1) for c, letter in enumerate(row, 1)}
    ring = (0, n + 1)

    def obeyed(r: int, c: int, letter: str) -> bool:
        i, j = place[letter]
        if r in ring and c in ring:
            return abs(i - r) == abs(j - c)
        return (r in ring or i == r) and (c in ring or j == c)

    path = [place[letter] for letter in letters]
    touching = all(abs(r - i) <= 1 and abs(c - j) <= 1 for (r, c), (i, j) in zip(path, path[1:]))
    return touching and all(obeyed(*mark) for mark in marks(board))


def named_cells(n: int, r: int, c: int) -> set[int]:
    """The cells, numbered by rows from 0, where a letter printed at (r, c) of the board may go."""
    on_rim = (r in (0, n + 1), c in (0, n + 1))
    if all(on_rim):
        return {i * n + (i if r == c else n - 1 - i) for i in range(n)}
    rows, columns = (range(n) if rim else [index - 1] for rim, index in zip(on_rim, (r, c)))
    return {i * n + j for i in rows for j in columns}


def domains(board: Board) -> list[list[int]]:
    n = len(board) - 2
    cells = [set(range(n * n)) for _ in range(n * n)]
    for r, c, letter in marks(board):
        cells[ascii_uppercase.index(letter)] &= named_cells(n, r, c)
    return [sorted(domain) for domain in cells]


def near(n: int, x: int) -> list[int]:
    return [y for y in range(n * n) if max(abs(x // n - y // n), abs(x % n - y % n)) == 1]


def cpsat_model(board: Board) -> peers.Built:
    from ortools.sat.python import cp_model

    n = len(board) - 2
    model = cp_model.CpModel()
    at = [{x: model.new_bool_var("") for x in domain} for domain in domains(board)]
    for i in range(n * n):
        model.add_exactly_one(at[i].values())
        model.add_exactly_one(letter[i] for letter in at if i in letter)
    for letter, other in [*zip(at, at[1:]), *zip(at[1:], at)]:
        for x, here in letter.items():
            model.add_bool_or([~here, *(other[y] for y in near(n, x) if y in other)])
    return model, [here for letter in at for here in letter.values()]


def facts(board: Board) -> str:
    pairs = [(letter, x) for letter, domain in enumerate(domains(board)) for x in domain]
    return f"size({len(board) - 2})." + "".join(f"may{pair}." for pair in pairs)


def blank(board: Board) -> str:
    return f"size({len(board) - 2}). may(L, X) :- index(L), index(X)."


def clues(board: Board) -> batch_peers.Clues:
    cells = domains(board)
    indices = range(len(cells))
    return [(("at", i, x), False) for i in indices for x in indices if x not in cells[i]]


def numbers(board: Board) -> list[int]:
    return [len(board) - 2, *(x for domain in domains(board) for x in (len(domain), *domain))]


def dzn(board: Board) -> str:
    sets = ",".join(str({x + 1 for x in domain}) for domain in domains(board))
    return f"n = {len(board) - 2}; may = [{sets}];"


PEERS = {
    "gecode": batch_peers.gecode("abc_path_gecode.cpp", numbers),
    "clingo": batch_peers.clingo("abc_path.lp", facts, blank, clues),
    "chuffed": batch_peers.chuffed("abc_path.mzn", dzn),
    "cp-sat": peers.cpsat(cpsat_model, **peers.LEAN_CPSAT),
}
