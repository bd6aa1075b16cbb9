"""What each event left, as data frames and arrays. Units are MeV, cm and seconds."""

import os
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from showerbench.errors import InputError
from showerbench.files import Deposits, EventFile, read_deposits, read_events

# The input's key for each kind of file, and what only that kind holds.
KEYS = {"deposits": "hits", "shower_grid": "showers", "crossings": "crossings"}

_CROSSING = ["event", "particle", "energy", "x", "y", "z", "u", "v", "w"]


class Tables:
    """The tables of one run's files. Each is read when first used, from the file as it was."""

    def __init__(self, files: Mapping[str, EventFile], first_event: int = 0) -> None:
        self._files = dict(files)
        self._first_event = first_event

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {', '.join(self.files.values()) or 'no files'}>"

    @property
    def files(self) -> dict[str, str]:
        """The files' names, by the input's key."""
        return {key: file.name for key, file in self._files.items()}

    @cached_property
    def hits(self) -> pd.DataFrame:
        """event, touchable, volume, x, y, z and deposit; time and visible if they were kept."""
        _, hits, places = self._deposits
        rows = self._rows(places, "touchable")
        volumes = pd.Categorical(places["volume"]).take(rows)
        columns = {axis: places[axis].to_numpy()[rows] for axis in "xyz"}
        start = hits[["event", "touchable"]].assign(volume=volumes, **columns)
        return pd.concat([start, hits.drop(columns=["event", "touchable"])], axis=1)

    @cached_property
    def events(self) -> pd.DataFrame:
        """A row for every event, even an empty one: event, number, weight and energy.

        Where hits were kept, also the totals of their deposit and visible. A file of CSV has no
        energy, and that of a grid no number.
        """
        if "deposits" in self._files:
            return self._events_with_totals()
        if "crossings" in self._files:
            return read_events(self._files["crossings"])
        if "shower_grid" not in self._files:
            raise InputError(self._lack('"deposits", "shower_grid" or "crossings"'))
        file, energy = self._files["shower_grid"], self.incident_energies.ravel()
        weight = file.array("weights").ravel() if file.has("weights") else 1.0
        event = self._first_event + np.arange(len(energy))
        return pd.DataFrame({"event": event, "weight": weight, "energy": energy})

    @cached_property
    def touchables(self) -> pd.DataFrame:
        """touchable, volume, copies, x, y and z, for each that was hit."""
        return self._deposits.touchables.copy()

    @cached_property
    def showers(self) -> NDArray[np.float64]:
        """Each event's deposit in each cell of the grid: events by cells."""
        return self._file("shower_grid").array("showers")

    @property
    def showers_by_cell(self) -> NDArray[np.float64]:
        """The same numbers, as events by depth by angle by radius."""
        file = self._file("shower_grid")
        with file.hdf5() as root:
            cells = [int(count) for count in root.attrs.get("cells", ())]
        if not cells:
            raise InputError(f"{file.name}: it has no attribute cells; reshape showers yourself")
        return self.showers.reshape(len(self.showers), *cells)

    @cached_property
    def incident_energies(self) -> NDArray[np.float64]:
        """The energy of each event of the grid: events by 1, as the CaloChallenge has it."""
        return self._file("shower_grid").array("incident_energies")

    @cached_property
    def crossings(self) -> pd.DataFrame:
        """event, particle (its PDG code), energy, x, y, z, u, v, w, time and volume."""
        file = self._file("crossings")
        rows = file.table("crossings", _CROSSING, ["time", "volume"])
        if "volume" not in rows:  # A user's own file.
            return rows
        names = pd.Categorical(file.array("volumes/name").tolist())
        return rows.assign(volume=names.take(rows["volume"].to_numpy()))

    @cached_property
    def _deposits(self) -> Deposits:
        return read_deposits(self._file("deposits"))

    def _events_with_totals(self) -> pd.DataFrame:
        events, hits, _ = self._deposits
        rows = self._rows(events, "event")
        totals = {
            name: np.bincount(rows, hits[name].to_numpy(), len(events)).astype(float)
            for name in hits.filter(["deposit", "visible"]).columns
        }
        return events.assign(**totals)

    def _rows(self, table: pd.DataFrame, key: str) -> NDArray[np.intp]:
        """Each hit's row in the table."""
        keys, wanted = pd.Index(table[key]), pd.Index(self._deposits.hits[key])
        if keys.is_unique and (rows := keys.get_indexer(wanted)).min(initial=0) >= 0:
            return np.asarray(rows)
        raise InputError(f"{self.files['deposits']}: each {key} needs one row in {key}s")

    def _file(self, key: str) -> EventFile:
        if key not in self._files:
            raise InputError(self._lack(f'"{key}"'))
        return self._files[key]

    def _lack(self, keys: str) -> str:
        return f"{', '.join(self.files.values())}: no such table: that needs the file of {keys}"


def load(path: os.PathLike[str] | str, *others: os.PathLike[str] | str) -> Tables:
    """Reads one run's files of deposits, of a shower grid and of crossings, in any order."""
    files: dict[str, EventFile] = {}
    for file in map(EventFile, (path, *others)):
        key = _key_of(file)
        if key in files:
            raise InputError(f'{file.name}: a second file of "{key}"; load each run by itself')
        files[key] = file
    return Tables(files)


def _key_of(file: EventFile) -> str:
    if not file.is_hdf5:
        return "deposits"
    for key, name in KEYS.items():
        if file.has(name):
            return key
    raise InputError(f"{file.name}: it has no hits, showers or crossings")
