"""Writes the figures to files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from showerbench_plot.figures import style
from showerbench_plot.figures.actions import actions_figure
from showerbench_plot.figures.energy import energy_figure
from showerbench_plot.figures.history import history_figure
from showerbench_plot.figures.kernels import kernels_figure
from showerbench_plot.figures.measured import measured_figure
from showerbench_plot.figures.ratios import ratios_figure
from showerbench_plot.figures.speedup import speedup_figure
from showerbench_plot.figures.systems import drawable, systems_figure
from showerbench_plot.figures.throughput import benchmarks_figure, throughput_figure
from showerbench_plot.figures.validation import validation_figure
from showerbench_plot.history import History
from showerbench_plot.kernels import KernelProfile
from showerbench_plot.measured import Measured
from showerbench_plot.quantities import has_energy, has_speedups
from showerbench_plot.summary import OTHER_BASELINES, PHOTON, SHOWER, Run
from showerbench_plot.systems import Systems
from showerbench_plot.validation import Validation

# With no date in them, the same runs give the same files.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
FORMATS = tuple(_METADATA)


def make_figures(runs: Sequence[Run]) -> Iterator[tuple[str, Figure]]:
    """Each figure of the runs, with its name."""
    yield "throughput", throughput_figure(runs)
    if any(run.counting(PHOTON) for run in runs):
        yield "throughput_photons", throughput_figure(runs, PHOTON)
    yield "speedup", speedup_figure(runs)
    for over in OTHER_BASELINES:
        if has_speedups(runs, over):
            yield over.key, speedup_figure(runs, over)
    yield "actions", actions_figure(runs)
    for name, primary in (("energy", SHOWER), ("energy_photons", PHOTON)):
        if has_energy(runs, primary):
            yield name, energy_figure(runs, primary)
    if any(run.benchmarks for run in runs):
        yield "benchmarks", benchmarks_figure(runs)


def write_figures(
    runs: Sequence[Run], folder: Path, formats: Sequence[str] = FORMATS
) -> list[Path]:
    """Writes each figure as NAME.FORMAT, and returns the files."""
    return [
        file
        for name, figure in make_figures(runs)
        for file in save_figure(figure, folder, name, formats)
    ]


def write_systems_figures(
    systems: Systems, folder: Path, formats: Sequence[str] = FORMATS
) -> list[Path]:
    """Writes systems_QUANTITY.FORMAT for each that was measured, and returns the files."""
    files = []
    for quantity, primary in drawable(systems):
        name = f"systems_{quantity}" + ("_photons" if primary == PHOTON else "")
        files += save_figure(systems_figure(systems, quantity, primary), folder, name, formats)
    if systems.problems:
        files += save_figure(ratios_figure(systems), folder, "systems_ratios", formats)
    return files


def write_kernel_figures(
    profiles: Sequence[KernelProfile], folder: Path, formats: Sequence[str] = FORMATS
) -> list[Path]:
    """Writes kernels-SYSTEM-RUN-PROBLEM-MODE.FORMAT for each profile, and returns the files."""
    return [
        file
        for profile in profiles
        for file in save_figure(kernels_figure(profile), folder, profile.file_name, formats)
    ]


def write_history_figure(
    history: History, folder: Path, formats: Sequence[str] = FORMATS
) -> list[Path]:
    """Writes history.FORMAT, and returns the files."""
    return save_figure(history_figure(history), folder, "history", formats)


def write_validation_figures(
    validation: Validation, folder: Path, formats: Sequence[str] = FORMATS
) -> list[Path]:
    """Writes PROBLEM.FORMAT for each problem that was compared, and returns the files."""
    return [
        file
        for finding in validation.problems
        if finding.comparisons
        for file in save_figure(
            validation_figure(validation, finding), folder, finding.name, formats
        )
    ]


def write_measured_figures(
    measured: Measured, folder: Path, formats: Sequence[str] = FORMATS
) -> list[Path]:
    """Writes CHECK.FORMAT for each check that was compared, and returns the files."""
    return [
        file
        for check in measured.checks
        if check.curves
        for file in save_figure(measured_figure(measured, check), folder, check.name, formats)
    ]


@style.paper_style()
def save_figure(figure: Figure, folder: Path, name: str, formats: Sequence[str]) -> list[Path]:
    """Writes NAME.FORMAT, and returns the files."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {extension: folder / f"{name}.{extension}" for extension in formats}
    for extension, file in files.items():
        figure.savefig(file, metadata=_METADATA[extension])
    return list(files.values())
