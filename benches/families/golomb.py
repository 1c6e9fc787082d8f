"""Place marks at whole-number positions on a ruler so that no two pairs of marks are the same
distance apart, and make the ruler as short as possible.

File: the number of marks. Answer: the marks in rising order from 0; the objective is the last one.
"""

from itertools import combinations

import peers
from families import Answer
from families.notation import dzn, is_list


def parse(text: str) -> list[int]:
    return [int(word) for word in text.split()]


def check(n: int, answer: Answer) -> bool:
    if not is_list(answer, n, int) or answer[0] != 0:
        return False
    distances = [b - a for a, b in combinations(answer, 2)]
    return all(d > 0 for d in distances) and len(set(distances)) == len(distances)


def objective(n: int, answer: list[int]) -> int:
    return answer[-1]


def cpsat_model(n: int) -> peers.Built:
    from ortools.sat.python import cp_model

    def least(gaps: int) -> int:
        return gaps * (gaps + 1) // 2

    model = cp_model.CpModel()
    marks = [0] + [model.new_int_var(least(i), n * n, "") for i in range(1, n)]
    distance = {(0, j): marks[j] for j in range(1, n)}
    for i, j in combinations(range(1, n), 2):
        distance[i, j] = model.new_int_var(least(j - i), n * n, "")
        model.add(distance[i, j] == marks[j] - marks[i])
    for (i, j), length in distance.items():
        model.add(length <= marks[-1] - least(n - 1 - j + i))
    model.add_all_different(distance.values())
    model.add(distance[0, 1] < distance[n - 2, n - 1])
    model.add_decision_strategy(marks[1:], cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)
    model.minimize(marks[-1])
    return model, marks[1:]


PEERS = {
    "gecode": peers.minizinc("gecode", "golomb.mzn", lambda n: dzn(n=n)),
    "cp-sat": peers.cpsat(cpsat_model, linearization_level=0),
    "chuffed": peers.minizinc("chuffed", "golomb.mzn", lambda n: dzn(n=n)),
}
