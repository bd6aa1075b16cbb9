"""Tunings and scalings of the real engine: their schemas, their figures and the report."""

import json
from pathlib import Path

import pytest

from programs import ROOT, needs_programs, run
from showerbench_plot import (
    InputError,
    accuracy_figure,
    load_scaling,
    load_tuning,
    scaling_figure,
    tuning_figure,
)
from showerbench_plot.cli import main
from validators import load, validator

pytestmark = needs_programs

CASE = ["steel/cpu", "--problems", "problems", "--system", "rig.json", "--seconds", "0.01"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    (folder / "problems").mkdir()
    problem = {
        "format": 1,
        "geometry": str(ROOT / "problems/geometry/testem15.gdml"),
        "digest_primaries": 4,
        "input": {"primaries": {"particle": "e-", "energy": 100, "per_event": 1}},
    }
    (folder / "problems/steel.json").write_text(json.dumps(problem))
    (folder / "rig.json").write_text(json.dumps({"format": 1, "cpu": {"model": "a", "cores": 1}}))
    values = ["--values", "threads=1,2,primary_batch=1,8", "--accuracy", "50", "--range-cuts", "1"]
    run(folder, "showerbench", "tune", *CASE, *values, "--sweep", "--pairs", "3")
    run(folder, "showerbench", "scale", *CASE, "--threads", "1,2", "--repeats", "2")
    run(folder, "showerbench", "run", "--filter", *CASE, "--repeats", "1")
    return folder


def stored(folder: Path, kind: str) -> Path:
    return folder / f"results/rig/{kind}/steel/cpu.json"


@pytest.mark.parametrize("kind", ["tuning", "scaling"])
def test_stored_file_follows_its_schema(folder, kind):
    document = load(stored(folder, kind))
    validator(kind).validate(document)
    assert document["finished"]
    assert not validator(kind).is_valid({**document, "finished": None})


def test_tuning_figure_shows_each_trial_or_why_it_has_no_rate(folder, tmp_path):
    document = load(stored(folder, "tuning"))
    trial = {"stage": "search", "primaries": document["primaries"], "status": "ok"}
    document |= {"confirmation": None, "defaults": {"track_slots": 3e6}}
    document["search"]["settings"] = {"track_slots": 1e7}
    document["trials"] = [
        {**trial, "settings": {"track_slots": 1e8}, "status": "out-of-memory"},
        {**trial, "settings": {"track_slots": 1e7}, "primaries_per_s": 9},
        {**trial, "settings": {}, "primaries_per_s": 7},
        {**trial, "settings": {"track_slots": 1e6, "streams": 1}, "primaries_per_s": 2},
    ]
    (tmp_path / "made.json").write_text(json.dumps(document))
    (axes,) = tuning_figure(load_tuning(tmp_path / "made.json")).axes
    assert [tick.get_text() for tick in axes.get_xticklabels()] == ["[3M]", "10M", "100M"]
    assert list(axes.lines[0].get_ydata()[:2]) == [7, 9]
    assert [text.get_text() for text in axes.texts] == ["out of memory"]


def test_accuracy_figure_names_each_point(folder):
    (axes,) = accuracy_figure(load_tuning(stored(folder, "tuning"))).axes
    assert [text.get_text() for text in axes.texts] == ["own cut", "1 cm"] * 2


def test_scaling_figure_splits_the_time(folder):
    scaling = load_scaling(stored(folder, "scaling"))
    point = scaling.series[0].points[1]
    bars = scaling_figure(scaling).axes[2].containers
    assert [bar.get_label() for bar in bars] == ["set-up", "transport", "reduction"]
    assert [bar[1].get_height() for bar in bars] == pytest.approx(
        [2e3 * seconds / point.primaries for seconds in point.seconds.values()]
    )


def test_command_draws_them(folder, tmp_path):
    for kind in ("tuning", "scaling"):
        arguments = [f"--{kind}", str(stored(folder, kind)), "-o", str(tmp_path), "--format", "svg"]
        assert main(arguments) == 0
    assert {file.stem for file in tmp_path.iterdir()} == {"accuracy", "scaling", "tuning"}
    with pytest.raises(InputError, match="series"):
        load_scaling(stored(folder, "tuning"))


def test_report_shows_them_and_names_a_damaged_one(folder):
    (folder / "results/rig/tuning/steel/gpu.json").write_text("{")
    run(folder, "showerbench", "report")
    page = (folder / "report.html").read_text()
    for part in ("Tuning", "Accuracy", "Scaling"):
        assert f'alt="{part} of steel, cpu, on rig"' in page
        assert f'id="{part.lower()}"' in page
    assert "rig/tuning/steel/gpu.json:1:2: not JSON" in page
    assert str(folder) not in page
