"""An atom's subshells: Livermore's cross sections and transitions, at the measured edges."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import xraylib
from endl import Library, Table

# ENDL's codes C and I.
PHOTOELECTRIC = (73, 0)
OCCUPATIONS = (91, 912)
RADIATIVE = (92, 931)
AUGER = (92, 932)

DESIGNATORS = (
    *(1, 3, 5, 6, 8, 10, 11, 13, 14, 16, 18, 19, 21, 22, 24, 25),
    *(27, 29, 30, 32, 33, 35, 36, 41, 43, 44, 46, 47, 58, 60, 61),
)
"""ENDL's, in the order of xraylib's shells."""

LOWEST_MEASURED = 1e-4
"""In MeV. The edges below it depend on the chemistry, and stay those of the free atom."""

LOWEST_VACANCY = 1e-3
"""In MeV. The engine tracks nothing that a vacancy of less energy could give."""


@dataclass(frozen=True)
class Subshell:
    """Energies are in MeV."""

    designator: int
    edge: float
    electrons: float
    profile: float
    """The Compton profile at 0 for one electron, in atomic units."""
    cross_section: Table
    transitions: list[tuple[int, int, float]]
    """The designators of the two new vacancies, the second 0 for an X-ray, and the chance."""


def listed(function: Callable[..., float], *arguments: float) -> float | None:
    """What xraylib has, if anything."""
    try:
        return function(*arguments)
    except ValueError:
        return None


def starting_at(edge: float, table: Table) -> Table:
    """Cuts a cross section at a new edge, or continues it there as it runs over its first 5%."""
    above = [node for node in table if node[0] > edge * (1 + 1e-6)]
    low = table[len(table) - len(above) - 1] if len(above) < len(table) else table[0]
    high = above[0] if low[0] < above[0][0] else next(n for n in above if n[0] > 1.05 * low[0])
    power = math.log(high[1] / low[1]) / math.log(high[0] / low[0])
    return [(edge, low[1] * (edge / low[0]) ** power), *above]


def subshells_of(z: int, epdl: Library, eadl: Library) -> list[Subshell]:
    """The most tightly bound come first."""
    electrons = {round(shell): count for shell, count in eadl[(z, *OCCUPATIONS)][0]}
    subshells = []
    profile = 0.0
    for designator, table in sorted(epdl[(z, *PHOTOELECTRIC)].items())[1:]:
        shell = DESIGNATORS.index(designator)
        measured = 1e-3 * (listed(xraylib.EdgeEnergy, z, shell) or 0)
        edge = measured if min(measured, table[0][0]) > LOWEST_MEASURED else table[0][0]
        # Biggs leaves some outer subshells empty that Livermore fills in part.
        profile = listed(xraylib.ComptonProfile_Partial, z, shell, 0) or profile
        transitions = []
        if edge > LOWEST_VACANCY:
            radiative = eadl[(z, *RADIATIVE)].get(designator, [])
            auger = eadl[(z, *AUGER)].get(designator, [])
            transitions = [(round(row[0]), 0, row[1]) for row in radiative]
            transitions += [(round(row[0]), round(row[1]), row[2]) for row in auger]
        cross_section = starting_at(edge, table)
        subshells.append(
            Subshell(designator, edge, electrons[designator], profile, cross_section, transitions)
        )
    return sorted(subshells, key=lambda subshell: -subshell.edge)
