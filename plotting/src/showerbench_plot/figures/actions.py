"""Where the time goes: each action's share, stacked, for each run and mode that times them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.quantities import action_cases, action_gap
from showerbench_plot.summary import Case, Run

_ROW_HEIGHT = 0.15  # Inches.
_SMALLEST_LABELLED = 6  # Percent: a narrower segment cannot hold its number.


@style.paper_style()
def actions_figure(runs: Sequence[Run]) -> Figure:
    panels = [panel for run in runs for panel in _panels(run, runs)]
    cases = [case for _, panel_cases in panels for case in panel_cases]
    actions = _by_share(cases)
    if not actions:
        reasons = ["No case timed its actions.", "The mode gpu+sync times them, and needs a GPU."]
        return layout.notice_figure("No time by action to show", reasons)
    colours = dict(zip(actions, style.ACTION_COLOURS, strict=False))

    rows = sorted({case.problem for case in cases})
    headings = [heading for heading, _ in panels]
    figure, all_axes = layout.make_panels(
        headings,
        [rows] * len(panels),
        min(2, len(panels)),
        _ROW_HEIGHT,
        "Share of the time of all actions (%)",
    )
    for axes, (_, panel_cases) in zip(all_axes, panels, strict=True):
        axes.set_xlim(0, 100)
        by_problem = {case.problem: case for case in panel_cases}
        for y, row in enumerate(rows):
            _draw_row(axes, y, by_problem.get(row), colours)

    entries = [(name.replace("_", " "), colour) for name, colour in colours.items()]
    if len(actions) > len(colours):
        entries.append((f"{len(actions) - len(colours)} more", style.OTHER_COLOUR))
    handles = [Patch(color=colour) for _, colour in entries]
    layout.draw_legend(figure, handles, [name for name, _ in entries])
    return figure


def _panels(run: Run, runs: Sequence[Run]) -> list[tuple[layout.Heading, list[Case]]]:
    cases = action_cases(run)
    gpus, cpu = labels.hardware(run)
    panels = []
    for mode in labels.modes_of(cases):
        of_mode = [case for case in cases if case.mode == mode]
        for choices in sorted({tuple(case.choices()) for case in of_mode}):
            chosen = [case for case in of_mode if tuple(case.choices()) == choices]
            engine = [labels.engines(run, chosen), *chosen[0].choices(("navigator", "precision"))]
            details = [", ".join(engine), gpus if "gpu" in mode else cpu]
            heading = layout.Heading(f"{labels.run_title(run, runs)}: {mode}", details)
            panels.append((heading, chosen))
    return panels


def _by_share(cases: Sequence[Case]) -> list[str]:
    """The actions, the largest first. Engines weigh the same, however many cases each has."""
    counts = Counter(case.engine for case in cases)
    totals: defaultdict[str, float] = defaultdict(float)
    for case in cases:
        for name, share in case.action_shares.items():
            totals[name] += share / counts[case.engine]
    return sorted(totals, key=lambda name: -totals[name])


def _draw_row(axes: Axes, y: int, case: Case | None, colours: dict[str, str]) -> None:
    if case is None:
        layout.draw_gap(axes, y, "not run")
        return
    shares = case.action_shares
    if not shares:
        layout.draw_gap(axes, y, labels.one_line(action_gap(case).reason))
        return
    segments = [(100 * shares.get(name, 0), colour) for name, colour in colours.items()]
    rest = sum(share for name, share in shares.items() if name not in colours)
    left = 0.0
    for percent, colour in [*segments, (100 * rest, style.OTHER_COLOUR)]:
        if percent > 0:
            _draw_segment(axes, y, left, percent, colour)
        left += percent


def _draw_segment(axes: Axes, y: int, left: float, percent: float, colour: str) -> None:
    axes.barh(y, percent, left=left, height=0.82, color=colour, edgecolor="white", linewidth=0.4)
    if percent >= _SMALLEST_LABELLED:
        red, green, blue = to_rgb(colour)
        luma = 0.299 * red + 0.587 * green + 0.114 * blue  # ITU-R BT.601.
        axes.text(
            left + percent / 2,
            y,
            f"{percent:.0f}",
            horizontalalignment="center",
            verticalalignment="center_baseline",
            fontsize=style.SMALL_FONT,
            color="black" if luma > 0.5 else "white",
            in_layout=False,
        )
