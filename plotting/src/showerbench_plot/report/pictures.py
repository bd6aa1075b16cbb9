"""The page's figures, as images: a name drawn in one can never become markup."""

import base64
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure
from PIL import Image

from showerbench_plot.figures import style
from showerbench_plot.figures.actions import actions_figure
from showerbench_plot.figures.energy import energy_figure
from showerbench_plot.figures.history import history_figure
from showerbench_plot.figures.kernels import kernels_figure
from showerbench_plot.figures.scaling import scaling_figure
from showerbench_plot.figures.speedup import speedup_figure
from showerbench_plot.figures.throughput import benchmarks_figure, throughput_figure
from showerbench_plot.figures.tuning import tuning_figures
from showerbench_plot.history import History, Series, SystemHistory
from showerbench_plot.kernels import KernelProfile
from showerbench_plot.quantities import has_energy, has_speedups
from showerbench_plot.report.data import Report
from showerbench_plot.report.studies import Studies
from showerbench_plot.scaling import Scaling
from showerbench_plot.summary import OTHER_BASELINES, OVER_CPU, Run
from showerbench_plot.tuning import Tuning


@dataclass(frozen=True)
class Picture:
    title: str
    uri: str
    folded: bool


def make_pictures(report: Report, runs: Sequence[Run]) -> Iterator[Picture]:
    """Those that have something to show. A history is unfolded only for the bad cases."""
    cases = [case for run in runs for case in run.cases]
    if any(run.showers for run in runs):
        yield _picture("Throughput", throughput_figure(runs))
    if any(run.benchmarks for run in runs):
        yield _picture("Benchmarks", benchmarks_figure(runs))
    if has_speedups(runs, OVER_CPU):
        yield _picture("Speedup", speedup_figure(runs))
    for over in OTHER_BASELINES:
        if has_speedups(runs, over):
            yield _picture(f"Speedup over {over.title}", speedup_figure(runs, over))
    if any(case.action_shares for case in cases):
        yield _picture("Time by action", actions_figure(runs))
    if has_energy(runs):
        yield _picture("Energy", energy_figure(runs))

    bad = {
        (system.name, case.key)
        for system in report.check.systems
        for case in system.cases
        if case.bad
    }
    of_bad = _select(report.history, lambda system, case: (system.name, case.key) in bad)
    rest = _select(report.history, lambda system, case: (system.name, case.key) not in bad)
    if of_bad.systems:
        yield _picture("History of the bad cases", history_figure(of_bad))
    for system in rest.systems:
        which = "the other cases" if any(name == system.name for name, _ in bad) else "each case"
        figure = history_figure(History(systems=(system,)))
        yield _picture(f"History of {which} on {system.name}", figure, folded=True)


def study_pictures(studies: Studies) -> Iterator[Picture]:
    def folded(name: str, study: Tuning | Scaling, figure: Figure) -> Picture:
        title = f"{name.capitalize()} of {study.title}, {study.mode}, on {study.system}"
        return _picture(title, figure, folded=True)

    for tuning in studies.tunings:
        for name, figure in tuning_figures(tuning):
            yield folded(name, tuning, figure)
    for scaling in studies.scalings:
        yield folded("scaling", scaling, scaling_figure(scaling))


def profile_picture(profile: KernelProfile) -> Picture:
    return _picture(profile.heading, kernels_figure(profile))


def _select(history: History, keep: Callable[[SystemHistory, Series], bool]) -> History:
    systems = [
        system.model_copy(update={"cases": cases})
        for system in history.systems
        if (cases := tuple(case for case in system.cases if keep(system, case)))
    ]
    return History(systems=tuple(systems))


@style.paper_style()
def _picture(title: str, figure: Figure, folded: bool = False) -> Picture:
    drawn, packed = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="png", pil_kwargs={"compress_level": 1})
    # A palette makes the image a third of the size.
    Image.open(drawn).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(packed, "png")
    uri = "data:image/png;base64," + base64.b64encode(packed.getvalue()).decode()
    return Picture(title, uri, folded)
