#!/usr/bin/env python3
"""Builds the engine's pack of atomic data from BREMX.DAT and EPDL97.DAT.

docs/reference/data.md says where the two files come from, and describes the format.
"""

import argparse
import struct
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

DEFAULT_OUTPUT = Path(__file__).resolve().parents[1] / "engine/materials/data/atomic_data.bin"
SIGNATURE = b"SHOWER02"
ATOMIC_NUMBERS = range(1, 101)
ENERGY_COUNT = 57
FRACTION_COUNT = 30

# ENDL's codes C, I and S.
SUBSHELL_CROSS_SECTION = (73, 0, 91)
RAYLEIGH_CROSS_SECTION = (71, 0, 0)
FORM_FACTOR = (93, 941, 0)

Node = tuple[float, float]
"""An energy in MeV and a cross section in barn, or a wave number in 1/cm and a form factor."""

Tables = dict[tuple[int, ...], list[list[Node]]]
"""One element's, by their codes."""


@dataclass(frozen=True)
class Bremsstrahlung:
    """Seltzer and Berger's scaled cross sections, by element, then energy, then fraction."""

    energies: list[float]
    fractions: list[float]
    chi: list[float]


def read_bremsstrahlung(path: Path) -> Bremsstrahlung:
    """Reads BREMX.DAT: four title lines, the sizes of the grids, the grids, then the values."""
    lines = path.read_text(encoding="ascii").replace("\x1a", "").splitlines()
    numbers = [float(word) for line in lines[4:] for word in line.split()]
    first_fraction = 2 + ENERGY_COUNT
    first_value = first_fraction + FRACTION_COUNT
    size = first_value + len(ATOMIC_NUMBERS) * ENERGY_COUNT * FRACTION_COUNT
    if numbers[:2] != [ENERGY_COUNT, FRACTION_COUNT] or len(numbers) != size:
        raise ValueError(f"{path}: not a whole BREMX.DAT ({len(numbers)} numbers of {size})")
    return Bremsstrahlung(
        energies=numbers[2:first_fraction],
        fractions=numbers[first_fraction:first_value],
        chi=numbers[first_value:],
    )


def fortran_number(field: str) -> float:
    """Reads a number whose exponent has no letter, such as 1.361000-5."""
    text = field.replace(" ", "")
    sign = max(text.rfind("+"), text.rfind("-"))
    return float(f"{text[:sign]}e{text[sign:]}" if sign > 0 else text)


def read_rows(lines: Iterator[str]) -> list[str]:
    """Takes the rows of one ENDL table, which ends at a line with 1 in column 72."""
    rows: list[str] = []
    for line in lines:
        if line[71:72] == "1":
            return rows
        rows.append(line)
    raise ValueError("the ENDL file ends inside a table")


def read_photon_tables(path: Path) -> dict[int, Tables]:
    """Reads each element's photoelectric and Rayleigh tables from EPDL97.DAT."""
    wanted = (SUBSHELL_CROSS_SECTION, RAYLEIGH_CROSS_SECTION, FORM_FACTOR)
    elements: dict[int, Tables] = {z: {kind: [] for kind in wanted} for z in ATOMIC_NUMBERS}
    lines = iter(path.read_text(encoding="ascii").splitlines())
    for header in lines:
        codes, *rows = read_rows(lines)
        if (kind := (int(codes[0:2]), int(codes[2:5]), int(codes[5:8]))) in wanted:
            nodes = [(fortran_number(row[:11]), fortran_number(row[11:22])) for row in rows]
            elements[int(header[:3])][kind].append(nodes)
    for z, tables in elements.items():
        if not all(tables.values()):
            raise ValueError(f"{path}: no photoelectric or no Rayleigh tables for Z = {z}")
    return elements


def pack_array(code: str, values: Sequence[float]) -> bytes:
    """Encodes numbers of one `struct` type, little-endian."""
    return struct.pack(f"<{len(values)}{code}", *values)


def pack_table(nodes: Sequence[Node]) -> bytes:
    """Encodes a count, the arguments and the values."""
    arguments, values = zip(*nodes, strict=True)
    return struct.pack("<I", len(nodes)) + pack_array("f", arguments) + pack_array("f", values)


def pack_element(tables: Tables) -> bytes:
    """Encodes the subshells, the most tightly bound first, and then the Rayleigh tables."""
    subshells = sorted(tables[SUBSHELL_CROSS_SECTION], key=lambda nodes: -nodes[0][0])
    record = struct.pack("<I", len(subshells))
    for nodes in subshells:
        record += struct.pack("<d", nodes[0][0]) + pack_table(nodes)
    for kind in (RAYLEIGH_CROSS_SECTION, FORM_FACTOR):
        # They are interpolated log-log.
        record += pack_table([node for node in tables[kind][0] if min(node) > 0])
    return record


def make_pack(bremsstrahlung: Bremsstrahlung, elements: dict[int, Tables]) -> bytes:
    """Lays out the whole pack."""
    head = (
        SIGNATURE
        + pack_array("d", bremsstrahlung.energies)
        + pack_array("d", bremsstrahlung.fractions)
        + pack_array("f", bremsstrahlung.chi)
    )
    records = [pack_element(elements[z]) for z in ATOMIC_NUMBERS]
    offsets = [len(head) + struct.calcsize("<I") * len(records)]
    for record in records[:-1]:
        offsets.append(offsets[-1] + len(record))
    return head + pack_array("I", offsets) + b"".join(records)


def main() -> int:
    """Runs the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bremx", type=Path, help="NIST's BREMX.DAT")
    parser.add_argument("epdl", type=Path, help="Livermore's EPDL97.DAT")
    parser.add_argument("--output", type=Path, default=DEFAULT_OUTPUT, help="the pack to write")
    arguments = parser.parse_args()
    try:
        pack = make_pack(read_bremsstrahlung(arguments.bremx), read_photon_tables(arguments.epdl))
        arguments.output.write_bytes(pack)
    except (OSError, ValueError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(f"{arguments.output}: {len(pack):,} bytes", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
