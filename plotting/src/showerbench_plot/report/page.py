"""Fills the page's template, and writes the page."""

import base64
import gzip
import hashlib
import json
import os
from collections import Counter
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from showerbench.errors import InputError
from showerbench_plot import labels
from showerbench_plot.report.data import Check, JudgedSystem, Report
from showerbench_plot.report.evidence import Evidence, gather
from showerbench_plot.report.parcels import past_data, present_data
from showerbench_plot.report.pictures import profile_picture, study_pictures
from showerbench_plot.report.studies import gather_studies
from showerbench_plot.report.tables import kernel_table, make_tables, study_tables

_SCRIPTS = ("base", "address", "charts", "matrix", "history", "versus", "figures", "sort", "main")


def write_report(report: Report, file: Path) -> list[str]:
    """Writes the page whole or not at all. Returns a line for each file that could not be read."""
    if file.exists() and not file.is_file():
        raise InputError(f"{file}: not a file; name the page to write, such as report.html")
    evidence = gather(report.check)
    page = _render(report, evidence)
    target = file.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(page, encoding="utf-8", errors="replace")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{file}: cannot write the output: {error.strerror}") from error
    return evidence.damage


def _render(report: Report, evidence: Evidence) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "count_of": _count_of,
        "percent": labels.percent,
        "percent_range": labels.percent_range,
        "remark_counts": _remark_counts,
        "short_commit": labels.short_commit,
    }
    script = '"use strict";\n' + "\n".join(_resource(f"scripts/{name}.js") for name in _SCRIPTS)
    library = get_plotlyjs()
    studies = gather_studies(report.check, evidence.damage)
    return environment.from_string(_resource("page.html")).render(
        check=report.check,
        headline=_headline(report.check),
        evidence=evidence,
        pictures=list(study_pictures(studies)),
        tables=make_tables(report, list(evidence.runs.values())) + study_tables(studies),
        profiles=[(each, profile_picture(each), kernel_table(each)) for each in evidence.profiles],
        style=_resource("page.css"),
        script=script,
        script_hashes=[_hash(script), _hash(library)],
        parcels={
            "present": _pack(_json(present_data(report.check, evidence))),
            "past": _pack(_json(past_data(report.history))),
            "library": _pack(library),
        },
        version=version("showerbench-plot"),
    )


def _resource(name: str) -> str:
    return files("showerbench_plot.report").joinpath(name).read_text("utf-8")


def _hash(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


def _pack(text: str) -> str:
    """The page unpacks each part when it is first needed. In base64, no name can become markup."""
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _headline(check: Check) -> str:
    cases = [case for system in check.systems for case in system.cases]
    total = _count_of(len(cases), "case")
    if not check.bad:
        return f"Good: nothing is wrong in {total}" if cases else "No case was judged"
    bad = sum(case.bad for case in cases)
    faults = sum(len(system.faults) for system in check.systems)
    parts = [f"{bad} of {total}" if bad else "", _count_of(faults, "fault") if faults else ""]
    return f"Bad: {', and '.join(filter(None, parts))}".removesuffix(": ")


def _count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _remark_counts(system: JudgedSystem) -> str:
    """Counts cases, not verdicts: a new case is new in every aspect."""
    words = {(verdict.word, case.key) for case, _, verdict in system.findings("remark")}
    counts = Counter(word for word, _ in words)
    return ", ".join(f"{count} {word}" for word, count in sorted(counts.items()))
