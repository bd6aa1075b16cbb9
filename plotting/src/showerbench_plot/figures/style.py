"""Sizes, colours and marks. Figures are as wide as the text of a two-column paper."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib.style

from showerbench_plot.labels import MODES

WIDTH = 7.0  # Inches.
SMALL_FONT = 6.5  # Points.
MUTED = "#555555"

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
_MODE_COLOURS = ("#0072B2", "#D55E00", "#E69F00", "#009E73", "#000000", "#56B4E9", "#CC79A7")
# Shapes repeat the colours' meaning, for print in grey.
_MODE_MARKERS = ("o", "s", "D", "^", "v", "P", "X")

# Paul Tol's muted palette, also for colour-blind readers, with dark and light in turn.
ACTION_COLOURS = (
    "#332288",
    "#88CCEE",
    "#117733",
    "#DDCC77",
    "#882255",
    "#44AA99",
    "#AA4499",
    "#999933",
    "#CC6677",
    "#222222",
)
OTHER_COLOUR = "#DDDDDD"

# His light palette, on which a darker boundary shows, and then the darker of the muted one.
AREA_COLOURS = (
    *("#77AADD", "#EE8866", "#EEDD88", "#44BB99", "#FFAABB", "#99DDFF", "#BBCC33"),
    *("#AA4499", "#117733", "#332288", "#882255", "#999933"),
)

_SETTINGS = {
    "font.size": 8,
    "axes.titlesize": 7,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7.5,
    "legend.frameon": False,
    "grid.color": "#D9D9D9",
    "grid.linewidth": 0.5,
    "savefig.dpi": 200,
    "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "svg.fonttype": "none",  # Text can be searched and edited.
    "svg.hashsalt": "showerbench",  # The same runs give the same file.
}


@dataclass(frozen=True)
class Mark:
    colour: str
    marker: str


def mode_mark(mode: str) -> Mark:
    """A mode looks the same in every figure."""
    if mode not in MODES:
        return Mark(MUTED, "*")
    index = MODES.index(mode)
    return Mark(_MODE_COLOURS[index], _MODE_MARKERS[index])


def source_mark(index: int) -> Mark:
    """For the curves of a figure that shows no modes."""
    return mode_mark(MODES[index % len(MODES)])


def system_mark(index: int) -> Mark:
    """Neighbours differ most, since most figures have two or three."""
    order = (0, 1, 3, 6, 2, 5, 4)
    return source_mark(order[index % len(order)])


@contextmanager
def paper_style() -> Iterator[None]:
    """Applies the style, whatever the user's matplotlibrc says. Also works as a decorator."""
    with matplotlib.style.context(["default", _SETTINGS]):
        yield
