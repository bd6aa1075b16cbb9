"""Figures and tables from showerbench runs."""

from showerbench_plot.errors import InputError
from showerbench_plot.figures.actions import actions_figure
from showerbench_plot.figures.output import write_figures
from showerbench_plot.figures.speedup import speedup_figure
from showerbench_plot.figures.throughput import throughput_figure
from showerbench_plot.frames import actions_frame, speedup_frame, throughput_frame
from showerbench_plot.store import load_runs
from showerbench_plot.summary import Case, Run, System
from showerbench_plot.tables import write_tables

__all__ = [
    "Case",
    "InputError",
    "Run",
    "System",
    "actions_figure",
    "actions_frame",
    "load_runs",
    "speedup_figure",
    "speedup_frame",
    "throughput_figure",
    "throughput_frame",
    "write_figures",
    "write_tables",
]
