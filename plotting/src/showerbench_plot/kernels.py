"""What `showerbench profile` stores, as typed data."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, model_validator

from showerbench_plot.documents import Name, Record, read_document
from showerbench_plot.store import find_summaries
from showerbench_plot.summary import CaseKey, Energy

# A counter may pass its nominal peak a little.
Share = Annotated[float, Field(ge=0, le=10)]


class Roofline(Record):
    precision: Name
    flops_per_s: PositiveFloat
    flops_per_byte: PositiveFloat
    peak_flops_per_s: PositiveFloat
    peak_bytes_per_s: PositiveFloat


class Counters(Record):
    active_lanes: NonNegativeFloat | None = None
    achieved_occupancy: Share | None = None
    local_instructions: Share | None = None
    issue_use: Share | None = None
    fp64_use: Share | None = None
    memory_use: Share | None = None
    stalls: dict[str, Share] | None = None
    roofline: Roofline | None = None
    bound: str | None = None


class Kernel(Record):
    """A kernel or, on the CPU, an action."""

    name: Name
    seconds: NonNegativeFloat
    share: Share
    registers: NonNegativeInt | None = None
    local_bytes: NonNegativeInt | None = None
    occupancy: Share | None = None  # Theoretical.
    counters: Counters | None = None


class Population(Record):
    seconds: tuple[NonNegativeFloat, ...] = Field(min_length=1)
    tracks: tuple[NonNegativeInt, ...]

    @model_validator(mode="after")
    def _has_a_count_for_each_time(self) -> "Population":
        if len(self.seconds) != len(self.tracks):
            raise ValueError("seconds and tracks differ in length")
        return self


class Profiler(Record):
    name: Name
    status: Name
    reason: str | None = None


class _Commit(Record):
    commit: str | None = None


class KernelProfile(CaseKey):
    """Where one case's time goes. The system and the run are those of its folder."""

    system: str = ""
    run: str = ""
    started: str
    build: _Commit | None = None
    hardware: str
    primaries: NonNegativeInt
    energy: Energy | None = None
    kernel_mode: str | None = None
    kernels: tuple[Kernel, ...]
    population: Population | None = None
    profilers: tuple[Profiler, ...] = ()
    gaps: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        return f"{self.title}, {self.mode}, on {self.system}"

    @property
    def file_name(self) -> str:
        parts = ["kernels", self.system, self.run, self.problem, self.mode, *self.choices()]
        return re.sub(r"[^\w+.-]", "_", "-".join(parts), flags=re.ASCII)[:240]

    @property
    def caveats(self) -> list[str]:
        """What it lacks and why, and what disturbed it."""
        disturbance = self.energy.disturbance if self.energy else None
        return [
            *([f"Disturbed: {disturbance}"] if disturbance else []),
            *self.gaps,
            *(
                f"{each.name}: {each.status}: {each.reason}"
                for each in self.profilers
                if each.reason
            ),
        ]


def kernel_profile_files(run_folder: Path) -> list[Path]:
    return sorted(run_folder.glob("profiles/*/[!.]*.json"))


def read_kernel_profile(file: Path) -> KernelProfile:
    """Reads a file in a run's folder, or raises InputError."""
    run = file.parents[2].resolve()
    profile = read_document(file, KernelProfile, "a profile of a case")
    return profile.model_copy(update={"system": run.parent.name, "run": run.name})


def load_kernel_profiles(paths: Iterable[Path | str]) -> list[KernelProfile]:
    """Those of the runs that `load_runs` finds, or raises InputError."""
    runs = {found.resolve(): found.parent for path in paths for found in find_summaries(Path(path))}
    return [
        read_kernel_profile(file) for run in runs.values() for file in kernel_profile_files(run)
    ]
