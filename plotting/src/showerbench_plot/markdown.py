"""Tables to read: one section for each run, with a row for each problem."""

import html
import re
from collections.abc import Iterable, Sequence

from showerbench_plot import labels, quantities
from showerbench_plot.history import History
from showerbench_plot.quantities import Gap, Reading, Readings
from showerbench_plot.summary import OVER_CPU, PHOTON, SHOWER, Baseline, Case, Run

# An underscore inside a word is not markup, and action names are full of them.
_MARKUP = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])")


def escape(text: str) -> str:
    return html.escape(_MARKUP.sub(r"\\\g<0>", labels.one_line(text)), quote=False)


def throughput_markdown(runs: Sequence[Run]) -> str:
    blocks = ["# Throughput", "Showers per second, with the standard error of the mean."]
    for run in runs:
        blocks += _heading(run, runs, labels.hardware(run))
        for primary in (SHOWER, PHOTON):
            cases = run.counting(primary)
            if cases and primary == PHOTON:
                blocks.append("### Photons per second")
            blocks += _engine_tables(cases, quantities.throughput_readings(cases))
            if labels.division(cases):
                blocks.append(f"### The whole node, in {primary}s per second")
                blocks += _engine_tables(cases, quantities.node_readings(cases))
        if run.benchmarks:
            blocks.append("### Benchmarks, in iterations per second")
            blocks += _engine_tables(run.benchmarks, quantities.throughput_readings(run.benchmarks))
        gaps = [
            [case.title, case.mode, case.status, case.message or ""]
            for case in run.cases
            if not case.ok
        ]
        if gaps:
            blocks.append(_table(["Problem", "Mode", "Status", "Message"], gaps, align="---"))
    return _document(blocks)


def speedup_markdown(runs: Sequence[Run], over: Baseline = OVER_CPU) -> str:
    note = f"Over the same case {over.phrase('`')}, with the standard error of the mean."
    blocks = ["# Speedup", note]
    for run in runs:
        blocks += _heading(run, runs, labels.speedup_hardware(run, over))
        cases = quantities.speedup_cases(run, over)
        readings = quantities.speedup_readings(run, over)
        blocks += _engine_tables(cases, readings) or [f"This run has no other {over.axis}."]
        blocks += filter(None, [quantities.baseline_caveat(cases, over)])
    return _document(blocks)


def actions_markdown(runs: Sequence[Run]) -> str:
    blocks = ["# Time by action", "Percent of the time of all actions."]
    for run in runs:
        blocks += _heading(run, runs, labels.hardware(run))
        cases = quantities.action_cases(run)
        if not cases:
            blocks.append("This run has no `gpu+sync` case.")
        for mode in labels.modes_of(cases):
            blocks.append(f"### {escape(mode)}")
            blocks.append(_action_table([case for case in cases if case.mode == mode]))
    return _document(blocks)


def changes_markdown(history: History) -> str:
    blocks = ["# Change points", "The change in time per primary, with its 95% interval."]
    for system in history.systems:
        rows = [
            [
                case.name,
                change.kind,
                labels.percent(change.ratio) if change.ratio else "",
                labels.percent_range(change.interval),
                system.runs[change.previous].label,
                system.runs[change.run].label,
            ]
            for case, change in system.changes
        ]
        header = ["Case", "Kind", "Time", "Interval", "Last before", "First after"]
        blocks.append(f"## {escape(system.name)}")
        blocks.append(_table(header, rows, align="---") if rows else "No change point.")
    return _document(blocks)


def _document(blocks: Iterable[str]) -> str:
    return "\n\n".join(blocks) + "\n"


def _heading(run: Run, runs: Sequence[Run], hardware: Sequence[str]) -> list[str]:
    setting = [*hardware, *labels.division(run.cases)]
    return [
        f"## {escape(labels.run_title(run, runs))}",
        escape(f"Run {run.name} of {labels.engines(run, run.cases)}: {', '.join(setting)}."),
    ]


def _engine_tables(cases: Sequence[Case], readings: Readings) -> list[str]:
    """A table for each engine, because each has its own modes."""
    return [
        _mode_table([case for case in cases if case.engine == engine], readings)
        for engine in sorted({case.engine for case in cases})
    ]


def _mode_table(cases: Sequence[Case], readings: Readings) -> str:
    modes = labels.modes_of(cases)
    cells = {(case.title, case.mode): _cell(readings[case.key]) for case in cases}
    rows = [
        [title, *(cells.get((title, mode), "not run") for mode in modes)]
        for title in labels.titles_of(cases)
    ]
    return _table(["Problem", *modes], rows, align="--:")


def _cell(reading: Reading) -> str:
    if isinstance(reading, Gap):
        return reading.reason
    return labels.with_error(reading.value, reading.sem) + reading.note


def _action_table(cases: Sequence[Case]) -> str:
    names = list(dict.fromkeys(name for case in cases for name in case.action_shares))
    rows = []
    for case in sorted(cases, key=lambda case: case.title):
        shares = case.action_shares
        status = case.status if shares else quantities.action_gap(case).reason
        percents = [f"{100 * shares[name]:.1f}" if name in shares else "" for name in names]
        rows.append([case.title, status, *percents])
    return _table(["Problem", "Status", *names], rows, align="--:")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> str:
    rule = "|---|" + f"{align}|" * (len(header) - 1)
    return "\n".join([_line(header), rule, *map(_line, rows)])


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(map(escape, cells)) + " |"
