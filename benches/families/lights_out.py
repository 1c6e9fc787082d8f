"""Pressing a lamp toggles it and its orthogonal neighbours. Switch every lamp off with the
fewest presses; some boards cannot be switched off.

File: rows of unseparated '#' (lit) and '.', with a blank line between boards.
Answer: rows of booleans, true where the lamp is pressed.
"""

import peers
from families import Answer, Cell, batch_peers, blocks

Board = list[list[bool]]
Equations = list[tuple[int, list[int]]]


def parse(text: str) -> list[Board]:
    return [[[lamp == "#" for lamp in row] for (row,) in block] for block in blocks(text)]


def cross(board: Board, r: int, c: int) -> list[Cell]:
    near = [(r - 1, c), (r, c - 1), (r, c), (r, c + 1), (r + 1, c)]
    return [(i, j) for i, j in near if 0 <= i < len(board) and 0 <= j < len(board[0])]


def lamps(board: Board) -> list[tuple[int, int, bool]]:
    return [(r, c, lit) for r, row in enumerate(board) for c, lit in enumerate(row)]


def check(board: Board, answer: Answer) -> bool:
    def toggles(r: int, c: int) -> int:
        return sum(answer[i][j] for i, j in cross(board, r, c))

    return (
        [len(row) for row in answer] == [len(row) for row in board]
        and all(isinstance(pressed, bool) for row in answer for pressed in row)
        and all(toggles(r, c) % 2 == lit for r, c, lit in lamps(board))
    )


def objective(board: Board, answer: Answer) -> int:
    return sum(map(sum, answer))


def lamp_equations(board: Board) -> Equations:
    """(parity, cells) per lamp, with the cells numbered by rows from 0."""
    width = len(board[0])
    return [(int(on), [i * width + j for i, j in cross(board, r, c)]) for r, c, on in lamps(board)]


def chased_equations(board: Board) -> Equations:
    """Light chasing: the top row's presses force all others, and none may fall below the board.

    A press is held as a bit set of the top-row presses it sums, with the constant as bit `width`.
    """
    width = len(board[0])
    above, row = [0] * width, [1 << c for c in range(width)]
    for lits in board:
        padded = [0, *row, 0]
        sums = [padded[c] ^ row[c] ^ padded[c + 2] ^ above[c] for c in range(width)]
        above, row = row, [bits ^ lit << width for bits, lit in zip(sums, lits)]
    return [(bits >> width, [c for c in range(width) if bits >> c & 1]) for bits in row if bits]


def equations(board: Board) -> Equations:
    return lamp_equations(board) + chased_equations(board)


def cpsat_model(board: Board) -> peers.Built:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    press = [model.new_bool_var("") for _ in lamps(board)]
    for parity, cells in equations(board):
        model.add_bool_xor([press[cell] for cell in cells] + [True] * (1 - parity))
    model.minimize(sum(press))
    return model, press


def terms(board: Board, system: Equations) -> str:
    lines = [f"cell(0..{len(board) * len(board[0]) - 1})."]
    for e, (_, cells) in enumerate(system):
        lines += [f"term({e},{i},{cell})." for i, cell in enumerate(cells, 1)]
    return "".join(lines)


def facts(board: Board) -> str:
    system = equations(board)
    return terms(board, system) + "".join(f"odd({e})." for e, (odd, _) in enumerate(system) if odd)


def blank(board: Board) -> str:
    return terms(board, lamp_equations(board)) + "{ odd(X) } :- cell(X)."


def clues(board: Board) -> batch_peers.Clues:
    return [(("odd", e), lit) for e, (_, _, lit) in enumerate(lamps(board))]


def numbers(board: Board) -> list[int]:
    flat = [number for parity, cells in equations(board) for number in (parity, len(cells), *cells)]
    return [len(board), len(board[0]), *flat]


def dzn(board: Board) -> str:
    system = equations(board)
    sets = ",".join("{" + ",".join(map(str, cells)) + "}" for _, cells in system)
    odd = ",".join("true" if parity else "false" for parity, _ in system)
    return f"rows = {len(board)}; columns = {len(board[0])}; terms = [{sets}]; odd = [{odd}];"


PEERS = {
    "gecode": batch_peers.gecode("lights_out_gecode.cpp", numbers),
    "clingo": batch_peers.clingo("lights_out.lp", facts, blank, clues),
    "clingo-core": batch_peers.clingo("lights_out.lp", facts, blank, clues, "--opt-strategy=usc"),
    "chuffed": batch_peers.chuffed("lights_out.mzn", dzn, free=False),
    "cp-sat": peers.cpsat(cpsat_model),
}
