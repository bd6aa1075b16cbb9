"""Profiles and energy, from the harness's files to the figures and the report."""

import json

import pytest

from nights import judged, report, verdict
from programs import ROOT, needs_programs, run
from showerbench_plot import (
    InputError,
    energy_figure,
    energy_frame,
    kernels_figure,
    load_kernel_profiles,
    load_runs,
    write_report,
)
from showerbench_plot.cli import main
from showerbench_plot.report.data import Report
from summaries import case, store, summary
from validators import load, validator

ROOF = {
    "precision": "double",
    "flops_per_s": 4e12,
    "flops_per_byte": 16,
    "peak_flops_per_s": 3e13,
    "peak_bytes_per_s": 3e12,
}
COUNTERS = {"stalls": {"wait": 0.75, "selected": 0.25}, "roofline": ROOF, "bound": "Bound by <i>."}
PROFILE = {
    "format": 1,
    "problem": "slabs",
    "mode": "gpu",
    "started": "2026-01-05T12:00:00Z",
    "hardware": "A card",
    "primaries": 10,
    "kernel_mode": "gpu+sync",
    "kernels": [
        {"name": "step", "seconds": 3, "share": 0.75, "registers": 117, "counters": COUNTERS},
        {"name": "$flight$", "seconds": 1, "share": 0.25},
    ],
    "population": {"seconds": [0, 1, 2], "tracks": [5, 900, 0]},
    "profilers": [{"name": "Nsight Systems", "status": "missing", "reason": "not in PATH"}],
}
METERED = case(mode="gpu") | {
    "events_per_wh": 450,
    "energy": {"gpu_watts": 400, "other_users": 1, "disturbed": True},
}


def store_profile(folder, name, profile):
    file = folder / "profiles/slabs" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(profile))


def test_figure_has_a_panel_for_each_thing_measured(tmp_path):
    folder = store(tmp_path, summary([case()]))
    store_profile(folder, "a.json", PROFILE)
    store_profile(folder, "b.json", PROFILE | {"kernels": []})
    whole, partial = map(kernels_figure, load_kernel_profiles([tmp_path]))
    times, population, stalls, roofline = whole.axes
    assert [bar.get_width() for bar in times.patches] == [75, 25]
    assert list(population.lines[0].get_ydata()) == [5, 900, 0]
    assert [bar.get_width() for bar in stalls.patches] == [75, 25, 0]
    roof, point = (line.get_xydata().tolist() for line in roofline.lines)
    assert (roof[1], point) == ([10, 30_000], [[16, 4000]])
    assert [axes.get_ylabel() for axes in partial.axes] == ["Tracks in flight"]

    store_profile(folder, "b.json", PROFILE | {"population": {"seconds": [0], "tracks": []}})
    with pytest.raises(InputError, match=r"b\.json: population: seconds and tracks differ"):
        load_kernel_profiles([tmp_path])


def test_energy_is_drawn_and_tabulated_where_it_was_measured(tmp_path):
    store(tmp_path, summary([case(), METERED]))
    runs = load_runs([tmp_path])
    (row,) = energy_frame(runs).to_dict("records")
    assert (row["mode"], row["events_per_wh"], row["disturbed"]) == ("gpu", 450, True)
    (axes,) = energy_figure(runs).axes
    assert "450 (GPU, disturbed)" in [text.get_text() for text in axes.texts]


def test_report_shows_profiles_energy_and_kernels_verdicts(tmp_path):
    jump = verdict("more-registers", message="step went from 96 to 117 registers")
    document, folder = report(tmp_path, [METERED], [judged(METERED, kernels=jump)])
    store_profile(folder, "gpu.json", PROFILE)
    store_profile(folder, "cpu.json", {"format": 1})
    (damage,) = write_report(Report.model_validate(document), tmp_path / "page.html")
    assert "profiles/slabs/cpu.json: problem" in damage
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<summary>slabs, gpu, on alpha</summary>" in page
    assert "Bound by &lt;i&gt;." in page
    assert "Nsight Systems: missing: not in PATH" in page
    assert "<p>step went from 96 to 117 registers</p>" in page
    assert '<td class="bad">yes</td>' in page


@needs_programs
def test_harness_profiles_the_engine_and_the_file_is_valid_and_drawn(tmp_path):
    beam = {"particle": "e-", "energy": 100, "per_event": 1}
    geometry = str(ROOT / "problems/geometry/testem15.gdml")
    problem = {
        "format": 1,
        "geometry": geometry,
        "digest_primaries": 2,
        "input": {"primaries": beam},
    }
    (tmp_path / "problems").mkdir()
    (tmp_path / "problems/small.json").write_text(json.dumps(problem))
    run(tmp_path, "showerbench", "profile", "small/cpu", "--problems=problems", "--seconds=0.02")
    (file,) = tmp_path.glob("results/*/*/profiles/small/cpu.json")
    profile = load(file)
    validator("profile").validate(profile)
    assert "bremsstrahlung" in [kernel["name"] for kernel in profile["kernels"]]
    assert max(profile["population"]["tracks"]) > 0

    assert main([str(tmp_path / "results"), "-o", str(tmp_path), "--format", "svg"]) == 0
    (figure,) = tmp_path.glob("kernels-*-small-cpu.svg")
    assert "bremsstrahlung" in figure.read_text("utf-8")
