"""A plane through a geometry."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from showerbench_plot import labels
from showerbench_plot.figures import layout, style
from showerbench_plot.slices import MAX_ASPECT, OUTSIDE, Slice

_AMBIENT_COLOUR = "#F2F2F2"
_REST_COLOUR = "#AAAAAA"
_BOUNDARY_SHADE = 0.6  # Not black, so that a region of thin layers keeps its colour.
_LONGEST_NAME = 30


@style.paper_style()
def slice_figure(plane: Slice) -> Figure:
    """The names with the largest areas have a colour each, and the rest share a grey."""
    areas = np.bincount(plane.pixels[plane.pixels != OUTSIDE], minlength=len(plane.names))
    seen = [plane.names[code] for code in np.argsort(-areas, kind="stable") if areas[code]]
    inner = [name for name in seen if name != plane.ambient]
    colours = {name: _AMBIENT_COLOUR for name in seen if name == plane.ambient}
    colours |= dict(zip(inner, style.AREA_COLOURS, strict=False))
    legend = [(labels.shortened(name, _LONGEST_NAME), colour) for name, colour in colours.items()]
    if len(seen) > len(colours):
        legend.append((f"{len(seen) - len(colours):,} more", _REST_COLOUR))

    palette = [colours.get(name, _REST_COLOUR) for name in plane.names] + ["white"]  # OUTSIDE.
    image = np.array([to_rgb(colour) for colour in palette], dtype=np.float32)[plane.pixels]
    image[plane.boundaries] *= _BOUNDARY_SHADE

    rows, columns = plane.pixels.shape
    height = (style.WIDTH - 0.7) * min(rows / columns, 1)
    figure = Figure(figsize=(style.WIDTH, height + 1), layout="constrained")
    axes = figure.add_subplot(box_aspect=rows / columns)
    axes.imshow(image, origin="lower", extent=plane.window, aspect="auto")
    axes.set_xlabel(f"{plane.plane[0]} (cm)")
    axes.set_ylabel(f"{plane.plane[1]} (cm)")
    axes.set_title(labels.one_line(f"{plane.geometry} at {plane.normal} = {plane.at:g} cm"))
    handles = [Patch(facecolor=colour, edgecolor=style.MUTED, lw=0.4) for _, colour in legend]
    layout.draw_legend(figure, handles, [name for name, _ in legend])
    left, right, bottom, top = plane.window
    if not 1 / MAX_ASPECT <= (top - bottom) / (right - left) <= MAX_ASPECT:
        layout.draw_footnote(figure, "The two axes have different scales.")
    return figure
