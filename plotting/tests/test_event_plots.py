"""An event's hits, the resolution and the spectra, on events whose answers are known."""

import h5py
import numpy as np
import pandas as pd
import pytest

from showerbench import InputError, load
from showerbench_plot import (
    fit_resolution,
    hits_figure,
    resolution_figure,
    resolution_frame,
    spectrum_frame,
)
from showerbench_plot.cli import main
from summaries import words


def events(energy, stochastic=0.1, constant=0.02, seed=1):
    spread = np.hypot(stochastic / np.sqrt(energy / 1000), constant)
    deposit = 0.2 * energy * np.random.default_rng(seed).normal(1, spread)
    return pd.DataFrame({"energy": energy, "deposit": deposit})


def write(name, **groups):
    labels = {"event": [5, 6, 7], "number": [0, 1, 2], "weight": [1, 3, 4.0], "energy": [9.0] * 3}
    with h5py.File(name, "w") as file:
        for group, columns in {"events": labels, **groups}.items():
            for column, values in columns.items():
                file[f"{group}/{column}"] = values


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    places = {"touchable": [0, 4, 9], "volume": ["a"] * 3, "copies": ["/0", "/1", "/2"]}
    places |= {"x": [0, 0, 1.0], "y": [0, 1, 1.0], "z": [0, 0, 2.0]}
    hits = {"event": [5, 5, 5, 7], "touchable": [0, 4, 9, 4], "deposit": [1, 2, 4, 6.0]}
    write("h.h5", hits=hits, touchables=places)
    rows = {"event": [5, 5, 6, 6], "particle": [22, 22, 22, -11], "energy": [1, 2, 100, 3.0]}
    rows |= {"volume": [0, 0, 0, 1]} | {name: np.zeros(4) for name in [*"xyzuvw", "time"]}
    write("c.h5", crossings=rows, volumes={"name": ["front", "back"]})


@pytest.mark.parametrize(
    ("energy", "points"),
    [(np.geomspace(500, 1e5, 20_000), 10), (np.repeat([1e3, 3e3, 2e4, 1e5], 5000), 4)],
    ids=["continuous", "scan"],
)
def test_the_fit_finds_both_terms(energy, points):
    frame = resolution_frame([events(energy)[:7000], events(energy)[7000:]])
    assert len(frame) == points
    assert list(frame.response) == pytest.approx([0.2] * points, rel=0.01)
    fit = fit_resolution(frame)
    assert abs(fit.stochastic - 0.1) < 3 * fit.stochastic_error < 0.005
    assert abs(fit.constant - 0.02) < 3 * fit.constant_error < 0.002
    assert "ndf" in words(resolution_figure({"a": frame}).legends[0])


def test_errors_are_the_scatter_of_weighted_samples_with_tails():
    random = np.random.default_rng(2)
    table = pd.DataFrame({"energy": np.repeat(np.arange(1.0, 51), 2000)})
    table["deposit"] = table.energy * random.gamma(4, size=len(table))
    frame = resolution_frame(table.assign(weight=random.uniform(0, 2, len(table))))
    pulls = (frame.resolution - 0.5) / frame.error
    assert abs(pulls.mean()) < 0.5
    assert pulls.std() == pytest.approx(1, abs=0.25)


def test_a_term_is_never_under_zero_and_one_energy_has_no_fit():
    points = pd.DataFrame({"energy": [1000, 4000], "resolution": [0.1, 0.04], "error": 0.01})
    fit = fit_resolution(points)
    assert fit.constant == 0 < fit.constant_error < 0.1
    assert 0.08 < fit.stochastic < 0.1
    with pytest.raises(InputError, match="two energies"):
        fit_resolution(points[:1])


@pytest.mark.usefixtures("files")
def test_weights_and_empty_events_count():
    (point,) = resolution_frame(load("h.h5")).itertuples()
    assert (point.energy, point.events) == (9, 3)
    assert point.response == pytest.approx((7 + 4 * 6) / 8 / 9)
    variance = np.cov([7, 0, 6], aweights=[1, 3, 4])
    assert point.resolution == pytest.approx(np.sqrt(variance) / (31 / 8))
    spectra = spectrum_frame(load("c.h5"), bins=2)
    assert list(spectra.particle) == ["gamma", "gamma", "e+", "e+"]
    assert list(spectra.high) == pytest.approx([10, 100] * 2)
    assert list(spectra["mean"]) == [2 / 8, 3 / 8, 3 / 8, 0]
    assert set(spectrum_frame(load("c.h5"), volume="back").particle) == {"e+"}


@pytest.mark.usefixtures("files")
def test_a_view_adds_the_hits_behind_each_other():
    run = load("h.h5")
    assert list(hits_figure(run).axes[0].collections[0].get_array()) == [3, 4]
    assert "no hit" in words(hits_figure(run, 6))
    assert "6.00 MeV in 1 hit" in words(hits_figure(run, 7))


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("job", "file"), [("hits", "h.h5"), ("resolution", "h.h5"), ("spectrum", "c.h5")]
)
def test_the_command_draws(job, file, tmp_path):
    assert main([f"--{job}", file, "--format", "svg"]) == 0
    assert "mathdefault" not in (tmp_path / f"plots/{job}.svg").read_text()
    assert (tmp_path / f"plots/{job}.csv").exists() == (job != "hits")


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--hits h.h5 --event 0", "no event 0; it has 5 to 7"),
        ("--hits c.h5", 'needs the file of "deposits"'),
        ("--hits absent.h5", "absent.h5: No such file"),
        ("--resolution h.h5 --signal visible", "deposits.birks"),
        ("--resolution h.h5 --bins 0", "1 or more"),
        ("--spectrum h.h5", 'needs the file of "crossings"'),
        ("--spectrum c.h5 --volume side", "it has back, front"),
    ],
)
def test_bad_input_exits_2_with_one_line(arguments, message, capsys):
    assert main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
