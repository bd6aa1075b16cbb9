"""A dot chart on a log axis: panels, a row for each problem, and in it a lane for each mode or run.

Dots, because the length of a bar on a log axis depends on where the axis starts. Cases that differ
only in engine, navigator or precision share a lane, and differ in how their dots are filled.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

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
_MOST_TICKS = 16  # With numbers, across all the panels of one tier.
_MOST_GAPS_NAMED = 3
_LANE_HEIGHT = 0.105  # Inches.
_LANES_FILL = 0.9  # Of a row's height.
_MARKER_SIZE = 3.6  # Points.
_PANEL_GAP = 0.12  # Inches.
_PANELS_WIDTH = 4.9  # Inches that long row labels leave for the panels of one tier.
_DIGIT_WIDTH = 0.057  # Inches.

Lane = list[tuple[Variant, Reading]]


@dataclass(frozen=True)
class Panel:
    heading: layout.Heading
    lanes: dict[tuple[str, str], Lane]  # By row and the lane's name.
    marks: Mapping[str, style.Mark]  # By the lane's name, from the top of a row.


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
    marks = {mode: style.mode_mark(mode) for mode in labels.modes_of(cases)}
    return Panel(layout.Heading(labels.run_title(run, runs), details), lanes, marks)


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


def dot_chart(
    panels: Sequence[Panel],
    label: str,
    reference: float | None = None,
    legend: Mapping[str, str] | None = None,
) -> Figure:
    """All panels share one scale, with a line at the reference. `legend` describes each lane."""
    marks = {name: mark for panel in panels for name, mark in panel.marks.items()}
    legend = legend or {mode: mode for mode in labels.in_mode_order(marks)}
    lanes = [lane for panel in panels for lane in panel.lanes.values() if _measurements(lane)]
    columns = _columns(len(panels), max(map(_numbers_width, lanes), default=0))
    most_lanes = max(len(panel.marks) for panel in panels)
    row_height = max(0.24, _LANE_HEIGHT * most_lanes / _LANES_FILL)
    headings = [panel.heading for panel in panels]
    tiers = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    rows = [sorted({row for panel in tier for row, _ in panel.lanes}) for tier in tiers]
    figure, all_axes = layout.make_panels(headings, rows, columns, row_height, label)
    limits = _limits(lanes, reference, _panel_width(columns))
    for index, (axes, panel) in enumerate(zip(all_axes, panels, strict=True)):
        _draw_scale(axes, limits, columns)
        if reference is not None:
            axes.axvline(reference, color=style.MUTED, linewidth=0.7, linestyle="--", zorder=1)
        for y, row in enumerate(rows[index // columns]):
            own = {name: panel.lanes.get((row, name), []) for name in panel.marks}
            _draw_row(axes, y, own, marks, _LANES_FILL / most_lanes, _panel_width(columns))
    handles = [_legend_handle(marks[name]) for name in legend]
    layout.draw_legend(figure, handles, list(legend.values()))
    return figure


def _panel_width(columns: int) -> float:
    return (_PANELS_WIDTH - _PANEL_GAP * (columns - 1)) / columns


def _columns(panels: int, numbers_width: float) -> int:
    """As many as leave half of a panel to the dots, with about as many panels in each tier."""
    fitting = [n for n in range(1, _MOST_COLUMNS + 1) if _panel_width(n) >= 2 * numbers_width]
    return math.ceil(panels / math.ceil(panels / max(fitting, default=1)))


def _limits(lanes: Sequence[Lane], reference: float | None, width: float) -> tuple[float, float]:
    """They leave room for each lane's numbers, to the right of its dots."""
    values = [end for lane in lanes for end in _ends(lane)] + ([reference] if reference else [])
    low, high = min(values, default=1), max(values, default=10)
    margin = max(1.3, (high / low) ** 0.06, math.sqrt(10 * low / high))  # A decade at least.
    low, high = low / margin, high * margin
    for lane in lanes:
        share = max(0.2, 1 - _numbers_width(lane) / width)
        high = max(high, low * (_ends(lane)[1] / low) ** (1 / share))
    return low, high


def _ends(lane: Lane) -> tuple[float, float]:
    """An error bar that reaches zero has no end on a log axis: it runs off the panel."""
    readings = _measurements(lane)
    left = min(max(each.value - (each.sem or 0), each.value / 10) for each in readings)
    return left, max(each.value + (each.sem or 0) for each in readings)


def _draw_scale(axes: Axes, limits: tuple[float, float], columns: int) -> None:
    axes.set_xscale("log")
    axes.set_xlim(limits)
    decades = math.log10(limits[1] / limits[0]) * columns
    axes.xaxis.set_major_locator(
        LogLocator(subs=(1, 2, 5) if decades <= 4.2 else (1,), numticks=30)
    )
    step = math.ceil(decades / _MOST_TICKS)

    def name(value: float, _: int) -> str:
        return labels.tick(value) if round(math.log10(value)) % step == 0 else ""

    axes.xaxis.set_major_formatter(FuncFormatter(name))
    axes.xaxis.set_minor_locator(LogLocator(subs=range(2, 10), numticks=30))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="x")


def _draw_row(
    axes: Axes,
    y: int,
    lanes: dict[str, Lane],
    marks: Mapping[str, style.Mark],
    pitch: float,
    width: float,
) -> None:
    if not any(lanes.values()):
        layout.draw_gap(axes, y, "not run")
        return
    lane_y = {mode: y + pitch * (index - (len(lanes) - 1) / 2) for index, mode in enumerate(lanes)}
    gaps = {}
    for mode, lane in lanes.items():
        if _measurements(lane):
            _draw_numbers(axes, lane_y[mode], lane)
        reasons = []
        for variant, reading in lane:
            if isinstance(reading, Measurement):
                _draw_dot(axes, lane_y[mode], marks[mode], variant, reading)
            else:
                reasons.append(labels.one_line(f"{variant.name} {reading.reason}".strip()))
        gaps[mode] = "" if _measurements(lane) else ", ".join(reasons)
    # Neighbouring lanes that are empty for one reason share one mark.
    for reason, group in groupby(gaps, key=gaps.__getitem__):
        if reason:
            modes = list(group)
            separator = " " if len(modes) == 1 else "\n"
            room = int(width / _DIGIT_WIDTH) - 2 - (len(reason) if len(modes) == 1 else 0)
            names = labels.shortened(", ".join(modes), max(room, 6))
            which = "" if len(modes) == len(lanes) else f"{names}:{separator}"
            middle = (lane_y[modes[0]] + lane_y[modes[-1]]) / 2
            layout.draw_gap(axes, middle, which + reason)


def _draw_dot(
    axes: Axes, y: float, mark: style.Mark, variant: Variant, reading: Measurement
) -> None:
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


def _numbers(lane: Lane) -> str:
    return " | ".join(
        labels.number(each.value) + each.note if isinstance(each, Measurement) else "†"
        for _, each in lane
    )


def _numbers_width(lane: Lane) -> float:
    text = _numbers(lane)
    narrow = sum(letter in " ,.|()" for letter in text)
    return _DIGIT_WIDTH * (len(text) - 0.4 * narrow + 2)


def _draw_numbers(axes: Axes, y: float, lane: Lane) -> None:
    axes.annotate(
        _numbers(lane),
        xy=(_ends(lane)[1], y),
        xytext=(4.5, 0),
        textcoords="offset points",
        verticalalignment="center_baseline",
        fontsize=style.SMALL_FONT,
        in_layout=False,
    )


def _legend_handle(mark: style.Mark) -> Line2D:
    return Line2D([], [], color=mark.colour, marker=mark.marker, markersize=5, linestyle="none")
