"""The spectrum of each kind of particle that crosses into a volume."""

import numpy as np
import pandas as pd

from showerbench import InputError, Tables
from showerbench_plot.profiles import mean_per_event

BINS = 40
MAX_BINS = 10_000

_NAMES = {22: "gamma", 11: "e-", -11: "e+", 2112: "neutron", 2212: "proton"}
_NAMES |= {13: "mu-", -13: "mu+", 211: "pi+", -211: "pi-"}
_LEAST_RANGE = 2  # The highest edge over the lowest.


def spectrum_frame(run: Tables, bins: int = BINS, volume: str | None = None) -> pd.DataFrame:
    """A row for each particle and bin: the weighted mean of the crossings in an event.

    The bins, from `low` to `high` MeV, are equal on a log scale. The commonest particle is first.
    """
    if not 1 <= bins <= MAX_BINS:
        raise InputError(f"the bins must number from 1 to {MAX_BINS}")
    rows, source = run.crossings, run.files["crossings"]
    if volume is not None:
        if volume not in (known := rows["volume"].cat.categories):
            raise InputError(f"{source}: no volume '{volume}'; it has {', '.join(known[:10])}")
        rows = rows[rows["volume"] == volume]
    rows = rows[rows["energy"] > 0]
    if rows.empty:
        raise InputError(f"{source}: no particle crossed")
    weights = run.events.set_index("event")["weight"]
    if weights.sum() == 0:
        raise InputError(f"{source}: the events' weights add up to 0")
    high = rows["energy"].max()
    edges = np.geomspace(min(rows["energy"].min(), high / _LEAST_RANGE), high, bins + 1)
    rows = rows.assign(bin=np.searchsorted(edges[1:-1], rows["energy"], side="right"))
    spectra = []
    for code in rows["particle"].value_counts().index:
        counts = rows[rows["particle"] == code].groupby(["bin", "event"]).size().astype(float)
        points = mean_per_event(counts, weights).reindex(range(bins), fill_value=0)
        name = _NAMES.get(code, f"PDG {code}")
        spectra.append(points.assign(particle=name, low=edges[:-1], high=edges[1:]))
    return pd.concat(spectra, ignore_index=True)[["particle", "low", "high", "mean", "sem"]]
