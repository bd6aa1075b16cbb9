"""One profile: the kernels' times, the tracks in flight, the stalls and the roofline."""

from collections import Counter
from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.kernels import Kernel, KernelProfile, Roofline

_MOST_KERNELS = 12
_MOST_STALLS = 6
_TICKS = FuncFormatter(lambda value, _: labels.tick(value))


@style.paper_style()
def kernels_figure(profile: KernelProfile) -> Figure:
    """It has a panel for each of the four that was measured."""
    wanted: list[tuple[object, Callable[[Axes, KernelProfile], None]]] = [
        (profile.kernels, _draw_times),
        (profile.population, _draw_population),
        (_stalls(profile), _draw_stalls),
        (_rooflines(profile), _draw_roofline),
    ]
    panels = [draw for data, draw in wanted if data]
    if not panels:
        return layout.notice_figure("No profile to show", profile.caveats)
    tiers = (len(panels) + 1) // 2
    figure = Figure(figsize=(style.WIDTH, 0.4 + 2.5 * tiers), layout="constrained")
    figure.suptitle("\n".join(layout.wrap(profile.heading, 90)), fontsize=9, fontweight="bold")
    for index, draw in enumerate(panels):
        draw(figure.add_subplot(tiers, min(2, len(panels)), index + 1), profile)
    layout.draw_footnote(figure, f"{profile.primaries:,} primaries. {profile.hardware}.")
    return figure


def _stalls(profile: KernelProfile) -> dict[str, dict[str, float]]:
    counted = [(each.name, each.counters) for each in profile.kernels[:_MOST_KERNELS]]
    return {name: counters.stalls for name, counters in counted if counters and counters.stalls}


def _rooflines(profile: KernelProfile) -> list[tuple[int, Kernel, Roofline]]:
    return [
        (rank, kernel, kernel.counters.roofline)
        for rank, kernel in enumerate(profile.kernels[:_MOST_KERNELS])
        if kernel.counters and kernel.counters.roofline
    ]


def _colour(rank: int) -> str:
    return style.ACTION_COLOURS[rank % len(style.ACTION_COLOURS)]


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [labels.shortened(name, 24) for name in names])
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()


def _draw_times(axes: Axes, profile: KernelProfile) -> None:
    kernels = profile.kernels[:_MOST_KERNELS]
    ranks = range(len(kernels))
    bars = axes.barh(ranks, [100 * each.share for each in kernels], color=[*map(_colour, ranks)])
    axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=style.SMALL_FONT)
    axes.margins(x=0.13)
    _name_rows(axes, [each.name for each in kernels])
    axes.set_xlabel(labels.one_line(f"Share of the time, in {profile.kernel_mode} (%)"))


def _draw_population(axes: Axes, profile: KernelProfile) -> None:
    assert profile.population
    seconds, tracks = profile.population.seconds, profile.population.tracks
    axes.fill_between(seconds, tracks, color=_colour(1), linewidth=0, alpha=0.5)
    axes.plot(seconds, tracks, color=_colour(0), linewidth=0.7)
    axes.set(xlabel="Time in the transport (s)", ylabel="Tracks in flight", xlim=0, ylim=0)
    axes.yaxis.set_major_formatter(_TICKS)
    axes.grid()


def _draw_stalls(axes: Axes, profile: KernelProfile) -> None:
    stalls = _stalls(profile)
    totals: Counter[str] = Counter()
    for shares in stalls.values():
        totals.update({reason: round(1e6 * share) for reason, share in shares.items()})
    named = [reason for reason, _ in totals.most_common(_MOST_STALLS)]
    left = [0.0] * len(stalls)
    for reason, colour in zip(named, style.AREA_COLOURS, strict=False):
        widths = [100 * shares.get(reason, 0) for shares in stalls.values()]
        name = "issuing" if reason == "selected" else labels.shortened(reason, 20)
        axes.barh(range(len(stalls)), widths, left=left, color=colour, label=name)
        left = [start + width for start, width in zip(left, widths, strict=True)]
    rest = [100 - start for start in left]
    axes.barh(range(len(stalls)), rest, left=left, color=style.OTHER_COLOUR, label="other")
    _name_rows(axes, list(stalls))
    axes.set(xlabel="Share of the warps' time, by state (%)", xlim=(0, 100))
    axes.legend(
        loc="lower right",
        bbox_to_anchor=(1.03, 1),
        ncols=3,
        fontsize=style.SMALL_FONT,
        handlelength=0.9,
        columnspacing=0.8,
    )


def _draw_roofline(axes: Axes, profile: KernelProfile) -> None:
    points = _rooflines(profile)
    roofs = {roof.precision: roof for _, _, roof in reversed(points)}
    ridges = {name: roof.peak_flops_per_s / roof.peak_bytes_per_s for name, roof in roofs.items()}
    intensities = [*(roof.flops_per_byte for _, _, roof in points), *ridges.values()]
    low, high = min(intensities) / 4, max(intensities) * 8
    for name, roof in roofs.items():
        peak = roof.peak_flops_per_s / 1e9
        heights = [low * roof.peak_bytes_per_s / 1e9, peak, peak]
        axes.plot([low, ridges[name], high], heights, color=style.MUTED, linewidth=1)
        label = f"{labels.shortened(name, 12)} "
        axes.text(high, peak, label, ha="right", va="bottom", fontsize=style.SMALL_FONT)
    for rank, kernel, roof in points:
        place = (roof.flops_per_byte, roof.flops_per_s / 1e9)
        name = labels.shortened(kernel.name, 24)
        axes.plot(*place, "o", color=_colour(rank), markersize=4.5, label=name)
    axes.set(xscale="log", yscale="log", xlim=(low, high))
    axes.set(xlabel="FLOP per byte of the card's memory", ylabel="GFLOP/s")
    axes.margins(y=0.12)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(_TICKS)
        axis.set_minor_formatter(NullFormatter())
    axes.grid()
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, fontsize=style.SMALL_FONT)
