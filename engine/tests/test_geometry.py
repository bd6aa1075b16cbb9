"""GDML as Geant4 reads it, and geometries on which the two programs must agree."""

import json
import os
from pathlib import Path

import pytest

from bench import DATA, G4, OFFLOAD, PROGRAMS, agree, in_modes, is_near, needs_geant4

ALONG_Z = {"origin": [0, 0, -9], "direction": [0, 0, 1]}
GUN = {"particle": "e-", "energy": 10, "position": [0, 0, -9], "events": 500}


def lengths(bench, name, ray, *options):
    command = [PROGRAMS / "shower-sim", "trace", DATA / "gdml" / name, "-", *options]
    segments = json.loads(bench.execute(command, input=json.dumps(ray)))["segments"]
    assert [name for name, _ in segments] == ["world", "part", "world"]
    return [length for _, length in segments]


@pytest.mark.parametrize(
    ("name", "ray", "expected"),
    [
        ("zero-molar-mass", ALONG_Z, [7, 4, 8]),
        ("zero-kelvin", ALONG_Z, [7, 4, 8]),
        ("surface-in-volume", ALONG_Z, [7, 4, 8]),
        ("no-material", ALONG_Z, [7, 4, 8]),
        ("ellipsoid-far-cut", ALONG_Z, [5, 5, 9]),
        (
            "scale-near-one",
            {"origin": [-9, 0, 0], "direction": [1, 0, 0]},
            [6.6906, 4.6188, 7.6906],
        ),
    ],
)
def test_what_geant4_reads_is_read(bench, name, ray, expected):
    assert lengths(bench, f"{name}.gdml", ray) == pytest.approx(expected, abs=1e-4)
    bench.execute([PROGRAMS / "shower-sim", "check", DATA / f"gdml/{name}.gdml"])


@in_modes(G4, OFFLOAD)
@pytest.mark.parametrize(
    "name", ["zero-molar-mass", "zero-kelvin", "name-with-space", "entity-above/detector/main"]
)
def test_what_geant4_runs_is_run_alike(bench, name, mode):
    source = {
        "geometry": str(DATA / f"gdml/{name}.gdml"),
        "allow_folders": [str(DATA / "gdml/entity-above")],
        "primaries": GUN,
    }
    ours, theirs = (bench.tallies(source, each)["deposit_by_material"] for each in ("cpu", mode))
    assert ours.keys() == theirs.keys()
    assert all(agree(ours[material], theirs[material], 0.01) for material in ours)


def test_an_entity_above_needs_its_folder_allowed(bench):
    name = "entity-above/detector/main.gdml"
    allowed = lengths(bench, name, ALONG_Z, "--allow-folder", DATA / "gdml/entity-above")
    assert allowed == pytest.approx([7, 4, 8])
    assert "allow_folders" in bench.refusal({"geometry": str(DATA / "gdml" / name)}, primaries=GUN)


@needs_geant4
def test_a_twisted_solid_runs_in_geant4_alone(bench):
    source = {"geometry": str(DATA / "gdml/twisted-box.gdml"), "primaries": GUN}
    assert bench.tallies(source, "g4")["deposit_by_volume"]["part"]["mean"] > 5
    for mode in ("cpu", "cpu+g4"):
        assert "twisted" in bench.refusal(source, mode).lower()


@in_modes()
def test_names_keep_a_size_that_looks_like_an_address(bench, mode):
    volumes = bench.tallies("names", mode)["deposit_by_volume"]
    assert is_near(volumes["Box10x10"], 5.42, 0.01)
    assert is_near(volumes["Box10x20"], 3.82, 0.01)


@in_modes()
def test_the_last_default_setup_counts(bench, mode):
    assert is_near(bench.tallies("setups", mode)["total_deposit"], 9.97, 0.002)


@in_modes()
def test_a_volume_in_two_regions_has_the_cuts_of_each(bench, mode):
    assert is_near(bench.tallies("regions", mode)["secondaries"]["e-"], 3.84)


@in_modes()
def test_a_disc_that_is_divided_in_phi_is_whole(bench, mode):
    assert is_near(bench.tallies("sectors", mode)["total_deposit"], 16.4)


@in_modes("cpu", G4)
def test_an_overlap_is_named_with_both_volumes(bench, mode):
    assert bench.run("overlap", mode, primaries={"events": 10})["overlaps"]["found"] == 1
    assert "'plastic' (copy 0) overlaps 'iron'" in bench.messages


@in_modes(G4, OFFLOAD)
def test_nested_assemblies_run(bench, mode):
    ours, theirs = (
        bench.tallies("nested-assembly", each, primaries={"events": 300}) for each in ("cpu", mode)
    )
    assert agree(ours["total_deposit"], theirs["total_deposit"])


@in_modes("cpu", G4)
def test_electrons_spiral_down_a_falling_field_to_the_dump(bench, mode):
    result = bench.run("pipe", mode, primaries={"events": 30}, physics={"list": "basic"})
    assert result["lost"]["tracks"] == 0
    assert result["per_primary"]["deposit_by_volume"]["dump"]["mean"] > 0.095


@needs_geant4
def test_geant4_finds_thin_volumes_in_a_field(bench):
    geometry = Path(os.environ.get("SHOWERBENCH_DATA", ""), "geometry/open-data-pixels.gdml.gz")
    if not geometry.exists():
        pytest.skip("SHOWERBENCH_DATA has no open-data-pixels.gdml.gz")
    gun = {"particle": "e-", "energy": 100, "direction": "isotropic", "position": [2.7, 0, 0]}
    source = {"geometry": str(geometry), "primaries": {**gun, "events": 8000}, "field": [0, 0, 3]}
    source["physics"] = {"list": "basic"}
    ours, theirs = (bench.tallies(source, each)["deposit_by_material"] for each in ("cpu", "g4"))
    assert all(agree(ours[name], theirs[name], 0.005) for name in ours)
