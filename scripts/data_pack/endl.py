"""Reads Livermore's libraries EPDL and EADL, whose format is ENDL."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Table = list[tuple[float, ...]]

Library = dict[tuple[int, int, int], dict[int, Table]]
"""By Z and ENDL's codes C and I, and then by the subshell's designator, or 0 for the whole atom."""


def fortran_number(field: str) -> float:
    """Reads a number whose exponent has no letter, such as 1.361000-5."""
    text = field.replace(" ", "")
    sign = max(text.rfind("+"), text.rfind("-"))
    return float(f"{text[:sign]}e{text[sign:]}" if sign > 0 else text)


def read_rows(lines: Iterator[str]) -> list[str]:
    """Takes the rows of one table, which ends at a line with 1 in column 72."""
    rows: list[str] = []
    for line in lines:
        if line[71:72] == "1":
            return rows
        rows.append(line.rstrip())
    raise ValueError("the ENDL file ends inside a table")


def read_library(path: Path) -> Library:
    """Reads every table of a file."""
    library: Library = defaultdict(dict)
    lines = iter(path.read_text(encoding="ascii").splitlines())
    for header in lines:
        codes, *rows = read_rows(lines)
        key = (int(header[:3]), int(codes[0:2]), int(codes[2:5]))
        library[key][round(fortran_number(codes[21:32]))] = [
            tuple(fortran_number(row[at : at + 11]) for at in range(0, len(row), 11))
            for row in rows
        ]
    return library
