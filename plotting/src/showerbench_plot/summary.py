"""A run's summary.json, as typed data."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    ValidationError,
)
from pydantic_core import ErrorDetails

from showerbench_plot.errors import InputError

FORMAT = 1

Name = Annotated[str, Field(min_length=1)]


class Record(BaseModel):
    """Unknown keys are passed over: the harness may add some without a new format."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="ignore")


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


class Case(Record):
    """One problem in one mode. A figure that was not measured is None."""

    problem: Name
    engine: Name = "shower-sim"
    mode: Name
    navigator: Name = "solids"
    precision: Name = "double"
    status: Name
    message: str | None = None
    cores: NonNegativeInt | None = None
    events_per_s: PositiveFloat | None = None
    primaries_per_s: PositiveFloat | None = None
    primaries_per_s_sem: NonNegativeFloat | None = None
    speedup: PositiveFloat | None = None
    speedup_sem: NonNegativeFloat | None = None
    speedup_cores: NonNegativeInt | None = None
    digest: str | None = None
    actions: dict[str, NonNegativeFloat | None] | None = None  # Seconds per primary.

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def title(self) -> str:
        """The problem, with the engine, navigator and precision where they are not the default."""
        choices = [
            getattr(self, key)
            for key in ("engine", "navigator", "precision")
            if getattr(self, key) != Case.model_fields[key].default
        ]
        return f"{self.problem} ({', '.join(choices)})" if choices else self.problem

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
    finished: tuple[Case, ...] = Field(alias="cases")
    pending: tuple[PendingCase, ...] = ()

    @property
    def cases(self) -> tuple[Case, ...]:
        return (*self.finished, *self.pending)


def read_summary(path: Path) -> Run:
    """Reads one summary.json, or raises InputError."""
    document = _read_json(path)
    _check_format(path, document)
    try:
        run = Run.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: {_explain(error.errors()[0])}") from error
    _check_cases(path, run)
    return run


def _read_json(path: Path) -> object:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}:{error.colno}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON: {error}") from error


def _check_format(path: Path, document: object) -> None:
    if not isinstance(document, dict) or "format" not in document:
        raise InputError(f'{path}: no "format" key: this is not the summary.json of a run')
    found = document["format"]
    if isinstance(found, int) and found > FORMAT:
        raise InputError(
            f"{path}: format {found} is newer than format {FORMAT}, which this version reads;"
            " upgrade showerbench-plot"
        )
    if found != FORMAT:
        raise InputError(f"{path}: format: expected {FORMAT}, found {json.dumps(found)}")


def _check_cases(path: Path, run: Run) -> None:
    if not run.cases:
        raise InputError(f"{path}: cases: the run has none")
    first_index: dict[tuple[str, str], int] = {}
    for index, case in enumerate(run.finished):
        first = first_index.setdefault((case.title, case.mode), index)
        if first != index:
            raise InputError(
                f"{path}: cases[{index}]: {case.title} in mode {case.mode} repeats cases[{first}]"
            )


def _explain(error: ErrorDetails) -> str:
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in error["loc"])
    value = error["input"]
    found = "" if isinstance(value, dict | list) else f", found {json.dumps(value)}"
    return f"{place.removeprefix('.')}: {error['msg']}{found}"
