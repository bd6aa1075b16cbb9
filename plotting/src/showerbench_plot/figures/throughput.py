"""Throughput by problem, system and mode."""

from collections.abc import Callable, Sequence

from matplotlib.figure import Figure

from showerbench_plot import labels
from showerbench_plot.figures import dots, layout, style
from showerbench_plot.quantities import throughput_readings
from showerbench_plot.summary import SHOWER, Case, Run


@style.paper_style()
def throughput_figure(runs: Sequence[Run], primary: str = SHOWER) -> Figure:
    """Of the cases whose primaries are showers or, given "photon", photons."""
    return _figure(runs, [run.counting(primary) for run in runs], labels.hardware, f"{primary}s")


@style.paper_style()
def benchmarks_figure(runs: Sequence[Run]) -> Figure:
    """The cases of Google Benchmark programs, which count iterations."""
    return _figure(runs, [run.benchmarks for run in runs], _processor, "iterations")


def _processor(run: Run) -> list[str]:
    return [run.system.cpu.model or ""]


def _figure(
    runs: Sequence[Run],
    cases_by_run: Sequence[Sequence[Case]],
    hardware: Callable[[Run], list[str]],
    unit: str,
) -> Figure:
    panels = [
        dots.make_panel(run, runs, hardware(run), cases, throughput_readings(cases))
        for run, cases in zip(runs, cases_by_run, strict=True)
        if cases
    ]
    if not panels:
        return layout.notice_figure("No throughput to show", [f"No case counts {unit}."])
    figure = dots.dot_chart(panels, f"Throughput ({unit}/s)")
    layout.draw_footnote(figure, dots.footnote(panels))
    return figure
