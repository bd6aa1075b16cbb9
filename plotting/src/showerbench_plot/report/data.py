"""What `showerbench report` passes, as typed data: the verdicts and the history."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat

from showerbench_plot.documents import Name, Record, read_document
from showerbench_plot.history import History, RunReference
from showerbench_plot.summary import CaseKey

ASPECTS = ("completion", "physics", "time", "memory", "work", "kernels")

_QUIET = ("ok", "identical", "unchanged", "not-measured")


class Verdict(Record):
    word: Name = Field(alias="verdict")
    bad: bool
    message: str | None = None
    ratio: NonNegativeFloat | None = None  # New over old.
    interval: tuple[float, float] | None = None
    baseline: RunReference | None = None
    since: RunReference | None = None

    @property
    def tone(self) -> str:
        return "bad" if self.bad else "quiet" if self.word in _QUIET else "remark"


class JudgedCase(CaseKey):
    name: Name
    bad: bool
    completion: Verdict
    physics: Verdict
    time: Verdict
    memory: Verdict
    folder: Path | None = None  # Of its newest run, if that is not the system's.
    work: Verdict = Verdict(verdict="not-measured", bad=False)
    kernels: Verdict = Verdict(verdict="not-measured", bad=False)

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {aspect: getattr(self, aspect) for aspect in ASPECTS}


class JudgedSystem(Record):
    name: Name = Field(alias="system")
    run: str | None = None
    folder: Path | None = None
    started: str | None = None
    commit: str | None = None
    hardware: str | None = None
    bad: bool
    faults: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    cases: tuple[JudgedCase, ...] = ()

    def findings(self, tone: str) -> list[tuple[JudgedCase, str, Verdict]]:
        """The verdicts of one tone, each with its case and aspect."""
        return [
            (case, aspect, verdict)
            for case in self.cases
            for aspect, verdict in case.verdicts.items()
            if verdict.tone == tone
        ]


class Check(Record):
    format: Literal[1] = 1
    bad: bool
    systems: tuple[JudgedSystem, ...]


class Report(Record):
    check: Check
    history: History


def load_report(source: Path | str) -> Report:
    """Reads a file, or standard input for "-", or raises InputError."""
    return read_document(source, Report, "the data of a report")
