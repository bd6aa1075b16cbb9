"""An event's weight counts in every mean, and is written with its deposits."""

import pandas as pd
import pytest

from bench import hepmc, in_modes

EVENTS = {"geometry": "block.gdml", "primaries": {"file": "sample.hepmc"}}


@in_modes()
def test_weights_count_in_the_mean_and_are_in_the_file(bench, mode):
    tallies = bench.tallies("weights", mode, deposits={"file": "d.csv", "volumes": "world"})
    assert tallies["total_deposit"]["mean"] == pytest.approx(2, 1e-5)
    rows = pd.read_csv(bench.folder / "d.csv")
    assert list(rows["weight"]) == [9, 1]
    assert list(rows["deposit"]) == pytest.approx([1, 11], 1e-6)


@pytest.mark.parametrize(
    ("weights", "names", "mean"),
    [
        (["9e-12", "1e-12"], None, 2),
        (["9e15", "1e15"], None, 2),
        (["3", "-1"], None, -4),
        (["-9", "-1"], None, 2),
        (["1", "0"], None, 1),
        (["7", "7"], None, 6),
        (["9 1", "1 9"], None, 2),
        (["1 9", "9 1"], ["muR=2", "Default"], 2),
    ],
)
def test_any_scale_or_sign_and_the_nominal_weight(bench, weights, names, mean):
    bench.write("sample.hepmc", hepmc([[1], [11]], weights, names))
    assert bench.tallies(EVENTS)["total_deposit"]["mean"] == pytest.approx(mean, 1e-5)


def test_weights_of_format_2(bench):
    event = "E {} 0 0 0 0 0 0 1 0 0 0 1 {}\nU MEV CM\nV -1 0 0 0 0 0 0 1 0\n"
    event += "P 1 22 0 0 {e} {e} 0 1 0 0 0 0\n"
    text = "HepMC::Version 2.06.09\nHepMC::IO_GenEvent-START_EVENT_LISTING\n"
    text += event.format(0, 9, e=1) + event.format(1, 1, e=11)
    bench.write("sample.hepmc", text + "HepMC::IO_GenEvent-END_EVENT_LISTING\n")
    assert bench.tallies(EVENTS)["total_deposit"]["mean"] == pytest.approx(2, 1e-5)


@in_modes()
def test_weights_count_in_the_dose(bench, mode):
    dose = {"size": [100, 100, 100], "cells": [1, 1, 1], "curve": "z"}
    doses = []
    for events, weights in (([[1], [11]], [9, 1]), ([[2], [2]], None)):
        bench.write("sample.hepmc", hepmc(events, weights))
        doses.append(bench.tallies(EVENTS, mode, dose=dose)["depth_dose"][0]["mean"])
    assert doses[0] == pytest.approx(doses[1], rel=1e-4, abs=0)


def test_weights_that_cancel_are_refused(bench):
    bench.write("sample.hepmc", hepmc([[1], [11]], [1, -1]))
    assert "weights" in bench.refusal(EVENTS)


def test_the_digest_of_weighted_events_does_not_depend_on_threads(bench):
    bench.write("sample.hepmc", hepmc([[3, 20]] * 60, [0.1 + i / 7 for i in range(60)]))
    one, other = (bench.run(EVENTS, run={"threads": count}) for count in (1, 3))
    assert (one["digest"], one["per_primary"]) == (other["digest"], other["per_primary"])
