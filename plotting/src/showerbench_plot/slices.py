"""Samples a plane through a geometry, with the rays of `shower-sim trace`."""

import json
import math
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from showerbench.errors import InputError
from showerbench.installation import find_program

AXES = "xyz"
PLANES = ("zx", "zy", "xy", "xz", "yz", "yx")
COLOURINGS = ("material", "volume")
OUTSIDE = -1
PIXELS = 1200
MAX_PIXELS = 4000
MAX_ASPECT = 4  # A longer window is stretched.

_MARGIN = 0.03
_STARTS = 16  # Tried along a line that is outside the world at the world's middle.

Window = tuple[float, float, float, float]


@dataclass(frozen=True)
class Slice:
    """Pixels count from the window's lower left corner, by row and then by column."""

    geometry: str
    plane: str  # The horizontal axis, then the vertical.
    at: float
    window: Window  # Left, right, bottom and top, in cm.
    names: Sequence[str]
    pixels: NDArray[np.int32]  # Indices into `names`, or OUTSIDE.
    boundaries: NDArray[np.bool_]  # Where a ray went from one volume to another.
    ambient: str | None  # What most rays leave the world from.
    warnings: Sequence[str]

    @property
    def normal(self) -> str:
        return _normal(self.plane)


@dataclass(frozen=True)
class _Line:
    """A line through the world: `names[i]` lies between `edges[i]` and `edges[i + 1]`."""

    edges: NDArray[np.float64]
    names: Sequence[str]
    start: int  # The edge where its two rays begin, which is no boundary.


def trace_slice(
    geometry: Path | str,
    plane: str = PLANES[0],
    at: float = 0,
    window: Window | None = None,
    colour: str = COLOURINGS[0],
    pixels: int = PIXELS,
    engine: Path | str | None = None,
    allow_folder: Sequence[Path | str] = (),
) -> Slice:
    """Sends a ray along each row and each column. The default window holds the world's contents."""
    _check_request(plane, at, window, colour, pixels)
    source = [*(f"--allow-folder={each}" for each in allow_folder), str(Path(geometry).absolute())]
    tracer = _Tracer(_find_engine(engine), source, _normal(plane), at, colour)
    window = window or (*tracer.extent(plane[0]), *tracer.extent(plane[1]))
    left, right, bottom, top = window
    aspect = min(max((top - bottom) / (right - left), 1 / MAX_ASPECT), MAX_ASPECT)
    across = np.linspace(left, right, round(pixels / max(aspect, 1)) + 1)
    up = np.linspace(bottom, top, round(pixels * min(aspect, 1)) + 1)
    rows = tracer.lines(plane[0], plane[1], _middles(up))
    columns = tracer.lines(plane[1], plane[0], _middles(across))

    names = sorted({name for line in rows for name in line.names})
    codes = {name: code for code, name in enumerate(names)}
    image = np.array([_sample(line, codes, _middles(across)) for line in rows], dtype=np.int32)
    if (image == OUTSIDE).all():
        raise InputError(f"{geometry}: the window at {_normal(plane)} = {at:g} cm misses the world")
    boundaries = _crossings(rows, across) | _crossings(columns, up).T
    ambient = Counter(line.names[-1] for line in rows if line.names).most_common(1)[0][0]
    name = Path(geometry).name
    return Slice(name, plane, at, window, names, image, boundaries, ambient, tracer.warnings)


def _check_request(plane: str, at: float, window: Window | None, colour: str, pixels: int) -> None:
    if plane not in PLANES:
        raise InputError(f"the plane must be one of {', '.join(PLANES)}")
    if colour not in COLOURINGS:
        raise InputError(f"the colour must be by {' or '.join(COLOURINGS)}")
    if not all(abs(number) <= 1e12 for number in (at, *(window or ()))):
        raise InputError("the plane and the window must lie within 1e+12 cm")
    if window and not (window[0] < window[1] and window[2] < window[3]):
        raise InputError("the window is LEFT RIGHT BOTTOM TOP, with each pair in rising order")
    if not MAX_ASPECT <= pixels <= MAX_PIXELS:
        raise InputError(f"the pixels must number from {MAX_ASPECT} to {MAX_PIXELS}")


def _find_engine(engine: Path | str | None) -> str:
    if found := find_program(engine or "shower-sim"):
        return found
    raise InputError(f"{engine or 'shower-sim'}: no such program; give its path with --engine")


def _normal(plane: str) -> str:
    return next(axis for axis in AXES if axis not in plane)


def _middles(edges: NDArray[np.float64]) -> NDArray[np.float64]:
    return (edges[:-1] + edges[1:]) / 2


def _sample(line: _Line, codes: dict[str, int], places: NDArray[np.float64]) -> NDArray[np.int32]:
    between = np.array([OUTSIDE, *(codes[name] for name in line.names), OUTSIDE], dtype=np.int32)
    return between[np.searchsorted(line.edges, places, side="right")]


def _crossings(lines: Sequence[_Line], edges: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which pixels of each line hold a boundary."""
    counts = [np.histogram(np.delete(line.edges, line.start), edges)[0] for line in lines]
    return np.array(counts, dtype=np.bool_)


class _Tracer:
    def __init__(self, engine: str, source: list[str], normal: str, at: float, colour: str) -> None:
        self._engine, self._source, self._colour = engine, source, colour
        self._plane = {normal: at}
        self.warnings: list[str] = []
        self._bounds = json.loads(self._run(["check", "--json", "--no-overlaps"]))["bounds"]

    def extent(self, axis: str) -> tuple[float, float]:
        low, high = self._range("contents" if self._bounds["contents"] else "world", axis)
        return low - _MARGIN * (high - low), high + _MARGIN * (high - low)

    def lines(self, along: str, across: str, places: NDArray[np.float64]) -> list[_Line]:
        """A ray must start inside the world, so each line is traced both ways from within."""
        low, high = self._range("world", along)
        # Off the very middle, where volumes tend to meet.
        shares = (np.arange(_STARTS) + math.sqrt(0.5)) / _STARTS
        starts = (low + shares * (high - low)).tolist()
        lines = self._trace(
            along, [{across: place, along: starts[_STARTS // 2]} for place in places]
        )
        bottom, top = self._range("world", across)
        missed = [i for i, line in enumerate(lines) if not line.names and bottom < places[i] < top]
        tries = [(i, {across: places[i], along: start}) for i in missed for start in starts]
        for (i, _), line in zip(tries, self._trace(along, [p for _, p in tries]), strict=True):
            if line.names:
                lines[i] = line
        return lines

    def _range(self, box: str, axis: str) -> tuple[float, float]:
        corners = self._bounds[box]
        return corners["low"][AXES.index(axis)], corners["high"][AXES.index(axis)]

    def _trace(self, along: str, points: Sequence[dict[str, float]]) -> list[_Line]:
        if not points:
            return []
        rays = (
            {
                "origin": [(self._plane | point)[axis] for axis in AXES],
                "direction": [sign * (axis == along) for axis in AXES],
            }
            for point in points
            for sign in (-1, 1)
        )
        text = self._run(["trace", "--materials"], "\n".join(map(json.dumps, rays)))
        halves = map(self._read_ray, text.splitlines())
        lines = []
        for point, (back, behind), (forth, ahead) in zip(points, halves, halves, strict=True):
            edges = point[along] + np.concatenate([-back[::-1], [0], forth])
            lines.append(_Line(edges, behind[::-1] + ahead, len(behind)))
        return lines

    def _read_ray(self, text: bytes) -> tuple[NDArray[np.float64], list[str]]:
        """The distance to the end of each segment, and its name."""
        ray = json.loads(text)
        volumes = [volume for volume, _ in ray["segments"]]
        ends = np.cumsum([length for _, length in ray["segments"]], dtype=np.float64)
        return ends, volumes if self._colour == "volume" else ray["materials"]

    def _run(self, arguments: Sequence[str], rays: str = "") -> bytes:
        command = [self._engine, *arguments, *self._source, *(["-"] * bool(rays))]
        try:
            done = subprocess.run(command, input=rays.encode(), capture_output=True, check=False)
        except OSError as error:
            raise InputError(f"{self._engine}: cannot be run: {error.strerror}") from error
        messages = done.stderr.decode(errors="replace").splitlines()
        if done.returncode != 0:
            cause = messages[-1] if messages else f"{self._engine}: exit code {done.returncode}"
            raise InputError(cause.removeprefix("shower-sim: "))
        self.warnings = messages
        return done.stdout
