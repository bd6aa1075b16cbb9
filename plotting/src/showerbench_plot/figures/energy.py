"""Events per watt-hour by problem, system and mode."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from showerbench_plot import labels
from showerbench_plot.figures import dots, layout, style
from showerbench_plot.quantities import energy_readings
from showerbench_plot.summary import SHOWER, Run


@style.paper_style()
def energy_figure(runs: Sequence[Run], primary: str = SHOWER) -> Figure:
    """The modes in which a run measured no energy are left out."""
    panels = []
    for run in runs:
        if modes := {case.mode for case in run.counting(primary) if case.events_per_wh}:
            cases = [case for case in run.counting(primary) if case.mode in modes]
            panels.append(
                dots.make_panel(run, runs, labels.hardware(run), cases, energy_readings(cases))
            )
    if not panels:
        return layout.notice_figure("No energy to show", ["No case's power could be read."])
    figure = dots.dot_chart(panels, f"Events of {primary}s per watt-hour")
    layout.draw_footnote(figure, "In brackets: the hardware whose power was read.")
    return figure
