"""A grid of problems by systems: each one's rate over that of one system, in each mode."""

import math
from collections.abc import Mapping, Sequence

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.figures.systems import describe_run, lane_title, unusual_entries
from showerbench_plot.quantities import Gap, Measurement, Reading
from showerbench_plot.systems import Systems, geometric_mean

_ROW_HEIGHT = 0.19  # Inches.
_MOST_CELLS = 10  # Across all the panels of one tier.
_CHARACTERS = 75  # Likewise.
_LEAST_SPAN = math.log(2)  # A ratio near 1 stays pale, even if there is no other.
_DASH = "\N{EN DASH}"


@style.paper_style()
def ratios_figure(systems: Systems) -> Figure:
    present = {entry.title for entry in systems.entries}
    others = [title for title in systems.runs if title in present and title != systems.over]
    if systems.over not in present:
        return layout.notice_figure("No ratio to show", [f"{systems.over} shares no problem."])
    readings = {
        (entry.case.lane, entry.title, entry.case.problem): systems.read(entry, "ratio")
        for entry in systems.entries
    }
    values = [each.value for each in readings.values() if isinstance(each, Measurement)]
    span = max([_LEAST_SPAN, *(abs(math.log(value)) for value in values)])
    columns = max(1, min(len(systems.lanes), _MOST_CELLS // len(others)))
    characters = _CHARACTERS // (columns * len(others))
    headings = [layout.Heading(lane_title(lane), []) for lane in systems.lanes]
    rows = [*systems.problems, "geometric mean"]
    figure, all_axes = layout.make_panels(
        headings, [rows] * len(headings), columns, _ROW_HEIGHT, ""
    )
    for axes, lane in zip(all_axes, systems.lanes, strict=True):
        for x, title in enumerate(others):
            own = [readings.get((lane, title, problem), Gap("")) for problem in systems.problems]
            for y, reading in enumerate([*own, _mean(own)]):
                _draw_cell(axes, x, y, reading, span, characters)
        axes.axhline(len(rows) - 1.5, color="black", linewidth=0.6)
        axes.set_xlim(-0.5, len(others) - 0.5)
        names = ["\n".join(layout.wrap(title, characters)) for title in others]
        axes.set_xticks(range(len(others)), names)
        axes.tick_params(axis="x", length=0)
    figure.suptitle(
        labels.one_line(f"Rate of one task, over that of {labels.shortened(systems.over, 50)}"),
        fontweight="bold",
    )
    figure.set_figheight(figure.get_figheight() + 0.1)
    layout.draw_footnote(figure, *_notes(systems, others, readings))
    return figure


def _mean(readings: Sequence[Reading]) -> Reading:
    values = [each.value for each in readings if isinstance(each, Measurement)]
    return Measurement(geometric_mean(values), None) if values else Gap("")


def _draw_cell(axes: Axes, x: int, y: int, reading: Reading, span: float, characters: int) -> None:
    if isinstance(reading, Measurement):
        strength = math.log(reading.value) / span
        colour = colormaps["RdBu"](0.5 + 0.42 * strength)
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=colour, edgecolor="white"))
        text, ink = labels.number(reading.value), "white" if abs(strength) > 0.65 else "black"
    else:
        text, ink = labels.shortened(reading.reason, characters + 1) or _DASH, style.MUTED
    size = 7 if isinstance(reading, Measurement) else 5.5
    axes.text(x, y, text, ha="center", va="center_baseline", fontsize=size, color=ink)


def _notes(
    systems: Systems, others: Sequence[str], readings: Mapping[tuple[str, str, str], Reading]
) -> list[str]:
    notes = ["Blue is faster, and red slower. Each mean is of the ratios above it."]
    notes += [f"{describe_run(systems, title)}." for title in (systems.over, *others)]
    unusual = unusual_entries(systems)
    places: dict[str, set[str]] = {}
    for entry in (entry for entry in systems.entries if id(entry) in unusual):
        lane, problem = entry.case.lane, entry.case.problem
        if any(isinstance(readings.get((lane, title, problem)), Measurement) for title in others):
            places.setdefault(unusual[id(entry)], set()).add(problem)
    notes += [f"In {', '.join(sorted(where))}: {what}." for what, where in sorted(places.items())]
    return notes
