"""What is drawn and tabulated for a case: a measurement, or the reason why there is none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from showerbench_plot import labels
from showerbench_plot.summary import OVER_CPU, Baseline, Case, Run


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


def energy_readings(cases: Iterable[Case]) -> Readings:
    """Events per watt-hour. Each notes what its power covers, and any disturbance."""
    return {case.key: _energy(case) for case in cases}


def has_energy(runs: Sequence[Run], primary: str) -> bool:
    return any(case.events_per_wh for run in runs for case in run.counting(primary))


def has_speedups(runs: Sequence[Run], over: Baseline) -> bool:
    return any(case.speedup_over(over) for run in runs for case in speedup_cases(run, over))


def speedup_cases(run: Run, over: Baseline = OVER_CPU) -> list[Case]:
    """The cases outside the baseline, less those of an engine that alone has no such baseline."""
    compared = {
        case.engine for case in run.simulations if over.holds(case) or case.speedup_over(over)
    }
    return [
        case
        for case in run.simulations
        if not over.holds(case)
        and (case.engine in compared or (not compared and over.axis == "mode"))
    ]


def speedup_readings(run: Run, over: Baseline) -> Readings:
    """Each notes its baseline's core count where the run has several."""
    cases = speedup_cases(run, over)
    cores = {speedup.cores for case in cases if (speedup := case.speedup_over(over))}
    note_cores = len(cores) > 1 and over.axis == "mode"
    return {case.key: _speedup(case, over, note_cores) for case in cases}


def baseline_caveat(cases: Iterable[Case], over: Baseline) -> str:
    """A sentence, if a speedup among the cases is over a CPU that was not in double precision."""
    if over != OVER_CPU or not any(c.precision == "single" and c.speedup_over(over) for c in cases):
        return ""
    return "A speedup in single precision is over cpu mode in single precision."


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


def _energy(case: Case) -> Reading:
    if not case.events_per_wh or not case.energy:
        return Gap("not measured" if case.ok else case.status)
    mark = ", disturbed" if case.energy.disturbed else ""
    return Measurement(case.events_per_wh, None, f" ({case.energy.covers}{mark})")


def _node_throughput(case: Case) -> Reading:
    _, rate = case.node_rates
    if not case.ok:
        return Gap(case.status)
    return Gap("not measured") if rate is None else Measurement(rate, None)


def _speedup(case: Case, over: Baseline, note_cores: bool) -> Reading:
    if not case.ok:
        return Gap(case.status)
    speedup = case.speedup_over(over)
    if speedup is None:
        return Gap(f"no {over.value} result")
    note = f" ({labels.cores([speedup.cores])})" if note_cores else ""
    return Measurement(speedup.factor, speedup.sem, note)
