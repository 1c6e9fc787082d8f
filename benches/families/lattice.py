"""What the loop, shading and region families share. A cell is (row, column), counted from 1."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import peers
from families import Answer, Cell, Rows

T = TypeVar("T")
Value = Callable[[Any], int]  # a CP-SAT variable's value in a solution
Broken = Callable[[Value], list[list[Any]]]
BuiltWithCuts = tuple[Any, list[Any], Broken]

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def by_cell(rows: Iterable[Iterable[T]]) -> dict[Cell, T]:
    return {(r, c): value for r, row in enumerate(rows, 1) for c, value in enumerate(row, 1)}


def clues(rows: Rows, convert: Callable[[str], Any] = int) -> dict[Cell, Any]:
    return {cell: convert(word) for cell, word in by_cell(rows).items() if word != "-"}


def neighbours(cell: Cell) -> list[Cell]:
    return [(cell[0] + dr, cell[1] + dc) for dr, dc in STEPS]


def components(nodes: Iterable[Cell], adjacent: Callable[[Cell], Iterable[Cell]] = neighbours) -> list[set[Cell]]:
    """Splits the nodes into connected sets."""
    left, found = set(nodes), []
    while left:
        component = [left.pop()]
        for node in component:
            for other in adjacent(node):
                if other in left:
                    left.remove(other)
                    component.append(other)
        found.append(set(component))
    return found


def any_touch(cells: set[Cell]) -> bool:
    return any(other in cells for cell in cells for other in neighbours(cell))


def is_grid_of(kind: type, answer: Answer, rows: Rows) -> bool:
    """Whether the answer has the shape of `rows` and holds values of exactly this type."""
    return (
        isinstance(answer, list)
        and len(answer) == len(rows)
        and all(isinstance(row, list) and len(row) == len(rows[0]) for row in answer)
        and all(type(value) is kind for row in answer for value in row)
    )


def split_shading(answer: Answer) -> tuple[set[Cell], set[Cell]]:
    """The shaded cells and the others."""
    cells = by_cell(answer)
    shaded = {cell for cell in cells if cells[cell]}
    return shaded, cells.keys() - shaded


def single_loop(segments: Answer, height: int, width: int) -> dict[Cell, set[Cell]] | None:
    """Each point's two neighbours, if the segments are one loop of unit steps; else None."""
    links: dict[Cell, set[Cell]] = {}
    for segment in segments:
        if len(segment) != 2 or any(len(point) != 2 for point in segment):
            return None
        a, b = map(tuple, segment)
        if b not in neighbours(a) or b in links.get(a, ()):
            return None
        links.setdefault(a, set()).add(b)
        links.setdefault(b, set()).add(a)
    inside = all(r in range(1, height + 1) and c in range(1, width + 1) for r, c in links)
    closed = all(len(ends) == 2 for ends in links.values())
    return links if inside and closed and len(components(links, links.__getitem__)) == 1 else None


def facts(rows: Rows, **predicates: Mapping[Cell, object]) -> str:
    """The constants h and w, and name(row, column, value) for each entry of each dictionary."""
    atoms = (f"{name}({r},{c},{value})." for name, values in predicates.items() for (r, c), value in values.items())
    return f"#const h={len(rows)}. #const w={len(rows[0])}. {' '.join(atoms)}"


def cpsat_with_cuts(build: Callable[[Any], BuiltWithCuts], **parameters: object) -> peers.Peer:
    """A CP-SAT peer that adds connectivity cuts between solves, and is charged for solving only.

    `build` returns the model, the Booleans that tell solutions apart, and a function from a
    solver's `value` to the clauses that its solution breaks.
    """

    def run(puzzle: Any, task: str) -> peers.Outcome:
        from ortools.sat.python import cp_model

        model, decisions, broken = build(puzzle)
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        for name, value in parameters.items():
            setattr(solver.parameters, name, value)
        found, seconds = 0, 0.0
        while found < (peers.WANTED[task] or math.inf):
            solved = solver.solve(model) == cp_model.OPTIMAL
            seconds += solver.wall_time
            if not solved:
                break
            clauses = broken(solver.value)
            if not clauses:
                found += 1
                clauses = [[~x if solver.value(x) else x for x in decisions]]
            for clause in clauses:
                model.add_bool_or(clause)
        return found, seconds

    return lambda puzzles, task: [run(puzzle, task) for puzzle in puzzles]


def sparse_shading(rows: Rows) -> tuple[Any, dict[Cell, Any], Broken]:
    """For `cpsat_with_cuts`: shaded cells do not touch, and the others stay connected."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    shaded = {cell: model.new_bool_var("") for cell in by_cell(rows)}

    def opening(area: set[Cell]) -> list[Any]:
        rim = {other for cell in area for other in neighbours(cell)} - area
        return [~shaded[cell] for cell in sorted(rim & shaded.keys())]

    def broken(value: Value) -> list[list[Any]]:
        areas = components(cell for cell in shaded if not value(shaded[cell]))
        return [opening(area) for area in sorted(areas, key=len)[:-1]]

    for cell in shaded:
        model.add_bool_or(opening({cell}))
        for other in neighbours(cell)[:2]:
            if other in shaded:
                model.add_bool_or(~shaded[cell], ~shaded[other])
    return model, shaded, broken


class Circuit:
    """A CP-SAT model of one loop through some of the points.

    `visits` has a literal per point and `segments` one per pair of adjacent points. Beside the
    circuit constraint it states degrees and an inside/outside colouring, which are implied but
    do not depend on the loop's direction.
    """

    def __init__(self, points: list[Cell]) -> None:
        from ortools.sat.python import cp_model

        self.model = model = cp_model.CpModel()
        number = {point: n for n, point in enumerate(points)}
        self.visits = {point: model.new_bool_var("") for point in points}
        self.segments = {}
        self.never = model.new_bool_var("")
        model.add(self.never == 0)
        arcs = [(number[point], number[point], ~self.visits[point]) for point in points]
        for a in points:
            for b in neighbours(a)[:2]:
                if b in number:
                    forth, back, used = (model.new_bool_var("") for _ in range(3))
                    model.add_exactly_one(forth, back, ~used)
                    arcs += [(number[a], number[b], forth), (number[b], number[a], back)]
                    self.segments[a, b] = used
        model.add_circuit(arcs)
        model.add_bool_or(self.segments.values())
        for a in points:
            model.add(sum(self.segment(a, b) for b in neighbours(a)) == 2 * self.visits[a])
        self.colour_faces(max(r for r, _ in points), max(c for _, c in points))

    def segment(self, a: Cell, b: Cell) -> Any:
        return self.segments.get((min(a, b), max(a, b)), self.never)

    def colour_faces(self, height: int, width: int) -> None:
        """A face is named after its top left point."""
        faces = [(r, c) for r in range(1, height) for c in range(1, width)]
        inside = {face: self.model.new_bool_var("") for face in faces}
        for r in range(1, height + 1):
            for c in range(1, width + 1):
                for end, across in (((r, c + 1), (r - 1, c)), ((r + 1, c), (r, c - 1))):
                    x, y = inside.get((r, c), self.never), inside.get(across, self.never)
                    used = self.segment((r, c), end)
                    for clause in ((~x, y, used), (x, ~y, used), (x, y, ~used), (~x, ~y, ~used)):
                        self.model.add_bool_or(clause)

    def finished(self) -> peers.Built:
        return self.model, list(self.segments.values())
