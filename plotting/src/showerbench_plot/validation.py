"""What `showerbench validate --json` prints, as typed data."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeFloat

from showerbench.errors import InputError
from showerbench_plot.documents import Name, Record, read_document
from showerbench_plot.summary import CaseKey

_Amount = Annotated[NonNegativeFloat, Field(le=1e100)]
FileName = Annotated[str, Field(max_length=120, pattern=r"^[^./\x00-\x1f][^/\x00-\x1f]*$")]


class Score(Record):
    mean: _Amount
    sem: _Amount


class Comparison(Record):
    """The two may differ by `tolerance` and `allowance` together. All have the scores' unit."""

    quantity: Name
    name: str | None = None
    profile: str | None = None
    engine: Score
    geant4: Score
    error: _Amount
    tolerance: _Amount
    allowance: _Amount
    agrees: bool


class Finding(Record):
    name: FileName
    description: str | None = None
    status: Name
    comparisons: tuple[Comparison, ...]


class EngineSide(Record):
    mode: Name
    navigator: Name = "solids"
    precision: Name = "double"
    scale: dict[str, float] = Field(default_factory=dict)

    @property
    def variant(self) -> str:
        """The mode, with the navigator and the precision where they are not the default."""
        key = CaseKey(
            problem="any", mode=self.mode, navigator=self.navigator, precision=self.precision
        )
        return ", ".join([self.mode, *key.choices()])

    @property
    def label(self) -> str:
        scales = "".join(f", {process} x {factor:g}" for process, factor in self.scale.items())
        return f"Mode {self.variant}{scales}"


class Validation(EngineSide):
    problems: tuple[Finding, ...]


def load_validation(source: Path | str) -> Validation:
    """Reads a file, or standard input for the string "-", or raises InputError."""
    validation = read_document(source, Validation, "the data of `showerbench validate`")
    if not any(finding.comparisons for finding in validation.problems):
        raise InputError(f"{source}: problems: none was compared, so there is nothing to draw")
    return validation
