"""What `showerbench scale` stores of one case, as typed data."""

from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from showerbench_plot.documents import Name, Record, read_document
from showerbench_plot.summary import CaseKey
from showerbench_plot.tuning import Amount


class ScalingPoint(Record):
    workers: PositiveInt
    primaries: PositiveInt
    primaries_per_s: Amount
    primaries_per_s_sem: Amount | None = None
    efficiency: Amount | None = None
    overall_efficiency: Amount | None = None
    setup_seconds: Amount | None = None
    transport_seconds: Amount
    reduction_seconds: Amount | None = None

    @property
    def seconds(self) -> dict[str, float | None]:
        return {
            "set-up": self.setup_seconds,
            "transport": self.transport_seconds,
            "reduction": self.reduction_seconds,
        }


class ScalingSeries(Record):
    over: Name
    kind: Literal["strong", "weak"]
    status: Name
    message: str | None = None
    points: tuple[ScalingPoint, ...]


class Scaling(CaseKey):
    system: Name
    hardware: str
    started: str
    finished: bool
    series: tuple[ScalingSeries, ...]
    threads_over_processes: Amount | None = None
    threads_over_processes_sem: Amount | None = None


def load_scaling(source: Path | str) -> Scaling:
    """Reads a file, or standard input for the string "-", or raises InputError."""
    return read_document(source, Scaling, "the data of `showerbench scale`")
