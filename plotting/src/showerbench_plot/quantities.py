"""What is drawn and tabulated for a case: a measurement, or the reason why there is none."""

from collections.abc import Iterable
from dataclasses import dataclass

from showerbench_plot import labels
from showerbench_plot.summary import Case, Run


@dataclass(frozen=True)
class Measurement:
    value: float
    sem: float | None
    note: str = ""


@dataclass(frozen=True)
class Gap:
    """Holds the place of a case that has no value."""

    reason: str


Reading = Measurement | Gap

# A run's readings, by the case's key.
Readings = dict[tuple[str, ...], Reading]


def throughput_readings(cases: Iterable[Case]) -> Readings:
    """Primaries per second of one task."""
    return {case.key: _throughput(case) for case in cases}


def node_readings(cases: Iterable[Case]) -> Readings:
    """Primaries per second of the whole node."""
    return {case.key: _node_throughput(case) for case in cases}


def speedup_cases(run: Run) -> list[Case]:
    """The cases not in `cpu` mode, less those of an engine that alone has no such mode."""
    compared = {case.engine for case in run.showers if case.mode == "cpu" or case.speedup}
    return [
        case
        for case in run.showers
        if case.mode != "cpu" and (case.engine in compared or not compared)
    ]


def speedup_readings(run: Run) -> Readings:
    """Speedups over `cpu` mode. Each notes its core count where the run has several."""
    cases = speedup_cases(run)
    cores_differ = len({case.speedup_cores for case in cases if case.ok and case.speedup}) > 1
    return {case.key: _speedup(case, cores_differ) for case in cases}


def action_cases(run: Run) -> list[Case]:
    """The cases of `gpu+sync`, and of any other mode in which one timed its actions."""
    modes = {"gpu+sync"} | {case.mode for case in run.cases if case.action_shares}
    return [case for case in run.cases if case.mode in modes]


def action_gap(case: Case) -> Gap:
    return Gap("not timed" if case.ok else case.status)


def _throughput(case: Case) -> Reading:
    if not case.ok:
        return Gap(case.status)
    if case.primaries_per_s is None:
        return Gap("not measured")
    return Measurement(case.primaries_per_s, case.primaries_per_s_sem)


def _node_throughput(case: Case) -> Reading:
    _, rate = case.node_rates
    if not case.ok:
        return Gap(case.status)
    return Gap("not measured") if rate is None else Measurement(rate, None)


def _speedup(case: Case, note_cores: bool) -> Reading:
    if not case.ok:
        return Gap(case.status)
    if case.speedup is None:
        return Gap("no cpu result")
    note = f" ({labels.cores([case.speedup_cores])})" if note_cores else ""
    return Measurement(case.speedup, case.speedup_sem, note)
