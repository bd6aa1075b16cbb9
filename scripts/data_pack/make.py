#!/usr/bin/env python3
"""Builds the engine's pack of atomic data from BREMX.DAT, EPDL97.DAT, EADL.DAT and xraylib.

docs/reference/data.md says where they come from, and describes the format.
"""

import argparse
import struct
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from elastic import elastic_rows
from endl import Library, Table, read_library
from subshells import subshells_of

DEFAULT_OUTPUT = Path(__file__).resolve().parents[2] / "engine/materials/data/atomic_data.bin"
SIGNATURE = b"SHOWER03"
ATOMIC_NUMBERS = range(1, 101)
ENERGY_COUNT = 57
FRACTION_COUNT = 30

# ENDL's codes C and I.
RAYLEIGH = (71, 0)
FORM_FACTOR = (93, 941)
COMPTON = (72, 0)
SCATTERING_FUNCTION = (93, 942)

RADIATIVE = 255
"""In place of a second vacancy."""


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


def pack_array(code: str, values: Sequence[float]) -> bytes:
    """Encodes numbers of one `struct` type, little-endian."""
    return struct.pack(f"<{len(values)}{code}", *values)


def pack_table(nodes: Table) -> bytes:
    """Encodes a count, the arguments and the values."""
    arguments, values = zip(*nodes, strict=True)
    return struct.pack("<I", len(nodes)) + pack_array("f", arguments) + pack_array("f", values)


def pack_element(z: int, epdl: Library, eadl: Library) -> bytes:
    """Encodes the subshells, the tables of the whole atom, and its elastic scattering."""
    if not epdl[(z, *RAYLEIGH)]:
        raise ValueError(f"EPDL has no tables for Z = {z}")
    subshells = subshells_of(z, epdl, eadl)
    places = {shell.designator: i for i, shell in enumerate(subshells)} | {0: RADIATIVE}
    record = struct.pack("<I", len(subshells))
    for shell in subshells:
        record += struct.pack("<dff", shell.edge, shell.electrons, shell.profile)
        record += pack_table(shell.cross_section) + struct.pack("<I", len(shell.transitions))
        for first, second, chance in shell.transitions:
            record += struct.pack("<BBf", places[first], places[second], chance)
    for kind in (RAYLEIGH, FORM_FACTOR, COMPTON, SCATTERING_FUNCTION):
        # They are interpolated log-log.
        record += pack_table([node for node in epdl[(z, *kind)][0] if min(node) > 0])
    return record + pack_array("f", elastic_rows(z, epdl[(z, *FORM_FACTOR)][0]))


def make_pack(bremsstrahlung: Bremsstrahlung, epdl: Library, eadl: Library) -> bytes:
    """Lays out the whole pack."""
    head = (
        SIGNATURE
        + pack_array("d", bremsstrahlung.energies)
        + pack_array("d", bremsstrahlung.fractions)
        + pack_array("f", bremsstrahlung.chi)
    )
    records = [pack_element(z, epdl, eadl) for z in ATOMIC_NUMBERS]
    offsets = [len(head) + struct.calcsize("<I") * len(records)]
    for record in records[:-1]:
        offsets.append(offsets[-1] + len(record))
    return head + pack_array("I", offsets) + b"".join(records)


def main() -> int:
    """Runs the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bremx", type=Path, help="NIST's BREMX.DAT")
    parser.add_argument("epdl", type=Path, help="Livermore's EPDL97.DAT")
    parser.add_argument("eadl", type=Path, help="Livermore's EADL.DAT")
    parser.add_argument("--output", type=Path, default=DEFAULT_OUTPUT, help="the pack to write")
    arguments = parser.parse_args()
    try:
        epdl, eadl = read_library(arguments.epdl), read_library(arguments.eadl)
        pack = make_pack(read_bremsstrahlung(arguments.bremx), epdl, eadl)
        arguments.output.write_bytes(pack)
    except (OSError, ValueError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(f"{arguments.output}: {len(pack):,} bytes", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
