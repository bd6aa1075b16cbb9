"""The page's sortable tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from showerbench_plot import labels
from showerbench_plot.history import History
from showerbench_plot.kernels import Counters, KernelProfile
from showerbench_plot.quantities import baseline_caveat, speedup_cases
from showerbench_plot.report.data import ASPECTS, Check, Report, Verdict
from showerbench_plot.report.studies import Studies
from showerbench_plot.scaling import Scaling
from showerbench_plot.summary import (
    OTHER_BASELINES,
    OVER_CPU,
    PHOTON,
    SHOWER,
    Baseline,
    Case,
    CaseKey,
    Run,
)
from showerbench_plot.tuning import Tuning, settings_text

_MOST_CHANGES = 1000  # Of each system: more would make the page heavy.
_TONES = ("bad", "remark", "quiet")
_CASE_HEADER = ["System", "Problem", "Mode"]


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # What a column of numbers is sorted by.
    tone: str = ""
    hint: str | None = None
    about: tuple[str, CaseKey] | None = None  # In a row's first cell: what the filters look at.


@dataclass(frozen=True)
class Table:
    id: str
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def numeric(self) -> list[bool]:
        columns = zip(*self.rows, strict=True)
        return [any(cell.value is not None for cell in column) for column in columns]


def make_tables(report: Report, runs: Sequence[Run]) -> list[Table]:
    """Those that have a row."""
    showers = [(run, case) for run in runs for case in run.counting(SHOWER)]
    photons = [(run, case) for run in runs for case in run.counting(PHOTON)]
    benchmarks = [(run, case) for run in runs for case in run.benchmarks]
    tables = [
        _verdicts(report.check),
        _throughput("throughput", "Throughput", "Showers", showers),
        _throughput("photons", "Throughput of photons", "Photons", photons),
        _throughput("benchmarks", "Benchmarks", "Iterations", benchmarks),
        _speedups("speedups", "Speedups", runs, OVER_CPU),
        *(
            _speedups(f"speedups-{over.value}", f"Speedups over {over.title}", runs, over)
            for over in OTHER_BASELINES
        ),
        _memory(runs),
        _energy(runs),
        _changes(report.history),
        _accepted(report.history),
    ]
    return [table for table in tables if table.rows]


def kernel_table(profile: KernelProfile) -> Table:
    """Without the columns that were not measured."""
    header = ["Kernel", "Time, %", "Registers", "Local bytes", "Occupancy, %", "Achieved, %"]
    header += ["Lanes", "Issue, %", "FP64, %", "Memory, %", "Local, %"]
    rows = []
    for kernel in profile.kernels:
        counters = kernel.counters or Counters()
        uses = (counters.issue_use, counters.fp64_use, counters.memory_use)
        rows.append(
            [
                Cell(kernel.name),
                _share(kernel.share),
                *map(_count, (kernel.registers, kernel.local_bytes)),
                *map(_share, (kernel.occupancy, counters.achieved_occupancy)),
                _number(counters.active_lanes),
                *map(_share, (*uses, counters.local_instructions)),
            ]
        )
    kept = [index for index in range(len(header)) if any(row[index].text for row in rows)]
    rows = [[row[index] for index in kept] for row in rows]
    return Table("", profile.heading, "", [header[index] for index in kept], rows)


def _verdicts(check: Check) -> Table:
    cases = [(system, case) for system in check.systems for case in system.cases]
    cases.sort(key=lambda pair: min(_TONES.index(v.tone) for v in pair[1].verdicts.values()))
    rows = [
        [
            *_named(system.name, case, case.name),
            *map(_verdict, case.verdicts.values()),
            *_ratio(case.time.ratio, case.time.interval),
            _ratio(case.memory.ratio, None)[0],
        ]
        for system, case in cases
    ]
    header = ["System", "Case", *map(str.capitalize, ASPECTS)]
    header += ["Time change", "95% interval", "Memory change"]
    return Table("verdicts", "All verdicts", "Changes are from the baseline.", header, rows)


def _throughput(name: str, title: str, unit: str, cases: Sequence[tuple[Run, Case]]) -> Table:
    rows = [
        [
            *_case(run, case),
            Cell(case.status, tone="quiet" if case.ok else "", hint=case.message),
            _number(case.primaries_per_s),
            _number(case.primaries_per_s_sem),
            _count(case.tasks if case.ok else None),
            _number(case.node_rates[1]),
        ]
        for run, case in cases
    ]
    header = [*_CASE_HEADER, "Status", "Per task", "Error", "Tasks", "Per node"]
    note = f"{unit} per second. The error is the standard error of the mean, per task."
    return Table(name, title, note, header, rows)


def _speedups(name: str, title: str, runs: Sequence[Run], over: Baseline) -> Table:
    rows = [
        [
            *_case(run, case),
            _number(speedup.factor),
            _number(speedup.sem),
            _count(speedup.cores),
        ]
        for run in runs
        for case in speedup_cases(run, over)
        if (speedup := case.speedup_over(over))
    ]
    header = [*_CASE_HEADER, "Speedup", "Error", "CPU cores"]
    caveat = baseline_caveat((case for run in runs for case in speedup_cases(run, over)), over)
    return Table(name, title, f"Over the same case {over.phrase()}. {caveat}", header, rows)


def _memory(runs: Sequence[Run]) -> Table:
    rows = [
        [*_case(run, case), *(_number(size / 2**20 if size else None) for size in sizes)]
        for run in runs
        for case in run.cases
        if any(sizes := (case.host_peak_bytes, case.device_peak_bytes))
    ]
    header = [*_CASE_HEADER, "Host", "Device"]
    return Table("memory", "Memory", "The peak of one task, in MiB.", header, rows)


def _energy(runs: Sequence[Run]) -> Table:
    marks = {None: "", False: "no", True: "yes"}
    rows = [
        [
            *_case(run, case),
            *map(_number, (case.events_per_wh, energy.gpu_watts, energy.cpu_watts)),
            _number(energy.clock_mhz),
            Cell("" if energy.throttling is None else ", ".join(energy.throttling) or "none"),
            _count(energy.other_users),
            Cell(marks[energy.disturbed], tone="bad" if energy.disturbed else "quiet"),
        ]
        for run in runs
        for case in run.cases
        if (energy := case.energy)
    ]
    header = [*_CASE_HEADER, "Events per Wh", "GPU, W", "CPU, W", "GPU, MHz", "Throttling"]
    header += ["Other users", "Disturbed"]
    note = "During the transport, per task. An empty cell was not measured."
    return Table("energy", "Energy", note, header, rows)


def _changes(history: History) -> Table:
    rows = [
        [
            *_named(system.name, case, case.name, change.kind),
            *_ratio(change.ratio, change.interval),
            *(Cell(system.runs[index].label) for index in (change.previous, change.run)),
        ]
        for system in history.systems
        for case, change in system.changes[:_MOST_CHANGES]
    ]
    note = "The change is in time per primary."
    total = sum(len(case.changes) for system in history.systems for case in system.cases)
    if total > len(rows):
        note += f" These are the newest {len(rows):,} of {total:,}; showerbench history has all."
    header = ["System", "Case", "Kind", "Change", "95% interval", "Last before", "First after"]
    return Table("changes", "Change points", note, header, rows)


def _accepted(history: History) -> Table:
    rows = [
        [
            *map(Cell, (system.name, each.run, (each.date or "")[:10])),
            Cell(", ".join(each.cases) or "all", tone="prose"),
            Cell(each.reason, tone="prose"),
        ]
        for system in history.systems
        for each in reversed(system.accepted)
    ]
    header = ["System", "Run", "Accepted on", "Cases", "Reason"]
    return Table("accepted", "Accepted changes", "Each is a new baseline.", header, rows)


def study_tables(studies: Studies) -> list[Table]:
    """Those that have a row."""
    tables = [_tunings(studies.tunings), _accuracy(studies.tunings), _scalings(studies.scalings)]
    return [table for table in tables if table.rows]


def _tunings(tunings: Sequence[Tuning]) -> Table:
    rows = []
    for tuning in tunings:
        pairs = tuning.confirmation
        rows.append(
            [
                *_study(tuning),
                Cell(settings_text(tuning.settings)),
                Cell(settings_text(tuning.best)),
                *(_ratio(pairs.speedup, pairs.interval) if pairs else _ratio(None, None)),
                _count(len(tuning.trials)),
                Cell(tuning.started[:10] + ("" if tuning.finished else ", unfinished")),
            ]
        )
    header = [*_CASE_HEADER, "Runs use", "Fastest", "Gain", "95% interval", "Trials", "Tuned on"]
    note = "The gain is the fastest settings' throughput over the defaults', from paired repeats."
    return Table("tuning", "Tuning", note, header, rows)


def _accuracy(tunings: Sequence[Tuning]) -> Table:
    rows = [
        [
            *_study(tuning),
            *map(Cell, (point.precision, point.cut_text, point.status)),
            _number(point.primaries_per_s),
            _percent(point.bound),
            Cell(point.material or ""),
            Cell("fastest" if index == accuracy.fastest else "yes" if point.within else "no"),
        ]
        for tuning in tunings
        if (accuracy := tuning.accuracy)
        for index, point in enumerate(accuracy.points)
    ]
    header = [*_CASE_HEADER, "Precision", "Range cut", "Status", "Primaries/s", "Error (%)"]
    header += ["Material", "Within the limit"]
    note = "The largest change in a material's deposit, with two standard errors. None is applied."
    return Table("accuracy", "Accuracy against time", note, header, rows)


def _scalings(scalings: Sequence[Scaling]) -> Table:
    rows = [
        [
            *_study(scaling),
            *map(Cell, (series.kind, series.over)),
            _count(point.workers),
            _number(point.primaries_per_s),
            _percent(point.efficiency),
            *map(_number, point.seconds.values()),
        ]
        for scaling in scalings
        for series in scaling.series
        for point in series.points
    ]
    header = [*_CASE_HEADER, "Scaling", "Over", "Count", "Primaries/s", "Efficiency (%)"]
    header += ["Set-up", "Transport", "Reduction"]
    return Table("scaling", "Scaling", "Times are in seconds.", header, rows)


def _study(study: Tuning | Scaling) -> list[Cell]:
    return _named(study.system, study, study.title, study.mode)


def _percent(share: float | None) -> Cell:
    return _number(None if share is None else 100 * share)


def _case(run: Run, case: Case) -> list[Cell]:
    return _named(run.system.name, case, case.title, case.mode)


def _named(system: str, case: CaseKey, *texts: str) -> list[Cell]:
    return [Cell(system, about=(system, case)), *map(Cell, texts)]


def _verdict(verdict: Verdict) -> Cell:
    return Cell(verdict.word, tone=verdict.tone, hint=verdict.message)


def _number(value: float | None) -> Cell:
    return Cell("" if value is None else labels.number(value), value)


def _share(value: float | None) -> Cell:
    return Cell("" if value is None else f"{100 * value:.1f}", value)


def _count(value: int | None) -> Cell:
    return Cell("" if value is None else str(value), value)


def _ratio(ratio: float | None, interval: tuple[float, float] | None) -> list[Cell]:
    return [
        Cell("" if ratio is None else labels.percent(ratio), ratio),
        Cell(labels.percent_range(interval), interval[0] if interval else None),
    ]
