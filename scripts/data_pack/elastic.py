"""Elastic scattering of electrons and positrons by an atom, from Dirac's partial waves.

The phase shifts are those of the bare nucleus (Mott, 1929), plus what the atom's electrons add to
them in the semiclassical approximation. Their field follows from the form factor. Momenta are in
units of the electron's mass, and lengths in its inverse.
"""

import numpy as np
from endl import Table
from numpy.typing import NDArray
from scipy import interpolate, optimize, special

Array = NDArray[np.float64]

MASS = 0.510998910  # MeV
ALPHA = 1 / 137.035999
COMPTON_LENGTH = 3.8615927e-11  # cm

ENERGIES = 2 ** np.arange(-10, 4.5, 0.5)
"""In MeV. Above them nothing but the scale of the cross section changes."""

SINES = np.linspace(0, 1, 17)
"""Of half the angle."""

RADII = np.geomspace(1e-4, 14 / ALPHA, 1500)
WAVES = np.arange(1300.0)
SUMMED_WAVES = 100
"""The transport cross section of the higher ones is an integral."""


def screening_function(z: int, form_factor: Table) -> tuple[Array, Array]:
    """The potential over that of the bare nucleus, and r times its slope, at `RADII`."""
    numbers, factors = np.array([node for node in form_factor if min(node) > 0]).T
    curve = interpolate.PchipInterpolator(np.log(4 * np.pi * COMPTON_LENGTH * numbers), factors / z)
    edges = np.geomspace(np.exp(curve.x[0]), 100, 4000)
    share = curve(np.log(edges[1:] * edges[:-1]) / 2)
    phases = np.outer(RADII, edges)
    integrals = special.sici(phases)[0]
    value = 1 - 2 / np.pi * (integrals[:, 0] + np.diff(integrals) @ share)
    value = np.minimum.accumulate(np.maximum(value, 0))
    return value, np.gradient(value, np.log(RADII))


def deflections(charge: float, gamma: float, field: tuple[Array, Array], spins: Array) -> Array:
    """The classical angle for each angular momentum. `charge` is Z alpha, positive if it attracts.

    With r p(r) = L / cos(psi), the angle is twice the integral of 1 - d ln r / d ln(r p) over psi.
    """
    value, slope = field
    energy = gamma + charge * value / RADII
    reached = np.logical_and.accumulate(energy[::-1] > 1)[::-1]
    squared = (energy**2 - 1)[reached]
    rise = (energy * charge * (slope - value) / RADII)[reached] / squared
    moment = np.maximum.accumulate(RADII[reached] * np.sqrt(squared))
    nodes, weights = np.polynomial.legendre.leggauss(48)
    wanted = np.outer(spins, 1 / np.cos(np.pi / 4 * (nodes + 1)))
    bend = np.interp(np.log(wanted), np.log(moment), moment * rise / (1 + rise), right=0) / wanted
    return np.asarray(-np.pi / 2 * bend @ weights)


def coulomb_phases(charge: float, gamma: float) -> tuple[Array, Array]:
    """Of each of `WAVES`, for j = l + 1/2 and j = l - 1/2 (Berestetskii et al., 1982, sec. 36)."""
    nu = charge * gamma / np.sqrt(gamma**2 - 1)

    def phases(kappa: Array) -> Array:
        root = np.sqrt(kappa**2 - charge**2)
        spin = np.angle((kappa - 1j * nu / gamma) / (root - 1j * nu))
        orbit = special.loggamma(root + 1 - 1j * nu).imag
        return np.asarray(spin / 2 + orbit + np.pi / 2 * (WAVES - root))

    return phases(-WAVES - 1), phases(np.maximum(WAVES, 1))


COSINES = 1 - 2 * SINES[1:] ** 2
LEGENDRE = special.legendre_p_all(len(WAVES) - 1, COSINES, diff_n=1)
WINDOW = special.erfc((WAVES - 800) / 100) / 2
"""The series of a Coulomb field do not converge by themselves."""


def mott_ratios(charge: float, gamma: float) -> Array:
    """Mott's cross section over Rutherford's, at `SINES`."""
    up, down = (WINDOW * np.exp(2j * phase) for phase in coulomb_phases(charge, gamma))
    direct = ((WAVES + 1) * up + WAVES * down) @ LEGENDRE[0]
    flipped = (up - down) @ LEGENDRE[1]
    both = abs(direct) ** 2 + (1 - COSINES**2) * abs(flipped) ** 2
    nu = charge * gamma / np.sqrt(gamma**2 - 1)
    return np.concatenate([[1], both * SINES[1:] ** 4 / nu**2])


def transport_sum(charge: float, gamma: float, field: tuple[Array, Array]) -> float:
    """The transport cross section, times p^2 / 4 pi."""
    ell = WAVES[:SUMMED_WAVES]
    up, down = (phase[: SUMMED_WAVES + 1] for phase in coulomb_phases(charge, gamma))
    nu = charge * gamma / np.sqrt(gamma**2 - 1)
    # The bare field reaches beyond `RADII`, so its deflection is taken in closed form.
    root = np.sqrt((ell + 1) ** 2 - charge**2)
    bare = 2 * (ell + 1) / root * np.arccos(-nu / np.hypot(root, nu)) - np.pi
    shift = (deflections(charge, gamma, field, ell + 1) - bare) / 2
    low = (
        (ell + 1) * (ell + 2) / (2 * ell + 3) * np.sin(up[:-1] - up[1:] + shift) ** 2
        + ell * (ell + 1) / (2 * ell + 1) * np.sin(down[:-1] - down[1:] + shift) ** 2
        + (ell + 1)
        / (2 * ell + 1)
        / (2 * ell + 3)
        * np.sin(up[:-1] - down[1:] + shift / gamma) ** 2
    )
    first = SUMMED_WAVES + 0.5
    spins = np.geomspace(first, max(first, RADII[-1] * np.sqrt(gamma**2 - 1)), 200)
    high = (spins * np.sin(deflections(charge, gamma, field, spins) / 2)) ** 2
    return float(low.sum() + np.trapezoid(high, np.log(spins)))


def screening(charge: float, gamma: float, field: tuple[Array, Array], ratios: Array) -> float:
    """The q^2, in MeV^2, that gives Mott's cross section the right transport cross section.

    It screens as in 1 / (w + q^2 / 2 p^2)^2, with w = 1 - cos.
    """
    squared = gamma**2 - 1
    wanted = 2 * transport_sum(charge, gamma, field) * squared / (charge * gamma) ** 2
    sines = np.geomspace(1e-7, 1, 3000)
    w = 2 * sines**2
    weight = np.interp(sines, SINES, ratios) * w**2

    def excess(logarithm: float) -> float:
        shape = weight / (w + np.exp(logarithm)) ** 2
        return float(np.trapezoid(shape, np.log(w)) - wanted)

    return float(2 * squared * MASS**2 * np.exp(optimize.brentq(excess, -25, 5)))


def elastic_rows(z: int, form_factor: Table) -> list[float]:
    """For electrons and then positrons, at each of `ENERGIES`: the screening, then the ratios."""
    field = screening_function(z, form_factor)
    rows: list[float] = []
    for charge in (z * ALPHA, -z * ALPHA):
        for gamma in 1 + ENERGIES / MASS:
            ratios = mott_ratios(charge, gamma)
            rows += [screening(charge, gamma, field, ratios), *ratios]
    return rows
