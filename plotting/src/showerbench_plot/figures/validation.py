"""One problem in the engine and in Geant4, with their ratios and the limits on those."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.validation import Comparison, Finding, Validation

# Inches.
_PANEL_HEIGHT = 1.7
_RATIO_HEIGHT = 1.1
_NAMES_HEIGHT = 0.7

_MOST_NAMED = 24
_MOST_PROFILES = 8
_LONGEST_NAME = 24
_LOG_SPAN = 10  # Deposits that differ by more go on a log scale.
_WIDEST_RATIO = 0.15  # Beyond it a ratio that agrees is mostly noise.

_GEANT4 = style.mode_mark("g4").colour
_ENGINE = style.mode_mark("cpu").colour
_BAD = style.mode_mark("gpu").colour
_BAND = "#DDDDDD"


@dataclass(frozen=True)
class _Panel:
    title: str
    points: Sequence[Comparison]
    layers: Sequence[int] | None = None  # The points' places, in a profile.


@style.paper_style()
def validation_figure(validation: Validation, finding: Finding) -> Figure:
    """A panel for each profile, and one for the other deposits. Each has its ratios below it."""
    panels = _panels(finding.comparisons)
    title = f"{finding.name}: {finding.status}"
    if not panels:
        return layout.notice_figure(title, ["No deposit was compared."])
    heights = [_PANEL_HEIGHT, _RATIO_HEIGHT] * len(panels)
    figure = Figure(figsize=(style.WIDTH, sum(heights) + _NAMES_HEIGHT + 0.5), layout="constrained")
    rows = figure.subplots(len(heights), height_ratios=heights)
    for panel, above, below in zip(panels, rows[::2], rows[1::2], strict=True):
        below.sharex(above)
        above.tick_params(labelbottom=False)
        _draw_deposits(above, panel)
        _draw_ratios(below, panel)
    rows[0].set_title(labels.one_line(title), loc="right", fontweight="bold")
    names = ["Geant4", validation.label, "Tolerance", "Disagrees"]
    layout.draw_legend(figure, _legend_handles(), names)
    description = f"{finding.description}. " if finding.description else ""
    layout.draw_footnote(figure, f"{description}Error bars are one standard error.")
    return figure


def _panels(comparisons: Sequence[Comparison]) -> list[_Panel]:
    profiles: dict[str, list[Comparison]] = {}
    for each in comparisons:
        if each.profile:
            profiles.setdefault(each.profile, []).append(each)
    panels = [_Panel(glob, points, _layers(points)) for glob, points in profiles.items()]
    del panels[_MOST_PROFILES:]
    kinds = ("total", "escaped", "material", "volume")
    others = [each for each in comparisons if each.quantity in kinds]
    others.sort(key=lambda each: (each.agrees, each.quantity == "volume", -each.geant4.mean))
    shown = sorted(others[:_MOST_NAMED], key=lambda each: kinds.index(each.quantity))
    return [*panels, _Panel("Totals, materials and volumes", shown)] if shown else panels


def _layers(points: Sequence[Comparison]) -> list[int]:
    """The last number in each name, if those rise; or else the order."""
    numbers = [re.findall(r"[0-9]{1,9}", each.name or "") for each in points]
    last = [int(found[-1]) for found in numbers if found]
    return last if len(last) == len(points) and last == sorted(set(last)) else [*range(len(points))]


def _places(panel: _Panel) -> Sequence[int]:
    return panel.layers or range(len(panel.points))


def _draw_deposits(axes: Axes, panel: _Panel) -> None:
    places = _places(panel)
    geant4 = [each.geant4.mean for each in panel.points]
    errors = [each.geant4.sem for each in panel.points]
    reach = 0.5 if panel.layers else 0.3
    axes.errorbar(places, geant4, errors, reach, color=_GEANT4, linewidth=0.7, linestyle="none")
    engine = [each.engine for each in panel.points]
    _draw_dots(axes, places, [each.mean for each in engine], [each.sem for each in engine], _ENGINE)
    positive = [mean for mean in geant4 if mean > 0]
    typical = np.median if panel.layers else np.min
    if positive and max(positive) > _LOG_SPAN * typical(positive):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: labels.tick(value)))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=0)
    axes.grid(axis="y")
    axes.set_title(labels.shortened(panel.title, 2 * _LONGEST_NAME), loc="left")
    axes.set_ylabel("Gy per primary" if panel.points[0].quantity == "dose" else "MeV per primary")


def _draw_ratios(axes: Axes, panel: _Panel) -> None:
    places = np.array(_places(panel))
    below = np.array([each.geant4.mean or np.nan for each in panel.points])
    ratio = np.array([each.engine.mean for each in panel.points]) / below
    error = np.array([each.error for each in panel.points]) / below
    band = np.minimum(np.array([each.tolerance for each in panel.points]) / below, 1)
    bad = np.array([not each.agrees for each in panel.points])
    axes.bar(places, 2 * band, width=1, bottom=1 - band, color=_BAND, linewidth=0)
    axes.axhline(1, color=_GEANT4, linewidth=0.7)
    for chosen, colour in ((~bad, _ENGINE), (bad, _BAD)):
        _draw_dots(axes, places[chosen], ratio[chosen], error[chosen], colour)
    reach = np.nan_to_num(np.abs(ratio - 1) + error)
    shown = np.where(bad, np.minimum(reach, 1), np.minimum(reach, _WIDEST_RATIO))
    half = 1.1 * max(shown.max(), 0.025)
    axes.set_ylim(1 - half, 1 + half)
    axes.set_xlim(places[0] - 0.5, places[-1] + 0.5)
    axes.set_ylabel("Over Geant4")
    if panel.layers:
        axes.set_xlabel("Layer")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    else:
        names = [
            labels.shortened(each.name or each.quantity, _LONGEST_NAME) for each in panel.points
        ]
        axes.set_xticks(places, names, rotation=35, ha="right", rotation_mode="anchor")


def _draw_dots(axes: Axes, x: ArrayLike, y: ArrayLike, error: ArrayLike, colour: str) -> None:
    marker = "s" if colour == _BAD else "o"
    axes.errorbar(x, y, error, color=colour, marker=marker, ms=2.5, linewidth=0.7, ls="none")


def _legend_handles() -> list[Artist]:
    return [
        Line2D([], [], color=_GEANT4, linewidth=0.7),
        Line2D([], [], color=_ENGINE, marker="o", markersize=4, linestyle="none"),
        Patch(color=_BAND),
        Line2D([], [], color=_BAD, marker="s", markersize=4, linestyle="none"),
    ]
