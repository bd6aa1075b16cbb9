"""A run's summary.json, as typed data."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import AliasPath, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from showerbench.errors import InputError
from showerbench_plot.documents import Name, Record, read_document

OWN_ENGINE = "shower-sim"

# What tells apart the cases of one problem in one mode.
CHOICES = ("engine", "navigator", "precision")
_VARIATIONS = ("surfaces", "single")

# What a rate may count. No two of them share an axis.
SHOWER, PHOTON, ITERATION = "shower", "photon", "iteration"


@dataclass(frozen=True)
class Baseline:
    """The mode, the precision or the navigator that a speedup is over."""

    value: str
    key: str  # In a case, and the name of the figure and the tables.
    title: str
    axis: str = "mode"

    def phrase(self, quote: str = "") -> str:
        """'in cpu mode', or 'with the solids navigator'."""
        start = "with the" if self.axis == "navigator" else "in"
        return f"{start} {quote}{self.value}{quote} {self.axis}"

    def holds(self, case: "CaseKey") -> bool:
        return bool(getattr(case, self.axis) == self.value)


OVER_CPU = Baseline("cpu", "speedup", "cpu mode")
OVER_GEANT4 = Baseline("g4", "speedup_g4", "Geant4")
OVER_DOUBLE = Baseline("double", "speedup_double", "double precision", "precision")
OVER_SOLIDS = Baseline("solids", "speedup_solids", "the solids navigator", "navigator")

# Those that are drawn and tabulated only where a run has them.
OTHER_BASELINES = (OVER_GEANT4, OVER_DOUBLE, OVER_SOLIDS)


class Speedup(NamedTuple):
    factor: float
    sem: float | None
    cores: int | None  # Of the baseline.


class Cpu(Record):
    model: str | None = None
    cores: NonNegativeInt | None = None


class Gpu(Record):
    name: str
    memory_bytes: NonNegativeInt | None = None


class System(Record):
    name: Name
    cpu: Cpu = Cpu()
    gpus: tuple[Gpu, ...] = ()


class Build(Record):
    version: str | None = None


class Engine(Record):
    name: Name
    adapter: str | None = None
    build: Build | None = None


class CaseKey(Record):
    """Which case it is."""

    problem: Name
    engine: Name = OWN_ENGINE
    mode: Name
    navigator: Name = "solids"
    precision: Name = "double"

    @property
    def key(self) -> tuple[str, ...]:
        return (self.problem, self.mode, self.engine, self.navigator, self.precision)

    def choices(self, keys: tuple[str, ...] = CHOICES) -> list[str]:
        """The engine, navigator and precision, where they apply and are not the default."""
        return [
            getattr(self, key)
            for key in keys
            if getattr(self, key) not in (CaseKey.model_fields[key].default, "none")
        ]

    @property
    def lane(self) -> str:
        """The mode and any variation: what cases share that can stand for one another."""
        return ",".join([self.mode, *(c for c in self.choices() if c in _VARIATIONS)])

    @property
    def title(self) -> str:
        """The problem, with its choices."""
        choices = self.choices()
        return f"{self.problem} ({', '.join(choices)})" if choices else self.problem


class Energy(Record):
    """What one task's hardware drew during the transport, and the state of its card."""

    gpu_watts: PositiveFloat | None = None
    cpu_watts: PositiveFloat | None = None
    clock_mhz: NonNegativeFloat | None = None
    celsius: float | None = None
    throttling: tuple[str, ...] | None = None
    other_users: NonNegativeInt | None = None
    disturbed: bool | None = None
    disturbance: str | None = None

    @property
    def covers(self) -> str:
        parts = {"GPU": self.gpu_watts, "CPU": self.cpu_watts}
        return " and ".join(name for name, watts in parts.items() if watts)


class Case(CaseKey):
    """One problem in one mode. A figure that was not measured is None. Rates are per task."""

    status: Name
    message: str | None = None
    primary: str | None = None
    input_sha256: str | None = None
    bare_input_sha256: str | None = None
    cores: NonNegativeInt | None = None
    events_per_s: PositiveFloat | None = None
    primaries_per_s: PositiveFloat | None = None
    primaries_per_s_sem: NonNegativeFloat | None = None
    instances: PositiveInt | None = None  # Tasks that ran at once on the node.
    node_events_per_s: PositiveFloat | None = None
    node_primaries_per_s: PositiveFloat | None = None
    speedup: PositiveFloat | None = None
    speedup_sem: NonNegativeFloat | None = None
    speedup_cores: NonNegativeInt | None = None
    speedup_g4: PositiveFloat | None = None
    speedup_g4_sem: NonNegativeFloat | None = None
    speedup_g4_cores: NonNegativeInt | None = None
    speedup_double: PositiveFloat | None = None
    speedup_double_sem: NonNegativeFloat | None = None
    speedup_double_cores: NonNegativeInt | None = None
    speedup_solids: PositiveFloat | None = None
    speedup_solids_sem: NonNegativeFloat | None = None
    speedup_solids_cores: NonNegativeInt | None = None
    digest: str | None = None
    host_peak_bytes: NonNegativeInt | None = None
    device_peak_bytes: NonNegativeInt | None = None
    file: str | None = None  # Relative to the run's folder.
    actions: dict[str, NonNegativeFloat | None] | None = None  # Seconds per primary.
    events_per_wh: PositiveFloat | None = None
    energy: Energy | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def speedup_over(self, baseline: Baseline) -> Speedup | None:
        factor, sem, cores = (getattr(self, baseline.key + end) for end in ("", "_sem", "_cores"))
        return Speedup(factor, sem, cores) if self.ok and factor else None

    @property
    def tasks(self) -> int:
        return self.instances or 1

    @property
    def node_rates(self) -> tuple[float | None, float | None]:
        """Events and primaries per second on the whole node. A lone task's rates are its node's."""
        alone = self.tasks == 1
        return (
            self.node_events_per_s or (self.events_per_s if alone else None),
            self.node_primaries_per_s or (self.primaries_per_s if alone else None),
        )

    @property
    def action_shares(self) -> dict[str, float]:
        """Each action's fraction of the time of all actions; empty where none was timed."""
        timed = {name: time for name, time in (self.actions or {}).items() if time is not None}
        total = sum(timed.values())
        return {name: time / total for name, time in timed.items()} if self.ok and total else {}


class PendingCase(Case):
    """A case that an unfinished run has yet to reach."""

    status: Name = "pending"


class Run(Record):
    name: Name = Field(alias="run")
    system: System
    build: Build | None = None  # Of shower-sim.
    engines: tuple[Engine, ...] = ()
    imported: str | None = None
    finished: tuple[Case, ...] = Field(alias="cases")
    pending: tuple[PendingCase, ...] = ()

    @property
    def cases(self) -> tuple[Case, ...]:
        return (*self.finished, *self.pending)

    @property
    def benchmarks(self) -> list[Case]:
        """The cases of Google Benchmark programs, whose primaries are iterations."""
        return [case for case in self.cases if self.is_benchmark(case)]

    @property
    def simulations(self) -> list[Case]:
        return [case for case in self.cases if not self.is_benchmark(case)]

    def primary_of(self, case: Case) -> str:
        return ITERATION if self.is_benchmark(case) else case.primary or SHOWER

    def counting(self, primary: str) -> list[Case]:
        return [case for case in self.cases if self.primary_of(case) == primary]

    def is_benchmark(self, case: Case) -> bool:
        return any(
            engine.name == case.engine and engine.adapter == "google-benchmark"
            for engine in self.engines
        )

    def version_of(self, name: str) -> str | None:
        builds = [engine.build for engine in self.engines if engine.name == name]
        if name == OWN_ENGINE:
            builds.append(self.build)
        return next((build.version for build in builds if build and build.version), None)


def read_summary(path: Path) -> Run:
    """Reads one summary.json, or raises InputError."""
    run = read_document(path, Run, "the summary.json of a run")
    _check_cases(path, run)
    return _with_primaries(run, path.parent)


def is_within_run(file: str) -> bool:
    """Whether a case's `file` names something in its run's folder."""
    return Path(os.path.normpath(file)).parts[:1] not in (("..",), ("/",), ("//",))


class _Gun(Record):
    particle: str | tuple[str, ...] = Field(
        (), validation_alias=AliasPath("engine_result", "input", "primaries", "particle")
    )


def _with_primaries(run: Run, folder: Path) -> Run:
    """Gives all cases of a problem its `primary`. An older summary leaves that to their files."""
    known = {case.problem: case.primary for case in run.finished if case.primary}
    for case in () if run.imported else run.simulations:
        if case.ok and case.problem not in known and case.file and is_within_run(case.file):
            with suppress(InputError):  # Another case's file may tell.
                fired = read_document(folder / case.file, _Gun, "the file of a case").particle
                names = {fired} if isinstance(fired, str) else set(fired)
                known[case.problem] = PHOTON if names == {"gamma"} else SHOWER
    return run.model_copy(
        update={
            part: tuple(
                case.model_copy(update={"primary": known.get(case.problem)})
                for case in getattr(run, part)
            )
            for part in ("finished", "pending")
        }
    )


def _check_cases(path: Path, run: Run) -> None:
    if not run.cases:
        raise InputError(f"{path}: cases: the run has none")
    first_index: dict[tuple[str, ...], int] = {}
    for index, case in enumerate(run.finished):
        first = first_index.setdefault(case.key, index)
        if first != index:
            raise InputError(
                f"{path}: cases[{index}]: {case.title} in mode {case.mode} repeats cases[{first}]"
            )
