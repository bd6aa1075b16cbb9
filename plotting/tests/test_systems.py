"""The figures across systems, and `showerbench versus`."""

import csv
import gzip
import json
import math
import os
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.text import Text

import programs
from showerbench_plot import (
    compare_systems,
    load_runs,
    ratios_figure,
    speedup_figure,
    speedup_frame,
    systems_figure,
    systems_frame,
    throughput_figure,
    write_tables,
)
from showerbench_plot.cli import main
from summaries import AWKWARD, case, rows, run, store, summary, unmeasured, words

UPSTREAM = Path(os.environ.get("SHOWERBENCH_DATA", "absent").split(":")[0]) / "upstream"
ORANGE = {"engine": "celer-sim", "navigator": "orange", "instances": 4}
METERED = {"events_per_wh": 50.0, "energy": {"gpu_watts": 400.0}}


def ours():
    return [
        case("slabs", "gpu", 8000.0, **METERED),
        case("slabs", "gpu", 9000.0, precision="single"),
        case("tubes", "gpu", 900.0),
        case("x-rays", "gpu", 4e7, primary="photon"),
        case("alone", "gpu"),
    ]


def theirs():
    return [
        case("slabs", "gpu", 500.0, **ORANGE | {"navigator": "vecgeom"}),
        case("slabs", "gpu", 1000.0, **ORANGE),
        case("tubes", "gpu", 450.0, **ORANGE),
        case("x-rays", "gpu", 1e7, **ORANGE),
    ]


@pytest.fixture
def runs():
    return [run(theirs(), system="cluster"), run(ours(), system="desk")]


def dots(figure):
    return [bar.lines[0].get_xdata()[0] for axes in figure.axes for bar in axes.containers]


def collisions(figure):
    """The texts that overlap another, or leave their panel or the figure."""
    figure.draw_without_rendering()
    unseen = {
        label
        for axes in figure.axes
        for tick in axes.xaxis.get_major_ticks()
        if not axes.get_xlim()[0] <= tick.get_loc() <= axes.get_xlim()[1]
        for label in (tick.label1, tick.label2)
    }
    boxes = [
        (text, text.get_window_extent().padded(-1))
        for text in set(figure.findobj(Text)) - unseen
        if text.get_visible() and text.get_text().strip()
    ]
    found = [
        (a.get_text(), b.get_text())
        for (a, one), (b, other) in combinations(boxes, 2)
        if one.overlaps(other)
    ]
    for text, box in boxes:
        is_inside = text.axes and text in text.axes.texts and text.get_fontweight() != "bold"
        frame = text.axes.bbox if is_inside else figure.bbox
        if box.x0 < frame.x0 or box.x1 > frame.x1:
            found.append(text.get_text())
    return found


@pytest.mark.parametrize(
    ("quantity", "options", "label", "values"),
    [
        ("task", {}, "Showers/s per task", [1000, 8000, 450, 900]),
        ("node", {}, "Showers/s per node", [4000, 8000, 1800, 900]),
        ("node", {"events": True}, "Events/s per node", [r / 1300 for r in (4e3, 8e3, 1800, 900)]),
        ("energy", {}, "Showers per watt-hour", [50 * 1300]),
    ],
)
def test_systems_share_an_axis_in_the_problems_that_they_share(
    runs, quantity, options, label, values
):
    figure = systems_figure(compare_systems(runs, **options), quantity)
    (axes,) = figure.axes
    assert (rows(axes), axes.get_xlabel()) == (["slabs", "tubes"], label)
    assert dots(figure) == pytest.approx(values)


def test_speedups_have_no_panel_for_a_baseline():
    cases = [case(mode=mode, speedup_g4=2.0) for mode in ("cpu", "gpu", "g4")]
    systems = compare_systems([run(cases), run(cases, system="beta")])
    assert [len(systems_figure(systems, key).axes) for key in ("speedup", "speedup_g4")] == [1, 2]


def test_power_is_measured_or_said_to_be_assumed(runs):
    assert "No power was measured on cluster" in words(
        systems_figure(compare_systems(runs), "energy")
    )
    watts = {"cluster/gpu": 250, "desk/gpu": 100}
    figure = systems_figure(compare_systems(runs, watts=watts), "energy")
    assert dots(figure) == pytest.approx([14_400, 65_000, 6480, 32_400])
    for text in ("14,400*", "assumed for one task: 100 W for desk in gpu mode, 250 W for cluster"):
        assert text in words(figure)


def test_photons_are_never_on_an_axis_of_showers(runs, tmp_path):
    for figure in (
        systems_figure(compare_systems(runs), "task", "photon"),
        throughput_figure(runs[1:], "photon"),
    ):
        assert rows(figure.axes[0]) == ["x-rays"]
        assert "photons/s" in figure.axes[0].get_xlabel().lower()
    assert "x-rays" not in words(throughput_figure(runs[1:]))
    write_tables(runs[1:], tmp_path)
    assert "x-rays" in (tmp_path / "throughput.md").read_text("utf-8").split("Photons per")[1]


def test_an_older_summary_leaves_the_primary_to_the_cases_files():
    (old,) = load_runs([programs.OLDER])
    assert {each.problem for each in old.counting("photon")} == {
        "breast-ct+msc+dose",
        "tissue-slabs+msc+dose",
    }


def test_a_speedup_over_single_precision_says_so(runs, tmp_path):
    said = "is over cpu mode in single precision"
    twins = [runs[1], run(ours(), system="twin")]
    assert said in words(speedup_figure(runs[1:]))
    assert said in words(systems_figure(compare_systems(twins, ["gpu,single"]), "speedup"))
    assert said not in words(systems_figure(compare_systems(twins, ["gpu"]), "speedup"))
    assert list(speedup_frame(runs[1:])["over_precision"])[:2] == ["double", "single"]
    write_tables(runs[1:], tmp_path)
    assert said in (tmp_path / "speedup.md").read_text("utf-8")


def test_grid_has_each_ratio_and_their_geometric_mean(runs):
    (axes,) = ratios_figure(compare_systems(runs)).axes
    assert [text.get_text() for text in axes.texts][1:] == ["8.00", "2.00", "4.00", "4.00"]
    frame = systems_frame(compare_systems(runs, over="desk")).query("system == 'cluster'")
    assert list(frame["ratio"]) == [0.125, 0.5, 0.25]


def test_another_input_or_a_failure_gives_no_ratio():
    first = [case("a", input_sha256="1"), case("b")]
    second = [case("a", input_sha256="2"), unmeasured("b", "cpu", "timeout")]
    systems = compare_systems([run(first), run(second, system="beta")])
    assert "other input timeout" in words(ratios_figure(systems))
    for text in ("a ‡", "ran different inputs", "beta: timeout"):
        assert text in words(systems_figure(systems))


def test_one_command_draws_them_from_gzipped_runs_and_names_stay_text(tmp_path):
    for system in ("=" + AWKWARD.replace("/", ""), "beta"):
        folder = store(tmp_path / "results", summary([case(AWKWARD, "gpu", **METERED)], system))
        plain = folder / "summary.json"
        Path(f"{plain}.gz").write_bytes(gzip.compress(plain.read_bytes()))
        plain.unlink()
    assert main([str(tmp_path / "results"), "-o", str(tmp_path), "--format", "svg"]) == 0
    for name in ("task", "node", "energy", "speedup", "ratios"):
        drawing = ElementTree.parse(tmp_path / f"systems_{name}.svg")
        assert AWKWARD in " ".join(text.text for text in drawing.iterfind(".//{*}text"))
    with (tmp_path / "systems.csv").open() as table:
        row = next(csv.DictReader(table))
    assert (row["problem"], row["system"][:3]) == (f"'{AWKWARD}", "'==")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--modes=gpu+g4", "--modes gpu+g4: the runs have only cpu gpu"),
        ("--over=gamma", "--over gamma: the runs have only"),
        ("--watts=beta/g4=1", "--watts beta/g4: the runs have only alpha/cpu"),
    ],
)
def test_a_misspelt_option_is_refused(tmp_path, capsys, option, message):
    for system in ("alpha", "beta"):
        store(tmp_path, summary(system=system))
    assert main([str(tmp_path), option, "-o", str(tmp_path / "plots")]) == 2
    assert message in capsys.readouterr().err


@programs.needs_harness
@pytest.mark.skipif(not UPSTREAM.exists(), reason="SHOWERBENCH_DATA has no upstream/")
def test_no_labels_collide_with_the_imported_machines_and_ours(tmp_path):
    for machine in ("frontier", "perlmutter"):
        programs.run(tmp_path, "showerbench", "import", "celeritas", UPSTREAM / machine)
    systems = compare_systems(load_runs([tmp_path / "results", programs.ROOT / "results/h200"]))
    assert collisions(systems_figure(systems, "node")) == []
    assert collisions(ratios_figure(systems)) == []


def test_no_labels_collide_where_variations_share_a_lane():
    variations = [{}, {"precision": "single"}, {"navigator": "surfaces"}]
    cases = [
        case(f"testem3-composite+field+msc{rate:g}", mode, rate, **variation)
        for rate in (0.5, 3e3, 3e5)
        for mode in ("cpu", "gpu")
        for variation in variations
    ]
    assert collisions(throughput_figure([run(cases, system=name) for name in "abc"])) == []


def stored_for_harness(results, system, cases):
    document = summary(cases, system)
    hardware = {key: document["system"][key] for key in ("cpu", "gpus")}
    document |= {"repeats": 5, "seconds_per_repeat": 3, "detected": hardware, "pending": []}
    return store(results, document)


def versus(folder, *arguments):
    return json.loads(programs.run(folder, "showerbench", "versus", *arguments, "--json"))


@programs.needs_harness
def test_versus_gives_ratios_intervals_and_their_mean(tmp_path):
    stored_for_harness(tmp_path / "results", "cluster", theirs())
    folder = stored_for_harness(tmp_path / "results", "desk", ours())
    found = versus(tmp_path, "cluster", folder)
    assert [each["problem"] for each in found["cases"]] == ["slabs", "tubes", "x-rays"]
    assert [each["ratio"] for each in found["cases"]] == pytest.approx([8, 2, 4])
    assert [each["node_ratio"] for each in found["cases"]] == pytest.approx([2, 0.5, 1])
    assert found["geometric_mean"] == pytest.approx(4)
    # Each rate has an error of 2% from 5 repeats. Student's t is 2.306 for 8 degrees of freedom,
    # and 2.064 for 24.
    one, mean = math.exp(2.306 * 0.02 * 2**0.5), math.exp(2.064 * 0.02 * (2 / 3) ** 0.5)
    assert found["cases"][0]["interval"] == pytest.approx([8 / one, 8 * one], rel=1e-4)
    assert found["interval"] == pytest.approx([4 / mean, 4 * mean], rel=1e-4)
    assert [each["reason"] for each in found["left_out"]] == ["only in A", *["only in B"] * 2]
    reverse = versus(tmp_path, "desk", "cluster", "--filter=tubes")
    assert reverse["geometric_mean"] == pytest.approx(0.5)


@programs.needs_harness
def test_versus_leaves_out_what_cannot_be_compared(tmp_path):
    once = case("a", primaries_per_s_sem=None)
    stored_for_harness(tmp_path, "old", [once, case("b", input_sha256="1"), case("c")])
    failed = unmeasured("c", "cpu", "failed") | {"engine": "shower-sim"}
    failed |= {"navigator": "solids", "precision": "double"}
    stored_for_harness(tmp_path, "new", [once, case("b", input_sha256="2"), failed])
    found = versus(tmp_path, "old", "new")
    assert (found["geometric_mean"], found["interval"]) == (1, None)
    assert [each["reason"] for each in found["left_out"]] == ["with other inputs", "failed in B"]
    for refused in (["old", "new", "--filter=b"], ["old", "absent"], ["old", "."]):
        programs.run(tmp_path, "showerbench", "versus", *refused, status=2)
