"""The files of a run: what they hold, and that none is lost to a failure or a signal."""

import gzip
import json
import resource
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest

from bench import G4, gdml, image, in_modes, placed, volume

OUTPUTS = ("deposits.csv", "dose.mha", "dose-uncertainty.mha")


def deposits(bench, name="deposits.csv"):
    return pd.read_csv(bench.folder / name)


@in_modes()
def test_every_event_can_be_counted_from_the_file(bench, mode):
    tallies = bench.tallies("empty-events", mode)
    sums = deposits(bench).groupby("event")["deposit"].sum()
    assert list(sums.index) == list(range(10_000))
    assert (sums == 0).mean() > 0.9
    assert sums.mean() == pytest.approx(tallies["total_deposit"]["mean"], 1e-6)


@in_modes()
def test_rings_are_told_apart_by_their_radii(bench, mode):
    # In radial replicas, option 4 takes a hundred times its usual steps.
    bench.run("rings", mode, physics={"list": "basic"})
    rows = deposits(bench)
    assert list(np.hypot(rows["x"], rows["y"])) == pytest.approx([0.5, 1.5, 2.5, 3.5], abs=0.51)
    assert list(np.floor(np.hypot(rows["x"], rows["y"]))) == list(rows["copy"]) == [0, 1, 2, 3]


@in_modes()
def test_sectors_are_told_apart_by_their_angles(bench, mode):
    bench.run("sectors", mode, deposits={"file": "deposits.csv", "volumes": "sector"})
    cells = deposits(bench).dropna().groupby("copy")[["x", "y"]].first()
    turns = np.arctan2(cells["y"], cells["x"]) / (2 * np.pi) % 1
    assert list(turns) == pytest.approx(list((np.arange(len(cells)) + 0.5) / len(cells)))


def test_a_cell_that_is_far_from_its_origin_is_located(bench):
    shape = '<tube name="t" aunit="deg" rmin="40" rmax="60" z="20" startphi="80" deltaphi="20"/>'
    bench.write("arc.gdml", gdml(shape, volume("arc", "G4_Pb", "t"), daughters=placed("arc", z=3)))
    gun = {"particle": "e-", "energy": 1, "position": [0, 5, 0]}
    request = {"file": "deposits.csv", "volumes": "arc"}
    bench.run({"geometry": "arc.gdml", "primaries": gun, "deposits": request})
    assert list(deposits(bench).loc[0, ["x", "y", "z"]]) == pytest.approx([0, 5, 3], abs=1e-5)


@in_modes("cpu", G4)
@pytest.mark.parametrize(("events", "limit"), [(10, 50_000), (5000, 20_000)])
def test_a_run_that_cannot_write_keeps_every_older_file(bench, mode, events, limit):
    command = bench.command("failed-dose", mode, primaries={"events": events})
    for name in OUTPUTS:
        bench.write(name, "older")
    before = bench.files()
    bench.execute(
        command, 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert "cannot write" in bench.messages
    assert bench.files() == before


def test_a_result_that_cannot_be_printed_keeps_every_older_file(bench):
    command = bench.command("failed-dose")
    bench.write("deposits.csv", "older")
    before = bench.files()
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert subprocess.run(command, cwd=bench.folder, stdout=full).returncode == 1
    assert bench.files() == before


def test_an_output_keeps_its_link_and_its_permissions(bench):
    target = bench.folder / bench.write("kept.csv", "older")
    target.chmod(0o600)
    (bench.folder / "deposits.csv").symlink_to(target)
    bench.run("rings")
    assert target.read_text().startswith("event,")
    assert target.stat().st_mode & 0o777 == 0o600


@in_modes("cpu", G4)
def test_an_included_file_is_not_replaced(bench, mode):
    before = (bench.folder / "module.gdml").read_bytes()
    assert "a file that the run reads" in bench.refusal("overwrite", mode)
    assert (bench.folder / "module.gdml").read_bytes() == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"deposits": "input.json"}, "reads"),
        ({"deposits": "link.csv"}, "reads"),
        ({"deposits": "lines.csv"}, "reads"),
        ({"deposits": "pipe-field.txt"}, "reads"),
        ({"deposits": "packed.gdml"}, "reads"),
        ({"dose": "ct-uncertainty.mha"}, "reads"),
        ({"dose": "ct.mha"}, "reads"),
        ({"dose": "d.mha", "deposits": "./d-uncertainty.mha"}, "another of the run's outputs"),
    ],
)
def test_no_input_is_replaced(bench, changes, cause):
    bench.write("packed.gdml.gz", gzip.compress((bench.folder / "phantom.gdml").read_bytes()))
    bench.write("ct-uncertainty.mha", image(np.full((2, 2, 2), -500, np.int16)))
    bench.write("lines.csv", "1,1\n")
    (bench.folder / "link.csv").hardlink_to(bench.folder / "lines.csv")
    source = {
        "geometry": "packed.gdml.gz",
        "phantom": {"volume": "phantom", "hounsfield": "ct-uncertainty.mha"},
        "primaries": {"particle": "gamma", "energy": {"spectrum": "lines.csv"}},
        "field": {"map": "pipe-field.txt"},
    }
    command = bench.command(source, **changes)
    before = bench.files()
    bench.execute(command, 2)
    assert cause in bench.messages
    assert bench.files() == before


def interrupt(bench, command, number=signal.SIGTERM):
    """Sends the signal once the run has written some deposits."""
    with subprocess.Popen(command, cwd=bench.folder, stdout=subprocess.PIPE, text=True) as process:
        while not any(file.stat().st_size for file in bench.folder.glob("deposits*.partial")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        result = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 1
    assert result["partial"]
    assert not list(bench.folder.glob("*.partial"))
    return result


@in_modes()
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_gives_the_events_that_were_finished(bench, mode, number):
    result = interrupt(bench, bench.command("long-run", mode, run={"threads": 2}), number)
    written = (bench.folder / "deposits.csv").read_bytes()
    whole = bench.run("long-run", mode, primaries={"events": result["events"]})
    assert not whole["partial"]
    assert (result["digest"], result["per_primary"]) == (whole["digest"], whole["per_primary"])
    assert written == (bench.folder / "deposits.csv").read_bytes()


def test_a_partial_run_leaves_older_files_and_names_its_own(bench):
    bench.write("dose.mha", "older")
    dose = {"file": "dose.mha", "size": [9, 9, 1], "cells": [3, 3, 1]}
    result = interrupt(bench, bench.command("long-run", dose=dose))
    assert (bench.folder / "dose.mha").read_text() == "older"
    assert result["dose"]["file"].endswith("dose-interrupted.mha")
    assert deposits(bench, result["deposits"]["file"])["event"].max() + 1 == result["events"]
    assert (bench.folder / "dose-interrupted-uncertainty.mha").exists()
