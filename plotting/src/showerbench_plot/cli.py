"""The showerbench-plot command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from showerbench_plot import labels
from showerbench_plot.errors import InputError
from showerbench_plot.figures.output import FORMATS, write_figures, write_history_figure
from showerbench_plot.history import load_history
from showerbench_plot.report.data import load_report
from showerbench_plot.report.page import write_report
from showerbench_plot.store import load_runs
from showerbench_plot.tables import write_history_tables, write_tables

PROGRAM = "showerbench-plot"


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        files = _write(_parse(arguments))
    except InputError as error:
        _complain(str(error))
        return 2
    print(*files, sep="\n")
    return 0


def _complain(message: str) -> None:
    print(f"{PROGRAM}: {labels.one_line(message)}", file=sys.stderr)


def _write(options: argparse.Namespace) -> list[Path]:
    output = options.output or Path("plots" if options.report is None else "report.html")
    formats = options.format or FORMATS
    try:
        if options.report is not None:
            for damage in write_report(load_report(options.report), output):
                _complain(damage)
            return [output]
        if options.history is not None:
            history = load_history(options.history)
            figures = write_history_figure(history, output, formats)
            return figures + write_history_tables(history, output)
        runs = load_runs(options.paths)
        return write_figures(runs, output, formats) + write_tables(runs, output)
    except OSError as error:
        raise InputError(
            f"{error.filename or output}: cannot write the output: {error.strerror}"
        ) from error


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if bool(options.paths) + (options.history is not None) + (options.report is not None) != 1:
        parser.error("give one of PATH, --history and --report")
    if options.report is not None and options.format:
        parser.error("--format does not go with --report, which writes one HTML page")
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        usage="%(prog)s PATH... [--output DIR] [--format FORMAT...]\n"
        "       %(prog)s --history JSON [--output DIR] [--format FORMAT...]\n"
        "       %(prog)s --report JSON [--output FILE]",
        description="Draws throughput, speedup and time by action, writes their tables as CSV and"
        " Markdown, and prints the files' names.",
    )
    parser.add_argument(
        "paths",
        metavar="PATH",
        type=Path,
        nargs="*",
        help="a run's folder or its summary.json; or a system's folder or a results folder, for"
        " the newest run of each system",
    )
    parser.add_argument(
        "--history",
        metavar="JSON",
        help="draw each case over time, from what `showerbench history --json` prints;"
        " - is standard input",
    )
    parser.add_argument(
        "--report",
        metavar="JSON",
        help="write the HTML page, from the data that `showerbench report` passes;"
        " - is standard input",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        help="the folder to write to (default: plots), or the page (default: report.html)",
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
