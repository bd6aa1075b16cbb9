"""The data that the page's scripts read. In each list of cases, the usual ones come first."""

from showerbench_plot import labels
from showerbench_plot.history import History, Series
from showerbench_plot.report.data import Check, JudgedCase, JudgedSystem, Verdict
from showerbench_plot.report.evidence import Evidence
from showerbench_plot.summary import OTHER_BASELINES, OVER_CPU, Case, Run
from showerbench_plot.systems import usual_first

Parcel = dict[str, object]


def present_data(check: Check, evidence: Evidence) -> list[Parcel]:
    """Each system's verdicts, and the figures of its newest run."""
    return [_present_system(system, evidence) for system in check.systems]


def past_data(history: History) -> list[Parcel]:
    return [
        {
            "name": system.name,
            "runs": [run.model_dump() for run in system.runs],
            "accepted": [each.model_dump() for each in system.accepted],
            "cases": [_past_case(case) for case in usual_first(system.cases)],
        }
        for system in history.systems
    ]


def _present_system(system: JudgedSystem, evidence: Evidence) -> Parcel:
    run = evidence.runs.get(system.name)
    return {
        "name": system.name,
        "run": system.run,
        "commit": system.commit,
        "hardware": system.hardware,
        "faults": system.faults,
        "cases": [_judged(system, case, evidence) for case in usual_first(system.cases)],
        "measured": [_measured(run, case) for case in usual_first(run.cases)] if run else [],
    }


def _judged(system: JudgedSystem, case: JudgedCase, evidence: Evidence) -> Parcel:
    state, word = case.standing(system.stale)
    failure = evidence.failures.get((system.name, case.name))
    return {
        "name": case.name,
        "problem": case.problem,
        "lane": case.lane,
        "state": state,
        "word": word,
        "failure": failure and failure.anchor,
        "verdicts": [
            {"aspect": aspect, "word": each.word, "tone": each.tone, "detail": _detail(each)}
            for aspect, each in case.verdicts.items()
            if each.word != "not-measured"
        ],
    }


def _detail(verdict: Verdict) -> str:
    parts = [verdict.message]
    if verdict.ratio is not None:
        interval = f" (95%: {labels.percent_range(verdict.interval)})" if verdict.interval else ""
        parts.insert(0, labels.percent(verdict.ratio) + interval)
    if verdict.since:
        parts.append(f"since {verdict.since.label}")
    if verdict.bad and verdict.baseline:
        parts.append(f"last good in {verdict.baseline.label}")
    return "; ".join(filter(None, parts))


def _measured(run: Run, case: Case) -> Parcel:
    rate, events = case.primaries_per_s, case.events_per_s
    figures = {
        "task": rate,
        "node": rate and rate * case.tasks,
        "energy": rate and events and case.events_per_wh and case.events_per_wh * rate / events,
    }
    for over in (OVER_CPU, *OTHER_BASELINES):
        speedup = None if over.holds(case) else case.speedup_over(over)
        figures[over.key] = speedup.factor if speedup else None
    return {
        "problem": case.problem,
        "lane": case.lane,
        "name": ",".join([f"{case.problem}/{case.mode}", *case.choices()]),
        "status": case.status,
        "primary": run.primary_of(case),
        "figures": {name: _rounded(value, 5) for name, value in figures.items() if value},
        "power": case.energy and case.energy.covers,
        "actions": {name: round(share, 4) for name, share in case.action_shares.items()},
    }


def _past_case(case: Series) -> Parcel:
    pairs = zip(case.primaries_per_s, case.primaries_per_s_sem, strict=False)
    return {
        "name": case.name,
        "problem": case.problem,
        "lane": case.lane,
        "engine": case.engine,
        "unit": case.unit,
        "rates": [_rounded(rate, 5) for rate in case.primaries_per_s],
        # In hundredths of a percent.
        "errors": [
            None if sem is None or not rate else round(1e4 * sem / rate) for rate, sem in pairs
        ],
        "inputs": case.inputs,
        "failed": case.failed,
        "verdicts": case.verdicts,
        "changes": [change.model_dump() for change in case.changes],
    }


def _rounded(value: float | None, digits: int) -> float | None:
    return value and float(f"{value:.{digits}g}")
