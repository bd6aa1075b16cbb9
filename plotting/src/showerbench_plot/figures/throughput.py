"""Throughput by problem, system and mode."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from showerbench_plot import labels
from showerbench_plot.figures import dots, layout, style
from showerbench_plot.quantities import throughput_readings
from showerbench_plot.summary import Run


@style.paper_style()
def throughput_figure(runs: Sequence[Run]) -> Figure:
    panels = [
        dots.Panel(
            layout.Heading(labels.run_title(run, runs), labels.hardware(run)),
            throughput_readings(run),
        )
        for run in runs
    ]
    figure = dots.dot_chart(panels, "Throughput (showers/s)")
    layout.draw_footnote(figure, dots.ERROR_BAR_NOTE)
    return figure
