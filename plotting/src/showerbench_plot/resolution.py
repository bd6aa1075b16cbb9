"""A calorimeter's resolution over energy, from each event's total."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from showerbench import InputError, Tables

_GEV = 1000
_MOST_ENERGIES = 50  # More are gathered in bins.
_MOST_BINS = 10
_EVENTS_IN_A_BIN = 100
_COLUMNS = ["energy", "events", "response", "resolution", "error"]
_MENDS = {
    "energy": "CSV does not hold it, so name the file of deposits *.h5",
    "deposit": 'that needs the key "deposits"',
    "visible": 'that needs the key "deposits.birks"',
}

Events = Tables | pd.DataFrame


@dataclass(frozen=True)
class ResolutionFit:
    """sigma / mean = stochastic / sqrt(E / GeV), and the constant, added in quadrature."""

    stochastic: float
    stochastic_error: float
    constant: float
    constant_error: float
    chi_squared: float
    degrees_of_freedom: int

    def at(self, energy: ArrayLike) -> NDArray[np.float64]:
        """The resolution at energies in MeV."""
        in_gev = np.asarray(energy, dtype=np.float64) / _GEV
        return np.sqrt(self.stochastic**2 / in_gev + self.constant**2)


def resolution_frame(
    runs: Events | Iterable[Events], signal: str = "deposit", bins: int | None = None
) -> pd.DataFrame:
    """A row for each energy, or bin of energies, among the events of all the runs.

    `response` is the weighted mean of an event's signal over its energy, and `resolution` is the
    standard deviation of that over its mean. So a bin's width adds nothing to the spread.
    """
    if bins is not None and bins < 1:
        raise InputError("the bins must number 1 or more")
    several = [runs] if isinstance(runs, Tables | pd.DataFrame) else list(runs)
    if not several:
        raise InputError("a resolution needs a run")
    events = pd.concat([_events_of(run, signal) for run in several], ignore_index=True)
    events = events[events["energy"] > 0]
    groups = events.groupby(_groups(events["energy"], bins))
    points = [point for _, group in groups if (point := _point(group, signal))]
    if not points:
        raise InputError(f'a resolution needs several events of one energy or bin, with "{signal}"')
    return pd.DataFrame(points, columns=_COLUMNS)


def fit_resolution(points: pd.DataFrame) -> ResolutionFit:
    """Least squares, on the squares of the resolution, with neither term's square below 0."""
    points = points[points["error"] > 0]
    if not can_fit(points):
        raise InputError("a fit of the resolution needs two energies or more")
    energy, resolution, error = points[["energy", "resolution", "error"]].to_numpy().T
    scale = 2 * resolution * error
    terms = np.column_stack([_GEV / energy, np.ones_like(energy)]) / scale[:, None]
    measured = resolution**2 / scale
    inverse = np.linalg.pinv(terms)
    squares = inverse @ measured
    if squares.min() < 0:
        kept = terms[:, squares.argmax()]
        squares = np.where(squares < 0, 0, kept @ measured / (kept @ kept))
    values = np.sqrt(squares)
    # Upwards, which stays finite for a term of 0.
    errors = np.sqrt(squares + np.linalg.norm(inverse, axis=1)) - values
    return ResolutionFit(
        stochastic=float(values[0]),
        stochastic_error=float(errors[0]),
        constant=float(values[1]),
        constant_error=float(errors[1]),
        chi_squared=float(((terms @ squares - measured) ** 2).sum()),
        degrees_of_freedom=len(points) - 2,
    )


def can_fit(points: pd.DataFrame) -> bool:
    return points["energy"][points["error"] > 0].nunique() > 1


def _events_of(run: Events, signal: str) -> pd.DataFrame:
    events = run.events if isinstance(run, Tables) else run
    for column in (signal, "energy"):
        if column not in events:
            source = ", ".join(run.files.values()) if isinstance(run, Tables) else "the table"
            mend = f"; {_MENDS[column]}" if column in _MENDS else ""
            raise InputError(f'{source}: its events have no "{column}"{mend}')
    return events[["energy", signal]].assign(weight=events.get("weight", 1.0))


def _groups(energy: "pd.Series[float]", bins: int | None) -> NDArray[np.generic]:
    """The energies themselves if they are few and repeat, and else bins of equally many events."""
    if energy.empty or (bins is None and energy.nunique() <= min(_MOST_ENERGIES, len(energy) / 2)):
        return energy.to_numpy()
    count = min(bins or min(len(energy) // _EVENTS_IN_A_BIN, _MOST_BINS) or 1, len(energy))
    return np.searchsorted(np.quantile(energy, np.arange(1, count) / count), energy)


def _point(events: pd.DataFrame, signal: str) -> tuple[float, int, float, float, float] | None:
    energy, total, weight = events[["energy", signal, "weight"]].to_numpy(dtype=float).T
    if np.count_nonzero(weight) < 2 or weight.sum() == 0:
        return None
    weight = weight / weight.sum()
    mean = weight @ (total / energy)
    offset = total / energy - mean
    variance, overlap = weight @ offset**2, weight @ weight
    if not (mean > 0 and variance >= 0 and overlap < 1 and weight @ (1 / energy) > 0):
        return None
    sigma = np.sqrt(variance)
    # Each event's pull on sigma / mean. This needs no Gaussian: leakage gives long tails.
    pull = ((offset**2 - variance) / (2 * sigma) - sigma * offset / mean) / mean if sigma else 0
    error = np.linalg.norm(weight * pull)
    unbiased = 1 / np.sqrt(1 - overlap)
    # The stochastic term of a bin is that of the harmonic mean of its energies.
    place = energy[0] if np.ptp(energy) == 0 else 1 / (weight @ (1 / energy))
    return place, len(events), mean, unbiased * sigma / mean, unbiased * error
