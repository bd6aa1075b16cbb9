"""Shower profiles, from an engine's result or from its file of each event's deposits."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from showerbench import InputError, load
from showerbench.files import HDF5_ENDINGS
from showerbench_plot.documents import Record, read_document

COORDINATES = ("x", "y", "z", "r", "copy")

_MOST_PLACES = 256  # More are gathered in bins.
_BINS = 100
_MOST_FAMILIES = 4
_MOST_VOLUMES = 20
_LEAST_LAYERS = 3
_SMALL_SHARE = 0.01
_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})([^0-9]*)", re.DOTALL)
_DEPOSIT_ENDINGS = (*HDF5_ENDINGS, ".csv", ".csv.gz")


@dataclass(frozen=True)
class Profile:
    """Those of one title, axis and `per` share a panel."""

    source: str
    title: str
    axis: str
    per: str  # "primary" or "event".
    deposits: pd.DataFrame  # The columns `mean` and `sem`, by a number or by a name.
    unit: str = "MeV"


@dataclass(frozen=True)
class _Deposits:
    hits: pd.DataFrame
    weights: "pd.Series[float]"  # By event, with those that left nothing.


class _Estimate(Record):
    mean: float
    sem: float | None = None


class _PerPrimary(Record):
    deposit_by_volume: dict[str, _Estimate]


class _Result(Record):
    per_primary: _PerPrimary


def load_profiles(paths: Iterable[Path | str], along: Sequence[str] = ()) -> list[Profile]:
    """A file named *.h5, *.hdf5, *.csv or *.csv.gz holds deposits, and any other a result."""
    results, deposits = {}, {}
    for path in paths:
        if str(path).lower().endswith(_DEPOSIT_ENDINGS):
            deposits[str(path)] = _read_deposits(Path(path))
        else:
            results[str(path)] = _read_volumes(path)
    if along and not deposits:
        raise InputError("--along needs a file of deposits, named *.h5, *.csv or *.csv.gz")
    return volume_profiles(results) + _deposit_profiles(deposits, along)


def volume_profiles(results: Mapping[str, pd.DataFrame]) -> list[Profile]:
    """From each source's `mean` and `sem` by volume.

    Volumes whose names differ only in their last number are layers. The largest volumes are also
    shown by name, unless those layers hold nearly all of the deposit.
    """
    if not results:
        return []
    means = pd.concat([table["mean"] for table in results.values()]).groupby(level=0).sum()
    small = _SMALL_SHARE * means.sum()
    families = _families(means.index)
    totals = pd.Series({name: means[list(layers)].sum() for name, layers in families.items()})
    chosen = totals[totals > small].astype(float).nlargest(_MOST_FAMILIES)

    profiles = []
    for source, table in results.items():
        for name in chosen.index:
            numbers = families[name]
            layers = table[table.index.isin(numbers)].rename(index=numbers).sort_index()
            profiles.append(Profile(source, name, "Layer (N)", "primary", layers))
        if means.sum() - chosen.sum() >= small:
            largest = table.reindex(means[means > 0].nlargest(_MOST_VOLUMES).index)
            profiles.append(Profile(source, "Largest deposits", "Volume", "primary", largest))
    return profiles


def profile_frame(profiles: Sequence[Profile]) -> pd.DataFrame:
    """A row for each point."""
    columns = ["source", "title", "axis", "per", "place", "mean", "sem"]
    rows = [
        (profile.source, profile.title, profile.axis, profile.per, *point)
        for profile in profiles
        for point in profile.deposits[["mean", "sem"]].itertuples()
    ]
    return pd.DataFrame(rows, columns=columns)


def _families(volumes: Iterable[str]) -> dict[str, dict[str, int]]:
    """The volumes and their numbers, under a name such as "gap_N"."""
    families: dict[str, dict[str, int]] = {}
    for volume in volumes:
        if match := _NUMBERED.fullmatch(volume):
            families.setdefault(f"{match[1]}N{match[3]}", {})[volume] = int(match[2])
    return {
        name: layers
        for name, layers in families.items()
        if len(set(layers.values())) == len(layers) >= _LEAST_LAYERS
    }


def _read_volumes(path: Path | str) -> pd.DataFrame:
    tallies = read_document(path, _Result, "an engine's result").per_primary.deposit_by_volume
    if not any(tally.mean > 0 for tally in tallies.values()):
        raise InputError(f"{path}: no volume has a deposit")
    rows = [(tally.mean, tally.sem) for tally in tallies.values()]
    return pd.DataFrame(rows, index=list(tallies), columns=["mean", "sem"], dtype=float)


def _read_deposits(path: Path) -> _Deposits:
    run = load(path)
    if run.hits.empty:
        raise InputError(f"{path}: no volume has a deposit")
    weights = run.events.set_index("event")["weight"]
    if weights.sum() == 0:
        raise InputError(f"{path}: the events' weights add up to 0")
    copies = run.touchables.set_index("touchable")["copies"]
    last = copies.str.extract(r"(-?[0-9]+)$")[0].astype(float).fillna(0)
    radius = np.hypot(run.hits["x"], run.hits["y"]).round(6)
    return _Deposits(run.hits.assign(r=radius, copy=run.hits["touchable"].map(last)), weights)


def _deposit_profiles(files: Mapping[str, _Deposits], along: Sequence[str]) -> list[Profile]:
    if not files:
        return []
    distinct = {
        name: np.unique(np.concatenate([file.hits[name].unique() for file in files.values()]))
        for name in along or "xyz"
    }
    varied = [name for name, places in distinct.items() if len(places) > 1]
    profiles = []
    for name in dict.fromkeys(along or varied or ["z"]):
        places = distinct[name]
        axis = "Copy number" if name == "copy" else f"{name} of the volume (cm)"
        width = (places[-1] - places[0]) / _BINS if len(places) > _MOST_PLACES else None
        title = f"Along {name}" + (f", in bins of {width:.3g}" if width else "")
        for source, file in files.items():
            place = file.hits[name]
            if width:
                bins = ((place - places[0]) // width).clip(upper=_BINS - 1)
                place = places[0] + (bins + 0.5) * width
            sums = file.hits["deposit"].groupby([place, file.hits["event"]]).sum()
            points = mean_per_event(sums, file.weights)
            profiles.append(Profile(source, title, axis, "event", points))
    return profiles


def mean_per_event(sums: "pd.Series[float]", weights: "pd.Series[float]") -> pd.DataFrame:
    """The weighted mean over all events of sums by place and event. An absent sum is 0."""
    weight = weights.reindex(sums.index.get_level_values(1)).set_axis(sums.index)
    events, total = len(weights), weights.sum()

    def by_place(values: "pd.Series[float]") -> "pd.Series[float]":
        return values.groupby(level=0).sum()

    weighted = sums.mul(weight)
    mean = by_place(weighted) / total
    # The sum over events of (weight * (deposit - mean)) ** 2.
    squares = (
        by_place(weighted**2)
        - 2 * mean.mul(by_place(weighted.mul(weight)))
        + mean**2 * (weights**2).sum()
    ).clip(lower=0)
    sem = np.sqrt(squares * events / (events - 1)) / abs(total) if events > 1 else np.nan
    return pd.DataFrame({"mean": mean, "sem": sem})
