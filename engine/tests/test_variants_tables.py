"""Spectra and field maps as people write them, and tracks that spiral for a long time."""

import json

import pytest

from bench import G4, gdml, in_modes, placed, volume

LINES = "20,5\n40,10\n60,5\n"
BINS = "10,20,1\n20,40,2\n40,80,1\n"
BINS_OF_COUNTS = (15 * 1 + 30 * 2 + 60 * 1) / 4
BINS_OF_DENSITY = (15 * 10 + 30 * 40 + 60 * 40) / 90
COMPONENTS = "x y z Bx By Bz\n"


def run_or_refuse(bench, source, name):
    """The result; or None after a refusal that names the file."""
    try:
        return bench.run(source)
    except AssertionError:
        assert name in bench.refusal(source)
        return None


def photons(bench, text):
    return {
        "geometry": bench.write("void.gdml", gdml("", "")),
        "primaries": {
            "particle": "gamma",
            "energy": {"spectrum": bench.write("beam.txt", text)},
            "events": 20000,
        },
    }


def mean_kev(result):
    return 1000 * result["primary_energy"] / result["primaries"]


CLEAR_SPECTRA = {
    "unit after a colon": ("# Energy unit: keV\n" + LINES.replace(",", " "), 40),
    "density without a slash": ("Emin (keV),Emax (keV),dN_dE\n" + BINS, BINS_OF_DENSITY),
    "numbered edges": ("E1 (keV),E2 (keV),counts\n" + BINS, BINS_OF_COUNTS),
    "edges in German": ("E_von (keV),E_bis (keV),Anzahl\n" + BINS, BINS_OF_COUNTS),
    "columns described": ("# column 1: counts\n# column 2: energy (keV)\n5 20\n10 40\n5 60\n", 40),
    "weights first, in words": ("Photon fluence, energy in keV\n5,20\n10,40\n5,60\n", 40),
    "counts per energy bin": (
        "Emin (keV),Emax (keV),counts per energy bin\n" + BINS,
        BINS_OF_COUNTS,
    ),
    "EGSnrc with a remark": (
        "20 MeV thin target\n 3,0.1000000E-01,0   #per bin\n 0.02, 1\n 0.04, 2\n 0.08, 1\n",
        BINS_OF_COUNTS,
    ),
}


@pytest.mark.parametrize("case", CLEAR_SPECTRA)
def test_a_clear_spectrum_has_its_mean(bench, case):
    text, kev = CLEAR_SPECTRA[case]
    assert mean_kev(bench.run(photons(bench, text))) == pytest.approx(kev, rel=0.015)


DOUBTFUL_SPECTRA = {
    "title with a comma": ("# Photon fluence, energy in keV\n" + LINES, 40),
    "title in Russian": ("# Энергия, кэВ\n" + LINES, 40),
    "a histogram's edges": ("# Energies in keV\nxlow,xhigh,counts\n" + BINS, BINS_OF_COUNTS),
    "per logarithm": ("E (keV),dN/dlnE\n20,1\n40,2\n60,1\n", 4 / (1 / 20 + 2 / 40 + 1 / 60)),
    "GATE from numpy.savetxt": (
        "".join(
            f"{a:.18e} {b:.18e}\n" for a, b in [(3, 0.02), (0.02, 0.01), (0.04, 0.02), (0.06, 0.01)]
        ),
        40,
    ),
    "a word in the first row": ("E (keV) N\nKa1 20 1\n40 2\n60 1\n", 40),
}


@pytest.mark.parametrize("case", DOUBTFUL_SPECTRA)
def test_a_doubtful_spectrum_has_its_mean_or_is_refused(bench, case):
    text, kev = DOUBTFUL_SPECTRA[case]
    if result := run_or_refuse(bench, photons(bench, text), "beam.txt"):
        assert mean_kev(result) == pytest.approx(kev, rel=0.015)


def test_a_negative_net_count_does_not_end_a_spectrum(bench):
    rows = "10000 100\n20000 400\n30000 300\n40000 -2\n50000 200\n60000 100\n"
    assert "beam.txt:5" in bench.refusal(photons(bench, "# Background subtracted\n" + rows))


def dipole(per_cm=1.0, per_tesla=1.0):
    return "".join(
        f"{x * per_cm} {y * per_cm} {z * per_cm} 0 {(0.5 + x / 200 - z / 500) * per_tesla} 0\n"
        for x in (-10, 10)
        for y in (-5, 5)
        for z in (-20, 0, 20)
    )


def bent(bench, text, **keys):
    """The deposit of this one electron measures the length of its curved path."""
    return {
        "geometry": bench.write("water.gdml", gdml("", "", "G4_WATER")),
        "primaries": {
            "particle": "e-",
            "energy": 60,
            "position": [1, 1, -9],
            "direction": [0.3, 0.1, 1],
        },
        "physics": {"msc": False, "fluctuations": False, "range_cut": 1000},
        "field": {"map": bench.write("map.txt", text), **keys},
    }


def deposit(result):
    return result["per_primary"]["total_deposit"]["mean"]


CLEAR_MAPS = {
    "inches in a line of units": (COMPONENTS + "in in in T T T\n" + dipole(1 / 2.54), {}),
    "units run on": ("xmm,ymm,zmm,BxmT,BymT,BzmT\n" + dipole(10, 1000), {}),
    "COMSOL in inches": (
        "% Length unit: in\n% x  y  z  mf.Bx (T)  mf.By (T)  mf.Bz (T)\n" + dipole(1 / 2.54),
        {},
    ),
    "counts of nodes above the names": (
        " 2 2 3\n" + COMPONENTS + dipole(0.01),
        {"length_unit": "m", "field_unit": "T"},
    ),
}


@pytest.mark.parametrize("case", CLEAR_MAPS)
def test_a_clear_map_bends_as_the_plain_one(bench, case):
    text, keys = CLEAR_MAPS[case]
    right = bench.run(bent(bench, COMPONENTS + dipole()))
    assert deposit(bench.run(bent(bench, text, **keys))) == pytest.approx(deposit(right))


DOUBTFUL_MAPS = {
    "Field in 10^-3 T": (1, 1000),
    "Lengths in units of 10 cm": (0.1, 1),
    "Field in milli-tesla": (1, 1000),
    "Field in 1e-3 T": (1, 1000),
    "Field in units of 0.1 T": (1, 10),
    "Gaussian units": (1, 1e4),
    "Längen in Millimetern": (10, 1),
    'lunit="m"': (0.01, 1),
    "units: in, T": (1 / 2.54, 1),
    "Geant4 internal units": (10, 0.001),
}


@pytest.mark.parametrize("remark", DOUBTFUL_MAPS)
def test_a_remark_on_units_is_used_or_refused(bench, remark):
    right = bench.run(bent(bench, COMPONENTS + dipole()))
    text = f"# {remark}\n{COMPONENTS}{dipole(*DOUBTFUL_MAPS[remark])}"
    if result := run_or_refuse(bench, bent(bench, text), "map.txt"):
        assert deposit(result) == pytest.approx(deposit(right))


def test_celeritas_in_clhep_units(bench):
    right = bench.run(bent(bench, "r z Br Bz\n0 -20 0 1\n15 -20 0 2\n0 20 0 3\n15 20 0 4\n"))
    grid = {"num_grid_r": 2, "num_grid_z": 2, "min_r": 0, "max_r": 150, "min_z": -200, "max_z": 200}
    values = {"field_r": [0] * 4, "field_z": [0.001, 0.002, 0.003, 0.004], "_units": "clhep"}
    assert deposit(bench.run(bent(bench, json.dumps(grid | values)))) == pytest.approx(
        deposit(right)
    )


def towards_a_plate(bench, field, energy, z, pitch, plate):
    """An electron in vacuum, and a plate whose near face is at z = `plate`."""
    solid = '<box name="slab" lunit="cm" x="100" y="100" z="4"/>'
    world = gdml(
        solid, volume("plate", "G4_C", "slab"), daughters=placed("plate", z=plate + 2), side=120
    )
    return {
        "geometry": bench.write("plate.gdml", world),
        "primaries": {
            "particle": "e-",
            "energy": energy,
            "position": [0, 0, z],
            "direction": [1, 0, pitch],
        },
        "field": field,
    }


@pytest.mark.parametrize(
    ("mode", "energy", "z", "pitch"),
    [("cpu", 1, 49.9, 2e-5), pytest.param("g4", 0.1, 30, 1e-3, marks=G4.marks)],
)
def test_a_flat_spiral_arrives(bench, mode, energy, z, pitch):
    """Its path is 50 or 200 m. The first is just above the least pitch that is followed."""
    result = bench.run(towards_a_plate(bench, [0, 0, 2], energy, z, pitch, plate=50), mode)
    assert result["loopers"]["tracks"] == 0
    assert result["per_primary"]["deposit_by_volume"]["plate"]["mean"] > 0


@in_modes("cpu", G4)
def test_a_trapped_electron_stays_between_its_mirrors(bench, mode):
    """B = 1 + (z / 10 cm)² T on the axis, and sin² of the pitch angle is 0.8: it turns at 5 cm.

    Its orbit's radius is 0.4 mm, so its magnetic moment is kept.
    """
    rows = "".join(
        f"{r} {z} {-r * z / 100} {1 + (z * z - r * r / 2) / 100}\n"
        for r in range(11)
        for z in range(-12, 13)
    )
    field = {"map": bench.write("bottle.txt", "r z Br Bz\n" + rows)}
    result = bench.run(towards_a_plate(bench, field, 0.02, 0, 0.5, plate=8), mode)
    assert result["per_primary"]["deposit_by_volume"]["plate"]["mean"] == 0
    assert result["loopers"]["tracks"] == 1
