"""Runs as pandas tables, at full precision. A figure that was not measured is NaN or NA."""

from collections.abc import Sequence

import pandas as pd

from showerbench_plot import labels
from showerbench_plot.history import History
from showerbench_plot.quantities import Measurement, action_cases, speedup_cases
from showerbench_plot.summary import OVER_CPU, OVER_SOLIDS, Baseline, Case, CaseKey, Run
from showerbench_plot.systems import QUANTITIES, Systems

_IDENTITY = ["system", "run", "problem", "engine", "mode", "navigator", "precision", "status"]
_HARDWARE = {"cpu_model": "string", "gpus": "string"}
_SETTING = {"engine_version": "string", "instances": "Int64"}


def throughput_frame(runs: Sequence[Run]) -> pd.DataFrame:
    """One row for each case."""
    return _frame(
        [_row(run, case) for run in runs for case in run.cases],
        {
            "cores": "Int64",
            "events_per_s": "float64",
            "primaries_per_s": "float64",
            "primaries_per_s_sem": "float64",
            "digest": "string",
            "message": "string",
        },
        {
            "node_events_per_s": "float64",
            "node_primaries_per_s": "float64",
            "primary": "string",
            "host_peak_bytes": "Int64",
            "device_peak_bytes": "Int64",
        },
    )


def speedup_frame(runs: Sequence[Run], over: Baseline = OVER_CPU) -> pd.DataFrame:
    """One row for each case that is compared with the baseline."""
    keeps_precision = over in (OVER_CPU, OVER_SOLIDS)
    return _frame(
        [
            _row(run, case) | {"over_precision": case.precision if keeps_precision else "double"}
            for run in runs
            for case in speedup_cases(run, over)
        ],
        {over.key: "float64", f"{over.key}_sem": "float64", f"{over.key}_cores": "Int64"},
        {"over_precision": "string"},
    )


def actions_frame(runs: Sequence[Run]) -> pd.DataFrame:
    """One row for each action of each case. A case with no times keeps one row, with no action."""
    return _frame(
        [
            _row(run, case) | action
            for run in runs
            for case in action_cases(run)
            for action in _actions(case) or [{}]
        ],
        {"action": "string", "seconds_per_primary": "float64", "share": "float64"},
    )


def energy_frame(runs: Sequence[Run]) -> pd.DataFrame:
    """One row for each case whose power or card was read."""
    figures = ["events_per_wh", "gpu_watts", "cpu_watts", "clock_mhz", "celsius"]
    return _frame(
        [
            _row(run, case) | case.energy.model_dump()
            for run in runs
            for case in run.cases
            if case.energy
        ],
        dict.fromkeys(figures, "float64")
        | {"other_users": "Int64", "disturbed": "boolean", "disturbance": "string"},
    )


def systems_frame(systems: Systems) -> pd.DataFrame:
    """One row for each case in the figures across systems, with their values."""
    rows = []
    for entry in systems.entries:
        row = _row(entry.run, entry.case) | {"assumed_watts": systems.assumed_watts(entry)}
        row["counts"] = "events" if systems.events else f"{systems.primary_of(entry.case.problem)}s"
        for quantity in (*QUANTITIES, "ratio"):
            reading = systems.read(entry, quantity)
            row[quantity] = reading.value if isinstance(reading, Measurement) else None
        rows.append(row)
    figures = dict.fromkeys([*QUANTITIES, "ratio", "assumed_watts"], "float64")
    return _frame(rows, {"counts": "string"} | figures)


def changes_frame(history: History) -> pd.DataFrame:
    """One row for each change point. The ratio is of time per primary, after over before."""
    rows = [
        case.model_dump(include=set(CaseKey.model_fields))
        | {
            "system": system.name,
            "kind": change.kind,
            "run": system.runs[change.run].name,
            "commit": system.runs[change.run].commit,
            "previous_run": system.runs[change.previous].name,
            "previous_commit": system.runs[change.previous].commit,
            "ratio": change.ratio,
        }
        | dict(zip(("ratio_low", "ratio_high"), change.interval or (), strict=False))
        for system in history.systems
        for case, change in system.changes
    ]
    words = ["system", *CaseKey.model_fields, "kind", "run", "commit"]
    types = dict.fromkeys([*words, "previous_run", "previous_commit"], "string")
    types |= dict.fromkeys(["ratio", "ratio_low", "ratio_high"], "float64")
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def _actions(case: Case) -> list[dict[str, object]]:
    times = case.actions or {}
    return [
        {"action": name, "seconds_per_primary": times[name], "share": share}
        for name, share in case.action_shares.items()
    ]


def _row(run: Run, case: Case) -> dict[str, object]:
    node_events, node_primaries = case.node_rates
    return case.model_dump() | {
        "engine_version": run.version_of(case.engine),
        "instances": case.tasks,
        "node_events_per_s": node_events,
        "node_primaries_per_s": node_primaries,
        "primary": run.primary_of(case),
        "system": run.system.name,
        "run": run.name,
        "cpu_model": run.system.cpu.model,
        "gpus": labels.gpus(run.system),
    }


def _frame(
    rows: list[dict[str, object]], figures: dict[str, str], last: dict[str, str] | None = None
) -> pd.DataFrame:
    types = dict.fromkeys(_IDENTITY, "string") | figures | _HARDWARE | _SETTING | (last or {})
    return pd.DataFrame(rows, columns=list(types)).astype(types)
