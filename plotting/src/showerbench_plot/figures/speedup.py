"""The speedup of each case over the same in `cpu` mode, Geant4, double precision or `solids`."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from showerbench_plot import labels
from showerbench_plot.figures import dots, layout, style
from showerbench_plot.quantities import (
    baseline_caveat,
    has_speedups,
    speedup_cases,
    speedup_readings,
)
from showerbench_plot.summary import OVER_CPU, Baseline, Run


@style.paper_style()
def speedup_figure(runs: Sequence[Run], over: Baseline = OVER_CPU) -> Figure:
    panels = []
    left_out = []
    for run in runs:
        if reason := _why_left_out(run, over):
            left_out.append(f"The system {labels.run_title(run, runs)} {reason}.")
        else:
            hardware, readings = labels.speedup_hardware(run, over), speedup_readings(run, over)
            panels.append(dots.make_panel(run, runs, hardware, speedup_cases(run, over), readings))
    if not panels:
        return layout.notice_figure(f"No speedup over {over.title} to show", left_out)
    figure = dots.dot_chart(panels, f"Speedup over {over.title}", reference=1)
    caveat = baseline_caveat((case for run in runs for case in speedup_cases(run, over)), over)
    layout.draw_footnote(figure, " ".join(filter(None, [caveat, dots.footnote(panels), *left_out])))
    return figure


def _why_left_out(run: Run, over: Baseline) -> str | None:
    """One sentence takes the place of a panel of gaps."""
    if over != OVER_CPU:
        return None if has_speedups([run], over) else f"has no speedup over {over.title}"
    if any(run.system.gpus or case.ok for case in speedup_cases(run)):
        return None
    return "ran no GPU case" if run.system.gpus else "has no GPU"
