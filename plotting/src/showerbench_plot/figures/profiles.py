"""Shower profiles, and the ratios between their sources."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.profiles import Profile

# Inches.
_PANEL_HEIGHT = 2.1
_RATIO_HEIGHT = 0.9
_NAMES_HEIGHT = 0.9

_LONGEST_NAME = 28
_RATIO_LIMITS = (0, 2)  # In the tails a ratio is mostly noise.


@style.paper_style()
def profile_figure(profiles: Sequence[Profile]) -> Figure:
    """A panel for each kind of profile. Where it has several, their ratios to the first follow."""
    groups: dict[tuple[str, str, str], list[Profile]] = {}
    for profile in profiles:
        groups.setdefault((profile.title, profile.axis, profile.per), []).append(profile)
    sources = dict.fromkeys(profile.source for profile in profiles)
    marks = {source: style.source_mark(index) for index, source in enumerate(sources)}

    heights = [[_PANEL_HEIGHT] + [_RATIO_HEIGHT] * (len(group) > 1) for group in groups.values()]
    named = sum(_is_named(group[0]) for group in groups.values())
    height = sum(map(sum, heights)) + named * _NAMES_HEIGHT + 0.3
    figure = Figure(figsize=(style.WIDTH, height), layout="constrained")
    ratios = [ratio for panel in heights for ratio in panel]
    rows = iter(figure.subplots(len(ratios), squeeze=False, height_ratios=ratios)[:, 0])
    handles: dict[str, Artist] = {}
    for group in groups.values():
        axes = next(rows)
        for profile in group:
            handles[profile.source] = _draw(axes, profile.deposits, marks[profile.source])
        axes.set_title(labels.one_line(group[0].title), loc="left", fontweight="bold")
        axes.set_ylabel(f"{group[0].unit} per {group[0].per}")
        axes.set_ylim(bottom=0)
        if len(group) > 1:
            above, axes = axes, next(rows)
            axes.sharex(above)
            above.tick_params(labelbottom=False)
            _draw_ratios(axes, group, marks)
        _label_places(axes, group[0])
    names = [labels.shortened(source, 2 * _LONGEST_NAME) for source in sources]
    layout.draw_legend(figure, [handles[source] for source in sources], names)
    return figure


def ratio_of(deposits: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """At the reference's places, for independent errors. NaN where either has no value."""
    deposits = deposits.reindex(reference.index)
    below = reference["mean"].where(reference["mean"] > 0)
    ratio = deposits["mean"] / below
    sem = np.hypot(deposits["sem"], ratio * reference["sem"]) / below
    return pd.DataFrame({"mean": ratio, "sem": sem})


def _is_named(profile: Profile) -> bool:
    return not pd.api.types.is_numeric_dtype(profile.deposits.index)


def _draw(axes: Axes, points: pd.DataFrame, mark: style.Mark, joined: bool = True) -> Artist:
    numbered = pd.api.types.is_numeric_dtype(points.index)
    axes.grid(visible=True, axis="y")
    return axes.errorbar(
        points.index if numbered else range(len(points)),
        points["mean"],
        points["sem"],
        color=mark.colour,
        marker=mark.marker,
        markersize=2.5,
        linewidth=0.7,
        linestyle="-" if numbered and joined else "none",
    ).lines[0]


def _draw_ratios(axes: Axes, group: Sequence[Profile], marks: dict[str, style.Mark]) -> None:
    reference, *others = group
    axes.axhline(1, color=marks[reference.source].colour, linewidth=0.7)
    for profile in others:
        ratio = ratio_of(profile.deposits, reference.deposits)
        _draw(axes, ratio, marks[profile.source], joined=False)
    low, high = axes.get_ylim()
    if low < _RATIO_LIMITS[0] or high > _RATIO_LIMITS[1]:
        axes.set_ylim(_RATIO_LIMITS)
    axes.set_ylabel("Ratio")


def _label_places(axes: Axes, profile: Profile) -> None:
    places = profile.deposits.index
    if _is_named(profile):
        names = [labels.shortened(name, _LONGEST_NAME) for name in places]
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
        return
    axes.set_xlabel(profile.axis)
    if pd.api.types.is_integer_dtype(places):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
