"""A dot chart on a log axis: a panel for each run, a row for each problem, a lane for each mode.

Dots, because the length of a bar on a log axis depends on where the axis starts. Cases that differ
only in engine, navigator or precision share a lane, and differ in how their dots are filled.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.figures.variants import Variant, variants_of
from showerbench_plot.quantities import Gap, Measurement, Reading, Readings
from showerbench_plot.summary import Case, Run

_MOST_COLUMNS = 3
_MOST_GAPS_NAMED = 3
_LANE_HEIGHT = 0.105  # Inches.
_LANES_FILL = 0.9  # Of a row's height.
_MARKER_SIZE = 3.6  # Points.
_PANELS_WIDTH = 4.9  # Inches that long row labels leave for the panels of one tier.
_DIGIT_WIDTH = 0.055  # Inches.

Lane = list[tuple[Variant, Reading]]


@dataclass(frozen=True)
class Panel:
    heading: layout.Heading
    lanes: dict[tuple[str, str], Lane]  # By row and mode.

    @property
    def modes(self) -> list[str]:
        return labels.in_mode_order(mode for _, mode in self.lanes)


def make_panel(
    run: Run,
    runs: Sequence[Run],
    hardware: Sequence[str],
    cases: Sequence[Case],
    readings: Readings,
) -> Panel:
    variants, key = variants_of(cases)
    lanes: dict[tuple[str, str], Lane] = {}
    for case in sorted(cases, key=lambda case: variants[case.key].name):
        variant = variants[case.key]
        lanes.setdefault((variant.row, case.mode), []).append((variant, readings[case.key]))
    details = [labels.engines(run, cases), *key, *hardware, *labels.division(cases)]
    return Panel(layout.Heading(labels.run_title(run, runs), details), lanes)


def footnote(panels: Sequence[Panel]) -> str:
    """Explains the error bars, shared lanes, and each gap that shares its lane with a number."""
    gaps = [gap for panel in panels for gap in _hidden_gaps(panel)]
    lanes = [lane for panel in panels for lane in panel.lanes.values()]
    note = "There are no error bars, since no case was repeated."
    if any(each.sem is not None for lane in lanes for each in _measurements(lane)):
        note = "Error bars, often smaller than the marks, are one standard error of the mean."
    if any(len(lane) > 1 for lane in lanes):
        note += " Numbers parted by a bar are in the order of the marks in the panel's heading."
    return " ".join([note, *(f"† {gap}" for gap in gaps)])


def _hidden_gaps(panel: Panel) -> list[str]:
    """A variant that is absent from many lanes for one reason gets one sentence."""
    places: dict[str, list[str]] = {}
    for (row, mode), lane in panel.lanes.items():
        for variant, reading in lane:
            if isinstance(reading, Gap) and _measurements(lane):
                places.setdefault(f"{variant.name}: {reading.reason}", []).append(f"{row}, {mode}")
    return [
        f"{panel.heading.name}, {place}, {gap}."
        for gap, named in places.items()
        for place in (named if len(named) <= _MOST_GAPS_NAMED else [f"in {len(named)} places"])
    ]


def dot_chart(panels: Sequence[Panel], label: str, reference: float | None = None) -> Figure:
    """All panels share one scale. A line is drawn at the reference value."""
    rows = sorted({row for panel in panels for row, _ in panel.lanes})
    modes = labels.in_mode_order(mode for panel in panels for mode in panel.modes)
    columns = math.ceil(len(panels) / math.ceil(len(panels) / _MOST_COLUMNS))
    most_lanes = max(len(panel.modes) for panel in panels)
    row_height = max(0.24, _LANE_HEIGHT * most_lanes / _LANES_FILL)
    headings = [panel.heading for panel in panels]
    figure, all_axes = layout.make_panels(headings, rows, columns, row_height, label)
    limits = _limits(panels, reference)
    for axes, panel in zip(all_axes, panels, strict=True):
        _draw_scale(axes, limits, columns)
        if reference is not None:
            axes.axvline(reference, color=style.MUTED, linewidth=0.7, linestyle="--", zorder=1)
        for y, row in enumerate(rows):
            lanes = {mode: panel.lanes.get((row, mode), []) for mode in panel.modes}
            _draw_row(axes, y, lanes, _LANES_FILL / most_lanes, _PANELS_WIDTH / columns)
    layout.draw_legend(figure, [_legend_handle(mode) for mode in modes], modes)
    return figure


def _limits(panels: Sequence[Panel], reference: float | None) -> tuple[float, float]:
    values = [] if reference is None else [reference]
    for panel in panels:
        for _, reading in chain(*panel.lanes.values()):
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
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: labels.tick(value)))
    axes.xaxis.set_minor_locator(LogLocator(subs=range(2, 10), numticks=30))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="x")


def _draw_row(axes: Axes, y: int, lanes: dict[str, Lane], pitch: float, width: float) -> None:
    if not any(lanes.values()):
        layout.draw_gap(axes, y, "not run")
        return
    lane_y = {mode: y + pitch * (index - (len(lanes) - 1) / 2) for index, mode in enumerate(lanes)}
    gaps = {}
    for mode, lane in lanes.items():
        if _measurements(lane):
            _draw_numbers(axes, lane_y[mode], lane, width)
        reasons = []
        for variant, reading in lane:
            if isinstance(reading, Measurement):
                _draw_dot(axes, lane_y[mode], mode, variant, reading)
            else:
                reasons.append(labels.one_line(f"{variant.name} {reading.reason}".strip()))
        gaps[mode] = "" if _measurements(lane) else ", ".join(reasons)
    # Neighbouring lanes that are empty for one reason share one mark.
    for reason, group in groupby(gaps, key=gaps.__getitem__):
        if reason:
            modes = list(group)
            separator = " " if len(modes) == 1 else "\n"
            which = "" if len(modes) == len(lanes) else f"{', '.join(modes)}:{separator}"
            middle = (lane_y[modes[0]] + lane_y[modes[-1]]) / 2
            layout.draw_gap(axes, middle, which + reason)


def _draw_dot(axes: Axes, y: float, mode: str, variant: Variant, reading: Measurement) -> None:
    mark = style.mode_mark(mode)
    axes.errorbar(
        reading.value,
        y,
        xerr=reading.sem,
        color=mark.colour,
        marker=mark.marker,
        fillstyle=variant.fill,
        markersize=_MARKER_SIZE,
        markeredgewidth=0.6,
        elinewidth=0.8,
    )


def _measurements(lane: Lane) -> list[Measurement]:
    return [reading for _, reading in lane if isinstance(reading, Measurement)]


def _draw_numbers(axes: Axes, y: float, lane: Lane, width: float) -> None:
    """Writes a lane's numbers right of its dots or, if there is too little room, left of them."""
    readings = _measurements(lane)
    text = " | ".join(
        labels.number(each.value) + each.note if isinstance(each, Measurement) else "†"
        for _, each in lane
    )
    left = min(max(each.value - (each.sem or 0), each.value / 10) for each in readings)
    right = max(each.value + (each.sem or 0) for each in readings)
    low, high = axes.get_xlim()
    scale = width / math.log(high / low)
    room_left, room_right = scale * math.log(left / low), scale * math.log(high / right)
    on_right = room_right >= min(room_left, _DIGIT_WIDTH * (len(text) + 2))
    axes.annotate(
        text,
        xy=(right if on_right else left, y),
        xytext=(4.5 if on_right else -4.5, 0),
        textcoords="offset points",
        horizontalalignment="left" if on_right else "right",
        verticalalignment="center_baseline",
        fontsize=style.SMALL_FONT,
        in_layout=False,
    )


def _legend_handle(mode: str) -> Line2D:
    mark = style.mode_mark(mode)
    return Line2D([], [], color=mark.colour, marker=mark.marker, markersize=5, linestyle="none")
