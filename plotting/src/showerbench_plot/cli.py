"""The showerbench-plot command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from showerbench_plot import labels
from showerbench_plot.errors import InputError
from showerbench_plot.figures.output import FORMATS, write_figures
from showerbench_plot.store import load_runs
from showerbench_plot.tables import write_tables

PROGRAM = "showerbench-plot"


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _plot(arguments)
    except InputError as error:
        print(f"{PROGRAM}: {labels.one_line(str(error))}", file=sys.stderr)
        return 2
    return 0


def _plot(arguments: Sequence[str] | None) -> None:
    options = _plot_parser().parse_intermixed_args(arguments)
    runs = load_runs(options.paths)
    try:
        files = write_figures(runs, options.output, options.format or FORMATS)
        files += write_tables(runs, options.output)
    except OSError as error:
        raise InputError(
            f"{error.filename or options.output}: cannot write the output: {error.strerror}"
        ) from error
    print(*files, sep="\n")


def _plot_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        usage="%(prog)s PATH... [--output DIR] [--format FORMAT...]",
        description="Draws throughput, speedup and time by action, writes their tables as CSV and"
        " Markdown, and prints the files' names.",
    )
    parser.add_argument(
        "paths",
        metavar="PATH",
        type=Path,
        nargs="+",
        help="a run's folder or its summary.json; or a system's folder or a results folder, for"
        " the newest run of each system",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        default=Path("plots"),
        help="the folder to write to (default: plots)",
    )
    parser.add_argument(
        "--format",
        choices=FORMATS,
        nargs="+",
        action="extend",
        help="the figures' formats (default: all three)",
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {version(PROGRAM)}")
    return parser
