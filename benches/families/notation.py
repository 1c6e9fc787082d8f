"""Writes Python values as MiniZinc data, and tests the shape of an answer."""

from typing import Any


def dzn(**values: object) -> str:
    """Lists become arrays and sets become sets; a string is copied as it is."""
    return "".join(f"{name} = {written(value)};\n" for name, value in values.items())


def written(value: object) -> str:
    if isinstance(value, (set, frozenset)):
        return "{" + ",".join(map(str, sorted(value))) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(written, value)) + "]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_list(value: object, length: int, kind: type) -> bool:
    return type(value) is list and len(value) == length and all(type(v) is kind for v in value)


def is_grid(value: Any, height: int, width: int, kind: type) -> bool:
    return is_list(value, height, list) and all(is_list(row, width, kind) for row in value)
