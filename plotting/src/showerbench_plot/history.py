"""What `showerbench history --json` prints, as typed data."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, model_validator

from showerbench_plot import labels
from showerbench_plot.documents import Name, Record, read_document
from showerbench_plot.summary import CaseKey


class RunReference(Record):
    name: Name = Field(alias="run")
    started: str | None = None
    commit: str | None = None
    imported: str | None = None

    @property
    def label(self) -> str:
        return f"{self.name} ({labels.short_commit(self.commit)})" if self.commit else self.name


class Change(Record):
    run: NonNegativeInt  # The index of the first run after the change.
    previous: NonNegativeInt  # And of the last before it.
    kind: Name
    ratio: NonNegativeFloat | None = None  # Of time per primary, after over before.
    interval: tuple[float, float] | None = None


class Series(CaseKey):
    """One case, over all the runs of its system."""

    name: Name
    primary: str | None = None
    primaries_per_s: tuple[PositiveFloat | None, ...]
    primaries_per_s_sem: tuple[NonNegativeFloat | None, ...] = ()
    inputs: tuple[tuple[NonNegativeInt, str], ...] = ()  # Each hash, after its first run's index.
    # Only in a report's data: the first and the last run, the aspect, the word, and if it was bad.
    verdicts: tuple[tuple[NonNegativeInt, NonNegativeInt, str, str, bool], ...] = ()
    failed: tuple[NonNegativeInt, ...] = ()
    changes: tuple[Change, ...] = ()

    @property
    def is_benchmark(self) -> bool:
        """A history names no adapter, but only a benchmark or a command has no navigator."""
        return self.navigator == "none"

    @property
    def unit(self) -> str:
        if self.is_benchmark:
            return "iterations/s"
        return f"{self.primary}s/s" if self.primary else "primaries/s"


class Acceptance(Record):
    run: Name
    reason: str
    cases: tuple[str, ...] = ()  # Their names.
    date: str | None = None

    def covers(self, case: Series) -> bool:
        return case.name in self.cases


class SystemHistory(Record):
    name: Name = Field(alias="system")
    runs: tuple[RunReference, ...]  # The oldest first.
    accepted: tuple[Acceptance, ...] = ()
    cases: tuple[Series, ...]

    @property
    def changes(self) -> list[tuple[Series, Change]]:
        """The change points of all cases, the newest first."""
        found = [(case, change) for case in self.cases for change in case.changes]
        return sorted(found, key=lambda pair: -pair[1].run)

    @model_validator(mode="after")
    def _check_indices(self) -> "SystemHistory":
        count = len(self.runs)
        for index, case in enumerate(self.cases):
            if len(case.primaries_per_s) != count:
                raise ValueError(
                    f"cases[{index}] has {len(case.primaries_per_s)} rates for {count} runs"
                )
            changed = [run for change in case.changes for run in (change.run, change.previous)]
            last = max([*case.failed, *changed], default=-1)
            if last >= count:
                raise ValueError(f"cases[{index}] names the run at index {last}, of {count} runs")
        return self


class History(Record):
    format: Literal[1] = 1
    systems: tuple[SystemHistory, ...]


def load_history(source: Path | str) -> History:
    """Reads a file, or standard input for "-", or raises InputError."""
    return read_document(source, History, "what `showerbench history --json` prints")
