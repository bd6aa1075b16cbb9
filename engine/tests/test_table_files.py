"""Spectra and field maps, as other programs write them and as people save them."""

import gzip
import re

import pytest

from bench import DATA

DRAWS = 100_000
SAVED = {
    "as it is": lambda text: text.encode(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "empty rows": lambda text: (text.replace("\n", "  \n\n") + "\n").encode(),
    "tabs": lambda text: re.sub(r"(?<=\d) +(?=[-\d])", "\t", text).encode(),
    "no last line feed": lambda text: text.rstrip().encode(),
}
SPECTRA = {
    "kev-mid.csv": 0.04,
    "kvp-title.txt": 0.04,
    "weight-first.csv": 0.04,
    "gate-mode-3.txt": 0.04,
    "bin-edges.csv": 0.03375,
    "mcgpu.spc": 0.032,
    "spekpy.spk": 0.045,
    "spekcalc.spec": 0.034,
    "egsnrc.spectrum": 1.5,
}
MAPS = {
    "units-in-comment.txt": "right-xyz.txt",
    "suffixed-columns.csv": "right-xyz.txt",
    "opera.table": "right-xyz.txt",
    "hps.dat": "right-xyz.txt",
    "celeritas-rz.json": "right-rz.txt",
}


def beam(bench, content, name="spectrum", **keys):
    energy = {"spectrum": bench.write(name, content), **keys}
    gun = {"particle": "gamma", "energy": energy, "position": [0, 0, 5], "events": DRAWS}
    return {"geometry": "slab.gdml", "primaries": gun}


@pytest.mark.parametrize(("name", "mean"), SPECTRA.items())
def test_a_spectrum_has_its_mean_however_it_was_saved(bench, name, mean):
    text = (DATA / "spectra" / name).read_text()
    results = [bench.run(beam(bench, save(text))) for save in SAVED.values()]
    assert results[0]["primary_energy"] / DRAWS == pytest.approx(mean, 0.006)
    assert len({result["digest"] for result in results}) == 1
    assert bench.run(results[-1]["input"])["digest"] == results[0]["digest"]


@pytest.mark.parametrize(
    ("text", "keys", "mean"),
    [
        ("2 0.01\n0.02 2\n0.04 1\n", {"format": "gate"}, 0.0225),
        ("1 0\n0.02 3\n0.06 1\n", {}, 0.03),
        ("Counts\n2, 1, 0\n2, 1\n4, 1\n", {}, 2.25),
        ("Lines\n2, 0, 2\n1.173, 1\n1.332, 1\n", {}, 1.2525),
        ("Density\n2, 0, 3\n1, 0\n4, 1\n", {}, 3),
        ("E_low (keV),counts\n10,1\n20,3\n", {}, 0.0225),
        ("E_max [keV];N\n10;0\n20;1\n60;1\n", {}, 0.0275),
        ("E_lo/MeV E_hi/MeV dN/dE\n1 2 1\n2 4 1\n", {}, 2.5),
        ("E_low (keV),E_high (keV),counts\n0,100,1\n", {}, 0.05),
        ("Energy (keV),Energy fluence\n20,20\n60,60\n", {}, 0.04),
        (",energyKeV,counts,error\n0,20,1,9\n1,60,1,0\n", {}, 0.04),
        ("# Energies in eV\n2e4 1\n6e4 1\n", {}, 0.04),
        ("Energy,Weight\nkeV,-\n20,1\n60,1\n", {}, 0.04),
        ("10 1\n20 1\n", {"unit": "keV", "energies": "upper_edges"}, 0.01),
        ("20 9 1\n60 0 1\n", {"unit": "keV", "column": 3}, 0.04),
    ],
)
def test_the_layouts_of_a_spectrum(bench, text, keys, mean):
    result = bench.run(beam(bench, text, **keys))
    assert result["primary_energy"] / DRAWS == pytest.approx(mean, 0.006)
    assert result["lost"]["tracks"] == 0


def test_a_histogram_is_flat_within_a_bin(bench):
    result = bench.run(beam(bench, "E_low (MeV),E_high (MeV),counts\n1,13,1\n"))
    spread = result["per_primary"]["escaped_energy"]["sem"] * DRAWS**0.5
    assert spread == pytest.approx(12**0.5, 0.2)


@pytest.mark.parametrize(
    ("name", "text", "keys", "advice"),
    [
        ("s", "# The mean is 40 keV\n20 1\n60 1\n", {}, "primaries.energy.unit"),
        ("tube_keV.txt", "20 1\n60 1\n", {}, "in the file's name"),
        ("s", "E (keV),weight\n20,1\n", {"unit": "MeV"}, "the header says keV"),
        ("s", "Energy (J),weight\n1e-14,1\n", {}, "is not known"),
        ("s", "wavelength (nm),weight\n0.1,1\n", {}, "not a kinetic energy"),
        ("s", "10 20 1\n20 40 2\n40 80 1\n", {}, "name them"),
        ("s", "E (keV),cumulative\n20,0.5\n60,1\n", {}, "primaries.energy.weights"),
        ("s", "E (keV),dN/dE\n10,1\n20,1\n80,1\n", {}, "unevenly spaced"),
        ("s", "Title\n3, 0, 0\n1, 1\n", {}, "ends after 1 of its 3 bins"),
        ("s", "Title\n1, 0, 0\n1, 1\n", {"column": 2}, "settles this"),
    ],
)
def test_a_spectrum_in_doubt_is_refused(bench, name, text, keys, advice):
    assert advice in bench.refusal(beam(bench, text, name, **keys))


def bent(bench, content, **keys):
    gun = {"particle": "e-", "energy": 20, "position": [0, 0, -5], "events": 50}
    field = {"map": bench.write("map", content), **keys}
    return {"geometry": "slab.gdml", "primaries": gun, "field": field}


def deposit(bench, content, **keys):
    return bench.tallies(bent(bench, content, **keys))["total_deposit"]["mean"]


@pytest.mark.parametrize(("name", "right"), MAPS.items())
def test_a_map_has_its_field_however_it_was_saved(bench, name, right):
    clean = (DATA / "fields" / right).read_text()
    expected = deposit(bench, clean)
    assert deposit(bench, clean, scale=1.1) != pytest.approx(expected, 1e-6)
    for save in SAVED.values():
        saved = save((DATA / "fields" / name).read_text())
        assert deposit(bench, saved) == pytest.approx(expected, 1e-6)


@pytest.mark.parametrize(
    ("name", "old", "new", "advice", "keys"),
    [
        (
            "units-in-comment.txt",
            "Lengths in mm, field in kG.",
            "The gap is 100 mm, at 5 kG.",
            "field.length_unit",
            {"length_unit": "mm", "field_unit": "kG"},
        ),
        ("opera.table", " [METRE]", "", "field.length_unit", {"length_unit": "m"}),
        ("hps.dat", "(1000T)", "", "field.field_unit", {"field_unit": "kT"}),
        ("suffixed-columns.csv", "_T", "_Oe", "is not known", {"field_unit": "T"}),
    ],
)
def test_a_maps_unit_in_doubt_is_asked_for(bench, name, old, new, advice, keys):
    text = (DATA / "fields" / name).read_text().replace(old, new)
    assert advice in bench.refusal(bent(bench, text))
    expected = deposit(bench, (DATA / "fields/right-xyz.txt").read_text())
    result = bench.run(bent(bench, text, **keys))
    assert result["per_primary"]["total_deposit"]["mean"] == pytest.approx(expected, 1e-6)
    assert bench.run(result["input"])["digest"] == result["digest"]


def test_an_opera_table_that_is_cut_short_is_refused(bench):
    lines = (DATA / "fields/opera.table").read_text().splitlines()
    assert "these counts make 12 nodes" in bench.refusal(bent(bench, "\n".join(lines[:-6])))
