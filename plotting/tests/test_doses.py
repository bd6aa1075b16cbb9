"""Phantoms, spectra and dose files, through the programs as a user runs them."""

import gzip
import json
import subprocess
import sys
import zlib

import numpy as np
import pandas as pd
import pytest

from programs import ENGINE, PROGRAMS, ROOT, needs_engine
from showerbench_plot import InputError, depth_doses, load_dose
from showerbench_plot.cli import main

pytestmark = needs_engine
needs_geant4 = pytest.mark.skipif(not (PROGRAMS / "shower-g4").exists(), reason="no shower-g4")

GRAY_GRAMS_PER_MEV = 1.602176634e-10
GEOMETRY = """<gdml>
<materials><material name="lung0x1f"><D value="0.25"/><fraction n="1" ref="G4_WATER"/></material>
</materials>
<solids>
  <box name="room" x="400" y="400" z="400"/><box name="box" x="20" y="30" z="40"/>
</solids>
<structure>
  <volume name="patient"><materialref ref="G4_AIR"/><solidref ref="box"/></volume>
  <volume name="world"><materialref ref="G4_Galactic"/><solidref ref="room"/>
    <physvol><volumeref ref="patient"/><position name="at" x="50"/></physvol>
  </volume>
</structure>
<setup name="Default" version="1.0"><world ref="world"/></setup>
</gdml>"""
# By z, y and x.
LABELS = np.array([0, 1, 2, 0], np.uint8)[:, None, None] * np.ones((4, 3, 2), np.uint8)
DENSITIES = np.array([1, 2.699, 0.25, 1])[:, None, None] * np.ones((4, 3, 2))
SPECTRUM = "0.02,1\n0.045,2.5\n0.06,1250\n"


def image(values=LABELS, data=None, end="\n", **changes):
    header = {
        "NDims": 3,
        "DimSize": "2 3 4",
        "ElementSpacing": "10 10 10",
        "Offset": "-5 -10 100",
        "ElementType": "MET_UCHAR",
        **changes,
    }
    header["ElementDataFile"] = header.pop("ElementDataFile", "LOCAL")
    text = "".join(f"{key} = {value}{end}" for key, value in header.items())
    return text.encode() + (values.tobytes() if data is None else data)


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.write("room.gdml", GEOMETRY)
        self.write("labels.mha", image())
        self.write("spectrum.csv", SPECTRUM)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def start(self, program=ENGINE, **changes):
        document = {
            "geometry": "room.gdml",
            "primaries": {
                "particle": "gamma",
                "energy": {"spectrum": "spectrum.csv"},
                "position": [5, 0, -10],
                "cone": {"half_angle": [7, 10], "up": [0, 1, 0]},
                "per_event": 500,
                "events": 8,
            },
            "phantom": {
                "volume": "patient",
                "labels": "labels.mha",
                "materials": ["G4_WATER", "G4_Al", "lung"],
            },
            "physics": {"rayleigh": True},
        }
        for key, value in changes.items():
            document[key] = document[key] | value if key in document else value
        self.write("in.json", json.dumps(document))
        return subprocess.run(
            [program, "run", "in.json"], cwd=self.folder, capture_output=True, text=True
        )

    def result(self, program=ENGINE, **changes):
        process = self.start(program, **changes)
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    def refusal(self, **changes):
        process = self.start(**changes)
        assert (process.returncode, process.stdout, process.stderr.count("\n")) == (2, "", 1)
        return process.stderr


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffEnergy (MeV),Weight\r\n0.02,1\r\n0.045,2.5\r\n0.06,1250\r\n,\r\n,\r\n",
        "sep=;\r\nEnergie [keV];Gewicht\r\n20;1\r\n45;2,5\r\n60;1.250,00\r\n",
        '60 kV tube,,\n,,\n"E","N",\n"0,02","1",\n"0,045","2,5",\n"0,06","1250",\n',
        '0.02,1\r0.045,2.5\r0.06,"1,250"',
        "# energy_eV\tweight\n6E+04\t1,25E+03\n45000\t2,5\n\n20000\t1 # the softest\n",
        "  0.02   100%\n  0.045  250%\n  0.06   +1250\n",
        '"Energy (keV)","Weight"\n20,1\n45,2.5\n60,1250\n',
        "60 kV\nkVp,60\nfluence,energyKeV\n1,20\n2.5,45\n1250,60\n",
        "Weight, Energy\n1, .02\n2.5, .045\n1250, .06\n",
        gzip.compress(SPECTRUM.encode(), mtime=0),
    ],
)
def test_a_spectrum_as_people_save_it_reads_like_the_clean_file(bench, text):
    clean = bench.result()
    assert clean["primary_energy"] / 4000 == pytest.approx(0.05994, abs=1e-4)
    bench.write("spectrum.csv", text)
    assert bench.result()["digest"] == clean["digest"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.02,1\n0.03,-2\n", "spectrum.csv:2: the weight '-2' is negative"),
        ("0.02,1\n0.03,n/a\n", "spectrum.csv:2: the weight 'n/a' is not a number"),
        ("0.O2,1\n0.03,1\n", "spectrum.csv:1: '0.O2' is not a number"),
        ("energy,weight\nn/a,1\n0.03,1\n", "spectrum.csv:2: 'n/a' is not a number"),
        (
            "# up to 60 keV\n0.03,1\n",
            "spectrum.csv:1: 'keV' leaves the unit of the energies in doubt",
        ),
        ("0.02,1\n#DIV/0!,1\n", "spectrum.csv:2: a cell holds the spreadsheet's error #DIV/0!"),
        ("Energy (kV),N\n20,1\n", "spectrum.csv:1: the unit of 'Energy (kV)' is not known"),
        ("0.02,1\n0.03,\n", "spectrum.csv:2: expected 2 columns"),
        ("0.02,1,7\n", "spectrum.csv:1: expected two columns"),
        ("20;1,250\n", "may be a decimal mark or group thousands"),
        ("0.0001,1\n", "0.0001 MeV, is not from 1 keV to 1 TeV"),
        ("0.02,0\n", "all the weights are 0"),
        ("energy,weight\n", "has no rows"),
        (SPECTRUM.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_spectrum_is_refused_with_the_cause(bench, text, cause):
    bench.write("spectrum.csv", text)
    assert cause in bench.refusal()


def test_a_spectrums_header_must_not_contradict_the_input(bench):
    bench.write("spectrum.csv", "E (keV),N\n20,1\n")
    energy = {"spectrum": "spectrum.csv", "unit": "MeV"}
    assert "the header says keV" in bench.refusal(primaries={"energy": energy})


@pytest.mark.parametrize(
    "content",
    [
        image(end="\r\n"),
        image(LABELS.astype(">i2"), ElementType="MET_SHORT", BinaryDataByteOrderMSB="True"),
        image(LABELS.astype("<f8"), ElementType="met_double"),
        image(data=zlib.compress(LABELS.tobytes()), CompressedData="true"),
        image(data=" ".join(map(str, LABELS.flat)).encode() + b"\n", BinaryData="False"),
        image(data=b"", ElementDataFile="the labels.raw", HeaderSize=4),
        image(data=b"", ElementDataFile="the labels.raw", HeaderSize=-1),
        gzip.compress(image(), mtime=0),
    ],
    ids=range(8),
)
def test_each_form_of_an_image_gives_the_same_phantom(bench, content):
    clean = bench.result()["digest"]
    bench.write("labels.mha", content)
    bench.write("the labels.raw", b"\x1f\x8b\x08\x00" + LABELS.tobytes())
    assert bench.result()["digest"] == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (image()[:-1], "labels.mha:2: DimSize = 2 3 4: that needs 24 bytes of MET_UCHAR, and"),
        (image(LABELS.astype("<i2")), "needs 24 bytes of MET_UCHAR, and the data has more"),
        (image(DimSize="1000 1000 1000"), "the data has 24"),
        (image(DimSize="2000 1000 1000"), "above the limit"),
        (image(DimSize="6 4"), "must be 3 whole numbers"),
        (image(NDims=2), "NDims = 2: must be 3"),
        (image(ElementSpacing="10 0 10"), "ElementSpacing"),
        (image(ElementSpacing="10 10 11"), "span 2 by 3 by 4.4 cm, and the volume 'patient' only"),
        (image(ElementType="MET_STRING"), "must be a type of number"),
        (image(CompressedData="True"), "not compressed"),
        (image(data=zlib.compress(bytes(10**8)), CompressedData="True"), "the data has more"),
        (image(data=b"", ElementDataFile="absent.raw"), "absent.raw: cannot open"),
        (image(LABELS + 1), "voxel (0, 0, 2) has the value 3, which is no index"),
        (image(LABELS / 2, ElementType="MET_DOUBLE"), "voxel (0, 0, 1) has the value 0.5"),
        (b"", "no MetaImage header"),
    ],
    ids=range(15),
)
def test_a_bad_image_is_refused_with_the_cause(bench, content, cause):
    bench.write("labels.mha", content)
    assert cause in bench.refusal()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"phantom": {"materials": ["G4_WATER", "G4_Al", "lugn"]}}, "materials[2]: 'lugn' is"),
        ({"phantom": {"volume": "nobody"}}, "'nobody' is not a logical volume"),
        ({"phantom": {"densities": "hounsfield.mha"}}, "the value -1000, which is no density"),
        ({"dose": "labels.mha"}, "would replace a file that the run reads"),
        ({"dose": "dose.nii"}, "ends in .mha or .mhd"),
        ({"dose": "absent/dose.mha"}, "dose: cannot write"),
        ({"dose": {"size": [1, 1, 1]}}, '"cells" is required'),
        ({"dose": {"size": [1, 1, 1], "cells": [2000, 2000, 2000]}}, "above the limit"),
        ({"primaries": {"direction": "isotropic"}}, "a cone needs a direction"),
        ({"primaries": {"cone": {"half_angle": [1, 1], "up": [0, 0, 1]}}}, "along the beam"),
        (
            {"primaries": {"rotation": {"axis": [1, 0, 0], "centre": [0, 0, 9]}}},
            "outside the world",
        ),
    ],
)
def test_a_bad_request_is_refused_with_the_cause(bench, changes, cause):
    bench.write("hounsfield.mha", image(np.full(24, -1000, "<i2"), ElementType="MET_SHORT"))
    assert cause in bench.refusal(**changes)


@pytest.mark.parametrize("program", ["shower-sim", pytest.param("shower-g4", marks=needs_geant4)])
def test_water_at_a_lungs_density_stops_fast_electrons_as_lung_does(bench, program):
    bench.write("densities.mha", image(np.full(24, 0.25), ElementType="MET_DOUBLE"))
    beam = {"particle": "e-", "energy": 20, "cone": None, "events": 64}
    named, scaled = (
        bench.result(PROGRAMS / program, primaries=beam, phantom=phantom)["per_primary"]
        for phantom in (
            {"materials": ["lung"] * 3},
            {"materials": ["G4_WATER"] * 3, "densities": "densities.mha"},
        )
    )
    expected = named["dose_by_material"]["lung"]["mean"]
    assert scaled["dose_by_material"]["G4_WATER"]["mean"] / expected == pytest.approx(1, abs=0.02)


def test_many_materials_of_many_densities_share_the_labels(bench):
    names = (ROOT / "engine/materials/data/nist_materials.txt").read_text().split()
    materials = [name for name in names if name.startswith("G4_")][:20]
    grid = {"DimSize": "20 30 1", "ElementSpacing": "1 1 40"}
    densities = np.repeat(np.geomspace(0.01, 10, 30), 20)
    bench.write("labels.mha", image(np.tile(np.arange(20, dtype=np.uint8), 30), **grid))
    bench.write("densities.mha", image(densities, ElementType="MET_DOUBLE", **grid))
    result = bench.result(phantom={"materials": materials, "densities": "densities.mha"})
    tallies = result["per_primary"]
    for name in materials:
        gray = tallies["deposit_by_material"][name]["mean"] / (0.04 * densities[::20].sum())
        expected = pytest.approx(gray * GRAY_GRAMS_PER_MEV, rel=1e-5, abs=0)
        assert tallies["dose_by_material"][name]["mean"] == expected


def test_a_vacuum_and_a_density_of_zero_take_no_energy(bench):
    bench.write("densities.mha", image(DENSITIES * (LABELS != 1), ElementType="MET_DOUBLE"))
    phantom = {"materials": ["G4_Galactic", "G4_Al", "lung"], "densities": "densities.mha"}
    for precision in ("double", "single"):
        result = bench.result(
            phantom=phantom,
            primaries={"particle": ["e+", "gamma"], "energy": 2},
            run={"precision": precision},
        )
        deposits = result["per_primary"]["deposit_by_material"]
        assert deposits["G4_Galactic"]["mean"] + deposits["G4_Al"]["mean"] < 1e-7
        assert deposits["lung"]["mean"] > 0.1
        assert result["lost"]["tracks"] == 0


@pytest.mark.parametrize("name", ["dose.mha", "dose.mhd"])
def test_the_dose_file_holds_the_deposits_in_gray(bench, name):
    result = bench.result(dose={"file": name, "curve": "z"})
    tallies = result["per_primary"]
    dose = load_dose(result["dose"]["file"])
    energy = dose.values * DENSITIES.T / GRAY_GRAMS_PER_MEV
    assert energy.sum() == pytest.approx(tallies["deposit_by_volume"]["patient"]["mean"], rel=1e-5)
    in_aluminium = tallies["dose_by_material"]["G4_Al"]
    assert dose.values[:, :, 1].mean() == pytest.approx(in_aluminium["mean"], rel=1e-5, abs=0)
    for key, slack in (("mean", 1e-6), ("sem", 0.6)):
        assert tallies["depth_dose"][1][key] == pytest.approx(in_aluminium[key], rel=slack, abs=0)
    assert (dose.uncertainty[:, :, 1] < dose.values[:, :, 1] / 3).all()
    assert dose.first.tolist() == [-0.5, -1, 10]
    bench.write("again.json", json.dumps(result["input"]))
    again = subprocess.run([ENGINE, "run", bench.folder / "again.json"], capture_output=True)
    assert json.loads(again.stdout)["digest"] == result["digest"]


def test_a_mesh_in_the_world_finds_the_phantoms_own_dose(bench):
    bench.result(dose="own.mha")
    bench.result(
        dose={"file": "world.mha", "size": [2, 3, 4], "cells": [2, 3, 4], "centre": [5, 0, 0]}
    )
    own, world = (load_dose(bench.folder / name) for name in ("own.mha", "world.mha"))
    np.testing.assert_allclose(world.values, own.values, rtol=1e-5)
    assert world.first.tolist() == pytest.approx([4.5, -1, -1.5])


@needs_geant4
@pytest.mark.parametrize("mode", ["g4", "cpu+g4"])
def test_geant4_finds_the_same_dose(bench, mode):
    bench.write("densities.mha", image(DENSITIES * 1.5, ElementType="MET_DOUBLE"))
    changes = {
        "primaries": {"events": 128},
        "phantom": {"densities": "densities.mha"},
        "dose": {"curve": "z"},
    }
    ours = bench.result(**changes)["per_primary"]
    result = bench.result(PROGRAMS / "shower-g4", **changes, run={"mode": mode})
    theirs = result["per_primary"]
    assert result["dose"]["batches"] == 16
    pairs = list(zip(ours["depth_dose"], theirs["depth_dose"], strict=True))
    pairs += [
        (each, theirs["dose_by_material"][key]) for key, each in ours["dose_by_material"].items()
    ]
    assert len(pairs) == 7
    for one, other in pairs:
        assert abs(one["mean"] - other["mean"]) < 4 * np.hypot(one["sem"], other["sem"])


def test_slices_and_curves_are_drawn(bench, capsys):
    result = bench.result(dose={"file": "dose.mha", "curve": "z"})
    file, plots = result["dose"]["file"], bench.folder / "plots"
    assert main(["--dose", file, file, "--width", "9", "-o", str(plots), "--format", "png"]) == 0
    assert [*map(str, sorted(plots.iterdir()))] == sorted(capsys.readouterr().out.split())
    table = pd.read_csv(plots / "depth-dose.csv").query("axis == 'z (cm)'").head(4)
    assert table["place"].tolist() == [10, 11, 12, 13]
    expected = [plane["mean"] for plane in result["per_primary"]["depth_dose"]]
    np.testing.assert_allclose(table["mean"], expected, rtol=1e-5)

    dose = load_dose(file)
    (curve,) = depth_doses([dose], ["x"], [0, 1, 11], 0)
    assert curve.deposits["sem"].tolist() == dose.uncertainty[:, 2, 1].tolist()
    with pytest.raises(InputError, match="z = 0 cm is outside the image"):
        depth_doses([dose], ["x"], [0, 0, 0])
    with pytest.raises(InputError, match="ElementType must be MET_FLOAT"):
        load_dose(bench.folder / "labels.mha")
    bench.write("dose.mha", (bench.folder / "dose.mha").read_bytes()[:-1])
    with pytest.raises(InputError, match="needs 96 bytes, and the data has 95"):
        load_dose(file)


def test_the_script_makes_the_phantoms_that_ship(tmp_path):
    subprocess.run(
        [sys.executable, ROOT / "scripts/make_phantoms.py", "--output", tmp_path], check=True
    )

    def content(path):
        _, marker, data = path.read_bytes().partition(b"LOCAL\n")
        return zlib.decompress(data) if marker else path.read_bytes()

    for name in ("60kV.csv", "6MV.csv", "breast.mha", "slabs.mha"):
        assert content(tmp_path / name) == content(ROOT / "problems/phantoms" / name), name
