"""Throughput over each tuned setting, and accuracy against time."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.scaling import Scaling
from showerbench_plot.tuning import SETTINGS, Trial, Tuning, settings_text

_GAPS = {"timeout": "too slow", "out-of-memory": "out of memory"}
_PRECISIONS = ("double", "single")


def tuning_figures(tuning: Tuning) -> Iterator[tuple[str, Figure]]:
    """Each that the tuning has data for, with its name."""
    yield "tuning", tuning_figure(tuning)
    if tuning.accuracy:
        yield "accuracy", accuracy_figure(tuning)


def study_figure(study: Tuning | Scaling, height: float, footnote: str) -> Figure:
    """An empty figure that names the case above, and the hardware below."""
    figure = Figure(figsize=(style.WIDTH, height))
    figure.set_layout_engine("constrained", h_pad=0.06)
    title = layout.wrap(f"{study.title}, {study.mode}, on {study.system}", 85)
    figure.suptitle("\n".join(title), fontweight="bold", fontsize=8.5)
    unfinished = "" if study.finished else " It is unfinished."
    layout.draw_footnote(figure, f"{footnote}{unfinished} {study.hardware}.")
    return figure


@style.paper_style()
def tuning_figure(tuning: Tuning) -> Figure:
    curves = {name: trials for name in SETTINGS if len(trials := tuning.curve(name)) > 1}
    if not curves:
        return layout.notice_figure("No tuning to show", ["No setting was tried at two values."])
    figure = study_figure(
        tuning,
        2.5,
        "Each panel moves one setting away from the fastest, which is ringed. Brackets mark the"
        f" default. Runs use {settings_text(tuning.settings)}.",
    )
    widths = [len(trials) for trials in curves.values()]
    panels = figure.subplots(1, len(curves), sharey=True, squeeze=False, width_ratios=widths)[0]
    for axes, (name, trials) in zip(panels, curves.items(), strict=True):
        _draw_curve(axes, tuning, name, trials)
    highest = max(trial.rate or 0 for trials in curves.values() for trial in trials)
    panels[0].set_ylim(0, 1.1 * highest or 1)
    panels[0].yaxis.set_major_formatter(FuncFormatter(lambda value, _: labels.tick(value)))
    panels[0].set_ylabel("Primaries/s")
    return figure


def _draw_curve(axes: Axes, tuning: Tuning, name: str, trials: Sequence[Trial]) -> None:
    mark = style.mode_mark(tuning.mode)
    rates = [float("nan") if trial.rate is None else trial.rate for trial in trials]
    axes.plot(rates, color=mark.colour, marker=mark.marker, markersize=4, linewidth=1)
    ticks = []
    for place, trial in enumerate(trials):
        value, default = trial.settings.get(name), tuning.defaults.get(name)
        if value is not None:
            ticks.append(f"{value:g}" if value < 1e4 else labels.tick(value))
        else:
            ticks.append("[auto]" if name == "primary_batch" else f"[{labels.tick(default or 0)}]")
        if trial.rate is None:
            axes.text(
                place,
                0.04,
                labels.one_line(_GAPS.get(trial.status, trial.status)),
                transform=axes.get_xaxis_transform(),
                rotation=90,
                horizontalalignment="center",
                fontsize=style.SMALL_FONT,
                fontstyle="italic",
                color=style.MUTED,
            )
        elif trial.settings == tuning.best:
            _ring(axes, place, trial.rate)
    axes.set_xticks(range(len(trials)), ticks)
    axes.set_xlim(-0.5, len(trials) - 0.5)
    axes.set_xlabel(name.replace("_", " ").capitalize())
    axes.grid(axis="y")


def _ring(axes: Axes, x: float, y: float) -> Line2D:
    return axes.plot(x, y, "o", markersize=11, color="black", fillstyle="none", clip_on=False)[0]


@style.paper_style()
def accuracy_figure(tuning: Tuning) -> Figure:
    accuracy = tuning.accuracy
    if accuracy is None or not any(point.bound is not None for point in accuracy.points):
        return layout.notice_figure("No accuracy to show", ["No deposits were compared."])
    gaps = "".join(
        f" {point.precision.capitalize()} precision with {point.cut_text}:"
        f" {'no deposit to compare' if point.status == 'ok' else point.status}."
        for point in accuracy.points
        if point.bound is None
    )
    figure = study_figure(
        tuning,
        3.4,
        "The error is the largest change in a material's deposit, with two standard errors added,"
        " from the problem's own range cut in double precision. The fastest setting within the"
        f" limit is ringed. None is applied.{gaps}",
    )
    axes = figure.add_subplot()
    for index, point in enumerate(accuracy.points):
        if point.bound is None or not point.primaries_per_s:
            continue
        is_single = point.precision == "single"
        mark = style.source_mark(is_single)
        place = (1e3 / point.primaries_per_s, 100 * point.bound)
        axes.plot(*place, color=mark.colour, marker=mark.marker, markersize=4, clip_on=False)
        axes.annotate(
            point.cut_text,
            place,
            # The points fall to the right, so these two corners are free.
            xytext=(-7, -6) if is_single else (7, 3),
            textcoords="offset points",
            horizontalalignment="right" if is_single else "left",
            fontsize=style.SMALL_FONT,
            color=mark.colour,
        )
        if index == accuracy.fastest:
            _ring(axes, *place)
    limit = axes.axhline(100 * accuracy.max_error, color=style.MUTED, linestyle="--", linewidth=0.8)
    marks = [style.source_mark(index) for index in range(len(_PRECISIONS))]
    handles = [Line2D([], [], color=m.colour, marker=m.marker, markersize=4, lw=0) for m in marks]
    names = [*_PRECISIONS, f"limit of {100 * accuracy.max_error:g}%"]
    axes.legend([*handles, limit], names, loc="upper left", bbox_to_anchor=(1, 1))
    axes.margins(0.12)
    axes.set_ylim(bottom=-0.06 * axes.get_ylim()[1])
    axes.set(xlabel="Time of a primary (ms)", ylabel="Error (%)")
    axes.grid()
    return figure
