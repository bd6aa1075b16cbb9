"""What `showerbench report` passes, as typed data: the verdicts and the history."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat

from showerbench_plot.documents import Name, Record, read_document
from showerbench_plot.history import History, RunReference
from showerbench_plot.summary import CaseKey

ASPECTS = ("completion", "physics", "time", "memory", "work", "kernels")

_QUIET = ("ok", "identical", "unchanged", "not-measured")

# With these, nothing is known to be wrong, but nothing has been shown to be right either.
_UNCHECKED = ("new", "input-changed", "hardware-changed", "inconclusive", "suspect", "missing")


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

    def standing(self, is_run_stale: bool) -> tuple[str, str]:
        """One of bad, stale, unchecked, good and unsupported, and the verdict that makes it so."""
        words = [verdict.word for verdict in (self.completion, self.physics, self.time)]
        bad = [verdict.word for verdict in self.verdicts.values() if verdict.bad]
        if faults := [word for word in bad if word != "stale"]:
            return "bad", faults[0]
        if self.completion.word == "unsupported":
            return "unsupported", "unsupported"
        if bad or is_run_stale:
            return "stale", "stale"
        if doubts := [word for word in words if word in _UNCHECKED]:
            return "unchecked", doubts[0]
        return "good", "good"


class JudgedSystem(Record):
    name: Name = Field(alias="system")
    run: str | None = None
    folder: Path | None = None
    started: str | None = None
    commit: str | None = None
    hardware: str | None = None
    bad: bool
    stale: bool = False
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
