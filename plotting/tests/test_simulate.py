"""showerbench.simulate and showerbench.load, on the real engine."""

import json
import os
import pickle
import signal
import threading
import time
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

import showerbench
from programs import ENGINE, PROGRAMS, needs_engine
from showerbench import InputError, RunError, files, load, simulate

pytestmark = needs_engine

GDML = """<gdml><solids><box name="hall" x="400" y="400" z="400"/>
<box name="slab" x="100" y="100" z="10"/></solids><structure>
<volume name="NA"><materialref ref="G4_POLYSTYRENE"/><solidref ref="slab"/></volume>
<volume name="@lead"><materialref ref="G4_Pb"/><solidref ref="slab"/></volume>
<volume name="world"><materialref ref="G4_Galactic"/><solidref ref="hall"/>
<physvol><volumeref ref="NA"/></physvol>
<physvol><volumeref ref="@lead"/><position name="behind" z="20"/></physvol></volume>
</structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>"""
GRID = {"origin": [0, 0, -1], "axis": [0, 0, 1], "length": 4, "radius": 9, "cells": [2, 3, 4]}
DEPOSITS = {"volumes": ["NA", "@lead"], "time": True, "birks": {"G4_POLYSTYRENE": 0.0126}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(PROGRAMS), prepend=":")
    Path("slabs.gdml").write_text(GDML)


def request(hits="h.h5", gun=(), **keys):
    """Photons, of which some cross both slabs and leave nothing."""
    beam = {"particle": "gamma", "energy": 2, "position": [0, 0, -5], "events": 60}
    deposits = hits and {"file": hits, **DEPOSITS}
    return {"geometry": "slabs.gdml", "primaries": beam | dict(gun), "deposits": deposits, **keys}


def fake_engine(script):
    Path("fake").write_text(f"#!/bin/sh\n{script}\n")
    Path("fake").chmod(0o755)
    return "./fake"


def test_tables_agree_with_each_other_and_with_the_sums():
    outputs = {
        "shower_grid": {"file": "g.h5", **GRID},
        "crossings": {"file": "c.h5", "volumes": ["NA", "@lead"]},
    }
    result = simulate(request(gun={"first_event": 100}, **outputs))
    hits, events = result.hits, result.events
    assert " ".join(hits) == "event touchable volume x y z deposit time visible"
    assert set(zip(hits.volume, hits.z, strict=True)) == {("NA", 0), ("@lead", 2)}
    assert list(events.event) == list(range(100, 160))
    assert 0 < (events.deposit == 0).sum() == 60 - hits.event.nunique()
    mean = result.data["per_primary"]["total_deposit"]["mean"]
    assert events.deposit.mean() == pytest.approx(mean)
    assert events.visible.sum() == pytest.approx(hits.visible.sum())
    assert result.showers.shape == (60, 24)
    assert result.incident_energies.tolist() == [[2]] * 60
    in_lead = hits.deposit[hits.volume == "@lead"].sum()
    assert result.showers_by_cell[:, 1].sum() == pytest.approx(in_lead)
    first = result.crossings.drop_duplicates("event")
    assert first[["particle", "volume", "energy"]].to_numpy().tolist() == [[22, "NA", 2]] * 60
    for other in (load("c.h5", Path("g.h5"), "h.h5"), pickle.loads(pickle.dumps(result))):
        pd.testing.assert_frame_equal(other.hits, hits)
        pd.testing.assert_frame_equal(other.crossings, result.crossings)
    for key, output in outputs.items():
        alone = simulate(request(None, {"first_event": 100}, **{key: output})).events
        pd.testing.assert_frame_equal(alone, events[alone.columns])


@pytest.mark.parametrize("name", ["h.csv", "h.csv.gz"])
@pytest.mark.parametrize("direction", [1, -1], ids=["hits", "none"])
def test_csv_gives_what_hdf5_does(name, direction):
    gun = {"direction": [0, 0, direction]}
    csv, hdf5 = simulate(request(name, gun)), simulate(request("h.h5", gun))
    assert csv.hits.empty == (direction < 0)
    pd.testing.assert_frame_equal(csv.hits, hdf5.hits, rtol=1e-12, atol=0)
    pd.testing.assert_frame_equal(csv.touchables, hdf5.touchables)
    pd.testing.assert_frame_equal(csv.events, hdf5.events.drop(columns="energy"))


@pytest.mark.parametrize("name", ["h.h5", "h.csv"])
@pytest.mark.parametrize("most_copied", [0, 1 << 22])
def test_a_scan_with_one_name_keeps_each_result(name, most_copied, monkeypatch):
    monkeypatch.setattr(files, "_MOST_BYTES_COPIED", most_copied)
    results = [simulate(request(name, {"energy": energy})) for energy in np.arange(1, 4)]
    Path(name).unlink()
    assert [round(result.events.deposit.max(), 3) for result in results] == [1, 2, 3]


def test_paths_arrays_and_a_file_are_inputs():
    Path("below").mkdir()
    Path("below/-in.json").write_text(json.dumps(request(geometry="../slabs.gdml")))
    from_file = simulate("below/-in.json")
    assert Path("below/h.h5").exists()
    gun = {"position": np.array([0, 0, -5.0]), "events": np.int32(60), "direction": (0, 0, 1)}
    from_values = simulate(request(Path("a b.h5"), gun, geometry=Path("slabs.gdml")))
    assert from_file.data["digest"] == from_values.data["digest"]
    assert from_file.hits.equals(from_values.hits)


@pytest.mark.skipif(not (PROGRAMS / "shower-g4").exists(), reason="shower-g4 is not built")
def test_geant4_runs_its_own_modes():
    Path("in.json").write_text(json.dumps(request(run={"mode": "g4", "threads": 1})))
    assert simulate("in.json").events.deposit.max() == pytest.approx(2)
    with pytest.raises(InputError, match="single precision"):
        simulate(request(run={"mode": "g4", "precision": "single"}))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (request(sead=1), "^unknown key.*seed"),
        (request(gun={"energy": np.nan}), "^primaries.energy: JSON cannot hold nan"),
        (request(field=[0, 0, {1}]), r"^field\[2\]: JSON cannot hold"),
        (request(run=3), "^run"),
        ("absent.json", "absent.json"),
        ("slabs.gdml", "slabs.gdml"),
    ],
)
def test_bad_input_raises_the_message_and_prints_nothing(source, message, capsys):
    with pytest.raises(InputError, match=message):
        simulate(source)
    assert capsys.readouterr().err == ""


def test_an_absent_table_names_its_key():
    result = simulate(request(None))
    for table, key in [("hits", "deposits"), ("events", "deposits"), ("showers", "shower_grid")]:
        with pytest.raises(InputError, match=f'add "{key}"'):
            getattr(result, table)


def test_a_newer_a_damaged_and_a_second_file_are_refused():
    simulate(request())
    with pytest.raises(InputError, match="a second file"):
        load("h.h5", "h.h5")
    Path("cut.h5").write_bytes(Path("h.h5").read_bytes()[:3000])
    with pytest.raises(InputError, match=r"cut\.h5: not an HDF5 file"):
        load("cut.h5")
    with h5py.File("h.h5", "a") as file:
        file.attrs["format"] = 2
    with pytest.raises(InputError, match="format 2 is newer"):
        load("h.h5")


def test_warnings_reach_sys_stderr(capsys):
    Path("slabs.gdml").write_text(GDML.replace('z="20"', 'z="5"'))
    simulate(request())
    assert "overlap" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'shower-sim: out of memory' >&2; exit 1", "exit code 1: out of memory"),
        ("kill -9 $$", "signal 9"),
        ("true", "printed no result"),
    ],
)
def test_a_failure_is_no_input_error(script, message):
    with pytest.raises(RunError, match=message):
        simulate(request(), engine=fake_engine(script))


def test_ctrl_c_ends_the_engine_and_keeps_the_finished_events():
    def interrupt():
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and not list(Path().glob("h.h5.*.partial")):
            time.sleep(0.02)
        time.sleep(1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    engine = fake_engine(f'echo $$ > pid; exec "{ENGINE}" "$@"')
    # A shell's background job starts with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(showerbench.Interrupted) as stop:
            simulate(request(gun={"events": 10**9}, run={"threads": 1}), engine=engine)
    finally:
        signal.signal(signal.SIGINT, before)
    assert 0 < len(stop.value.result.events) == stop.value.result.data["events"]
    assert not list(Path().glob("*.partial"))
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
