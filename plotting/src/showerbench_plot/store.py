"""Finds runs in a results folder, which is laid out as DIR/SYSTEM/RUN/summary.json."""

from collections.abc import Iterable
from pathlib import Path

from showerbench.errors import InputError
from showerbench_plot.summary import Run, read_summary


def find_summaries(path: Path) -> list[Path]:
    """The summary of a run, or the newest of each system under a system's or a results folder."""
    if not path.is_dir():
        return [path]
    for pattern in ("summary.json", "*/summary.json", "*/*/summary.json"):
        # A run's name starts with its date, so the last of each system is the newest.
        found = sorted([*path.glob(pattern), *path.glob(f"{pattern}.gz")])
        newest = {file.parent.parent: file.with_name("summary.json") for file in found}
        if newest:
            return list(newest.values())
    raise InputError(
        f"{path}: no summary.json here or up to two folders down;"
        " give a run's folder, a system's folder or a results folder"
    )


def load_runs(paths: Iterable[Path | str]) -> list[Run]:
    """Reads the runs that the paths name, in order and each once, or raises InputError."""
    summaries = {found.resolve(): found for path in paths for found in find_summaries(Path(path))}
    return [read_summary(summary) for summary in summaries.values()]
