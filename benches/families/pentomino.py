"""Tile the free cells of a board with the twelve pentominoes, each used once, turned or flipped at will.
Tilings that are rotations or reflections of each other all count.

File: rows of '.' (free) and '#' (blocked), unseparated.
Answer: rows of one-letter strings, the piece's name (FILNPTUVWXYZ) or '#'.
"""

from collections.abc import Iterable, Sequence

import peers
from families import Answer, Cell, batch_peers, blocks, boolean_model
from families.notation import dzn, is_grid

Board = list[str]

PIECES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #...",
    "N": "##.. .###",
    "P": "### ##.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "#.. #.. ###",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": "#### .#..",
    "Z": "##. .#. .##",
}


def parse(text: str) -> list[Board]:
    return [[row for (row,) in part] for part in blocks(text)]


def marked(rows: Sequence[Sequence[str]], mark: str) -> set[Cell]:
    return {(r, c) for r, row in enumerate(rows) for c, letter in enumerate(row) if letter == mark}


def orientations(cells: Iterable[Cell]) -> set[tuple[Cell, ...]]:
    """The shape's turns and flips, each moved so that its first cell is (0, 0)."""
    found = set()
    for turn in range(8):
        cells = sorted((c, r) if turn % 2 else (r, -c) for r, c in cells)
        found.add(tuple((r - cells[0][0], c - cells[0][1]) for r, c in cells))
    return found


SHAPES = {name: orientations(marked(picture.split(), "#")) for name, picture in PIECES.items()}


def check(board: Board, answer: Answer) -> bool:
    return (
        is_grid(answer, len(board), len(board[0]), str)
        and marked(answer, "#") == marked(board, "#")
        and all(letter == "#" or letter in SHAPES for row in answer for letter in row)
        and all(orientations(marked(answer, name)) == SHAPES[name] for name in SHAPES)
    )


def splits_into_fives(free: set[Cell]) -> bool:
    while free:
        area = [free.pop()]
        for r, c in area:
            beside = free & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
            free -= beside
            area += beside
        if len(area) % 5:
            return False
    return True


def exact_cover(board: Board) -> list[set[int]]:
    """For each piece and each cell, the placements (numbered from 1) of which exactly one is used.

    Placements that cut off an untileable area are left out. The X's come first, then the others in
    the order of a scan across the board's short side.
    """
    free = marked(board, ".")
    if len(board) < len(board[0]):
        free = {(c, r) for r, c in free}
    placements = []
    for r, c in sorted(free):
        for name, shapes in SHAPES.items():
            for shape in sorted(shapes):
                cells = {(r + down, c + right) for down, right in shape}
                if cells <= free and splits_into_fives(free - cells):
                    placements.append(cells | {name})
    placements.sort(key=lambda placement: "X" not in placement)
    items = [*SHAPES, *sorted(free)]
    return [{n for n, placement in enumerate(placements, 1) if item in placement} for item in items]


def numbers(board: Board) -> list[int]:
    items = exact_cover(board)
    return [len(set().union(*items)), *(n for options in items for n in (*sorted(options), 0))]


def data(board: Board) -> str:
    return dzn(options=exact_cover(board))


def facts(board: Board) -> str:
    return " ".join(f"covers({n},{i})." for i, options in enumerate(exact_cover(board)) for n in options)


def booleans(board: Board) -> boolean_model.Model:
    model = boolean_model.Model()
    items = exact_cover(board)
    used = {n: model.new(decision=True) for n in sorted(set().union(*items))}
    for options in items:
        model.exactly(1, (used[n] for n in sorted(options)))
    return model


PEERS = {
    "gecode": batch_peers.gecode("pentomino_gecode.cpp", numbers),
    "clingo": peers.clingo("exact_cover.lp", facts),
    "cp-sat": boolean_model.cpsat(booleans, linearization_level=0),
    "chuffed": peers.minizinc("chuffed", "pentomino.mzn", data),
}
