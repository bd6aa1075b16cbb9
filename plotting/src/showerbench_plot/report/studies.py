"""Reads the tunings and the scalings that are stored beside each system's runs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from showerbench.errors import InputError
from showerbench_plot.report.data import Check
from showerbench_plot.scaling import Scaling, load_scaling
from showerbench_plot.tuning import Tuning, load_tuning

_Study = TypeVar("_Study")


@dataclass(frozen=True)
class Studies:
    tunings: list[Tuning]
    scalings: list[Scaling]


def gather_studies(check: Check, damage: list[str]) -> Studies:
    """Adds a line to `damage` for each file that cannot be read."""
    folders = [system.folder.parent for system in check.systems if system.folder is not None]

    def read(kind: str, load: Callable[[Path], _Study]) -> Iterator[_Study]:
        for folder in folders:
            for file in sorted(folder.glob(f"{kind}/*/*.json")):
                try:
                    yield load(file)
                except InputError as error:
                    damage.append(str(error).replace(str(folder), folder.name, 1))

    return Studies(list(read("tuning", load_tuning)), list(read("scaling", load_scaling)))
