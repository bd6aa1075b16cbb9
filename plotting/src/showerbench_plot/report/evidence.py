"""Reads the files of the judged runs: their summaries and profiles, and how failed cases ended."""

import json
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from showerbench.errors import InputError
from showerbench_plot.documents import Record, read_document
from showerbench_plot.kernels import KernelProfile, kernel_profile_files, read_kernel_profile
from showerbench_plot.report.data import Check, JudgedCase, JudgedSystem
from showerbench_plot.summary import Run, is_within_run, read_summary

_FAILED = ("failed", "timeout", "out-of-memory")


class Process(Record):
    command: tuple[str, ...] = ()
    input: JsonValue = None
    log: str | None = None

    @property
    def command_line(self) -> str:
        return shlex.join(self.command)

    @property
    def input_text(self) -> str:
        return "" if self.input is None else json.dumps(self.input, indent=2, ensure_ascii=False)


class _CaseFile(Record):
    failed_process: Process | None = None


@dataclass(frozen=True)
class Failure:
    anchor: str
    case: JudgedCase
    status: str
    message: str | None
    process: Process | None
    damage: str | None


@dataclass
class Evidence:
    runs: dict[str, Run] = field(default_factory=dict)  # By system.
    failures: dict[tuple[str, str], Failure] = field(default_factory=dict)  # By system and case.
    profiles: list[KernelProfile] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)  # A line for each file that was not read.


def gather(check: Check) -> Evidence:
    evidence = Evidence()
    for system in check.systems:
        if system.folder is not None:
            _gather_system(evidence, system, system.folder)
            _gather_profiles(evidence, system.folder)
    return evidence


def _gather_system(evidence: Evidence, system: JudgedSystem, folder: Path) -> None:
    rows = {}
    try:
        evidence.runs[system.name] = read_summary(folder / "summary.json")
        rows = {row.key: row for row in evidence.runs[system.name].cases}
    except InputError as error:
        evidence.damage.append(_without_folder(error, folder))
    for case in system.cases:
        row = rows.get(case.key)
        status = row.status if row else case.completion.word
        if status not in _FAILED:
            continue
        process = damage = None
        own = case.folder or folder
        try:
            process = _read_process(own, (row and row.file) or f"cases/{case.name}.json")
        except InputError as error:
            damage = _without_folder(error, own)
            evidence.damage.append(damage)
        message = (row and row.message) or case.completion.message
        anchor = f"failure-{len(evidence.failures) + 1}"
        evidence.failures[system.name, case.name] = Failure(
            anchor, case, status, message, process, damage
        )


def _gather_profiles(evidence: Evidence, folder: Path) -> None:
    for file in kernel_profile_files(folder):
        try:
            evidence.profiles.append(read_kernel_profile(file))
        except InputError as error:
            evidence.damage.append(_without_folder(error, folder))


def _read_process(folder: Path, file: str) -> Process | None:
    if not is_within_run(file):
        raise InputError(f"{folder / 'summary.json'}: the file {file} is outside the run's folder")
    return read_document(folder / file, _CaseFile, "the file of a case").failed_process


def _without_folder(error: InputError, folder: Path) -> str:
    """Names a file from SYSTEM/RUN on: the page may be published, and a home path should not be."""
    return str(error).replace(str(folder), str(Path(folder.parent.name, folder.name)), 1)
