"""Writes the tables: CSV to compute with, and Markdown to read."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from showerbench_plot import frames, markdown
from showerbench_plot.history import History
from showerbench_plot.profiles import Profile, profile_frame
from showerbench_plot.quantities import has_speedups
from showerbench_plot.summary import OTHER_BASELINES, Run
from showerbench_plot.systems import Systems

_TABLES = {
    "throughput": (frames.throughput_frame, markdown.throughput_markdown),
    "speedup": (frames.speedup_frame, markdown.speedup_markdown),
    "actions": (frames.actions_frame, markdown.actions_markdown),
}


def write_tables(runs: Sequence[Run], folder: Path) -> list[Path]:
    """Writes each table as NAME.csv and NAME.md, and returns the files."""
    files = [
        file
        for name, (make_frame, make_markdown) in _TABLES.items()
        for file in _write(make_frame(runs), make_markdown(runs), folder, name)
    ]
    for over in OTHER_BASELINES:
        if has_speedups(runs, over):
            text = markdown.speedup_markdown(runs, over)
            files += _write(frames.speedup_frame(runs, over), text, folder, over.key)
    if not (energy := frames.energy_frame(runs)).empty:
        files.append(write_csv(energy, folder, "energy"))
    return files


def write_systems_table(systems: Systems, folder: Path) -> list[Path]:
    """Writes systems.csv, if the runs share a problem, and returns the file."""
    return [write_csv(frames.systems_frame(systems), folder, "systems")] if systems.problems else []


def write_history_tables(history: History, folder: Path) -> list[Path]:
    """Writes the change points as history.csv and history.md, and returns the files."""
    frame, text = frames.changes_frame(history), markdown.changes_markdown(history)
    return _write(frame, text, folder, "history")


def write_profile_table(
    profiles: Sequence[Profile], folder: Path, name: str = "profile"
) -> list[Path]:
    """Writes NAME.csv, and returns the file."""
    return [write_csv(profile_frame(profiles), folder, name)]


def _write(frame: pd.DataFrame, text: str, folder: Path, name: str) -> list[Path]:
    csv_file, markdown_file = write_csv(frame, folder, name), folder / f"{name}.md"
    markdown_file.write_text(text, encoding="utf-8")
    return [csv_file, markdown_file]


def write_csv(frame: pd.DataFrame, folder: Path, name: str) -> Path:
    """Writes NAME.csv, and returns the file."""
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{name}.csv"
    _without_formulas(frame).to_csv(file, index=False, lineterminator="\r\n")
    return file


def _without_formulas(frame: pd.DataFrame) -> pd.DataFrame:
    """Puts an apostrophe before text that a spreadsheet would evaluate."""
    return frame.replace(r"^(\s*[=+\-@])", r"'\1", regex=True)
