"""What `showerbench tune` stores of one case, as typed data."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from showerbench_plot.documents import Name, Record, read_document
from showerbench_plot.summary import CaseKey

Amount = Annotated[float, Field(ge=0, le=1e100)]
Settings = dict[str, Amount | None]

SETTINGS = ("track_slots", "primary_batch", "secondary_factor", "streams", "threads")


def settings_text(settings: Settings) -> str:
    given = [f"{name}={value:.13g}" for name, value in settings.items() if value is not None]
    return " ".join(given) or "the defaults"


class Trial(Record):
    stage: Name
    settings: Settings
    primaries: PositiveInt
    status: Name
    primaries_per_s: Amount | None = None

    @property
    def rate(self) -> float | None:
        return self.primaries_per_s if self.status == "ok" else None


class Stage(Record):
    """The outcome of the search, or of the full sweep."""

    settings: Settings
    primaries_per_s: Amount | None = None
    seconds: NonNegativeFloat
    finished: bool


class Confirmation(Record):
    settings: Settings
    pairs: PositiveInt
    speedup: Amount
    interval: tuple[Amount, Amount]
    faster: bool


class AccuracyPoint(Record):
    precision: Name
    range_cut: Amount | None = None
    status: Name
    primaries_per_s: Amount | None = None
    material: str | None = None
    error: float | None = None
    bound: Amount | None = None
    within: bool

    @property
    def cut_text(self) -> str:
        return "own cut" if self.range_cut is None else f"{self.range_cut:g} cm"


class Accuracy(Record):
    max_error: Amount
    points: tuple[AccuracyPoint, ...]
    fastest: NonNegativeInt | None = None


class Tuning(CaseKey):
    system: Name
    hardware: str
    started: str
    finished: bool
    settings: Settings  # What `run` uses.
    defaults: Settings
    primaries: PositiveInt | None = None
    trials: tuple[Trial, ...]
    search: Stage | None = None
    sweep: Stage | None = None
    confirmation: Confirmation | None = None
    accuracy: Accuracy | None = None

    @property
    def best(self) -> Settings:
        """The fastest settings, whether or not their gain was confirmed."""
        stage = self.confirmation or self.search
        return stage.settings if stage else {}

    def curve(self, name: str) -> list[Trial]:
        """The trials of the final size that differ from the best in this setting alone."""

        def others(settings: Settings) -> Settings:
            return {key: value for key, value in settings.items() if key != name}

        trials = [
            trial
            for trial in self.trials
            if trial.stage in ("search", "sweep")
            and trial.primaries == self.primaries
            and others(trial.settings) == others(self.best)
        ]
        return sorted(trials, key=lambda t: t.settings.get(name) or self.defaults.get(name) or 0)


def load_tuning(source: Path | str) -> Tuning:
    """Reads a file, or standard input for the string "-", or raises InputError."""
    return read_document(source, Tuning, "the data of `showerbench tune`")
