"""Further variants of masses, phantoms, errors, weights, deposits and outputs."""

import csv
import json
import os
import signal
import subprocess
import time
from math import pi

import numpy as np
import pytest

from bench import G4, GRAY_GRAMS_PER_MEV, gdml, hepmc, image, in_modes, placed, volume

AIR, ALUMINIUM, LEAD, TUNGSTEN, GOLD = 0.00120479, 2.699, 11.35, 19.3, 19.32
UNITS = 'lunit="cm" aunit="deg"'
TILT = '<rotation name="tilt" unit="deg" x="17" y="33" z="8"/>'
MIRROR = '<scale name="mirror" x="-1" y="1" z="1"/>'
BLOCK_SIDE = 200
WHOLE_BLOCK = {"size": [BLOCK_SIDE] * 3, "cells": [1, 1, 1], "curve": "z"}
BLOCK_GRAY_PER_MEV = GRAY_GRAMS_PER_MEV / (BLOCK_SIDE**3 * LEAD)


def box(name, x, y, z):
    return f'<box name="{name}" lunit="cm" x="{x}" y="{y}" z="{z}"/>'


def replicas(name, number, axis, width, unit="cm"):
    return (
        f'<replicavol number="{number}"><volumeref ref="{name}"/><replicate_along_axis>'
        f'<direction {axis}="1"/><width value="{width}" unit="{unit}"/>'
        f'<offset value="0" unit="{unit}"/></replicate_along_axis></replicavol>'
    )


def rows(bench, name):
    with (bench.folder / name).open() as file:
        return list(csv.DictReader(file))


def absorbed(bench, events, **primaries):
    """The events, in a block of lead that nothing leaves."""
    return {
        "geometry": bench.write("block.gdml", gdml("", "", "G4_Pb", side=BLOCK_SIDE)),
        "primaries": {"file": bench.write("events.hepmc", events), **primaries},
    }


def mass_of_cell(bench, geometry, side):
    """That of a cube about the origin, from the dose of an electron that stops at once."""
    tallies = bench.tallies(
        {
            "geometry": bench.write("weighed.gdml", geometry),
            "primaries": {"particle": "e-", "energy": 0.0011, "position": [0.01, 0.02, 0.03]},
            "dose": {"size": [side] * 3, "cells": [1, 1, 1], "curve": "z"},
        }
    )
    return 0.0011 * GRAY_GRAMS_PER_MEV / tallies["depth_dose"][0]["mean"]


@pytest.mark.parametrize(
    ("solid", "more", "cubic_cm"),
    [
        pytest.param(
            '<orb name="ball" lunit="cm" r="3"/><subtraction name="thin"><first ref="ball"/>'
            '<second ref="ball"/><position name="shift" unit="cm" x="0.002"/></subtraction>',
            TILT,
            pi * 3**2 * 0.002,
            id="crescent",
        ),
        pytest.param(
            f'<cone name="thin" {UNITS} rmin1="0.999" rmax1="1" rmin2="1.999" rmax2="2" z="4" '
            'deltaphi="90"/>',
            TILT + MIRROR,
            pi / 3 * (7 - 0.999**2 - 0.999 * 1.999 - 1.999**2),
            id="mirrored-funnel",
        ),
    ],
)
def test_a_thin_curved_solid_has_its_mass(bench, solid, more, cubic_cm):
    foil = volume("foil", "G4_W", "thin")
    geometry = gdml(solid, foil, "G4_AIR", placed("foil", 0.11, 0.23, 0.07, more))
    right = 8**3 * AIR + cubic_cm * (TUNGSTEN - AIR)
    assert mass_of_cell(bench, geometry, 8) == pytest.approx(right, rel=0.01)


def test_a_pellet_beside_a_million_light_volumes_has_its_mass(bench):
    solids = box("foam", 4, 4, 4) + box("sheet", 0.04, 4, 4) + box("row", 0.04, 0.04, 4)
    solids += box("pore", 0.04, 0.04, 0.04) + '<orb name="bubble" lunit="cm" r="0.013"/>'
    solids += '<orb name="pellet" lunit="cm" r="0.2"/>'
    volumes = (
        volume("pellet", "G4_W", "pellet")
        + volume("bubble", "G4_AIR", "bubble")
        + volume("pore", "G4_AIR", "pore", placed("bubble"))
        + volume("row", "G4_AIR", "row", replicas("pore", 100, "z", 0.04))
        + volume("sheet", "G4_AIR", "sheet", replicas("row", 100, "y", 0.04))
        + volume("foam", "G4_AIR", "foam", replicas("sheet", 100, "x", 0.04))
    )
    geometry = gdml(solids, volumes, "G4_AIR", placed("foam") + placed("pellet", 3, 3, 3))
    right = 8**3 * AIR + 4 / 3 * pi * 0.2**3 * (TUNGSTEN - AIR)
    assert mass_of_cell(bench, geometry, 8) == pytest.approx(right, rel=0.01)


@in_modes("cpu", G4)
def test_a_foil_in_a_mirrored_phantom_of_a_turned_image_is_in_its_voxel(bench, mode):
    solids = box("body", 6, 6, 6) + box("foil", 1, 1, 0.01)
    volumes = volume("foil", "G4_Au", "foil")
    volumes += volume("body", "G4_AIR", "body", placed("foil", 1.5, 0.5, 0.5))
    labels = np.zeros((4, 4, 4), "uint8")
    labels[:, :, :2] = 1
    bench.write("labels.mha", image(labels, 10, "-1 0 0 0 -1 0 0 0 1"))
    bench.write("body.gdml", gdml(solids, volumes, "G4_AIR", placed("body", more=MIRROR)))
    document = {
        "geometry": "body.gdml",
        "phantom": {"volume": "body", "labels": "labels.mha", "materials": ["G4_WATER", "G4_Al"]},
        "primaries": {"particle": "e-", "energy": 0.01, "position": [-1.5, 0.5, 0.5]},
        "dose": "dose.mha",
    }
    bench.run(document, mode)
    dose = np.frombuffer(bench.files()["dose.mha"][-4 * 64 :], "<f4").reshape(4, 4, 4)
    assert np.argwhere(dose).tolist() == [[2, 1, 0]]
    grams = 0.01 * GRAY_GRAMS_PER_MEV / float(dose.max())
    assert grams == pytest.approx(0.99 * ALUMINIUM + 0.01 * GOLD, rel=0.01)


def scan(bench, ct):
    body = volume("body", "G4_AIR", "body")
    bench.write("body.gdml", gdml(box("body", 6, 6, 6), body, daughters=placed("body")))
    document = {
        "geometry": "body.gdml",
        "phantom": {"volume": "body", "hounsfield": bench.write("ct.mha", ct)},
        "primaries": {"particle": "gamma", "energy": 0.05, "position": [-1, -1, -5], "events": 500},
    }
    return bench.tallies(document)


def head():
    units = np.full((6, 8, 10), -1000, "int16")
    units[:, :, :5] = 0
    units[:2, :3, :5] = 1200
    return units


def test_a_sagittal_ct_gives_the_axial_ones_result(bench):
    sagittal = np.ascontiguousarray(head().transpose(2, 0, 1)[::-1, ::-1])
    turned = image(sagittal, matrix="0 1 0 0 0 -1 -1 0 0")
    assert scan(bench, turned) == scan(bench, image(head()))


def test_a_ct_may_keep_a_dicom_comment_of_two_lines(bench):
    """ITK writes the tags as they are, and reads such a file back."""
    tags = {"0008|0060": "CT", "0020|4000": "contrast\r\nvenous phase", "0028|1052": "-1024"}
    assert scan(bench, image(head(), **tags)) == scan(bench, image(head()))


@pytest.mark.parametrize(
    "energies",
    [
        pytest.param([0.01] * 500 + [0.03] * 500, id="two-samples-joined"),
        pytest.param(list(np.linspace(0.01, 0.03, 1000)), id="sorted"),
    ],
)
def test_errors_do_not_depend_on_the_order_of_a_files_events(bench, energies):
    document = absorbed(bench, hepmc([[energy] for energy in energies]))
    tallies = bench.tallies(document, dose=WHOLE_BLOCK)
    # A dose's batches are blocks of the file, so its error can only be too large.
    right = np.std(energies, ddof=1) / np.sqrt(len(energies))
    assert tallies["total_deposit"]["sem"] == pytest.approx(right, rel=0.25)
    assert tallies["depth_dose"][0]["sem"] / BLOCK_GRAY_PER_MEV > 0.5 * right


@in_modes()
def test_weights_count_with_uneven_and_empty_events(bench, mode):
    events = hepmc([[1], [2, 3, 11], []], [9, 1, 5]).replace("E 2 1 1", "E 2 0 1")
    deposits = {"file": "d.csv", "volumes": ["world"]}
    tallies = bench.tallies(absorbed(bench, events), mode, dose=WHOLE_BLOCK, deposits=deposits)
    assert tallies["total_deposit"]["mean"] == pytest.approx(25 / 12, rel=1e-5)
    assert tallies["depth_dose"][0]["mean"] / BLOCK_GRAY_PER_MEV == pytest.approx(25 / 12, rel=1e-5)
    table = rows(bench, "d.csv")
    assert [float(row["weight"]) for row in table] == [9, 1, 5]
    assert [float(row["deposit"]) for row in table] == pytest.approx([1, 16, 0], rel=1e-5)


def test_joined_files_may_list_their_weights_in_another_order(bench):
    events = hepmc([[1]], ["9e-12 1"], ["Default", "up"])
    events += hepmc([[11]], ["9 1e-12"], ["up", "Default"])
    assert bench.tallies(absorbed(bench, events))["total_deposit"]["mean"] == pytest.approx(2)


def test_an_event_that_lacks_its_weight_does_not_silently_outweigh_the_others(bench):
    events = hepmc([[1], [1], [11]], [2e-9, 3e-9, 7], ["Default"]).replace("W 7\n", "")
    command = bench.command(absorbed(bench, events))
    process = subprocess.run(command, cwd=bench.folder, capture_output=True, text=True, check=False)
    assert "weight" in process.stderr.replace(str(bench.folder), "")


def test_rows_locate_rings_within_sectors(bench):
    solids = f'<tube name="disc" {UNITS} rmax="4" z="4" deltaphi="360"/>'
    solids += f'<tube name="sector" {UNITS} rmax="4" z="4" startphi="-60" deltaphi="120"/>'
    volumes = (
        volume("pad", "G4_Si", "disc")
        + volume("sector", "G4_Si", "sector", replicas("pad", 2, "rho", 2))
        + volume("disc", "G4_Si", "disc", replicas("sector", 3, "phi", 120, "deg"))
    )
    document = {
        "geometry": bench.write("pads.gdml", gdml(solids, volumes, daughters=placed("disc", z=3))),
        "primaries": {"particle": "e-", "energy": 30, "direction": "isotropic", "events": 150},
        "deposits": {"file": "d.csv", "volumes": ["pad"]},
    }
    bench.run(document)
    table = rows(bench, "d.csv")
    assert {int(row["event"]) for row in table} == set(range(150))
    places = {row["copies"]: [float(row[axis]) for axis in "xyz"] for row in table if row["volume"]}
    assert len(places) == 6
    for copies, (x, y, z) in places.items():
        sector, ring = map(int, copies.split("/")[-2:])
        assert (np.degrees(np.arctan2(y, x)) % 360 // 120, np.hypot(x, y) // 2) == (sector, ring)
        assert 1 < z < 5


def test_an_uncertaintys_data_file_may_not_be_a_link_to_an_input(bench):
    document = absorbed(bench, hepmc([[1]]))
    os.link(bench.folder / "events.hepmc", bench.folder / "dose-uncertainty.raw")
    assert "replace" in bench.refusal(document, dose={**WHOLE_BLOCK, "file": "dose.mhd"})
    assert (bench.folder / "events.hepmc").read_text() == hepmc([[1]])


def interrupted(bench, document):
    """The result after a SIGTERM, which is sent once the deposits have begun to reach the disk."""
    folder = bench.folder / "out"
    folder.mkdir()
    command = bench.command(document, deposits={"file": "out/d.csv", "volumes": ["world"]})
    with subprocess.Popen(command, cwd=bench.folder, stdout=subprocess.PIPE) as process:
        try:
            while process.poll() is None and sum(f.stat().st_size for f in folder.iterdir()) < 1e5:
                time.sleep(0.01)
            process.send_signal(signal.SIGTERM)
            result = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
    assert result["partial"]
    return result


def test_interrupted_passes_have_run_all_of_a_files_events(bench):
    document = absorbed(bench, hepmc([[0.1], [1.1]], [9, 1]), passes=10**7)
    result = interrupted(bench, document)
    assert result["events"] > 1000
    assert result["per_primary"]["total_deposit"]["mean"] == pytest.approx(0.2, rel=0.01)


def test_an_interrupted_dose_has_an_error(bench):
    gun = {"particle": "gamma", "energy": 1, "events": 10**9}
    geometry = bench.write("water.gdml", gdml("", "", "G4_WATER"))
    dose = {"size": [20, 20, 20], "cells": [1, 1, 1], "curve": "z"}
    result = interrupted(bench, {"geometry": geometry, "primaries": gun, "dose": dose})
    deposit, (plane,) = (result["per_primary"][key] for key in ("total_deposit", "depth_dose"))
    assert plane["sem"] is not None
    share = deposit["sem"] / deposit["mean"]
    assert plane["sem"] / plane["mean"] == pytest.approx(share, rel=0.8)
