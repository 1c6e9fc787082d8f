"""A module per puzzle family, with `parse(text)`, `check(puzzle, answer)` and `PEERS`."""

import re
from typing import Any

Cell = tuple[int, int]
Rows = list[list[str]]
Grid = list[list[int]]
Answer = Any  # decoded JSON, whose shape `check` has to establish


def blocks(text: str) -> list[Rows]:
    """The file's blank-line-separated blocks, each as rows of space-separated words."""
    parts = re.split(r"\n\s*\n", text.strip())
    return [[line.split() for line in part.splitlines()] for part in parts]


def integers(rows: Rows) -> Grid:
    """The rows as numbers, with 0 for a blank."""
    return [[0 if word in ".-" else int(word) for word in row] for row in rows]
