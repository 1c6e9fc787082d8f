"""Place n queens on an n x n board so that none attacks another.

File: n. Answer: the column of each row's queen, counted from 1.
"""

import peers
from families import Answer, batch_peers
from families.notation import is_list


def parse(text: str) -> list[int]:
    return [int(word) for word in text.split()]


def check(n: int, answer: Answer) -> bool:
    if not is_list(answer, n, int):
        return False
    lines = (answer, [q + r for r, q in enumerate(answer)], [q - r for r, q in enumerate(answer)])
    return sorted(answer) == list(range(1, n + 1)) and all(len(set(line)) == n for line in lines)


def cpsat_model(n: int) -> peers.Built:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    queens = [model.new_int_var(1, n, "") for _ in range(n)]
    for slope in (-1, 0, 1):
        model.add_all_different(queen + slope * row for row, queen in enumerate(queens))
    return model, queens


def dzn(n: int) -> str:
    return f"n = {n};"


PEERS = {
    "gecode": batch_peers.gecode("queens_gecode.cpp", lambda n: [n]),
    "gecode-mzn": peers.minizinc("gecode", "queens_gecode.mzn", dzn),
    "clingo": peers.clingo("queens.lp", lambda n: f"#const n={n}."),
    "chuffed": peers.minizinc("chuffed", "queens.mzn", dzn),
    "cp-sat": peers.cpsat(cpsat_model),
}
