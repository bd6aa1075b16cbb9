"""Sets the runs of several systems side by side: which cases meet, and what each gives."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TypeVar

from showerbench.errors import InputError
from showerbench_plot import labels
from showerbench_plot.quantities import Gap, Measurement, Reading
from showerbench_plot.summary import (
    OVER_CPU,
    OVER_GEANT4,
    OWN_ENGINE,
    PHOTON,
    SHOWER,
    Case,
    CaseKey,
    Run,
)

SPEEDUPS = {over.key: over for over in (OVER_CPU, OVER_GEANT4)}
RATES = ("task", "node", "energy")
QUANTITIES = (*RATES, *SPEEDUPS)

_MAIN_LANES = ("g4", "cpu", "gpu")

_Key = TypeVar("_Key", bound=CaseKey)


def usual_first(cases: Sequence[_Key]) -> list[_Key]:
    """Ours, and then those with the commonest navigator, as `showerbench versus` prefers them."""
    counts = Counter(case.navigator for case in cases)
    return sorted(
        cases, key=lambda c: (c.engine != OWN_ENGINE, -counts[c.navigator], c.engine, c.navigator)
    )


@dataclass(frozen=True)
class Entry:
    """The case that stands for a run in one problem and lane."""

    title: str  # Of the run.
    run: Run
    case: Case

    def has_other_input(self, other: "Entry") -> bool:
        """Another engine or suite hashes other things, so its input cannot be checked."""
        own, theirs = self.case, other.case
        if self.run.imported or other.run.imported or own.engine != theirs.engine:
            return False
        return (
            bool(own.input_sha256 and theirs.input_sha256)
            and own.input_sha256 not in (theirs.input_sha256, theirs.bare_input_sha256)
            and own.bare_input_sha256 != theirs.input_sha256
        )


@dataclass(frozen=True)
class Systems:
    """What `compare_systems` gives."""

    runs: Mapping[str, Run]  # By title.
    lanes: Sequence[str]
    entries: Sequence[Entry]
    over: str  # The title of the run that ratios are over.
    events: bool
    watts: Mapping[str, float]

    @cached_property
    def problems(self) -> dict[str, list[Entry]]:
        problems: dict[str, list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda entry: entry.case.problem):
            problems.setdefault(entry.case.problem, []).append(entry)
        return problems

    def primary_of(self, problem: str) -> str:
        return PHOTON if any(e.case.primary == PHOTON for e in self.problems[problem]) else SHOWER

    def has_other_inputs(self, problem: str) -> bool:
        return any(a.has_other_input(b) for a, b in combinations(self.problems[problem], 2))

    def assumed_watts(self, entry: Entry) -> float | None:
        """What was measured is never replaced."""
        place = f"{entry.run.system.name}/{entry.case.lane}"
        return None if entry.case.events_per_wh else self.watts.get(place)

    def read(self, entry: Entry, quantity: str) -> Reading:
        """One of QUANTITIES, or the "ratio" of one task's rate to that of the run `over`."""
        case = entry.case
        if not case.ok:
            return Gap(case.status)
        if quantity in SPEEDUPS:
            over = SPEEDUPS[quantity]
            speedup = case.speedup_over(over)
            return Measurement(*speedup[:2]) if speedup else Gap(f"no {over.value} result")
        if quantity == "ratio":
            return self._ratio(entry)
        rate = case.events_per_s if self.events else case.primaries_per_s
        if not rate or not case.primaries_per_s:
            return Gap("not measured")
        if quantity == "energy":
            return self._per_watt_hour(entry, rate)
        value = rate * (case.tasks if quantity == "node" else 1)
        sem = case.primaries_per_s_sem
        return Measurement(value, None if sem is None else value * sem / case.primaries_per_s)

    def _per_watt_hour(self, entry: Entry, rate: float) -> Reading:
        case = entry.case
        if case.events_per_wh and case.events_per_s:
            note = " (disturbed)" if case.energy and case.energy.disturbed else ""
            return Measurement(case.events_per_wh * rate / case.events_per_s, None, note)
        watts = self.assumed_watts(entry)
        return Measurement(3600 * rate / watts, None, "*") if watts else Gap("not measured")

    def _ratio(self, entry: Entry) -> Reading:
        for base in self.problems[entry.case.problem]:
            if (base.title, base.case.lane) != (self.over, entry.case.lane):
                continue
            if entry.has_other_input(base):
                return Gap("other input")
            if entry.case.primaries_per_s and base.case.primaries_per_s:
                return Measurement(entry.case.primaries_per_s / base.case.primaries_per_s, None)
        return Gap("")


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))


def compare_systems(
    runs: Sequence[Run],
    modes: Sequence[str] = (),
    events: bool = False,
    over: str | None = None,
    watts: Mapping[str, float] | None = None,
) -> Systems:
    """Takes the problems that two runs or more have, in those modes. Raises InputError.

    `over` names a system or a run. `watts` gives the power of one task by "SYSTEM/MODE".
    """
    if len(runs) < 2:
        raise InputError("the figures across systems need two runs or more")
    titled = {labels.run_title(run, runs): run for run in runs}
    usual: dict[tuple[str, str, str], Entry] = {}
    for title, run in titled.items():
        for case in usual_first(run.simulations):
            usual.setdefault((title, case.problem, case.lane), Entry(title, run, case))
    _require_known("--modes", modes, (entry.case.lane for entry in usual.values()))
    places = (f"{entry.run.system.name}/{entry.case.lane}" for entry in usual.values())
    _require_known("--watts", watts or (), places)
    names = {name: t for t, run in reversed(titled.items()) for name in (run.system.name, run.name)}
    _require_known("--over", [over] if over else [], names)

    lanes = list(dict.fromkeys(modes)) or _usual_lanes(usual)
    having = Counter(problem for _, problem in {key[:2] for key in usual if key[2] in lanes})
    entries = [
        entry
        for (_, problem, lane), entry in usual.items()
        if lane in lanes and having[problem] > 1
    ]
    base = names[over] if over else next(iter(titled))
    return Systems(titled, lanes, entries, base, events, watts or {})


def _usual_lanes(keys: Iterable[tuple[str, str, str]]) -> list[str]:
    """Those that two runs have, and of many only the main ones."""
    having = Counter(lane for _, lane in {(title, lane) for title, _, lane in keys})
    shared = labels.in_mode_order(lane for lane, count in having.items() if count > 1)
    main = [lane for lane in _MAIN_LANES if lane in shared]
    others = [lane for lane in shared if lane not in main]
    return main if main and len(shared) > 3 else (main + others)[:3]


def _require_known(option: str, given: Iterable[str], known: Iterable[str]) -> None:
    choices = sorted(set(known))
    for name in given:
        if name not in choices:
            raise InputError(f"{option} {name}: the runs have only {' '.join(choices)}")
