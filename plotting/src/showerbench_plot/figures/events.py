"""What each event gives: one event's hits, the resolution over energy, and crossings' spectra."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from showerbench import InputError, Tables
from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.resolution import can_fit, fit_resolution

_HEIGHT = 3.4  # Inches.
_COLOUR_RANGE = 1e4  # The largest deposit over the least that has a colour of its own.
_MOST_PARTICLES = 7


@style.paper_style()
def hits_figure(run: Tables, event: int | None = None) -> Figure:
    """One event, by default the first with a hit, seen along each axis."""
    hits, events = run.hits, run.events["event"]
    source = labels.shortened(run.files["deposits"], 60)
    if event is None:
        if hits.empty:
            raise InputError(f"{run.files['deposits']}: no volume has a deposit")
        event = int(hits["event"].iloc[0])
    if not (events == event).any():
        raise InputError(
            f"{run.files['deposits']}: no event {event}; it has {events.min()} to {events.max()}"
        )
    hits = hits[(hits["event"] == event) & (hits["deposit"] > 0)]
    if hits.empty:
        return layout.notice_figure(f"Event {event}", [f"It left no hit in {source}."])

    figure = Figure(figsize=(style.WIDTH, _HEIGHT), layout="constrained")
    varied = [axis for axis in "zxy" if hits[axis].nunique() > 1]
    if len(varied) > 1:
        _draw_views(figure, hits, varied)
    else:
        _draw_row(figure, hits, varied[0] if varied else "z")
    count = f"{len(hits):,} hit{'s' * (len(hits) > 1)}"
    total = labels.number(hits["deposit"].sum())
    figure.suptitle(f"Event {event}: {total} MeV in {count}", fontweight="bold")
    layout.draw_footnote(figure, source)
    return figure


@style.paper_style()
def resolution_figure(curves: pd.DataFrame | Mapping[str, pd.DataFrame]) -> Figure:
    """What `resolution_frame` returns, or several of those by name, each with its fit."""
    named = {"": curves} if isinstance(curves, pd.DataFrame) else curves
    figure = Figure(figsize=(style.WIDTH, _HEIGHT), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Energy (MeV)", ylabel="Sigma / mean (%)")
    handles, names = [], []
    for index, (name, points) in enumerate(named.items()):
        mark = style.source_mark(index)
        bars = axes.errorbar(
            points["energy"],
            100 * points["resolution"],
            100 * points["error"],
            color=mark.colour,
            marker=mark.marker,
            markersize=3,
            linewidth=0.7,
            linestyle="none",
        )
        words = "one energy, so no fit"
        if can_fit(points):
            fit = fit_resolution(points)
            energies = np.geomspace(points["energy"].min(), points["energy"].max(), 200)
            axes.plot(energies, 100 * fit.at(energies), color=mark.colour, linewidth=0.7)
            words = (
                f"({100 * fit.stochastic:.2f} ± {100 * fit.stochastic_error:.2f})% / √(E / GeV)"
                f" ⊕ ({100 * fit.constant:.2f} ± {100 * fit.constant_error:.2f})%,"
                f"  χ² / ndf = {fit.chi_squared:.1f} / {fit.degrees_of_freedom}"
            )
        handles.append(bars.lines[0])
        names.append(f"{labels.shortened(name, 30)}: {words}" if name else words)
    axes.set_ylim(bottom=0)
    axes.grid(visible=True)
    _label_decades(axes.xaxis)
    layout.draw_legend(figure, handles, names)
    return figure


@style.paper_style()
def spectrum_figure(spectra: pd.DataFrame) -> Figure:
    """What `spectrum_frame` returns: a histogram for each of the commonest particles."""
    figure = Figure(figsize=(style.WIDTH, _HEIGHT), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log")
    handles: list[Artist] = []
    names = []
    particles = spectra["particle"].unique()
    for index, name in enumerate(particles[:_MOST_PARTICLES]):
        rows, colour = spectra[spectra["particle"] == name], style.source_mark(index).colour
        edges = [*rows["low"], rows["high"].iloc[-1]]
        handles.append(axes.stairs(rows["mean"], edges, color=colour, linewidth=0.9))
        middles = np.sqrt(rows["low"] * rows["high"])
        axes.errorbar(middles, rows["mean"], rows["sem"], fmt="none", color=colour, linewidth=0.5)
        names.append(f"{name}: {rows['mean'].sum():.3g} per event")
    if len(seen := spectra["mean"][spectra["mean"] > 0]):
        axes.set_ylim(seen.min() / 2, seen.max() * 2)
    axes.set_xlabel("Kinetic energy (MeV)")
    axes.set_ylabel("Crossings per event and bin")
    axes.grid(visible=True)
    _label_decades(axes.xaxis)
    _label_decades(axes.yaxis)
    layout.draw_legend(figure, handles, names)
    if len(particles) > _MOST_PARTICLES:
        layout.draw_footnote(figure, f"The commonest {_MOST_PARTICLES} of {len(particles)} kinds.")
    return figure


def _draw_views(figure: Figure, hits: pd.DataFrame, varied: list[str]) -> None:
    """Hits that lie behind each other are added, and the largest are drawn last."""
    views = {
        plane: hits.groupby(list(plane))["deposit"].sum().sort_values().reset_index()
        for plane in combinations(varied, 2)
    }
    most = max(view["deposit"].max() for view in views.values())
    least = np.clip(hits["deposit"].min(), most / _COLOUR_RANGE, most / 10)
    scale = LogNorm(least, most, clip=True)
    panels = figure.subplots(1, len(views), squeeze=False)[0]
    for axes, ((across, up), view) in zip(panels, views.items(), strict=True):
        dots = axes.scatter(
            view[across],
            view[up],
            s=2 + 18 * scale(view["deposit"].to_numpy()) ** 2,
            c=view["deposit"],
            norm=scale,
            cmap="viridis_r",
            linewidths=0,
        )
        axes.set_xlabel(f"{across} (cm)")
        axes.set_ylabel(f"{up} (cm)")
    bar = figure.colorbar(dots, ax=panels, location="bottom", shrink=0.6, aspect=40)
    bar.set_label("Deposit (MeV)")
    _label_decades(bar.ax.xaxis)


def _draw_row(figure: Figure, hits: pd.DataFrame, along: str) -> None:
    sums, mark = hits.groupby(along)["deposit"].sum(), style.source_mark(0)
    axes = figure.add_subplot(xlabel=f"{along} (cm)", ylabel="Deposit (MeV)")
    axes.vlines(sums.index, 0, sums, color=mark.colour, linewidth=0.7)
    axes.plot(sums.index, sums, color=mark.colour, marker=mark.marker, markersize=3, linewidth=0)
    axes.set_ylim(bottom=0)
    axes.grid(visible=True, axis="y")


def _label_decades(axis: Axis) -> None:
    """In plain digits, since the style sets no mathematics."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1,) if high / low > 1000 else (1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())
