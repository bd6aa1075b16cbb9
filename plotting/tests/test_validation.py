"""The figures of `showerbench validate`, and the command itself on the real programs."""

import json

import pytest

from programs import PROGRAMS, ROOT, needs_programs, run
from showerbench_plot import load_validation, validation_figure
from showerbench_plot.cli import main
from summaries import words
from validators import load, validator

FOLDER = ROOT / "problems/validation"
LEAD = "lead-sheet-photon-200keV"

needs_geant4 = pytest.mark.skipif(
    not (PROGRAMS / "shower-g4").exists(), reason=f"shower-g4 is not built in {PROGRAMS}"
)


def comparison(quantity, name, engine, geant4, profile=None):
    return {
        "quantity": quantity,
        "name": name,
        "profile": profile,
        "engine": {"mean": engine, "sem": engine / 1000},
        "geant4": {"mean": geant4, "sem": geant4 / 1000},
        "error": geant4 / 700,
        "tolerance": geant4 / 100,
        "allowance": 0,
        "agrees": abs(engine - geant4) <= geant4 / 100,
    }


def document(folder, comparisons, name="slabs"):
    compared = {"name": name, "status": "disagrees", "comparisons": comparisons}
    skipped = {"name": "absent", "status": "skipped", "comparisons": []}
    data = {"format": 1, "mode": "gpu", "scale": {"phot": 1.05}, "problems": [compared, skipped]}
    (folder / "data.json").write_text(json.dumps(data))
    return folder / "data.json"


def test_ratio_panel_sets_the_layers_that_disagree_apart(tmp_path):
    layers = [comparison("profile", f"a1_{n}", e, 100, "a1_*") for n, e in [(2, 100.5), (10, 130)]]
    data = load_validation(document(tmp_path, [*layers, comparison("total", None, 5, 5)]))
    figure = validation_figure(data, data.problems[0])
    _, ratios, _, _ = figure.axes
    _, good, bad = ratios.containers
    assert good.lines[0].get_xydata().tolist() == [[2, 1.005]]
    assert bad.lines[0].get_xydata().tolist() == [[10, 1.3]]
    assert ratios.get_ylim()[1] > 1.3
    assert "slabs: disagrees" in words(figure)
    assert "Mode gpu, phot x 1.05" in words(figure)


def test_each_compared_problem_gets_a_figure_whatever_it_holds(tmp_path, capsys):
    volumes = [comparison("volume", f"v{n}", 1000 + n, 1000 + n) for n in range(50)]
    file = document(tmp_path, [*volumes, comparison("material", "$x$", 1, 0)], "a.b")
    assert main(["--validation", str(file), "--format", "svg", "--output", str(tmp_path)]) == 0
    assert capsys.readouterr().out == f"{tmp_path}/a.b.svg\n"
    drawn = (tmp_path / "a.b.svg").read_text()
    assert ">$x$<" in drawn
    assert ">v49<" in drawn
    assert ">v0<" not in drawn


@pytest.mark.parametrize(
    ("comparisons", "name", "cause"),
    [
        ([], "slabs", "none was compared"),
        ([comparison("total", None, 1, 1)], "../slabs", "problems[0].name"),
        ([comparison("total", None, -1, 1)], "slabs", "comparisons[0].engine.mean"),
    ],
)
def test_bad_data_is_named(tmp_path, capsys, comparisons, name, cause):
    file = document(tmp_path, comparisons, name)
    assert main(["--validation", str(file), "--output", str(tmp_path / "out")]) == 2
    assert cause in capsys.readouterr().err


def validate(folder, *arguments, status=0):
    return run(folder, "showerbench", "validate", "--threads=2", *arguments, status=status)


@needs_programs
def test_engine_agrees_until_a_cross_section_is_scaled(tmp_path):
    small = ["--filter", LEAD, "--fraction", "0.15", "--list", "basic"]
    validate(tmp_path, *small, "--output", "good.json", "--plots", "plots")
    validator("validation").validate(load(tmp_path / "good.json"))
    assert (tmp_path / f"plots/{LEAD}.png").exists()
    assert f"{LEAD}: escaped:" in validate(tmp_path, *small, "--scale", "phot=1.05", status=1)


@needs_programs
@pytest.mark.parametrize(
    ("problem", "process"),
    [("x-ray-target-electron-6MeV", "eBrem"), ("annihilation-target-positron-6MeV", "annihil")],
)
def test_too_many_photons_from_a_target_disagree(tmp_path, problem, process):
    scaled = ["--filter", problem, "--fraction", "0.15", "--list=basic", f"--scale={process}=1.05"]
    assert f"{problem}: material G4_Pb:" in validate(tmp_path, *scaled, status=1)


@needs_programs
@needs_geant4
def test_offload_agrees_with_a_result_stored_just_now(tmp_path):
    small = [
        "--filter",
        "water-film*",
        "--fraction",
        "0.01",
        "--references",
        "stored",
        "--list=basic",
    ]
    stored = validate(tmp_path, *small, "--store").strip()
    validator("validation-reference").validate(load(tmp_path / stored))
    (problem,) = json.loads(validate(tmp_path, *small, "--mode", "cpu+g4", "--json"))["problems"]
    assert (problem["status"], problem["stored"]) == ("agrees", True)
