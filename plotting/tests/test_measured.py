"""`showerbench validate --measured` on the real engine, with made-up data, and its figures."""

import json
import math
import os
import subprocess

import pytest

from programs import PROGRAMS, needs_programs, run
from showerbench_plot import load_measured, measured_figure
from showerbench_plot.cli import main
from summaries import words
from validators import validator


def beam(material, density, thickness=None, **keys):
    layer = {"material": material, "density": density, "thickness": thickness}
    return {"particle": "e-", "angle": 0, "layers": [layer]} | keys


def write_data(folder, index, **tables):
    (folder / "measured").mkdir(exist_ok=True)
    (folder / "measured/index.json").write_text(json.dumps(index))
    for name, text in tables.items():
        (folder / f"measured/{name}.csv").write_text(text)


def checks(folder, pattern, fraction, *options, status=0):
    arguments = [
        "--measured",
        "--data=.",
        f"--filter={pattern}",
        f"--fraction={fraction}",
        "--json",
    ]
    output = run(folder, "showerbench", "validate", *arguments, *options, status=status)
    report = json.loads(output)
    validator("measured").validate(report)
    return {check["name"]: check for check in report["checks"]}


def figures(check):
    return {figure["name"]: figure for figure in check["figures"]}


def depth_dose_index(**keys):
    """The foil is the whole target, in which a light element keeps nearly all of the energy."""
    curve = beam("G4_Li", 0.534, name="whole", file="dose.csv", energy=0.1, range=0.02, foil=0.04)
    return {"lockwood": {"curves": [curve | keys]}}


@needs_programs
def test_a_depth_dose_holds_the_energy_of_the_beam(tmp_path):
    table = '\ufeff"depth", dose,option4\r\n0.02,2.5,2.4\r\n\r\n'
    write_data(tmp_path, depth_dose_index(), dose=table)
    found = checks(tmp_path, "lockwood*", 0.01, "--plots=plots")
    summary = figures(found["lockwood"])
    assert 0 < summary["median RMS, mesh of 60"]["value"] < 1.5
    assert 0 < summary["worst RMS, 60 layers"]["value"] < 1.5
    assert summary["median RMS, 60 layers"]["geant4"]["value"] == pytest.approx(4)
    assert (tmp_path / "plots/lockwood-whole.png").exists()

    write_data(tmp_path, depth_dose_index(), dose="depth,dose\n0.02,3.125\n")
    missed = figures(checks(tmp_path, "lockwood*", 0.01, status=1)["lockwood-whole"])
    assert missed["RMS, 60 layers"]["value"] == pytest.approx(20.5, abs=0.6)
    assert missed["RMS, 60 layers"]["status"] == "misses"


@needs_programs
@pytest.mark.parametrize(
    "table",
    [
        "sep=;\nDepth;DOSE\n0,02;2,5\n;\n",
        "Doses in lithium, 1980\n\n# By foil\ndepth\tdose\r0.02\t2.5\r",
    ],
)
def test_a_table_is_read_as_a_spreadsheet_saves_it(tmp_path, table):
    write_data(tmp_path, depth_dose_index(), dose=table)
    measured = checks(tmp_path, "lockwood-*", 0.01)["lockwood-whole"]["curves"][0]
    assert (measured["x"], measured["y"]) == ([0.02], [2.5])


@needs_programs
def test_angles_behind_a_foil_are_counted_by_square_degree(tmp_path):
    # Highland's formula, for a hundredth of a radiation length.
    width = math.degrees(13.6 / 30.5 * 0.1 * (1 + 0.038 * math.log(0.01)))
    rows = [(angle, math.exp(-((angle / width) ** 2) / 2)) for angle in (0.5, 2, 4, 40)]
    table = "".join(
        f"{angle},{value / (2 * math.pi * width**2) + 1e-20}\n" for angle, value in rows
    )
    foil = beam("G4_Cu", 8.96, 0.01436, file="foil.csv", energy=30)
    write_data(tmp_path, {"hanson": {"foils": [foil]}}, foil="angle,fraction\n" + table)
    measured, engine = checks(tmp_path, "foil", 0.02)["foil"]["curves"]
    assert engine["x"] == [0.5, 2, 4]
    assert engine["y"] == pytest.approx(measured["y"], rel=0.25)


@needs_programs
def test_backscatter_is_held_to_the_spread_of_its_authors(tmp_path):
    index = {"backscatter": beam("G4_Cu", 8.96, file="back.csv")}
    table = "author,energy,coefficient\nA,0.1,{}\nB,0.05,{}\nB,0.2,{}\n"
    write_data(tmp_path, index, back=table.format(0.24, 0.37, 0.35))
    found = figures(checks(tmp_path, "back", 0.01)["back"])
    assert found["100 keV"]["limit"] == pytest.approx(20)
    assert abs(found["100 keV"]["value"]) < 15
    write_data(tmp_path, index, back=table.format(0.59, 0.6, 0.6))
    assert checks(tmp_path, "back", 0.01, status=1)["back"]["status"] == "misses"


@needs_programs
def test_a_filter_attenuates_by_its_coefficient(tmp_path):
    layer = {"material": "G4_Cu", "density": 8.96, "front_z": 5, "radius": 1}
    part = {"file": "filter.csv", "angle": 0, "scoring_disc": {"z": 50, "radius": 0.2}}
    ratio = math.exp(-1.593 * 8.96 * 0.05)  # NIST's, at 60 keV.
    table = f"energy,thickness,ratio\n0.06,0.05,{ratio}\n"
    write_data(tmp_path, {"tg195_case1": part | {"layers": [layer]}}, filter=table)
    assert checks(tmp_path, "filter", 0.05)["filter"]["status"] in ("agrees", "undecided")
    assert checks(tmp_path, "filter", 0.05, "--scale=phot=1.2", status=1)["filter"]["figures"]


@needs_programs
def test_a_body_includes_its_cubes(tmp_path):
    """Soft photons stop in the front of it. The cube takes a quarter of them."""
    layer = {"density": 9, "front_z": 0.001, "thickness": 4, "size": [4, 4]}
    part = {"file": "block.csv", "energy": 0.005, "angle": 0, "cube_side": 2}
    part |= {"field": {"z": 10, "size": [1, 1]}, "layers": [layer | {"mass_percent": {"Ge": 100}}]}
    table = "volume,x,y,z,deposit,lowest,highest\nbody,0,0,2,5000,5000,5000\n"
    table += "corner,1,1,1.001,1250,1000,1500\n"
    write_data(tmp_path, {"tg195_case2": part}, block=table)
    found = figures(checks(tmp_path, "block", 1e-4)["block"])
    assert (found["body"]["limit"], found["corner"]["limit"]) == pytest.approx((1, 20))
    assert abs(found["body"]["value"]) < 1
    assert abs(found["corner"]["value"]) < 4 * found["corner"]["error"] < 10


@needs_programs
def test_two_checks_need_no_data(tmp_path, monkeypatch):
    monkeypatch.delenv("SHOWERBENCH_DATA", raising=False)
    found = checks(tmp_path, "*", 0.002)
    assert "index.json was not found" in found.pop("measurements")["message"]
    assert list(found) == ["fano", "slicing-water", "slicing-tungsten"]
    (cavity,) = found["fano"]["figures"]
    assert cavity["imprecise"]
    assert abs(cavity["value"]) < 4 * cavity["error"] < 20


@needs_programs
def test_the_basic_list_depends_on_the_slicing(tmp_path):
    found = checks(tmp_path, "slicing-tungsten", 0.05, "--list=basic", status=1)
    assert found["slicing-tungsten"]["status"] == "misses"


@needs_programs
@pytest.mark.parametrize(
    ("keys", "table", "cause"),
    [
        ({}, "depth,dose\n0.1,2\n0.2,two\n", "dose.csv:3: dose: expected a number"),
        ({}, "depth,dose\n0,1,2\n", "dose.csv:2: expected 2 values"),
        ({}, "depth,gray\n0.1,2\n", "dose.csv:1: no column is named 'dose'"),
        ({}, "depth,dose,Dose\n0.1,2,3\n", "dose.csv:1: more than one column is named 'dose'"),
        ({}, "depth,dose\n#N/A,2\n0.1,2\n", "dose.csv:2: depth: expected a number"),
        ({}, "depth,dose\n", "dose.csv: expected a line of names, and rows"),
        ({"file": "absent.csv"}, "", "absent.csv"),
        ({"foil": -1}, "depth,dose\n0.1,2\n", "index.json: lockwood.curves[0].foil"),
        ({"name": "a/b"}, "depth,dose\n0.1,2\n", "cannot be a file's"),
        (beam('"/><', 1), "depth,dose\n0.1,2\n", "layers[0].material"),
        (beam("G4_Unknown", 1), "depth,dose\n0.1,2\n", "G4_Unknown"),
    ],
)
def test_bad_data_is_named(tmp_path, keys, table, cause):
    write_data(tmp_path, depth_dose_index(**keys), dose=table)
    process = subprocess.run(
        [PROGRAMS / "showerbench", "validate", "--measured", "--filter=lock*", "--fraction=0.001"],
        env=os.environ | {"SHOWERBENCH_DATA": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 2
    assert cause in process.stdout + process.stderr


def save_report(folder, curves, **keys):
    check = {"name": "gold", "status": "agrees", "credit": "Data: $A$ and B.", "curves": curves}
    report = {"format": 1, "mode": "gpu", "list": "precise", "checks": [check | keys]}
    (folder / "data.json").write_text(json.dumps(report))
    return folder / "data.json"


def curve(source, y, name=""):
    return {"source": source, "name": name, "x": [0, 1], "y": y, "error": [0.1, 0.1]}


def test_a_figure_has_all_three_and_the_credit(tmp_path):
    curves = [curve("reference", [1, 2]), curve("engine", [3, 4], "mesh"), curve("geant4", [5, 6])]
    data = load_measured(save_report(tmp_path, curves))
    figure = measured_figure(data, data.checks[0])
    assert [line.get_ydata().tolist() for line in figure.axes[0].lines[::2]] == [
        [1, 2],
        [3, 4],
        [5, 6],
    ]
    for text in ("Measured", "Engine: mesh", "Geant4", "Data: $A$ and B.", "gold: agrees"):
        assert text in words(figure)


@pytest.mark.parametrize(
    ("curves", "keys", "cause"),
    [
        ([], {}, "none was compared"),
        ([curve("engine", [1])], {}, "differ in length"),
        ([curve("engine", [1, 2])], {"name": "../gold"}, "checks[0].name"),
    ],
)
def test_a_bad_report_is_named(tmp_path, capsys, curves, keys, cause):
    file = save_report(tmp_path, curves, **keys)
    assert main(["--measured", str(file), "--output", str(tmp_path / "out")]) == 2
    assert cause in capsys.readouterr().err
