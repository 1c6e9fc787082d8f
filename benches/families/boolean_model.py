"""A model over Booleans, written once and given to CP-SAT or to a SAT solver from PySAT."""

import time
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

import peers


class Model:
    """Literals are non-zero ints as in DIMACS; `true` is a literal that always holds."""

    def __init__(self) -> None:
        self.size = self.true = 1
        self.clauses = [[self.true]]
        self.counts: list[tuple[list[int], int, int]] = []  # (literals, least, most)
        # Two solutions differ when one makes true a decision that the other does not.
        self.decisions: list[int] = []

    def new(self, decision: bool = False) -> int:
        self.size += 1
        if decision:
            self.decisions.append(self.size)
        return self.size

    def clause(self, *literals: int) -> None:
        if self.true not in literals:
            self.clauses.append([lit for lit in literals if lit != -self.true] or [-self.true])

    def at_most(self, most: int, literals: Iterable[int]) -> None:
        self.counts.append((list(literals), 0, most))

    def exactly(self, count: int, literals: Iterable[int]) -> None:
        self.counts.append((list(literals), count, count))


def to_cpsat(model: Model) -> peers.Built:
    from ortools.sat.python import cp_model

    target = cp_model.CpModel()
    literal = {number: target.new_bool_var("") for number in range(1, model.size + 1)}
    literal |= {-number: ~variable for number, variable in literal.items()}
    for clause in model.clauses:
        target.add_bool_or([literal[lit] for lit in clause])
    for literals, least, most in model.counts:
        terms = [literal[lit] for lit in literals]
        if most == 1:
            (target.add_exactly_one if least else target.add_at_most_one)(terms)
        else:
            target.add_linear_constraint(sum(terms), least, most)
    return target, [literal[number] for number in model.decisions]


def cpsat(build: Callable[[Any], Model], **parameters: object) -> peers.Peer:
    return peers.cpsat(lambda puzzle: to_cpsat(build(puzzle)), **parameters)


def to_sat(model: Model, native_counts: bool) -> tuple[list[list[int]], list[tuple[list[int], int]]]:
    """The clauses, and the (literals, most) pairs left to a solver that counts natively."""
    from pysat.card import CardEnc, EncType

    clauses, limits, size = list(model.clauses), [], model.size
    for literals, least, most in model.counts:
        if least == 1:
            clauses.append(literals or [-model.true])
        bounds = [(literals, most)]
        if least > 1:
            bounds.append(([-lit for lit in literals], len(literals) - least))
        for terms, bound in bounds:
            if bound >= len(terms):
                continue
            if native_counts:
                limits.append((terms, bound))
            elif bound == 1 and len(terms) <= 12:
                clauses += [[-a, -b] for a, b in combinations(terms, 2)]
            else:
                encoded = CardEnc.atmost(terms, bound, size, encoding=EncType.seqcounter)
                clauses += encoded.clauses
                size = max(size, encoded.nv)
    return clauses, limits


def sat(name: str, build: Callable[[Any], Model]) -> peers.Peer:
    """Times loading the ready clauses, which already propagates, and solving. Does not optimize."""

    def run(puzzle: Any, task: str) -> peers.Outcome:
        try:
            from pysat.solvers import Solver
        except ImportError:
            raise peers.Unavailable(name) from None

        model = build(puzzle)
        clauses, limits = to_sat(model, native_counts=name in ("minicard", "gluecard4"))
        started, found = time.perf_counter(), 0
        with Solver(name=name, bootstrap_with=clauses) as solver:
            for literals, most in limits:
                solver.add_atmost(literals, most)
            while solver.solve():
                found += 1
                if found == peers.WANTED[task]:
                    break
                values = solver.get_model()
                solver.add_clause([-number for number in model.decisions if values[number - 1] > 0])
            return found, time.perf_counter() - started

    return lambda puzzles, task: [run(puzzle, task) for puzzle in puzzles]
