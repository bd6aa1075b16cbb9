"""Hits, grids and crossings: what their files hold, and that no way of running changes it."""

import json
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

from bench import G4, OFFLOAD, gdml, hepmc, in_modes, needs_geant4, placed, volume

LIGHT_SPEED = 29979245800.0
PADS = str(Path(__file__).parents[2] / "problems/geometry/silicon-tungsten-pads.gdml")


def box(name, x, y, z):
    return f'<box name="{name}" lunit="cm" x="{x}" y="{y}" z="{z}"/>'


def read(bench, name):
    """Every dataset, by its path."""
    arrays = {}

    def keep(path, item):
        if isinstance(item, h5py.Dataset):
            arrays[path] = item.asstr()[:] if item.dtype == object else item[:]

    with h5py.File(bench.folder / name) as file:
        assert file.attrs["format"] == 1
        file.visititems(keep)
    return arrays


def table(bench, name, group):
    arrays = read(bench, name).items()
    return pd.DataFrame({k.split("/")[1]: v for k, v in arrays if k.startswith(group + "/")})


def everything(bench):
    return {(n, k): v for n in ("h.h5", "g.h5", "c.h5") for k, v in read(bench, n).items()}


def assert_same(one, other):
    assert one.keys() == other.keys()
    for key in one:
        np.testing.assert_array_equal(one[key], other[key], err_msg=str(key))


@pytest.fixture
def calorimeter(bench):
    """Four layers of lead and plastic, in a turned envelope, and a screen behind them."""
    layers = "".join(
        placed("lead", z=z - 0.25) + placed("plastic", z=z + 0.25) for z in (-1.5, -0.5, 0.5, 1.5)
    )
    volumes = (
        volume("lead", "G4_Pb", "slab")
        + volume("plastic", "G4_POLYSTYRENE", "slab")
        + volume("stack", "G4_AIR", "envelope", layers)
        + volume("screen", "G4_Galactic", "sheet")
    )
    solids = box("slab", 8, 8, 0.5) + box("envelope", 8, 8, 4) + box("sheet", 16, 16, 0.1)
    turn = '<rotation name="turn" unit="deg" z="30"/>'
    daughters = placed("stack", more=turn) + placed("screen", z=5.05)
    grid = {"origin": [0, 0, -2], "axis": [0, 0, 1], "length": 4, "radius": 6, "cells": [4, 4, 6]}
    return {
        "geometry": bench.write("calo.gdml", gdml(solids, volumes, daughters=daughters)),
        "primaries": {"particle": "e-", "energy": 100, "position": [0, 0, -8], "events": 30},
        "deposits": {
            "file": "h.h5",
            "volumes": "plastic",
            "time": True,
            "birks": {"G4_POLYSTYRENE": 0.0126},
        },
        "shower_grid": {"file": "g.h5", "volumes": "plastic", **grid},
        "crossings": {"file": "c.h5", "volumes": "screen"},
    }


@pytest.fixture
def beam(bench):
    """Photons that cross a vacuum to a screen at z = 5."""
    screen = volume("screen", "G4_Galactic", "sheet")
    world = gdml(box("sheet", 19, 19, 1), screen, daughters=placed("screen", z=5.5))
    return {
        "geometry": bench.write("beam.gdml", world),
        "primaries": {"particle": "gamma", "energy": 1, "events": 4000},
        "crossings": {"file": "c.h5", "volumes": "screen"},
    }


@in_modes("cpu", G4)
def test_hits_and_grid_add_up_to_the_sums(bench, calorimeter, mode):
    result = bench.run(calorimeter, mode, primaries={"per_event": 2})
    total = 60 * result["per_primary"]["deposit_by_volume"]["plastic"]["mean"]
    hits, events = table(bench, "h.h5", "hits"), table(bench, "h.h5", "events")
    assert hits.deposit.sum() == pytest.approx(total, rel=1e-12)
    assert list(events.number) == list(range(30))
    assert set(events.energy) == {200}
    assert hits.event.is_monotonic_increasing
    assert (hits.visible < hits.deposit).all()
    places = table(bench, "h.h5", "touchables")
    assert list(places.z) == [-1.25, -0.25, 0.75, 1.75]
    assert set(places.volume) == {"plastic"}
    flight = hits.time * LIGHT_SPEED - (places.z.to_numpy()[hits.touchable] + 7.75)
    assert flight.min() == pytest.approx(0, abs=0.02)
    grid = read(bench, "g.h5")
    assert grid["incident_energies"].tolist() == [[200]] * 30
    layers = grid["showers"].reshape(30, 4, 24).sum(axis=2)
    np.testing.assert_allclose(layers[hits.event, hits.touchable], hits.deposit, rtol=1e-12)
    assert result["shower_grid"] == {"file": str(bench.folder / "g.h5")}


@in_modes("cpu", G4, OFFLOAD)
def test_csv_holds_what_hdf5_does_and_no_event_is_left_out(bench, calorimeter, mode):
    source = {"geometry": calorimeter["geometry"], "primaries": {"file": "e.hepmc"}}
    bench.write("e.hepmc", hepmc([[50, 20], [], [0.002], [30] * 20], weights=[1, 2, 3, -0.5]))
    request = calorimeter["deposits"]
    bench.run(source, mode, deposits={**request, "file": "h.HDF5"})
    bench.run(source, mode, deposits={**request, "file": "h.csv.gz"})
    rows = pd.read_csv(bench.folder / "h.csv.gz")
    events = table(bench, "h.HDF5", "events")
    assert (
        events.weight.tolist() == rows.groupby("event").weight.first().tolist() == [1, 2, 3, -0.5]
    )
    assert events.energy.tolist() == [70, 0, 0.002, 600]
    hits = table(bench, "h.HDF5", "hits").merge(table(bench, "h.HDF5", "touchables"), how="left")
    assert len(hits) > 0
    filled = rows.dropna().reset_index()[hits.columns]
    pd.testing.assert_frame_equal(hits, filled, check_dtype=False, rtol=1e-12, atol=0)


@in_modes("cpu", G4)
@pytest.mark.parametrize(
    ("axis", "spot", "cell"),
    [
        ([0, 0, 1], [1.5, 0.5, -0.5], (2, 2, 1)),
        ([0, 0, 1], [-0.5, -2.5, -2.5], (0, 0, 2)),
        ([2, 0, 0], [1.5, 0.2, 0.3], (4, 3, 0)),
    ],
)
def test_grid_cells_run_in_depth_then_angle_from_minus_pi_then_radius(
    bench, mode, axis, spot, cell
):
    origin = (-3 * np.array(axis) / np.linalg.norm(axis)).tolist()
    grid = {"origin": origin, "axis": axis, "length": 6, "radius": 3, "cells": [6, 4, 3]}
    source = {
        "geometry": bench.write("lead.gdml", gdml("", "", world="G4_Pb")),
        "primaries": {"particle": "e-", "energy": 0.01, "position": spot},
        "shower_grid": {"file": "g.h5", **grid},
    }
    bench.run(source, mode)
    assert read(bench, "g.h5")["showers"].reshape(6, 4, 3)[cell] == pytest.approx(0.01)


@in_modes("cpu", G4)
@pytest.mark.parametrize("particle", ["gamma", "e+"])
def test_crossings_are_in_the_worlds_frame_for_a_volume_its_mother_and_the_world(
    bench, mode, particle
):
    volumes = volume("cell", "G4_Galactic", "half") + volume(
        "module", "G4_Galactic", "whole", placed("cell", x=-1) + placed("cell", x=1)
    )
    module = placed("module", z=3, more='<rotation name="turn" unit="deg" y="90"/>')
    world = gdml(box("half", 2, 4, 4) + box("whole", 4, 4, 4), volumes, daughters=module)
    gun = {"particle": particle, "energy": 1, "position": [0, 0.5, 0], "direction": [0, 0.1, 1]}
    source = {"geometry": bench.write("m.gdml", world), "primaries": gun}
    speed = LIGHT_SPEED * (1 if particle == "gamma" else np.sqrt(1 - (0.510999 / 1.510999) ** 2))
    for volumes, depths in {"cell": [1, 3], "module": [1], "world": [5], "*": [1, 3, 5]}.items():
        bench.run(source, mode, crossings={"file": "c.h5", "volumes": volumes})
        rows = table(bench, "c.h5", "crossings")
        np.testing.assert_allclose(rows.z, depths, atol=1e-7)
        np.testing.assert_allclose(rows.y, 0.5 + rows.z / 10, atol=1e-7)
        np.testing.assert_allclose(rows.v / rows.w, 0.1)
        np.testing.assert_allclose(rows.time, rows.z * np.sqrt(1.01) / speed, rtol=1e-6)
        assert set(rows.particle) == {22 if particle == "gamma" else -11}
    assert read(bench, "c.h5")["volumes/name"][rows.volume].tolist() == ["cell", "cell", "world"]


@in_modes("cpu", G4)
def test_a_block_is_entered_once_and_what_leaves_it_escapes(bench, calorimeter, mode):
    block = gdml(box("b", 3, 3, 1), volume("lead", "G4_Pb", "b"), daughters=placed("lead"))
    source = {"geometry": bench.write("b.gdml", block), "primaries": calorimeter["primaries"]}
    result = bench.run(
        source, mode, primaries={"events": 300}, crossings={"file": "c.h5", "volumes": "*"}
    )
    rows = table(bench, "c.h5", "crossings")
    assert rows.event[rows.volume == 0].tolist() == list(range(300))
    leakage = rows.energy[rows.volume == 1].sum()
    assert leakage == pytest.approx(300 * result["per_primary"]["escaped_energy"]["mean"])


@needs_geant4
@pytest.mark.parametrize(
    ("engine", "physics"),
    [("cpu", {"list": "basic"}), ("cpu+g4", {"list": "basic"}), ("cpu", {"range_cut": 0.0007})],
)
def test_times_light_grid_and_crossings_agree_with_geant4(bench, calorimeter, engine, physics):
    """Each step's straggling adds to its quenching, and option 4 takes more steps than `precise`.
    With a cut of 7 um, there is too little straggling for that to matter."""
    events = 1500
    figures = []
    for mode in (engine, "g4"):
        bench.run(calorimeter, mode, primaries={"events": events}, physics=physics)
        hits, rows = table(bench, "h.h5", "hits"), table(bench, "c.h5", "crossings")
        cells = read(bench, "g.h5")["showers"].reshape(events, 4, 4, 6)
        by_event = hits.groupby("event")
        samples = {
            "quenched": (1 - by_event.visible.sum() / by_event.deposit.sum()),
            "delay": hits.time[hits.touchable == 3] - 9.5 / LIGHT_SPEED,
            "cells hit": (cells > 0.015).sum(axis=(1, 2, 3)),
            **{f"ring {i}": cells[..., i].sum(axis=(1, 2)) for i in range(3)},
            "crossing time": rows.time - 13 / LIGHT_SPEED,
        }
        for code in (22, 11, -11):
            own = rows[rows.particle == code]
            samples[f"count of {code}"] = np.bincount(own.event, minlength=events)
            samples[f"energy of {code}"] = np.bincount(own.event, own.energy, minlength=events)
        figures.append({k: (np.mean(v), np.std(v) / len(v) ** 0.5) for k, v in samples.items()})
    for name, (mean, error) in figures[0].items():
        expected, its_error = figures[1][name]
        assert abs(mean - expected) < 4 * np.hypot(error, its_error) + 0.02 * expected, name


SOURCES = {
    "gun": {"energy": {"log_uniform": [1, 100]}, "per_event": 2, "spot": {"sigma": 0.3}},
    "file": {"file": "e.hepmc", "particle": None, "energy": None, "position": None},
}


@pytest.fixture(params=SOURCES)
def production(request, bench, calorimeter):
    events = [[5.0 + i] * (i % 3) for i in range(30)]
    bench.write("e.hepmc", hepmc(events, weights=[1 + i for i in range(30)]))
    return {**calorimeter, "primaries": {**calorimeter["primaries"], **SOURCES[request.param]}}


@in_modes("cpu", G4)
def test_three_jobs_write_what_one_does(bench, production, mode):
    bench.run(production, mode, run={"threads": 3})
    whole = everything(bench)
    parts = []
    for first, events in ((0, 7), (7, 13), (20, 10)):
        result = bench.run(production, mode, primaries={"first_event": first, "events": events})
        assert result["events"] == events
        parts.append(everything(bench))
    keys = [key for key in whole if not key[1].startswith(("touchables", "volumes"))]
    joined = {key: np.concatenate([part[key] for part in parts]) for key in keys}
    assert_same({key: whole[key] for key in keys}, joined)


def test_three_ranks_write_what_one_does(bench, production):
    if not shutil.which("mpirun"):
        pytest.skip("no mpirun")
    bench.run(production)
    expected = everything(bench)
    program, *arguments = bench.command(production)
    launch = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3"]
    result = json.loads(bench.execute([*launch, program, *arguments, "--mpi"]))
    assert result["events_by_rank"] == [10, 10, 10]
    assert_same(everything(bench), expected)


def test_many_slices_give_every_event_once_and_the_same_on_any_threads(bench):
    gun = {"particle": "e-", "energy": {"uniform": [0.02, 0.05]}, "direction": "isotropic"}
    source = {
        "geometry": PADS,
        "primaries": {**gun, "position": [0, 0, 0.335], "spot": {"radius": 9}, "events": 70_000},
    }
    files = []
    for threads in (1, 3):
        bench.run(source, deposits="h.h5", run={"threads": threads})
        files.append(read(bench, "h.h5"))
    assert_same(*files)
    sums = np.bincount(files[0]["hits/event"], files[0]["hits/deposit"])
    np.testing.assert_allclose(np.median(sums - files[0]["events/energy"]), 0, atol=1e-8)
    assert set(files[0]["hits/touchable"]) == set(files[0]["touchables/touchable"])
    bench.run(source, deposits="h.csv", run={"threads": 8})
    rows = pd.read_csv(bench.folder / "h.csv").dropna()
    np.testing.assert_allclose(rows.deposit, files[0]["hits/deposit"], rtol=1e-12)


@in_modes("cpu", G4)
def test_a_file_of_crossings_starts_the_next_run(bench, beam, mode):
    bench.write("e.hepmc", hepmc([[1, 2], [], [3]], weights=[2, 1, 0.5]))
    first = {**beam, "primaries": {"file": "e.hepmc"}}
    bench.run(first, mode, crossings={"file": "first.h5", "volumes": "screen"})
    second = {**beam, "primaries": {"file": "first.h5"}}
    result = bench.run(second, mode, crossings={"file": "c.h5", "volumes": "world"})
    assert (result["events"], result["primaries"]) == (3, 3)
    assert_same(
        *({k: v for k, v in read(bench, n).items() if "events/" in k} for n in ("first.h5", "c.h5"))
    )
    rows = table(bench, "c.h5", "crossings")
    assert rows[["event", "energy"]].to_numpy().tolist() == [[0, 1], [0, 2], [2, 3]]
    np.testing.assert_allclose(rows.time * LIGHT_SPEED, 6)
    assert "a file that the run reads" in bench.refusal(
        second, mode, crossings={"file": "first.h5", "volumes": "world"}
    )


@in_modes("cpu", G4)
def test_a_vertex_gives_its_particles_their_time(bench, beam, mode):
    text = hepmc([[1]]).replace("E 0 1 2", "E 0 1 2 @ 0 0 1 30")
    bench.run({**beam, "primaries": {"file": bench.write("e.hepmc", text)}}, mode)
    assert read(bench, "c.h5")["crossings/time"] * LIGHT_SPEED == pytest.approx([34])


def write_crossings(bench, **changes):
    columns = {"event": [3, 3, 8], "particle": [22, 2112, 11], "energy": [1, 5, 2]}
    columns |= {name: np.zeros(3, "float32") for name in "xyzuv"} | {"w": [2, 2, 2]}
    with h5py.File(bench.folder / "own.h5", "w") as file:
        for name, values in {**columns, **changes}.items():
            if values is not None:
                file.create_dataset(
                    name if "/" in name else f"crossings/{name}", data=values, compression="gzip"
                )


def test_users_own_crossings_need_no_times_and_no_table_of_events(bench, beam):
    write_crossings(bench)
    result = bench.run({**beam, "primaries": {"file": "own.h5"}})
    assert result["not_simulated"]["by_pdg_code"] == {"2112": {"particles": 1, "energy": 5}}
    assert read(bench, "c.h5")["events/number"].tolist() == [3, 8]
    write_crossings(bench, event=[0, 2, 2], **{"events/number": [70, 80, 90]})
    bench.run({**beam, "primaries": {"file": "own.h5"}})
    assert read(bench, "c.h5")["events/number"].tolist() == [70, 80, 90]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"energy": None}, "crossings/energy: the file has no such dataset"),
        ({"x": [0, 0]}, "crossings/x: it has 2 rows, and crossings/event has 3"),
        ({"particle": [b"e-"] * 3}, "crossings/particle: expected numbers"),
        ({"event": [3, 8, 3]}, "row 2: its event is out of order"),
        ({"event": [np.nan] * 3}, "row 0: its event is out of order"),
        ({"energy": [1, -1, 1]}, "row 1: the energy -1"),
        ({"z": [0, 0, np.inf]}, "row 2: its place or its time is not finite"),
        ({"w": [0, 1, 1]}, "row 0: u, v and w give no direction"),
        ({"weight": [1, 2, 3]}, "give it as events/weight"),
        ({"events/weight": [1.0] * 5}, "its event, 8, has no row in events"),
    ],
)
def test_bad_crossings_are_refused_with_their_place(bench, beam, changes, message):
    write_crossings(bench, **changes)
    line = bench.refusal({**beam, "primaries": {"file": "own.h5"}})
    assert "own.h5" in line
    assert message in line


def test_a_file_of_crossings_that_is_cut_short_or_claims_too_much_is_refused(bench, beam):
    source = {**beam, "primaries": {"file": "own.h5"}}
    write_crossings(bench)
    with h5py.File(bench.folder / "own.h5", "a") as file:
        file.create_dataset("events/weight", shape=(10**12,), dtype="f8", chunks=(64,))
    assert "too small to hold" in bench.refusal(source)
    bench.write("own.h5", (bench.folder / "own.h5").read_bytes()[:3000])
    assert "damaged, or cut short" in bench.refusal(source)
    assert "unzip it first" in bench.refusal(
        source, primaries={"file": bench.write("own.h5.gz", "")}
    )


@in_modes("cpu", G4)
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"energy": {"uniform": [2, 8]}}, {"energy": (5, 3**0.5)}),
        ({"energy": {"log_uniform": [1, np.e**4]}}, {"log": (2, 2 / 3**0.5)}),
        ({"energy": {"normal": [10, 2]}}, {"energy": (10, 2)}),
        ({"spot": {"sigma": [0.5, 1]}}, {"x": (0, 0.5), "y": (0, 1), "u": (0, 0)}),
        ({"spot": {"radius": 2}}, {"x": (0, 1), "y": (0, 1)}),
        ({"spot": {"size": [12, 6], "up": [1, 0, 0]}}, {"x": (0, 3**0.5), "y": (0, 12**0.5)}),
        ({"divergence": [1, 2]}, {"u": (0, np.radians(1)), "v": (0, np.radians(2))}),
    ],
)
def test_sources_have_their_means_and_spreads(bench, beam, mode, keys, expected):
    result = bench.run(beam, mode, primaries=keys)
    rows = table(bench, "c.h5", "crossings").assign(log=lambda rows: np.log(rows.energy))
    np.testing.assert_array_equal(rows.energy, read(bench, "c.h5")["events/energy"])
    assert result["primary_energy"] == pytest.approx(rows.energy.sum())
    assert result["worst_energy_imbalance"] < 1e-6
    for name, (mean, spread) in expected.items():
        assert rows[name].mean() == pytest.approx(mean, abs=4 * spread / len(rows) ** 0.5)
        assert rows[name].std() == pytest.approx(spread, rel=0.05)
    assert bench.run(result["input"], mode)["digest"] == result["digest"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"primaries": {"energy": {"uniform": [8, 2]}}}, "the lower energy first"),
        ({"primaries": {"energy": {"uniform": [1, 2], "normal": [1, 2]}}}, "just one of these"),
        ({"primaries": {"spot": {}}}, "just one of these"),
        ({"primaries": {"spot": {"size": [1, 30]}}}, "on its rim, is outside the world"),
        ({"primaries": {"divergence": 1, "direction": "isotropic"}}, "needs a direction"),
        (
            {"deposits": {"file": "h.h5", "volumes": "*", "birks": {"G4_PB": 1}}},
            "nearest is 'G4_Pb'",
        ),
        ({"deposits": "h.h5.gz"}, "name the file .h5, .csv or .csv.gz"),
        ({"crossings": {"file": "c.csv", "volumes": "screen"}}, "ends in .h5"),
        ({"crossings": {"file": "c.h5", "volumes": "scren"}}, "no logical volume named 'scren'"),
        ({"crossings": {"file": "h.h5", "volumes": "screen"}}, "another of the run's outputs"),
    ],
)
def test_bad_requests_are_refused_and_leave_no_file(bench, calorimeter, changes, message):
    assert message in bench.refusal(calorimeter, **changes)
    assert not [name for name in bench.files() if ".h5" in name]


@in_modes("cpu", G4)
@pytest.mark.parametrize("most_bytes", [5_000, 20_000, 200_000])
def test_a_full_disk_is_one_message_and_leaves_the_older_files(
    bench, calorimeter, mode, most_bytes
):
    bench.run(calorimeter)
    command = bench.command(calorimeter, mode, primaries={"events": 300})
    before = bench.files()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    assert bench.execute(command, status=1, preexec_fn=limit) == ""
    assert "cannot write" in bench.messages.splitlines()[-1]
    assert ".h5: File too large" in bench.messages.splitlines()[-1]
    assert bench.files() == before


def test_a_stopped_run_has_whole_files_of_its_finished_events(bench, calorimeter):
    command = bench.command(calorimeter, primaries={"events": 10**8, "per_event": 3})
    with subprocess.Popen(command, cwd=bench.folder, stdout=subprocess.PIPE) as process:
        while not list(bench.folder.glob("c.h5.*.partial")):
            time.sleep(0.05)
        time.sleep(1)
        process.send_signal(signal.SIGTERM)
        result = json.load(process.stdout)
    assert result["partial"]
    stopped = everything(bench)
    bench.run(calorimeter, primaries={"events": result["events"], "per_event": 3})
    assert_same(stopped, everything(bench))
