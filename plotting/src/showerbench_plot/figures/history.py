"""Each case over time: a small panel for each, with its own scale, so that a few percent show."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from showerbench_plot import labels
from showerbench_plot.figures import layout, series, style
from showerbench_plot.history import History, Series, SystemHistory

# Inches. The panels are placed by hand: a layout engine takes seconds over a hundred of them.
_LEGEND_HEIGHT = 0.3
_HEADING_HEIGHT = 0.3
_FOOTNOTE_HEIGHT = 0.35
_TITLE_LINE_HEIGHT = 0.115
_TICKS_HEIGHT = 0.3
_TICKS_WIDTH = 0.45
_RIGHT_MARGIN = 0.1

_TITLE_CHARACTERS = 112  # Across all the panels of one tier.
_FOOTNOTE = (
    "Runs are evenly spaced, and each panel has its own scale. Flat lines are medians between"
    f" change points.\nThe newest {series.MOST_LABELS} change points of a case are labelled"
    " with their first commit. A slowdown is a rise in time, and a fall in the line."
)


@style.paper_style()
def history_figure(history: History) -> Figure:
    systems = [system for system in history.systems if system.runs and system.cases]
    if not systems:
        return layout.notice_figure("No history to show", ["No run has a case."])
    most_cases = max(len(system.cases) for system in systems)
    columns = most_cases if most_cases <= 4 else 4 if most_cases > 9 else 3

    figure = Figure()
    places: list[tuple[Axes, float, float, float]] = []  # With the left, bottom and height.
    headings = []
    depth = _LEGEND_HEIGHT  # From the top.
    for system in systems:
        headings.append((_heading(system), depth + 0.05))
        depth += _HEADING_HEIGHT
        cases = _in_order(system.cases)
        units_differ = len({case.unit for case in cases}) > 1
        for start in range(0, len(cases), columns):
            tier = cases[start : start + columns]
            titles = [_title(case, _TITLE_CHARACTERS // columns, units_differ) for case in tier]
            label_lines = max(series.label_lines(case) for case in tier)
            height = series.panel_height(label_lines)
            depth += _TITLE_LINE_HEIGHT * max(map(len, titles)) + height
            for column, (case, title) in enumerate(zip(tier, titles, strict=True)):
                axes = figure.add_axes((0, 0, 1, 1))
                _draw_title(axes, title, _panel_width(columns))
                series.draw_series(axes, system, case, label_lines, _panel_width(columns))
                left = _TICKS_WIDTH + column * (_panel_width(columns) + _TICKS_WIDTH)
                places.append((axes, left, depth, height))
            depth += _TICKS_HEIGHT

    total = depth + _FOOTNOTE_HEIGHT
    figure.set_size_inches(style.WIDTH, total)
    for axes, left, bottom, height in places:
        width = _panel_width(columns) / style.WIDTH
        axes.set_position((left / style.WIDTH, 1 - bottom / total, width, height / total))
    for heading, top in headings:
        figure.text(0.01, 1 - top / total, heading, fontweight="bold", verticalalignment="top")
    _draw_key(figure)
    return figure


def _panel_width(columns: int) -> float:
    return (style.WIDTH - _RIGHT_MARGIN) / columns - _TICKS_WIDTH


def _heading(system: SystemHistory) -> str:
    count = len(system.runs)
    units = {case.unit for case in system.cases}
    unit = f"{units.pop()} per task" if len(units) == 1 else "rates per task"
    runs = "1 run" if count == 1 else f"{count:,} runs"
    return labels.one_line(f"{system.name}: {unit} over {runs}")


def _in_order(cases: Sequence[Series]) -> list[Series]:
    modes = labels.modes_of(cases)
    return sorted(
        cases, key=lambda case: (case.is_benchmark, case.problem, modes.index(case.mode), case.key)
    )


def _title(case: Series, width: int, with_unit: bool) -> list[str]:
    mode = [] if case.is_benchmark else [case.mode]
    details = ", ".join([*mode, *case.choices(), *([case.unit] if with_unit else [])])
    return layout.wrap(case.problem, width) + layout.wrap(details, width)


def _draw_title(axes: Axes, lines: Sequence[str], width: float) -> None:
    # It starts over the scale's numbers. With y given, matplotlib measures no tick to place it.
    left = -0.65 * _TICKS_WIDTH / width
    axes.set_title("\n".join(lines), loc="left", fontsize=style.SMALL_FONT, x=left, y=1, pad=4)


def _draw_key(figure: Figure) -> None:
    handles = [
        Line2D([], [], color=colour, linestyle=dashes, linewidth=1, label=name)
        for name, (colour, dashes) in series.CHANGE_LINES.items()
    ] + [
        Line2D([], [], color=mark.colour, marker=mark.marker, markersize=4, lw=0, label=name)
        for name, mark in (("accepted", series.ACCEPTED), ("failed", series.FAILED))
    ]
    figure.legend(
        handles=handles, loc="upper center", ncols=len(handles), fontsize=7, columnspacing=1.3
    )
    figure.text(
        0.5,
        0.08 / figure.get_figheight(),
        _FOOTNOTE,
        horizontalalignment="center",
        verticalalignment="bottom",
        fontsize=style.SMALL_FONT,
        color=style.MUTED,
    )
