"""Three planes through a dose image."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from showerbench_plot import labels
from showerbench_plot.doses import AXES, Dose, other_axes
from showerbench_plot.figures import layout, style

_TOP_PERCENTILE = 99.5
# Errors, over the dose. A lone deposit in air is a huge dose, with an error as large.
_SETS_THE_SCALE = 0.4
_SHOWN = 0.9


@style.paper_style()
def dose_figure(dose: Dose, through: Sequence[float] | None = None) -> Figure:
    """The planes that meet in a point, which by default is the dose's centroid."""
    through = through or dose.centroid()
    cells = [dose.cells_near(axis, through[axis]).start for axis in range(3)]
    planes = [dose.values.take(cell, axis) for axis, cell in enumerate(cells)]
    top = float(np.percentile(np.concatenate(planes, axis=None), _TOP_PERCENTILE)) or 1
    note = dose.source
    if dose.uncertainty is not None:
        errors = [dose.uncertainty.take(cell, axis) for axis, cell in enumerate(cells)]
        pairs = list(zip(planes, errors, strict=True))
        known = np.concatenate([plane[error < _SETS_THE_SCALE * plane] for plane, error in pairs])
        if known.size:
            top = float(np.percentile(known, _TOP_PERCENTILE))
            planes = [np.where(error < _SHOWN * plane, plane, np.nan) for plane, error in pairs]
            note += f". Grey: no dose, or an error of over {_SHOWN:.0%}."

    figure = Figure(figsize=(style.WIDTH, 3.3), layout="constrained")
    panels = figure.subplots(1, 3)
    for axis, (axes, plane) in enumerate(zip(panels, planes, strict=True)):
        across, up = other_axes(axis)
        left, bottom = (dose.first[each] - dose.spacing[each] / 2 for each in (across, up))
        width, height = np.array(plane.shape) * dose.spacing[[across, up]]
        image = axes.imshow(
            plane.T,
            origin="lower",
            extent=(left, left + width, bottom, bottom + height),
            aspect="equal" if 1 / 4 <= width / height <= 4 else "auto",
            cmap="viridis",
            vmin=0,
            vmax=top,
        )
        axes.set_facecolor(style.OTHER_COLOUR)
        axes.set_xlabel(f"{AXES[across]} (cm)")
        axes.set_ylabel(f"{AXES[up]} (cm)")
        axes.set_title(f"{AXES[axis]} = {dose.centres(axis)[cells[axis]]:.3g} cm")
    figure.colorbar(
        image, ax=panels, location="bottom", shrink=0.6, aspect=40, extend="max"
    ).set_label("Gy per primary")
    layout.draw_footnote(figure, labels.one_line(note))
    return figure
