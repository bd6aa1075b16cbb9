"""Figures and tables from showerbench runs."""

from showerbench.errors import InputError
from showerbench_plot.doses import Dose, depth_doses, load_dose
from showerbench_plot.figures.actions import actions_figure
from showerbench_plot.figures.doses import dose_figure
from showerbench_plot.figures.energy import energy_figure
from showerbench_plot.figures.events import hits_figure, resolution_figure, spectrum_figure
from showerbench_plot.figures.history import history_figure
from showerbench_plot.figures.kernels import kernels_figure
from showerbench_plot.figures.measured import measured_figure
from showerbench_plot.figures.output import write_figures, write_history_figure
from showerbench_plot.figures.profiles import profile_figure
from showerbench_plot.figures.ratios import ratios_figure
from showerbench_plot.figures.scaling import scaling_figure
from showerbench_plot.figures.slices import slice_figure
from showerbench_plot.figures.speedup import speedup_figure
from showerbench_plot.figures.systems import systems_figure
from showerbench_plot.figures.throughput import benchmarks_figure, throughput_figure
from showerbench_plot.figures.tuning import accuracy_figure, tuning_figure
from showerbench_plot.figures.validation import validation_figure
from showerbench_plot.frames import (
    actions_frame,
    changes_frame,
    energy_frame,
    speedup_frame,
    systems_frame,
    throughput_frame,
)
from showerbench_plot.history import History, load_history
from showerbench_plot.kernels import KernelProfile, load_kernel_profiles
from showerbench_plot.measured import load_measured
from showerbench_plot.profiles import Profile, load_profiles, profile_frame, volume_profiles
from showerbench_plot.report.data import load_report
from showerbench_plot.report.page import write_report
from showerbench_plot.resolution import ResolutionFit, fit_resolution, resolution_frame
from showerbench_plot.scaling import load_scaling
from showerbench_plot.slices import Slice, trace_slice
from showerbench_plot.spectra import spectrum_frame
from showerbench_plot.store import load_runs
from showerbench_plot.summary import (
    OVER_CPU,
    OVER_DOUBLE,
    OVER_GEANT4,
    OVER_SOLIDS,
    Case,
    Run,
    System,
)
from showerbench_plot.systems import Systems, compare_systems
from showerbench_plot.tables import write_history_tables, write_tables
from showerbench_plot.tuning import load_tuning
from showerbench_plot.validation import load_validation

__all__ = [
    "OVER_CPU",
    "OVER_DOUBLE",
    "OVER_GEANT4",
    "OVER_SOLIDS",
    "Case",
    "Dose",
    "History",
    "InputError",
    "KernelProfile",
    "Profile",
    "ResolutionFit",
    "Run",
    "Slice",
    "System",
    "Systems",
    "accuracy_figure",
    "actions_figure",
    "actions_frame",
    "benchmarks_figure",
    "changes_frame",
    "compare_systems",
    "depth_doses",
    "dose_figure",
    "energy_figure",
    "energy_frame",
    "fit_resolution",
    "history_figure",
    "hits_figure",
    "kernels_figure",
    "load_dose",
    "load_history",
    "load_kernel_profiles",
    "load_measured",
    "load_profiles",
    "load_report",
    "load_runs",
    "load_scaling",
    "load_tuning",
    "load_validation",
    "measured_figure",
    "profile_figure",
    "profile_frame",
    "ratios_figure",
    "resolution_figure",
    "resolution_frame",
    "scaling_figure",
    "slice_figure",
    "spectrum_figure",
    "spectrum_frame",
    "speedup_figure",
    "speedup_frame",
    "systems_figure",
    "systems_frame",
    "throughput_figure",
    "throughput_frame",
    "trace_slice",
    "tuning_figure",
    "validation_figure",
    "volume_profiles",
    "write_figures",
    "write_history_figure",
    "write_history_tables",
    "write_report",
    "write_tables",
]
