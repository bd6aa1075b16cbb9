"""Runs with other engines, several navigators and divided nodes."""

import pytest

from showerbench_plot import (
    Run,
    actions_figure,
    benchmarks_figure,
    speedup_figure,
    speedup_frame,
    throughput_figure,
    throughput_frame,
    write_figures,
    write_tables,
)
from summaries import case, rows, run, summary, unmeasured, words

ORANGE = {"engine": "celer-sim", "navigator": "orange", "instances": 4}
VECGEOM = ORANGE | {"navigator": "vecgeom"}


def with_engines(cases, adapters):
    document = summary(cases, system="cluster", gpus=["Big Card"] * 4)
    document["system"]["cpu"]["model"] = "unknown"
    engines = [{"name": n, "adapter": a, "build": {"version": "0.5"}} for n, a in adapters.items()]
    return Run.model_validate(document | {"engines": engines})


@pytest.fixture
def cluster():
    cases = [
        case(**ORANGE, node_primaries_per_s=399.0),
        case(rate=120.0, **VECGEOM),
        case(mode="gpu+sync", rate=900.0, **ORANGE),
        unmeasured("slabs", "gpu+sync", "timeout") | VECGEOM,
        case(mode="g4", engine="celer-g4", navigator="geant4", instances=4, speedup=None),
    ]
    return with_engines(cases, {"celer-sim": "celer-sim", "celer-g4": "celer-g4"})


@pytest.mark.parametrize("make_figure", [throughput_figure, speedup_figure, actions_figure])
def test_a_problem_has_one_row_whatever_the_engine(cluster, make_figure):
    figure = make_figure([cluster, run([case(), case(mode="gpu+sync")])])
    assert rows(figure.axes[0]) == ["slabs"]
    assert "celer-sim 0.5" in words(figure.axes[0])
    assert "shower-sim" in words(figure.axes[-1])


def test_heading_gives_engines_and_the_hardware_of_a_task(cluster):
    text = words(throughput_figure([cluster]))
    assert "celer-g4, celer-sim 0.5" in text
    assert "1 x Big Card 16 cores of the CPU per task, of 4 on the node" in text


def test_navigators_share_a_lane_and_a_failed_one_is_explained(cluster):
    figure = throughput_figure([cluster])
    dots = [bar.lines[0] for bar in figure.axes[0].containers[:2]]
    assert [(dot.get_xdata()[0], dot.get_fillstyle()) for dot in dots] == [
        (100, "full"),
        (120, "none"),
    ]
    assert dots[0].get_ydata() == dots[1].get_ydata()
    for text in ("○ vecgeom", "100 | 120", "900 | †"):
        assert text in words(figure)
    assert "† cluster, slabs, gpu+sync, vecgeom: timeout." in words(figure)


def test_more_variants_than_fills_get_their_own_rows():
    (axes,) = throughput_figure([run([case(navigator=name) for name in "abcde"])]).axes
    assert rows(axes) == [f"slabs ({name})" for name in "abcde"]


def test_engine_with_no_cpu_mode_has_no_speedups(cluster):
    assert set(speedup_frame([cluster])["engine"]) == {"celer-sim"}


def test_tables_give_rates_per_task_and_per_node(cluster, tmp_path):
    frame = throughput_frame([cluster, run([case()])]).iloc[[0, -1]]
    columns = ["instances", "primaries_per_s", "node_primaries_per_s"]
    assert frame[columns].to_numpy().tolist() == [[4, 100, 399], [1, 100, 100]]
    write_tables([cluster], tmp_path)
    _, node = (tmp_path / "throughput.md").read_text("utf-8").split("The whole node")
    assert "| slabs (celer-sim, orange) | 399 |" in node


def test_benchmarks_are_kept_off_the_axis_of_showers(tmp_path):
    benchmark = case("Sort/size:8", rate=2e7, engine="micro", navigator="none", precision="none")
    runs = [with_engines([case(), benchmark], {"micro": "google-benchmark"})]
    (showers,), (iterations,) = throughput_figure(runs).axes, benchmarks_figure(runs).axes
    assert (rows(showers), showers.get_xlabel()) == (["slabs"], "Throughput (showers/s)")
    assert rows(iterations) == ["Sort/size:8"]
    assert iterations.get_xlabel() == "Throughput (iterations/s)"
    assert list(throughput_frame(runs)["primary"]) == ["shower", "iteration"]
    assert tmp_path / "benchmarks.svg" in write_figures(runs, tmp_path, ["svg"])
