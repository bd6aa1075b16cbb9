"""The dose images that shower-sim and shower-g4 write, and curves through them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from showerbench.errors import InputError
from showerbench_plot.profiles import Profile

AXES = ("x", "y", "z")

_LONGEST_HEADER = 1 << 16
_CM_PER_MM = 0.1

_Values = NDArray[np.float32]
_Three = NDArray[np.float64]


@dataclass(frozen=True)
class Dose:
    """In gray per primary, indexed by x, y and z. Lengths are in cm, along the image's own axes."""

    source: str
    values: _Values
    uncertainty: _Values | None
    first: _Three  # The centre of the first cell.
    spacing: _Three

    def centres(self, axis: int) -> _Three:
        steps = np.arange(self.values.shape[axis], dtype=np.float64)
        return np.asarray(self.first[axis] + self.spacing[axis] * steps)

    def centroid(self) -> list[float]:
        """The mean place, weighted by dose. Unlike the peak, it does not follow the noise."""
        sums = [self.values.sum(axis=other_axes(axis), dtype=np.float64) for axis in range(3)]
        return [
            float(np.average(self.centres(axis), weights=each if each.any() else None))
            for axis, each in enumerate(sums)
        ]

    def cells_near(self, axis: int, place: float, width: float = 0) -> slice:
        """Those whose centres are within half the width, or else the one that holds the place."""
        count = self.values.shape[axis]
        middle = (place - self.first[axis]) / self.spacing[axis]
        if not -0.5 <= middle <= count - 0.5:
            raise InputError(f"{self.source}: {AXES[axis]} = {place:g} cm is outside the image")
        nearest = min(math.floor(middle + 0.5), count - 1)
        reach = width / 2 / self.spacing[axis]
        low, high = math.ceil(middle - reach), math.floor(middle + reach)
        return slice(max(min(low, nearest), 0), max(high, nearest) + 1)


def other_axes(axis: int) -> tuple[int, ...]:
    return tuple(other for other in range(3) if other != axis)


def load_dose(path: Path | str) -> Dose:
    """Reads a dose image, with the uncertainty that lies beside it, or raises InputError."""
    path = Path(path)
    values, first, spacing = _read_image(path)
    if not np.isfinite(values).all() or values.min() < 0:
        raise InputError(f"{path}: it holds values that are negative or not finite, so is no dose")
    beside = path.with_stem(f"{path.stem}-uncertainty")
    uncertainty = _read_image(beside)[0] if beside.exists() else None
    if uncertainty is not None and uncertainty.shape != values.shape:
        raise InputError(f"{beside}: its DimSize is not that of {path.name}")
    return Dose(str(path), values, uncertainty, first, spacing)


def depth_doses(
    doses: Sequence[Dose],
    along: Sequence[str] = (),
    through: Sequence[float] | None = None,
    width: float | None = None,
) -> list[Profile]:
    """The mean of the cells in a square column along each axis.

    Only a column of single cells has errors: tracks cross several, so theirs do not add up.
    """
    first = doses[0]
    through = through or first.centroid()
    axes = [AXES.index(name) for name in along]
    profiles = []
    for axis in axes or [axis for axis in range(3) if first.values.shape[axis] > 1] or [2]:
        across = other_axes(axis)
        extent = min(first.values.shape[other] * first.spacing[other] for other in across)
        side = extent / 10 if width is None else width
        places = ", ".join(f"{AXES[other]} = {through[other]:.3g}" for other in across)
        title = f"Dose along {AXES[axis]} at {places} cm, over {side:.3g} cm"
        for dose in doses:
            column = tuple(
                dose.cells_near(each, through[each], side) if each in across else slice(None)
                for each in range(3)
            )
            cells = dose.values[column].astype(np.float64)
            sem = np.full(cells.shape[axis], np.nan)
            if dose.uncertainty is not None and cells.size == sem.size:
                sem[:] = dose.uncertainty[column].ravel()
            curve = pd.DataFrame(
                {"mean": cells.mean(axis=across), "sem": sem}, index=dose.centres(axis).round(9)
            )
            profiles.append(
                Profile(dose.source, title, f"{AXES[axis]} (cm)", "primary", curve, "Gy")
            )
    return profiles


def _read_image(path: Path) -> tuple[_Values, _Three, _Three]:
    try:
        header, start = _read_header(path)
        expected = {"ElementType": "MET_FLOAT", "CompressedData": "False"}
        for key, value in (expected | {"BinaryDataByteOrderMSB": "False"}).items():
            if header.get(key, value) != value:
                raise InputError(f"{path}: {key} must be {value}, as shower-sim writes it")
        counts = _three(path, header, "DimSize").astype(np.int64)
        spacing = _three(path, header, "ElementSpacing")
        if min(*counts, *spacing) <= 0:
            raise InputError(f"{path}: DimSize and ElementSpacing must be above 0")
        origin = next((key for key in ("Offset", "Position", "Origin") if key in header), None)
        first = _three(path, header, origin) if origin else np.zeros(3)
        data = path
        if header["ElementDataFile"] != "LOCAL":
            data, start = path.parent / header["ElementDataFile"], 0
        needed, found = 4 * math.prod(map(int, counts)), data.stat().st_size - start
        if found != needed:
            raise InputError(f"{path}: DimSize needs {needed} bytes, and the data has {found}")
        values = np.fromfile(data, "<f4", offset=start).reshape(counts[::-1]).T
    except OSError as error:
        raise InputError(f"{error.filename}: cannot read the file: {error.strerror}") from error
    return values, _CM_PER_MM * first, _CM_PER_MM * spacing


def _read_header(path: Path) -> tuple[dict[str, str], int]:
    """The keys, and where they end."""
    header: dict[str, str] = {}
    with path.open("rb") as file:
        while file.tell() < _LONGEST_HEADER and (line := file.readline(_LONGEST_HEADER)):
            key, _, value = line.decode(errors="surrogateescape").partition("=")
            header[key.strip()] = value.strip()
            if "ElementDataFile" in header:
                return header, file.tell()
    raise InputError(f"{path}: this is no MetaImage header, which ends with ElementDataFile")


def _three(path: Path, header: dict[str, str], key: str) -> _Three:
    numbers = np.asarray(pd.to_numeric(pd.Series(header.get(key, "").split()), errors="coerce"))
    if len(numbers) != 3 or not (np.abs(numbers) < 1e15).all():
        raise InputError(f"{path}: {key} must be three numbers")
    return numbers.astype(np.float64)
