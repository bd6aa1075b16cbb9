"""A dot chart on a log axis: a panel for each run, a row for each problem, a lane for each mode.

Dots, because the length of a bar on a log axis depends on where the axis starts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.quantities import Gap, Measurement, Readings

ERROR_BAR_NOTE = "Error bars, often smaller than the marks, are one standard error of the mean."

_MOST_COLUMNS = 3
_LANE_HEIGHT = 0.105  # Inches.
_LANES_FILL = 0.9  # Of a row's height.
_MARKER_SIZE = 3.6  # Points.
_LAST_NUMBER_ON_RIGHT = 0.68  # Of a panel's width: past this, a number fits only on the left.


@dataclass(frozen=True)
class Panel:
    heading: layout.Heading
    readings: Readings


def dot_chart(panels: Sequence[Panel], label: str, reference: float | None = None) -> Figure:
    """All panels share one scale. A line is drawn at the reference value."""
    rows = sorted({row for panel in panels for row, _ in panel.readings})
    modes = labels.in_mode_order(mode for panel in panels for _, mode in panel.readings)
    columns = math.ceil(len(panels) / math.ceil(len(panels) / _MOST_COLUMNS))
    row_height = max(0.24, _LANE_HEIGHT * len(modes) / _LANES_FILL)
    headings = [panel.heading for panel in panels]
    figure, all_axes = layout.make_panels(headings, rows, columns, row_height, label)
    limits = _limits(panels, reference)
    for axes, panel in zip(all_axes, panels, strict=True):
        _draw_scale(axes, limits, columns)
        if reference is not None:
            axes.axvline(reference, color=style.MUTED, linewidth=0.7, linestyle="--", zorder=1)
        for y, row in enumerate(rows):
            _draw_row(axes, y, {mode: panel.readings.get((row, mode)) for mode in modes})
    layout.draw_legend(figure, [_legend_handle(mode) for mode in modes], modes)
    return figure


def _limits(panels: Sequence[Panel], reference: float | None) -> tuple[float, float]:
    values = [] if reference is None else [reference]
    for panel in panels:
        for reading in panel.readings.values():
            if isinstance(reading, Measurement):
                sem = reading.sem or 0
                # An error bar that reaches zero has no end on a log axis: it runs off the panel.
                values += [max(reading.value - sem, reading.value / 10), reading.value + sem]
    low, high = min(values, default=1), max(values, default=10)
    margin = max(1.3, (high / low) ** 0.06, math.sqrt(10 * low / high))  # A decade at least.
    return low / margin, high * margin


def _draw_scale(axes: Axes, limits: tuple[float, float], columns: int) -> None:
    axes.set_xscale("log")
    axes.set_xlim(limits)
    roomy = math.log10(limits[1] / limits[0]) * columns <= 4.2
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if roomy else (1,), numticks=30))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value)))
    axes.xaxis.set_minor_locator(LogLocator(subs=range(2, 10), numticks=30))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="x")


def _tick(value: float) -> str:
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{prefix}"
    return f"{value:g}"


def _draw_row(axes: Axes, y: int, lanes: dict[str, Measurement | Gap | None]) -> None:
    if not any(lanes.values()):
        layout.draw_gap(axes, y, "not run")
        return
    pitch = _LANES_FILL / len(lanes)
    lane_y = {mode: y + pitch * (index - (len(lanes) - 1) / 2) for index, mode in enumerate(lanes)}
    for mode, reading in lanes.items():
        if isinstance(reading, Measurement):
            _draw_dot(axes, lane_y[mode], mode, reading)
    # Neighbouring lanes that are empty for one reason share one mark.
    for gap, group in groupby(lanes, key=lanes.get):
        if isinstance(gap, Gap):
            modes = list(group)
            separator = " " if len(modes) == 1 else "\n"
            which = "" if len(modes) == len(lanes) else f"{', '.join(modes)}:{separator}"
            middle = (lane_y[modes[0]] + lane_y[modes[-1]]) / 2
            layout.draw_gap(axes, middle, which + labels.one_line(gap.reason))


def _draw_dot(axes: Axes, y: float, mode: str, reading: Measurement) -> None:
    mark = style.mode_mark(mode)
    axes.errorbar(
        reading.value,
        y,
        xerr=reading.sem,
        color=mark.colour,
        marker=mark.marker,
        markersize=_MARKER_SIZE,
        markeredgewidth=0.6,
        elinewidth=0.8,
    )
    low, high = axes.get_xlim()
    across = math.log(reading.value / low) / math.log(high / low)
    side = 1 if across < _LAST_NUMBER_ON_RIGHT else -1
    bar_end = max(reading.value + side * (reading.sem or 0), reading.value / 10)
    axes.annotate(
        labels.number(reading.value) + reading.note,
        xy=(bar_end, y),
        xytext=(4.5 * side, 0),
        textcoords="offset points",
        horizontalalignment="left" if side > 0 else "right",
        verticalalignment="center_baseline",
        fontsize=style.SMALL_FONT,
        in_layout=False,
    )


def _legend_handle(mode: str) -> Line2D:
    mark = style.mode_mark(mode)
    return Line2D([], [], color=mark.colour, marker=mark.marker, markersize=5, linestyle="none")
