"""Join the numbered islands into one network with straight horizontal and vertical bridges, at
most two between a pair. Bridges cross neither islands nor each other, and a number counts the
bridges at its island.

File: rows of 1 to 8 or '-'; a blank line between puzzles.
Answer: [[r, c], [r, c], bridges] for each joined pair of islands (from 1), in any order.
"""

from typing import Any

import peers
from families import Answer, Cell, Rows, blocks, lattice


def parse(text: str) -> list[Rows]:
    return blocks(text)


def check(rows: Rows, answer: Answer) -> bool:
    wanted = lattice.clues(rows)
    links: dict[Cell, dict[Cell, int]] = {island: {} for island in wanted}
    occupied = set(wanted)
    for a, b, bridges in answer:
        a, b = sorted([tuple(a), tuple(b)])
        if a not in links or b not in links or b in links[a] or (a[0] == b[0]) == (a[1] == b[1]):
            return False
        span = {(r, c) for r in range(a[0], b[0] + 1) for c in range(a[1], b[1] + 1)} - {a, b}
        if span & occupied or type(bridges) is not int or bridges not in (1, 2):
            return False
        occupied |= span
        links[a][b] = links[b][a] = bridges
    totals = {island: sum(links[island].values()) for island in links}
    return totals == wanted and len(lattice.components(links, links.__getitem__)) == 1


def cpsat_model(rows: Rows) -> lattice.BuiltWithCuts:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    wanted, cells = lattice.clues(rows), lattice.by_cell(rows)
    links: dict[Cell, dict[Cell, Any]] = {island: {} for island in wanted}
    over: dict[Cell, Any] = {}
    decisions: list[Any] = []
    for a in wanted:
        for dr, dc in lattice.STEPS[:2]:
            b, water = (a[0] + dr, a[1] + dc), []
            while cells.get(b) == "-":
                water.append(b)
                b = (b[0] + dr, b[1] + dc)
            if b in wanted:
                first, second = model.new_bool_var(""), model.new_bool_var("")
                model.add_implication(second, first)
                links[a][b] = links[b][a] = first, second
                decisions += first, second
                for cell in water:
                    if cell in over:
                        model.add_bool_or(~first, ~over[cell])
                    over[cell] = first
    for island, count in wanted.items():
        model.add(sum(map(sum, links[island].values())) == count)

    def broken(value: lattice.Value) -> list[list[Any]]:
        parts = lattice.components(links, lambda a: [b for b in links[a] if value(links[a][b][0])])
        exits = [[links[a][b][0] for a in part for b in links[a].keys() - part] for part in parts]
        return exits if len(parts) > 1 else []

    return model, decisions, broken


def facts(rows: Rows) -> str:
    return lattice.facts(rows, clue=lattice.clues(rows))


PEERS = {
    "clingo": peers.clingo("hashi.lp", facts, "--eq=0"),
    "cp-sat": lattice.cpsat_with_cuts(cpsat_model, **peers.LEAN_CPSAT),
}
