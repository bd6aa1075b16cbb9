"""Efficiency over threads and ranks, above the time of set-up, transport and reduction."""

import math

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.figures.tuning import study_figure
from showerbench_plot.scaling import Scaling, ScalingSeries

_PART_COLOURS = {
    "set-up": style.ACTION_COLOURS[0],
    "transport": style.ACTION_COLOURS[1],
    "reduction": style.ACTION_COLOURS[8],
}


@style.paper_style()
def scaling_figure(scaling: Scaling) -> Figure:
    columns = [series for series in scaling.series if series.over != "processes"]
    gaps = list(dict.fromkeys(f"{s.over.capitalize()}: {s.message}." for s in columns if s.message))
    if not any(series.points for series in columns):
        return layout.notice_figure("No scaling to show", gaps or ["Nothing was measured."])
    footnote = (
        "Efficiency is each worker's throughput over that with the fewest. Strong scaling shares"
        " out one amount of work; in weak scaling each worker has the same. Worker time is the wall"
        " time times the workers, for each primary."
    )
    figure = study_figure(scaling, 4.3, " ".join([footnote, *gaps]))
    parts = figure.add_gridspec(2, height_ratios=[1, 14])
    key, body = figure.add_subfigure(parts[0]), figure.add_subfigure(parts[1])
    grid = body.subplots(2, len(columns), sharex="col", sharey="row", squeeze=False)
    for series, (upper, lower) in zip(columns, grid.T, strict=True):
        _draw_efficiency(upper, series)
        _draw_time(lower, series)
        if series.over == "threads" and series.kind == "strong":
            _draw_processes(upper, series, scaling)
    grid[0, 0].set_ylim(0, max(110, grid[0, 0].get_ylim()[1]))
    grid[1, 0].set_ylim(0, 1.08 * grid[1, 0].get_ylim()[1])
    grid[0, 0].set_ylabel("Efficiency (%)")
    grid[1, 0].set_ylabel("Worker time (ms)")
    entries: dict[str, Artist] = {}
    for axes in grid.flat:
        handles, names = axes.get_legend_handles_labels()
        entries |= zip(names, handles, strict=True)
    key.legend(
        entries.values(),
        entries,
        loc="center",
        ncols=len(entries),
        fontsize=7,
        handlelength=1.4,
        columnspacing=1.1,
    )
    return figure


def _draw_efficiency(axes: Axes, series: ScalingSeries) -> None:
    axes.set_title(f"{series.kind.capitalize()} scaling", fontweight="bold", fontsize=8)
    axes.axhline(100, color=style.MUTED, linewidth=0.6)
    axes.grid(axis="y")
    points = series.points
    if not points:
        status = labels.one_line(series.status if series.message else "not measured")
        axes.text(0.5, 0.5, status, transform=axes.transAxes, ha="center", color=style.MUTED)
        return
    values = [100 * (point.efficiency or math.nan) for point in points]
    errors = [
        value * (point.primaries_per_s_sem or 0) / (point.primaries_per_s or 1)
        for value, point in zip(values, points, strict=True)
    ]
    overall = [100 * (point.overall_efficiency or math.nan) for point in points]
    places = range(len(points))
    first, second = (style.source_mark(index).colour for index in range(2))
    axes.errorbar(
        places, values, errors, fmt="o-", color=first, ms=3.5, lw=1, label="transport alone"
    )
    axes.plot(places, overall, "s--", color=second, ms=3, lw=1, label="all three parts")


def _draw_processes(axes: Axes, threads: ScalingSeries, scaling: Scaling) -> None:
    if not threads.points or not scaling.threads_over_processes:
        return
    value = 100 * (threads.points[-1].efficiency or math.nan) / scaling.threads_over_processes
    place = len(threads.points) - 1
    axes.plot(place, value, "D", color="black", fillstyle="none", ms=6, label="separate processes")


def _draw_time(axes: Axes, series: ScalingSeries) -> None:
    places = range(len(series.points))
    axes.set_xticks(places, [str(point.workers) for point in series.points])
    axes.set_xlabel(labels.one_line(series.over.capitalize()))
    axes.grid(axis="y")
    if not series.points:
        return
    bottoms = [0.0] * len(places)
    for part, colour in _PART_COLOURS.items():
        heights = [
            1e3 * (point.seconds[part] or 0) * point.workers / point.primaries
            for point in series.points
        ]
        axes.bar(places, heights, 0.7, bottoms, color=colour, label=part)
        bottoms = [bottom + height for bottom, height in zip(bottoms, heights, strict=True)]
