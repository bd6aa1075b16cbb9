"""Runs as pandas tables, at full precision. A figure that was not measured is NaN or NA."""

from collections.abc import Sequence

import pandas as pd

from showerbench_plot import labels
from showerbench_plot.quantities import action_cases, speedup_cases
from showerbench_plot.summary import Case, Run

_IDENTITY = ["system", "run", "problem", "engine", "mode", "navigator", "precision", "status"]
_HARDWARE = ["cpu_model", "gpus"]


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
    )


def speedup_frame(runs: Sequence[Run]) -> pd.DataFrame:
    """One row for each case that is not in `cpu` mode."""
    return _frame(
        [_row(run, case) for run in runs for case in speedup_cases(run)],
        {"speedup": "float64", "speedup_sem": "float64", "speedup_cores": "Int64"},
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


def _actions(case: Case) -> list[dict[str, object]]:
    times = case.actions or {}
    return [
        {"action": name, "seconds_per_primary": times[name], "share": share}
        for name, share in case.action_shares.items()
    ]


def _row(run: Run, case: Case) -> dict[str, object]:
    return case.model_dump() | {
        "system": run.system.name,
        "run": run.name,
        "cpu_model": run.system.cpu.model,
        "gpus": labels.gpus(run.system),
    }


def _frame(rows: list[dict[str, object]], figures: dict[str, str]) -> pd.DataFrame:
    types = dict.fromkeys(_IDENTITY, "string") | figures | dict.fromkeys(_HARDWARE, "string")
    return pd.DataFrame(rows, columns=list(types)).astype(types)
