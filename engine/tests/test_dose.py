"""The masses of a mesh's cells, and phantoms as scanners store them."""

import itertools

import numpy as np
import pytest

from bench import (
    DATA,
    G4,
    GRAY_GRAMS_PER_MEV,
    OFFLOAD,
    agree,
    gdml,
    image,
    in_modes,
    is_near,
    needs_geant4,
    placed,
    volume,
)
from showerbench_plot import load_dose
from showerbench_plot.cli import main

GOLD = 19.32
MATERIALS = ["G4_WATER", "G4_BONE_COMPACT_ICRU"]
FEW = {"events": 20_000}


def halves(water, bone, kind):
    return np.repeat([water, bone], 256).reshape(8, 8, 8).astype(kind)


@pytest.fixture
def scans(bench):
    labels = halves(0, 1, np.uint8)
    bench.write("labels.mha", image(labels))
    bench.write("labels-flipped.mha", image(labels[::-1], matrix="1 0 0 0 1 0 0 0 -1"))
    bench.write("densities.mha", image(halves(1, 1.85, np.float32)))
    bench.write("hounsfield.mha", image(halves(0, 1400, np.int16)))
    return bench


def ct(name="hounsfield.mha", **more):
    return {"volume": "phantom", "hounsfield": name, **more}


@in_modes("cpu", G4)
@pytest.mark.parametrize("name", ["foil-missed", "foil-hit"])
def test_a_foils_plane_has_its_mass(bench, name, mode):
    assert is_near(bench.tallies(name, mode)["depth_dose"][32], 8.10e-13, 0.01)


TURNED = '<rotation name="turn" unit="deg" x="21" y="34" z="55"/>'
WHOLE = 'lunit="cm" aunit="deg" deltaphi="360"'


@pytest.mark.parametrize(
    ("solid", "size"),
    [
        ('<box name="s" lunit="cm" x="1e-5" y="3" z="2"/>', 6e-5),
        (f'<tube name="s" {WHOLE} rmax="0.001" z="4"/>', np.pi * 4e-6),
        (f'<tube name="s" {WHOLE} rmin="1.999" rmax="2" z="1"/>', np.pi * (4 - 1.999**2)),
        ('<orb name="s" lunit="cm" r="0.0005"/>', 4 / 3 * np.pi * 0.0005**3),
        (
            f'<sphere name="s" {WHOLE} deltatheta="180" rmin="1.9999" rmax="2"/>',
            4 / 3 * np.pi * (8 - 1.9999**3),
        ),
        (f'<torus name="s" {WHOLE} rmax="0.002" rtor="2"/>', 2 * np.pi**2 * 2 * 0.002**2),
        (f'<cone name="s" {WHOLE} rmax1="0.01" z="3"/>', np.pi * 1e-4),
        ('<ellipsoid name="s" lunit="cm" ax="2" by="0.001" cz="1"/>', 4 / 3 * np.pi * 0.002),
        (
            '<box name="a" lunit="cm" x="2" y="2" z="2"/>'
            '<box name="b" lunit="cm" x="1.999" y="1.999" z="1.999"/>'
            '<subtraction name="s"><first ref="a"/><second ref="b"/></subtraction>',
            8 - 1.999**3,
        ),
    ],
    ids=["film", "wire", "pipe", "bead", "shell", "loop", "needle", "lens", "case"],
)
def test_something_thin_is_weighed(bench, solid, size):
    daughter = placed("thin", 0.137, -0.291, 0.413, TURNED)
    bench.write("thin.gdml", gdml(solid, volume("thin", "G4_Au", "s"), daughters=daughter))
    gun = {"particle": "gamma", "energy": 0.002, "position": [0.137, -0.291, 0.413]}
    source = {
        "geometry": "thin.gdml",
        "primaries": {**gun, "direction": "isotropic", "events": 30_000},
        "dose": {"size": [9, 9, 9], "cells": [1, 1, 1], "curve": "x"},
    }
    tallies = bench.tallies(source)
    grams = GRAY_GRAMS_PER_MEV * tallies["total_deposit"]["mean"] / tallies["depth_dose"][0]["mean"]
    assert grams == pytest.approx(GOLD * size, rel=0.01, abs=0)


@pytest.mark.parametrize(
    ("name", "like"), [("flipped", "plain"), ("mixed", "densities"), ("densities", "plain")]
)
def test_one_object_gives_one_result_however_it_is_stored(scans, name, like):
    one, other = (
        scans.tallies(f"phantom-{each}", physics={"list": "basic"})["deposit_by_material"]
        for each in (name, like)
    )
    assert one["G4_WATER"]["mean"] == pytest.approx(other["G4_WATER"]["mean"], 1e-3)
    assert is_near(one["G4_WATER"], 0.0091)


def test_all_48_orders_of_the_axes_give_one_digest_and_a_dose_that_overlays_the_image(bench):
    labels = np.random.default_rng(1).integers(0, 2, (4, 3, 2), np.uint8)
    phantom = {"volume": "phantom", "labels": "turned.mha", "materials": MATERIALS}
    gun = {"position": [0.1, 0.2, -5], "events": 300}
    found = set()
    for axes in itertools.permutations(range(3)):
        for signs in itertools.product((1, -1), repeat=3):
            matrix = np.eye(3, dtype=int)[list(axes)] * np.array(signs)[:, None]
            steps = tuple(slice(None, None, sign) for sign in signs[::-1])
            order = [2 - axis for axis in axes[::-1]]
            text = " ".join(map(str, matrix.ravel()))
            bench.write("turned.mha", image(labels.transpose(order)[steps], matrix=text))
            result = bench.run("phantom-plain", phantom=phantom, primaries=gun, dose="dose.mha")
            written = (bench.folder / "dose.mha").read_bytes()
            assert f"TransformMatrix = {text}\n".encode() in written
            stored = np.frombuffer(written[-4 * labels.size :], np.float32)
            dose = stored.reshape(labels.transpose(order).shape)[steps].transpose(np.argsort(order))
            found.add((result["digest"], dose.tobytes()))
    assert len(found) == 1


def test_oblique_axes_are_refused(scans):
    scans.write("labels.mha", image(halves(0, 1, np.uint8), matrix="0.8 0.6 0 -0.6 0.8 0 0 0 1"))
    assert "oblique" in scans.refusal("phantom-plain")


def test_densities_in_another_place_are_refused(scans):
    scans.write("densities.mha", image(halves(1, 1.85, np.float32), Offset="0 0 0"))
    assert "from the labels" in scans.refusal("phantom-densities")


def test_a_ct_that_is_given_as_densities_is_sent_to_its_key(scans):
    assert "phantom.hounsfield" in scans.refusal("phantom-hounsfield")


@in_modes()
def test_a_ct_is_near_its_labels_and_densities(scans, mode):
    tallies = scans.tallies("phantom-plain", mode, phantom=ct(), primaries=FEW)
    assert agree(
        tallies["total_deposit"], scans.tallies("phantom-densities")["total_deposit"], 0.01
    )
    assert set(tallies["dose_by_material"]) == {"Schneider_soft_4", "Schneider_bone_14"}


@pytest.mark.parametrize(
    ("units", "density"),
    # Equations 19 to 23 of Schneider, Bortfeld and Schlegel (2000).
    [(-500, 0.516), (-50, 0.9734), (60, 1.0731), (500, 1.313), (1400, 1.8458)],
)
def test_a_ct_has_schneiders_densities(scans, units, density):
    scans.write("even.mha", image(halves(units, units, np.int16)))
    tallies = scans.tallies("phantom-plain", phantom=ct("even.mha", intercept=0), primaries=FEW)
    (dose,) = tallies["dose_by_material"].values()
    grams = GRAY_GRAMS_PER_MEV * tallies["total_deposit"]["mean"] / dose["mean"]
    assert grams / 64 == pytest.approx(density, 0.002)


def test_a_ct_that_is_stored_plus_1024_needs_its_intercept(scans):
    scans.write("stored.mha", image(halves(1024, 2424, np.uint16)))
    assert "phantom.intercept" in scans.refusal("phantom-plain", phantom=ct("stored.mha"))
    given = scans.run("phantom-plain", phantom=ct("stored.mha", intercept=-1024), primaries=FEW)
    assert given["digest"] == scans.run("phantom-plain", phantom=ct(), primaries=FEW)["digest"]


def test_a_users_calibration_gives_its_own_matter(scans):
    calibration = {
        "densities": [[0, 1], [1400, 1.85]],
        "materials": [[-1000, MATERIALS[0]], [700, MATERIALS[1]]],
    }
    result = scans.run("phantom-plain", phantom=ct(calibration=calibration))
    assert result["per_primary"] == scans.tallies("phantom-densities")
    assert scans.run(result["input"])["digest"] == result["digest"]


def test_a_solid_that_overlaps_the_phantom_is_named_with_it(scans):
    assert scans.run("implant", primaries=FEW)["overlaps"]["found"] == 1
    assert "'implant' (copy 0) overlaps 'phantom'" in scans.messages


def with_implant(placements):
    solids = '<box name="p" lunit="cm" x="4" y="4" z="4"/>'
    solids += '<box name="i" lunit="cm" x="1" y="1" z="0.2"/>'
    volumes = volume("implant", "G4_Ti", "i")
    volumes += volume("phantom", "G4_WATER", "p", placed("implant", z=-1))
    return gdml(solids, volumes, daughters=placements)


@in_modes()
def test_a_solid_may_be_placed_in_the_phantom(scans, mode):
    scans.write("implant.gdml", with_implant(placed("phantom")))
    tallies = scans.tallies("implant", mode, primaries=FEW, dose={"curve": "z"})
    metal = tallies["deposit_by_material"]["G4_Ti"]
    plain = scans.tallies("implant", phantom=None, primaries=FEW)["deposit_by_material"]["G4_Ti"]
    assert agree(metal, plain, 0.005)
    grams = GRAY_GRAMS_PER_MEV * metal["mean"] / tallies["dose_by_material"]["G4_Ti"]["mean"]
    assert grams == pytest.approx(0.2 * 4.54, 1e-6)
    planes = np.array([8, 8 + 0.354, 8 + 0.354, 8] + [8 * 1.85] * 4)
    energy = planes @ [plane["mean"] for plane in tallies["depth_dose"]] / GRAY_GRAMS_PER_MEV
    assert energy == pytest.approx(tallies["total_deposit"]["mean"], 1e-5)


@in_modes(G4, OFFLOAD)
def test_a_phantom_may_also_be_placed_in_a_mirror(scans, mode):
    mirror = '<scale name="mirror" x="1" y="1" z="-1"/>'
    scans.write("implant.gdml", with_implant(placed("phantom", more=mirror) + placed("phantom", 5)))
    dose = {"size": [4, 4, 4], "cells": [1, 1, 8], "curve": "z"}
    changes = {"primaries": {"energy": 0.08, **FEW}, "dose": dose}
    ours, theirs = (scans.tallies("implant", each, **changes) for each in ("cpu", mode))
    for one, other in zip(ours["depth_dose"], theirs["depth_dose"], strict=True):
        assert is_near(one, other["mean"], 0.15)
    for name, tally in ours["dose_by_material"].items():
        assert agree(tally, theirs["dose_by_material"][name], 0.01)


@in_modes()
def test_the_world_may_be_the_phantom(scans, mode):
    scans.write("phantom.gdml", gdml("", "", side=12))
    phantom = {"volume": "world", "labels": "labels.mha", "materials": MATERIALS}
    tallies = scans.tallies("phantom-plain", mode, phantom=phantom, primaries=FEW)
    assert is_near(tallies["deposit_by_material"]["G4_WATER"], 0.0091)


@needs_geant4
@pytest.mark.parametrize("field", [[0, 0, 0], [0, 0, 1.5]])
def test_geant4s_electrons_do_not_feel_the_faces_of_like_voxels(bench, field):
    bench.write("column.mha", image(np.zeros((80, 10, 10), np.uint8), mm=0.5))
    voxels, box = (
        bench.run("column", "g4", field=field, **more) for more in ({}, {"phantom": None})
    )
    assert agree(voxels["per_primary"]["total_deposit"], box["per_primary"]["total_deposit"])
    assert voxels["lost"]["tracks"] == 0


def test_a_ct_and_a_spekpy_spectrum_give_a_plotted_dose(scans):
    spectrum = {"spectrum": str(DATA / "spectra/spekpy.spk")}
    gun = {"energy": spectrum, "cone": {"half_angle": 15}, **FEW}
    result = scans.run("phantom-plain", phantom=ct(), primaries=gun, dose="dose.mha")
    assert result["primary_energy"] / result["primaries"] == pytest.approx(0.045, 0.02)
    assert result["input"]["primaries"]["energy"]["format"] == "spekpy"
    planes = load_dose(scans.folder / "dose.mha").values.sum(axis=(0, 1))
    assert planes[4] > 2 * planes[3] > 0
    assert main(["--dose", str(scans.folder / "dose.mha"), "--output", str(scans.folder)]) == 0
    assert (scans.folder / "dose.png").stat().st_size > 10_000
