"""Writes the figures to files."""

from collections.abc import Sequence
from pathlib import Path

from showerbench_plot.figures import style
from showerbench_plot.figures.actions import actions_figure
from showerbench_plot.figures.speedup import speedup_figure
from showerbench_plot.figures.throughput import throughput_figure
from showerbench_plot.summary import Run

# With no date in them, the same runs give the same files.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
FORMATS = tuple(_METADATA)

_FIGURES = {"throughput": throughput_figure, "speedup": speedup_figure, "actions": actions_figure}


@style.paper_style()
def write_figures(
    runs: Sequence[Run], folder: Path, formats: Sequence[str] = FORMATS
) -> list[Path]:
    """Writes each figure as NAME.FORMAT, and returns the files."""
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    for name, make_figure in _FIGURES.items():
        figure = make_figure(runs)
        for extension in dict.fromkeys(formats):
            files.append(folder / f"{name}.{extension}")
            figure.savefig(files[-1], metadata=_METADATA[extension])
    return files
