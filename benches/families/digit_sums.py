"""The peer models shared by Killer Sudoku and Kakuro: groups of distinct digits with a given sum."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate, combinations
from typing import Any, NamedTuple, TypeVar

import peers
from families import batch_peers, boolean_model
from families.notation import dzn

T = TypeVar("T")


class Problem(NamedTuple):
    cells: int  # numbered from 1
    digits: int
    groups: list[tuple[list[int], int]]  # (cells, sum)
    implied: list[tuple[list[int], list[int], int]] = []  # sum(first) - sum(second) = third


@cache
def digit_sets(digits: int, size: int, total: int) -> list[frozenset[int]]:
    return [frozenset(c) for c in combinations(range(1, digits + 1), size) if sum(c) == total]


def domains(problem: Problem) -> dict[int, set[int]]:
    allowed = {cell: set(range(1, problem.digits + 1)) for cell in range(1, problem.cells + 1)}
    for cells, total in problem.groups:
        for cell in cells:
            allowed[cell] &= set().union(*digit_sets(problem.digits, len(cells), total))
    return allowed


def numbers(problem: Problem) -> list[int]:
    allowed = [sum(1 << digit for digit in digits) for digits in domains(problem).values()]
    sums = problem.groups + [(plus + [-c for c in minus], total) for plus, minus, total in problem.implied]
    listed = [n for cells, total in sums for n in (len(cells), total, *cells)]
    return [problem.cells, problem.digits, *allowed, len(problem.groups), *listed]


def data(problem: Problem) -> str:
    sets = [digit_sets(problem.digits, len(cells), total) for cells, total in problem.groups]
    return dzn(
        digits=problem.digits,
        allowed=list(domains(problem).values()),
        group=[set(cells) for cells, _ in problem.groups],
        total=[total for _, total in problem.groups],
        digit_set=[s for options in sets for s in options],
        ends=[0, *accumulate(map(len, sets))],
        plus=[set(plus) for plus, _, _ in problem.implied],
        minus=[set(minus) for _, minus, _ in problem.implied],
        balance=[balance for _, _, balance in problem.implied],
    )


def facts(problem: Problem) -> str:
    lines = [f"allowed({c},{d})." for c, digits in domains(problem).items() for d in digits]
    for g, (cells, total) in enumerate(problem.groups):
        lines += [f"member({g},{cell})." for cell in cells]
        for s, digits in enumerate(digit_sets(problem.digits, len(cells), total)):
            lines += [f"option({g},{s},{digit})." for digit in digits]
    return "\n".join(lines)


def booleans(problem: Problem) -> boolean_model.Model:
    """Each group picks one set of digits and holds each digit of that set exactly once."""
    model = boolean_model.Model()
    holds = {c: {d: model.new(decision=True) for d in ds} for c, ds in domains(problem).items()}
    for options in holds.values():
        model.exactly(1, options.values())
    for cells, total in problem.groups:
        sets = digit_sets(problem.digits, len(cells), total)
        picked = {s: model.new() if len(sets) > 1 else model.true for s in sets}
        model.exactly(1, picked.values())
        for digit in set().union(*sets):
            places = [holds[cell][digit] for cell in cells if digit in holds[cell]]
            if any(digit not in s for s in sets):
                places.append(absent := model.new())
                model.clause(absent, *(picked[s] for s in sets if digit in s))
                model.clause(-absent, *(picked[s] for s in sets if digit not in s))
                for s in sets:
                    model.clause(-picked[s], -absent if digit in s else absent)
            model.exactly(1, places)
    return model


def cpsat_model(problem: Problem) -> peers.Built:
    """The Boolean model, with the sums stated again over integers."""
    model, decisions = boolean_model.to_cpsat(booleans(problem))
    holds, value = iter(decisions), {}
    for cell, digits in domains(problem).items():
        value[cell] = model.new_int_var(min(digits), max(digits), "")
        model.add(value[cell] == sum(digit * next(holds) for digit in digits))
    for plus, minus, total in [(cells, [], total) for cells, total in problem.groups] + problem.implied:
        model.add(sum(value[c] for c in plus) - sum(value[c] for c in minus) == total)
    return model, decisions


def all_peers(problem: Callable[[Any], Problem]) -> dict[str, peers.Peer]:
    """The peers by name, given the function that turns a puzzle into a `Problem`."""

    def via(function: Callable[[Problem], T]) -> Callable[[Any], T]:
        return lambda puzzle: function(problem(puzzle))

    return {
        "gecode": batch_peers.gecode("digit_sums_gecode.cpp", via(numbers)),
        "gecode-table": batch_peers.gecode("digit_sums_gecode.cpp", via(numbers), "tables"),
        "minicard": boolean_model.sat("minicard", via(booleans)),
        "cadical": boolean_model.sat("cadical195", via(booleans)),
        "chuffed": peers.minizinc("chuffed", "digit_sums.mzn", via(data), "-f"),
        "clingo": peers.clingo("digit_sums.lp", via(facts)),
        "cp-sat": peers.cpsat(via(cpsat_model)),
    }
