"""Panels with a row for each problem, their headings, and the legend above them."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from showerbench_plot.figures import style
from showerbench_plot.labels import one_line

_LINE_HEIGHT = 0.125  # Inches.
_ROW_LABEL_CHARACTERS = 30
_HEADING_CHARACTERS = 87  # Across all the panels of one tier.
_LEGEND_CHARACTERS = 110


@dataclass(frozen=True)
class Heading:
    name: str
    details: Sequence[str]


def wrap(text: str, width: int) -> list[str]:
    """Breaks at spaces, after the slashes of a benchmark's name, and in a long problem's name."""
    words = one_line(text).split(" ")
    breakable = " ".join(word.replace("+", "\v+") if len(word) > width else word for word in words)
    breakable = breakable.replace("/", "/\v")
    lines = textwrap.wrap(breakable, width, break_on_hyphens=False, replace_whitespace=False)
    return [line.replace("\v", "") for line in lines]


def make_panels(
    headings: Sequence[Heading],
    rows_by_tier: Sequence[Sequence[str]],
    columns: int,
    row_height: float,
    label: str,
) -> tuple[Figure, list[Axes]]:
    """One panel for each heading. Row i is centred on y = i, from the top; its height is inches."""
    tiers = math.ceil(len(headings) / columns)
    rows_by_tier = rows_by_tier[:tiers]
    row_labels = [[wrap(row, _ROW_LABEL_CHARACTERS) for row in rows] for rows in rows_by_tier]
    row_height = max(row_height, *(_LINE_HEIGHT * len(lines) for lines in chain(*row_labels)))
    width = _HEADING_CHARACTERS // columns
    names = [wrap(heading.name, width * 3 // 4) for heading in headings]  # Bold type is wider.
    details = [
        [line for detail in heading.details for line in wrap(detail, width)] for heading in headings
    ]
    heading_lines = max(map(len, names)) + max(map(len, details))
    counts = [len(rows) for rows in rows_by_tier]
    height = row_height * sum(counts) + tiers * (_LINE_HEIGHT * heading_lines + 0.5)

    figure = Figure(figsize=(style.WIDTH, height + 0.45))
    figure.set_layout_engine("constrained", h_pad=0.06, hspace=0)
    grid = figure.add_gridspec(tiers, columns, height_ratios=counts)
    panels = []
    for index, (name, detail) in enumerate(zip(names, details, strict=True)):
        tier, column = divmod(index, columns)
        axes = figure.add_subplot(grid[tier, column])
        _draw_heading(axes, name, detail, max(map(len, details[tier * columns :][:columns])))
        _draw_rows(axes, row_labels[tier], named=column == 0)
        axes.set_xlabel(label)
        panels.append(axes)
    return figure, panels


def draw_gap(axes: Axes, y: float, text: str) -> None:
    """Says why a case has no value, in the place that the value would have had."""
    axes.text(
        0.02,
        y,
        text,
        transform=axes.get_yaxis_transform(),
        verticalalignment="center",
        fontsize=style.SMALL_FONT,
        fontstyle="italic",
        color=style.MUTED,
        bbox={"facecolor": _row_colour(round(y)), "edgecolor": "none", "pad": 0},  # Hides lines.
        clip_on=True,
    )


def draw_legend(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """The legend goes above the panels, and the figure grows by its height."""
    columns = max(1, min(len(names), _LEGEND_CHARACTERS // (max(map(len, names)) + 5)))
    texts = [wrap(name, _LEGEND_CHARACTERS + 10) for name in names]
    lines = math.ceil(sum(map(len, texts)) / columns)
    figure.set_figheight(figure.get_figheight() + 0.17 * (lines - 1))
    figure.legend(
        handles,
        ["\n".join(text) for text in texts],
        loc="outside upper center",
        ncols=columns,
        fontsize=7.5,
        handlelength=1.2,
        handletextpad=0.5,
        columnspacing=1.5,
    )


def draw_footnote(figure: Figure, *texts: str) -> None:
    """Each text starts a line."""
    lines = [line for text in texts for line in wrap(text, 130)]
    figure.set_figheight(figure.get_figheight() + _LINE_HEIGHT * len(lines))
    figure.supxlabel("\n".join(lines), fontsize=style.SMALL_FONT, color=style.MUTED)


def notice_figure(title: str, sentences: Sequence[str]) -> Figure:
    """Takes the place of a figure that has nothing to draw, and says why."""
    lines = [line for sentence in sentences for line in wrap(sentence, 100)]
    figure = Figure(figsize=(style.WIDTH, 0.7 + 0.15 * len(lines)))
    figure.suptitle(title, y=1 - 0.12 / figure.get_figheight(), fontweight="bold")
    middle = 0.5 - 0.12 / figure.get_figheight()
    figure.text(0.5, middle, "\n".join(lines), ha="center", va="center", color=style.MUTED)
    return figure


def _draw_heading(axes: Axes, name: list[str], details: list[str], detail_lines: int) -> None:
    padding = [""] * (detail_lines - len(details))
    axes.set_title("\n".join(details + padding), loc="left", color=style.MUTED, pad=4)
    axes.annotate(
        "\n".join(name),
        xy=(0, 1),
        xycoords="axes fraction",
        xytext=(0, 5 + 8.5 * detail_lines),
        textcoords="offset points",
        verticalalignment="bottom",
        fontweight="bold",
    )


def _draw_rows(axes: Axes, row_labels: Sequence[list[str]], named: bool) -> None:
    axes.set_ylim(len(row_labels) - 0.5, -0.5)
    axes.set_yticks(range(len(row_labels)), ["\n".join(lines) for lines in row_labels])
    axes.tick_params(axis="y", length=0, labelleft=named)
    for row in range(1, len(row_labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=_row_colour(row), linewidth=0, zorder=0)


def _row_colour(row: int) -> str:
    return "#F2F2F2" if row % 2 else "white"
