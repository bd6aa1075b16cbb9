"""One panel of the history figure: a case's rates, below the labels of its change points."""

import math
import statistics
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import LineStyleType

from showerbench_plot import labels
from showerbench_plot.figures import style
from showerbench_plot.history import Change, RunReference, Series, SystemHistory

MOST_LABELS = 3
FAILED = style.Mark("#B3261E", "x")
ACCEPTED = style.Mark("#1A7F37", "^")
CHANGE_LINES: dict[str, tuple[str, LineStyleType]] = {
    "slower": ("#B3261E", "-"),
    "faster": ("#1A7F37", "-"),
    "physics changed": ("#882255", "-."),
    "input changed": (style.MUTED, "--"),
    "hardware changed": (style.MUTED, ":"),
}

# Inches.
_RATES_HEIGHT = 0.55
_MARKS_HEIGHT = 0.1  # Below the rates, for failed and accepted runs.
_LABEL_HEIGHT = 0.1
_LETTER_WIDTH = 0.053
_DATE_WIDTH = 0.5

_FONT = 6  # Points.
_LEAST_SPAN = 0.1  # Of the rate: a narrower scale would make noise look like change.
_MOST_DOTS = 40


def label_lines(case: Series) -> int:
    return min(MOST_LABELS, len(case.changes))


def panel_height(lines: int) -> float:
    return _MARKS_HEIGHT + _RATES_HEIGHT + _LABEL_HEIGHT * lines + 0.05


def draw_series(axes: Axes, system: SystemHistory, case: Series, lines: int, width: float) -> None:
    """Draws in a panel of that many inches' width, with room for that many labels."""
    height = panel_height(lines)
    _draw_dates(axes, system.runs, width)
    _draw_rates(axes, case, height)
    _draw_changes(axes, system, case, width, height)
    reset = {acceptance.run for acceptance in system.accepted if acceptance.covers(case)}
    accepted = [index for index, run in enumerate(system.runs) if run.name in reset]
    for name, runs, mark in (("accepted", accepted, ACCEPTED), ("failed", case.failed, FAILED)):
        if runs:
            axes.plot(
                runs,
                [_MARKS_HEIGHT / 2 / height] * len(runs),
                transform=axes.get_xaxis_transform(),
                color=mark.colour,
                marker=mark.marker,
                markersize=3.2,
                markeredgewidth=0.8,
                linestyle="none",
                label=name,
            )
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=_FONT, length=2, pad=1.5, width=0.5, colors=style.MUTED)


def _draw_dates(axes: Axes, runs: tuple[RunReference, ...], width: float) -> None:
    last = len(runs) - 1
    margin = max(0.5, 0.03 * last)
    axes.set_xlim(-margin, last + margin)
    steps = max(1, min(last, int(width / 0.9)))
    ticks = sorted({round(last * step / steps) for step in range(steps + 1)})
    times = [runs[tick].started or runs[tick].name for tick in ticks]
    dates = [time[:10] for time in times]
    if len(set(dates)) < len(dates):
        dates = [time[5:16].replace("T", " ") for time in times]
    axes.set_xticks(ticks, [""] * len(ticks))
    # The dates hang on unseen minor ticks, moved inwards where a date would stick out.
    inset = _DATE_WIDTH / 2 / width * (last + 2 * margin) - margin
    places = [min(max(tick, inset), last - inset) for tick in ticks]
    axes.xaxis.remove_overlapping_locs = False
    axes.set_xticks(places, [labels.one_line(date) for date in dates], minor=True)
    axes.tick_params(which="minor", length=0, pad=3.5, labelsize=_FONT, colors=style.MUTED)


def _draw_rates(axes: Axes, case: Series, height: float) -> None:
    rates = case.primaries_per_s
    known = [rate for rate in rates if rate]
    if not known:
        axes.set_yticks([])
        axes.text(
            0.5,
            0.5,
            "no result",
            transform=axes.transAxes,
            horizontalalignment="center",
            fontsize=style.SMALL_FONT,
            fontstyle="italic",
            color=style.MUTED,
        )
        return
    middle = (max(known) + min(known)) / 2
    span = max(1.1 * (max(known) - min(known)), _LEAST_SPAN * middle)
    low, high = middle - span / 2, middle + span / 2
    bottom = low - span * _MARKS_HEIGHT / _RATES_HEIGHT
    axes.set_ylim(bottom, bottom + span * height / _RATES_HEIGHT)
    candidates = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high)
    ticks = [tick for tick in candidates if max(low, 0) <= tick <= high]
    axes.set_yticks(ticks, [labels.tick(tick) for tick in ticks])

    few = len(rates) <= _MOST_DOTS
    axes.plot(
        [rate or math.nan for rate in rates],
        color=style.mode_mark(case.mode).colour,
        linewidth=0.7 if few else 0,
        marker="o",
        markersize=2.8 if few else 1.6 if len(rates) <= 200 else 1,
        markeredgewidth=0,
        alpha=1 if few else 0.6,
        label="rates",
    )
    if case.changes or not few:
        edges = sorted({0, len(rates), *(change.run for change in case.changes)})
        levels = [
            (statistics.median(values), start - 0.5, end - 0.5)
            for start, end in pairwise(edges)
            if (values := [rate for rate in rates[start:end] if rate])
        ]
        medians, starts, ends = zip(*levels, strict=True)
        axes.hlines(medians, starts, ends, color="#222222", linewidth=0.6, label="medians")


def _draw_changes(
    axes: Axes, system: SystemHistory, case: Series, width: float, height: float
) -> None:
    """Each label has a line of its own, and its change's stroke reaches up to it."""
    changes = sorted(case.changes, key=lambda change: change.run)
    if not changes:
        return
    labelled = changes[-MOST_LABELS:]
    heights = [0] * (len(changes) - len(labelled)) + list(range(len(labelled)))
    tops = [(_MARKS_HEIGHT + _RATES_HEIGHT + _LABEL_HEIGHT * line) / height for line in heights]
    strokes = [CHANGE_LINES.get(_kind(change), (style.MUTED, "-")) for change in changes]
    axes.vlines(
        [change.run - 0.5 for change in changes],
        0,
        tops,
        transform=axes.get_xaxis_transform(),
        colors=[colour for colour, _ in strokes],
        linestyles=[dashes for _, dashes in strokes],  # type: ignore[arg-type]
        linewidth=0.6,
        zorder=1,
        label="changes",
    )
    low, high = axes.get_xlim()
    for change, top, (colour, _) in list(zip(changes, tops, strokes, strict=True))[-MOST_LABELS:]:
        text = _label(change, system.runs[change.run])
        half = min(0.5, _LETTER_WIDTH * len(text) / width / 2)
        axes.text(
            min(max((change.run - 0.5 - low) / (high - low), half + 0.02), 1 - half),
            top,
            text,
            transform=axes.transAxes,
            horizontalalignment="center",
            verticalalignment="bottom",
            fontsize=_FONT,
            color=colour,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0},  # Hides strokes.
        )


def _kind(change: Change) -> str:
    if change.kind == "time" and change.ratio:
        return "slower" if change.ratio > 1 else "faster"
    return f"{change.kind} changed"


def _label(change: Change, run: RunReference) -> str:
    """Only a change of time has a size: one of input or hardware is not a change of speed."""
    where = labels.short_commit(run.commit)[:13] if run.commit else (run.started or run.name)[:10]
    size = f" {labels.percent(change.ratio)}" if change.kind == "time" and change.ratio else ""
    return labels.one_line(f"{where} {change.kind}{size}")
