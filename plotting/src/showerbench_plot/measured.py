"""What `showerbench validate --measured --json` prints, as typed data."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, model_validator

from showerbench.errors import InputError
from showerbench_plot.documents import Name, Record, read_document
from showerbench_plot.validation import EngineSide, FileName

_Value = Annotated[float, Field(ge=-1e100, le=1e100)]


class Curve(Record):
    source: Literal["reference", "engine", "geant4"]
    name: str = ""
    x: tuple[_Value, ...]
    y: tuple[_Value, ...]
    error: tuple[Annotated[_Value, Field(ge=0)], ...]

    @model_validator(mode="after")
    def _check_lengths(self) -> "Curve":
        if not len(self.x) == len(self.y) == len(self.error):
            raise ValueError("x, y and error differ in length")
        return self


class Check(Record):
    name: FileName
    description: str = ""
    credit: str = ""
    status: Name
    x_label: str = ""
    y_label: str = ""
    logarithmic: bool = False
    categories: tuple[str, ...] = ()
    reference: Name = "Measured"
    curves: tuple[Curve, ...]


class Measured(EngineSide):
    list: Name
    checks: tuple[Check, ...]


def load_measured(source: Path | str) -> Measured:
    """Reads a file, or standard input for the string "-", or raises InputError."""
    measured = read_document(source, Measured, "the data of `showerbench validate --measured`")
    if not any(check.curves for check in measured.checks):
        raise InputError(f"{source}: checks: none was compared, so there is nothing to draw")
    return measured
