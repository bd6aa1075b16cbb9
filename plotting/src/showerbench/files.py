"""Reads the engine's files of each event: HDF5, and deposits as CSV."""

import io
import os
import threading
import weakref
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from showerbench.errors import InputError

FORMAT = 1
HDF5_ENDINGS = (".h5", ".hdf5")
PLACE = ["touchable", "volume", "copies", "x", "y", "z"]
ON_REQUEST = ["time", "visible"]

_MOST_BYTES_COPIED = 1 << 22
_CSV_WHOLES = ["event", "event_number", "touchable"]
_TEXTS = ["volume", "copies"]
_CSV_REALS = ["x", "y", "z", "deposit"]


class EventFile:
    """A file as it is now, to be read later.

    The engine replaces a file by renaming another, so one that is held open stays as it was. A
    small one is copied instead, so that a long scan does not run out of descriptors.
    """

    def __init__(self, path: os.PathLike[str] | str) -> None:
        self.name = os.fspath(path)
        self.is_hdf5 = self.name.lower().endswith(HDF5_ENDINGS)
        self._lock = threading.Lock()
        try:
            self._stream: IO[bytes] = Path(path).open("rb")  # noqa: SIM115
            if os.fstat(self._stream.fileno()).st_size <= _MOST_BYTES_COPIED:
                with self._stream as stream:
                    self._stream = io.BytesIO(stream.read())
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}") from error
        weakref.finalize(self, self._stream.close)

    def __getstate__(self) -> tuple[str, bool, bytes]:
        """A pickle holds the contents, so that a pool of processes can return results."""
        with self.stream() as stream:
            return self.name, self.is_hdf5, stream.read()

    def __setstate__(self, state: tuple[str, bool, bytes]) -> None:
        self.name, self.is_hdf5, contents = state
        self._stream, self._lock = io.BytesIO(contents), threading.Lock()

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        with self._lock:
            self._stream.seek(0)
            yield self._stream

    @contextmanager
    def hdf5(self) -> Iterator[h5py.File]:
        try:
            with self.stream() as stream, h5py.File(stream, "r") as root:
                if (found := root.attrs.get("format", FORMAT)) > FORMAT:
                    raise InputError(
                        f"{self.name}: format {np.squeeze(found):g} is newer than format {FORMAT},"
                        " which this version reads; upgrade showerbench"
                    )
                yield root
        except (OSError, KeyError, ValueError, TypeError, OverflowError) as error:
            raise InputError(f"{self.name}: not an HDF5 file of events: {error}") from error

    def has(self, name: str) -> bool:
        with self.hdf5() as root:
            return name in root

    def array(self, name: str) -> NDArray[Any]:
        with self.hdf5() as root:
            return self._read(root, name)

    def table(self, group: str, columns: Sequence[str], others: Sequence[str] = ()) -> pd.DataFrame:
        """The columns, and those of the others that the file has."""
        with self.hdf5() as root:
            names = [*columns, *(name for name in others if f"{group}/{name}" in root)]
            arrays = {name: self._read(root, f"{group}/{name}") for name in names}
            return pd.DataFrame(arrays, copy=False)

    def _read(self, root: h5py.File, name: str) -> NDArray[Any]:
        dataset = root.get(name)
        if not isinstance(dataset, h5py.Dataset):
            raise InputError(f"{self.name}: it has no dataset {name}")
        if h5py.check_string_dtype(dataset.dtype):
            return np.asarray(dataset.asstr("utf-8", "replace")[()])
        # The engine stores whole numbers narrowly, and arithmetic on those would overflow.
        return np.asarray(dataset[()], dtype=np.int64 if dataset.dtype.kind in "iu" else None)


class Deposits(NamedTuple):
    """The three tables of an HDF5 file of deposits."""

    events: pd.DataFrame
    hits: pd.DataFrame
    touchables: pd.DataFrame


def read_deposits(file: EventFile) -> Deposits:
    if not file.is_hdf5:
        return _split(_read_csv(file))
    hits = file.table("hits", ["event", "touchable", "deposit"], ON_REQUEST)
    places = file.table("touchables", PLACE).astype(dict.fromkeys(_TEXTS, str))
    return Deposits(read_events(file), hits, places)


def read_events(file: EventFile) -> pd.DataFrame:
    return file.table("events", ["event", "number", "weight", "energy"])


def _read_csv(file: EventFile) -> pd.DataFrame:
    reals = [*_CSV_REALS, "weight", *ON_REQUEST]
    types = dict.fromkeys(reals, "float64") | dict.fromkeys(_TEXTS, "category")
    types |= {"event": "int64", "event_number": "int64", "touchable": "Int64"}
    try:
        with file.stream() as stream:
            rows = pd.read_csv(
                stream,
                compression="gzip" if file.name.endswith(".gz") else None,
                usecols=types.__contains__,
                dtype=types,
                keep_default_na=False,  # A volume may be named NA.
                na_values={name: [""] for name in [*reals, "touchable"]},
                encoding_errors="replace",
            )
    except OSError as error:
        raise InputError(f"{file.name}: {error.strerror or error}") from error
    except (ValueError, TypeError, OverflowError, EOFError, zlib.error) as error:
        raise InputError(f"{file.name}: not a file of deposits: {error}") from error
    if missing := [name for name in _CSV_WHOLES + _TEXTS + _CSV_REALS if name not in rows]:
        raise InputError(f"{file.name}: not a file of deposits: it has no column '{missing[0]}'")
    finite = rows.filter(reals).abs() < np.inf
    is_hit = rows["touchable"].notna() & finite.all(axis=1)
    is_empty = rows["touchable"].isna() & (rows["deposit"] == 0) & finite.get("weight", True)
    faulty = (~(is_hit | is_empty) | (rows["event"] < 0)).to_numpy()
    if faulty.any():
        raise InputError(f"{file.name}: row {faulty.argmax() + 1} lacks a number, or has a bad one")
    return rows


def _split(rows: pd.DataFrame) -> Deposits:
    """An event that left nothing has one row, with no touchable."""
    events = rows.drop_duplicates("event").rename(columns={"event_number": "number"})
    events = events.filter(["event", "number", "weight"])
    if "weight" not in events:  # Such a file has no rows for empty events. Events count from 0.
        every = pd.RangeIndex(events["event"].to_numpy().max(initial=-1) + 1, name="event")
        events = events.set_index("event").reindex(every).reset_index().assign(weight=1.0)
    hits = rows[rows["touchable"].notna()].astype({"touchable": "int64"})
    places = hits.drop_duplicates("touchable").sort_values("touchable")[PLACE]
    places = places.astype(dict.fromkeys(_TEXTS, str))
    # The apostrophe keeps a spreadsheet from evaluating the name.
    places["volume"] = places["volume"].str.replace(r"^'(?=\s*[=+\-@])", "", regex=True)
    hits = hits.filter(["event", "touchable", "deposit", *ON_REQUEST])
    return Deposits(*(table.reset_index(drop=True) for table in (events, hits, places)))
