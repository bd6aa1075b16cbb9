"""The speedup of each GPU mode over the same case in `cpu` mode."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from showerbench_plot import labels
from showerbench_plot.figures import dots, layout, style
from showerbench_plot.quantities import speedup_cases, speedup_readings
from showerbench_plot.summary import Run


@style.paper_style()
def speedup_figure(runs: Sequence[Run]) -> Figure:
    panels = []
    left_out = []
    for run in runs:
        title = labels.run_title(run, runs)
        if _has_speedups(run):
            hardware, readings = labels.speedup_hardware(run), speedup_readings(run)
            panels.append(dots.make_panel(run, runs, hardware, speedup_cases(run), readings))
        else:
            reason = "ran no GPU case" if run.system.gpus else "has no GPU"
            left_out.append(f"The system {title} {reason}.")
    if not panels:
        return layout.notice_figure("No speedup of GPU over CPU to show", left_out)
    figure = dots.dot_chart(panels, "Speedup over cpu mode", reference=1)
    layout.draw_footnote(figure, " ".join([dots.footnote(panels), *left_out]))
    return figure


def _has_speedups(run: Run) -> bool:
    """False where every GPU case is unsupported for want of a GPU: one sentence says that."""
    return any(run.system.gpus or case.ok for case in speedup_cases(run))
