"""One check's measurements, with the engine's curves and Geant4's."""

import itertools

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.measured import Check, Curve, Measured

_COLOURS = {
    "reference": style.mode_mark("gpu").colour,
    "engine": style.mode_mark("cpu").colour,
    "geant4": style.mode_mark("g4").colour,
}
_MARKERS = "osD^v"
_LINES = ("-", "--", ":", "-.")
_CATEGORY_WIDTH = 0.5  # That the curves share.
_LONGEST_NAME = 24
_MOST_LEVEL_NAMES = 10


@style.paper_style()
def measured_figure(measured: Measured, check: Check) -> Figure:
    """Measurements are marks and simulations are lines, except over categories."""
    figure = Figure(figsize=(style.WIDTH, 3.8), layout="constrained")
    axes = figure.subplots()
    sources = {"reference": check.reference, "engine": "Engine", "geant4": "Geant4"}
    counters = {source: itertools.count() for source in sources}
    handles = [
        _draw_curve(axes, check, index, next(counters[curve.source]))
        for index, curve in enumerate(check.curves)
    ]
    names = [": ".join(filter(None, (sources[each.source], each.name))) for each in check.curves]
    _draw_axes(axes, check)
    axes.set_title(labels.one_line(f"{check.name}: {check.status}"), loc="right", fontweight="bold")
    axes.set_title(labels.one_line(f"{measured.label}, list {measured.list}"), loc="left")
    layout.draw_legend(figure, handles, names)
    errors = "A simulation's error bars are one standard error."
    layout.draw_footnote(figure, f"{check.description}. {errors} {check.credit}".strip(". ") + ".")
    return figure


def _draw_curve(axes: Axes, check: Check, index: int, within_source: int) -> Artist:
    curve: Curve = check.curves[index]
    is_reference = curve.source == "reference"
    is_marked = is_reference or bool(check.categories)
    x = np.array(curve.x)
    if check.categories:
        x = x + _CATEGORY_WIDTH * ((index + 0.5) / len(check.curves) - 0.5)
    (line,) = axes.plot(
        x,
        curve.y,
        color=_COLOURS[curve.source],
        linestyle="none" if is_marked else _LINES[within_source % len(_LINES)],
        linewidth=0.9,
        marker=_MARKERS[within_source % len(_MARKERS)] if is_marked else "none",
        markersize=4,
        markerfacecolor="none" if is_reference else None,
    )
    axes.errorbar(x, curve.y, curve.error, color=_COLOURS[curve.source], lw=0.7, ls="none")
    return line


def _draw_axes(axes: Axes, check: Check) -> None:
    axes.grid(axis="y")
    axes.set_xlabel(labels.one_line(check.x_label))
    axes.set_ylabel(labels.one_line(check.y_label))
    axes.ticklabel_format(axis="y", useOffset=False)
    if check.categories:
        names = [labels.shortened(name, _LONGEST_NAME) for name in check.categories]
        if len(names) > _MOST_LEVEL_NAMES:
            axes.set_xticks(range(len(names)), names, rotation=35, ha="right")
        else:
            axes.set_xticks(range(len(names)), names)
        axes.set_xlim(-0.5, len(names) - 0.5)
    elif check.logarithmic:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: labels.tick(value)))
    else:
        axes.set_xlim(left=0)
        axes.set_ylim(bottom=0)
