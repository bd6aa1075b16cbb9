"""Standard errors are the spread that repeating the experiment shows."""

import numpy as np
import pandas as pd
import pytest

from bench import hepmc, in_modes, needs_geant4

REPEATS = 100
SLAB = {"geometry": "slab.gdml", "physics": {"list": "basic"}}
BLOCK = {"geometry": "block.gdml"}
GUN = {"particle": "e-", "energy": 1, "position": [0, 0, -5], "events": 300}


def expect_coverage(tallies, key="sem"):
    """With 100 repeats the ratio is known to 7%, and the share within two errors to 2%."""
    means = np.array([tally["mean"] for tally in tallies])
    errors = np.array([tally[key] for tally in tallies])
    assert np.sqrt(np.mean(errors**2)) / means.std(ddof=1) == pytest.approx(1, abs=0.22)
    assert np.mean(abs(means - means.mean()) < 2 * errors) >= 0.86


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"events": 30},
        {"particle": ["e-", "gamma"], "events": 750},
        {"particle": ["gamma", "e-", "e-", "e+", "gamma"], "events": 13, "per_event": 9},
        {"energy": {"spectrum": "lines.csv"}},
    ],
    ids=["gun", "few", "list", "uneven list", "spectrum"],
)
def test_a_guns_errors_cover_its_seeds(bench, changes):
    bench.write("lines.csv", "0.1,5\n0.5,1\n20,1\n")
    source = {**SLAB, "primaries": {**GUN, **changes}}
    expect_coverage([bench.tallies(source, seed=seed)["total_deposit"] for seed in range(REPEATS)])


@pytest.mark.parametrize(
    ("count", "passes", "weighted"),
    [(40, 1, False), (600, 1, False), (40, 5, False), (200, 1, True)],
)
def test_a_files_errors_cover_fresh_samples(bench, count, passes, weighted):
    random = np.random.default_rng(count)
    tallies = []
    for seed in range(REPEATS):
        events = [[random.uniform(0.01, 0.2)] * random.integers(1, 12) for _ in range(count)]
        bench.write("sample.hepmc", hepmc(events, random.normal(1, 1, count) if weighted else None))
        primaries = {"file": "sample.hepmc", "passes": passes}
        tallies.append(bench.tallies(BLOCK, primaries=primaries, seed=seed)["total_deposit"])
    expect_coverage(tallies)


def test_the_error_of_passes_over_one_file_covers_its_seeds(bench):
    bench.write("sample.hepmc", hepmc([[0.02] * 9, [0.05] * 3, [0.03] * 20]))
    source = {**SLAB, "primaries": {"file": "sample.hepmc", "passes": 20}}
    tallies = [bench.tallies(source, seed=seed)["total_deposit"] for seed in range(REPEATS)]
    expect_coverage(tallies, "seed_sem")


def test_the_errors_of_a_files_dose_cover_fresh_samples(bench):
    random = np.random.default_rng(1)
    dose = {"size": [4, 4, 4], "cells": [1, 1, 1], "curve": "z"}
    tallies = []
    for seed in range(REPEATS):
        bench.write("sample.hepmc", hepmc([[random.uniform(0.01, 0.1)] * 20 for _ in range(48)]))
        primaries = {"file": "sample.hepmc", "passes": 2}
        tallies += bench.tallies(BLOCK, primaries=primaries, seed=seed, dose=dose)["depth_dose"]
    expect_coverage(tallies)


@in_modes()
def test_events_that_are_absorbed_have_the_error_of_their_energies(bench, mode):
    result = bench.run("sem-events", mode, deposits={"file": "d.csv", "volumes": "world"})
    energies = pd.read_csv(bench.folder / "d.csv").groupby("event")["deposit"].sum() / 50
    assert result["per_primary"]["total_deposit"]["sem"] == pytest.approx(energies.sem(), 1e-3)
    assert energies.sem() == pytest.approx(0.91, abs=0.01)
    assert result["degrees_of_freedom"]["sem"] == 19


def test_one_event_gives_no_error(bench):
    assert bench.tallies("sem-events", primaries={"events": 1})["total_deposit"]["sem"] is None


@needs_geant4
def test_secondaries_of_hadrons_have_errors(bench):
    for tally in bench.tallies("null-sem", "g4")["secondaries"].values():
        assert 0 < tally["sem"] < tally["mean"]
