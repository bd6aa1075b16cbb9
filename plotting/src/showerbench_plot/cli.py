"""The showerbench-plot command."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from showerbench import load
from showerbench.errors import InputError
from showerbench.installation import version
from showerbench_plot import labels, slices, spectra
from showerbench_plot.doses import AXES, depth_doses, load_dose
from showerbench_plot.figures.doses import dose_figure
from showerbench_plot.figures.events import hits_figure, resolution_figure, spectrum_figure
from showerbench_plot.figures.output import (
    FORMATS,
    save_figure,
    write_figures,
    write_history_figure,
    write_kernel_figures,
    write_measured_figures,
    write_systems_figures,
    write_validation_figures,
)
from showerbench_plot.figures.profiles import profile_figure
from showerbench_plot.figures.scaling import scaling_figure
from showerbench_plot.figures.slices import slice_figure
from showerbench_plot.figures.tuning import tuning_figures
from showerbench_plot.history import load_history
from showerbench_plot.kernels import load_kernel_profiles
from showerbench_plot.measured import load_measured
from showerbench_plot.profiles import COORDINATES, load_profiles
from showerbench_plot.report.data import load_report
from showerbench_plot.report.page import write_report
from showerbench_plot.resolution import resolution_frame
from showerbench_plot.scaling import load_scaling
from showerbench_plot.selection import choose_cases, is_chosen
from showerbench_plot.store import load_runs
from showerbench_plot.systems import compare_systems
from showerbench_plot.tables import (
    write_csv,
    write_history_tables,
    write_profile_table,
    write_systems_table,
    write_tables,
)
from showerbench_plot.tuning import load_tuning
from showerbench_plot.validation import load_validation

PROGRAM = "showerbench-plot"
_JOB_OPTIONS = (
    *("history", "report", "slice", "profile", "validation", "tuning", "scaling", "dose"),
    *("hits", "resolution", "spectrum", "measured"),
)
_JOBS_OF_OPTIONS = {
    "event": ["hits"],
    "signal": ["resolution"],
    "bins": ["resolution", "spectrum"],
    "volume": ["spectrum"],
}
_SLICE_OPTIONS = ("plane", "at", "window", "colour", "pixels", "engine", "allow_folder")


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
        if options.tuning is not None:
            return [
                file
                for name, figure in tuning_figures(load_tuning(options.tuning))
                for file in save_figure(figure, output, name, formats)
            ]
        if options.scaling is not None:
            figure = scaling_figure(load_scaling(options.scaling))
            return save_figure(figure, output, "scaling", formats)
        if options.slice is not None:
            plane = slices.trace_slice(options.slice, **_slice_options(options))
            for warning in plane.warnings:
                _complain(warning)
            return save_figure(slice_figure(plane), output, "slice", formats)
        if options.profile is not None:
            profiles = load_profiles(options.profile, options.along or ())
            figures = save_figure(profile_figure(profiles), output, "profile", formats)
            return figures + write_profile_table(profiles, output)
        if options.dose is not None:
            return _write_dose(options, output, formats)
        if options.hits is not None:
            figure = hits_figure(load(options.hits), options.event)
            return save_figure(figure, output, "hits", formats)
        if options.resolution is not None:
            return _write_resolution(options, output, formats)
        if options.spectrum is not None:
            return _write_spectrum(options, output, formats)
        if options.validation is not None:
            return write_validation_figures(load_validation(options.validation), output, formats)
        if options.measured is not None:
            return write_measured_figures(load_measured(options.measured), output, formats)
        return _write_runs(options, output, formats)
    except OSError as error:
        raise InputError(
            f"{error.filename or output}: cannot write the output: {error.strerror}"
        ) from error


def _write_runs(options: argparse.Namespace, output: Path, formats: Sequence[str]) -> list[Path]:
    runs = choose_cases(load_runs(options.paths), options.filter)
    profiles = [
        one for one in load_kernel_profiles(options.paths) if is_chosen(one, options.filter)
    ]
    across = []
    if len(runs) > 1 or _systems_options(options):
        systems = compare_systems(runs, **_systems_options(options))
        across = write_systems_figures(systems, output, formats)
        across += write_systems_table(systems, output)
    kernels = write_kernel_figures(profiles, output, formats)
    return across + write_figures(runs, output, formats) + kernels + write_tables(runs, output)


def _systems_options(options: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in ("modes", "events", "over")}
    given["watts"] = dict(options.watts)
    return {name: value for name, value in given.items() if value}


def _write_dose(options: argparse.Namespace, output: Path, formats: Sequence[str]) -> list[Path]:
    doses = [load_dose(path) for path in options.dose]
    curves = depth_doses(doses, options.along or (), options.through, options.width)
    return [
        *save_figure(dose_figure(doses[0], options.through), output, "dose", formats),
        *save_figure(profile_figure(curves), output, "depth-dose", formats),
        *write_profile_table(curves, output, "depth-dose"),
    ]


def _write_resolution(
    options: argparse.Namespace, output: Path, formats: Sequence[str]
) -> list[Path]:
    runs = map(load, options.resolution)
    points = resolution_frame(runs, options.signal or "deposit", options.bins)
    figures = save_figure(resolution_figure(points), output, "resolution", formats)
    return [*figures, write_csv(points, output, "resolution")]


def _write_spectrum(
    options: argparse.Namespace, output: Path, formats: Sequence[str]
) -> list[Path]:
    bins = spectra.BINS if options.bins is None else options.bins
    points = spectra.spectrum_frame(load(options.spectrum), bins, options.volume)
    figures = save_figure(spectrum_figure(points), output, "spectrum", formats)
    return [*figures, write_csv(points, output, "spectrum")]


def _slice_options(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in _SLICE_OPTIONS if (value := getattr(options, name)) is not None}


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    jobs = [options.paths or None, *(getattr(options, name) for name in _JOB_OPTIONS)]
    if sum(job is not None for job in jobs) != 1:
        parser.error(
            "give one of PATH, --history and --report, or --slice, --profile, --validation,"
            " --measured, --tuning, --scaling, --dose, --hits, --resolution or --spectrum"
        )
    for name, its_jobs in _JOBS_OF_OPTIONS.items():
        if getattr(options, name) is not None and not any(getattr(options, j) for j in its_jobs):
            parser.error(f"--{name} goes with --{' or --'.join(its_jobs)}")
    if options.filter and not options.paths:
        parser.error("--filter goes with PATH")
    if not options.paths and (given := _systems_options(options)):
        parser.error(f"--{next(iter(given))} goes with PATH")
    if options.slice is None and (given := _slice_options(options)):
        parser.error(f"--{next(iter(given))} goes with --slice")
    if options.profile is None and options.dose is None and options.along:
        parser.error("--along goes with --profile or --dose")
    if options.dose is None and (options.through or options.width is not None):
        parser.error("--through and --width go with --dose")
    if options.dose is not None and not set(options.along or ()) <= set(AXES):
        parser.error("with --dose, --along takes x, y and z")
    if not 0 <= (options.width or 0) < 1e15:
        parser.error("--width must be a length of 0 or more")
    if options.report is not None and options.format:
        parser.error("--format does not go with --report, which writes one HTML page")
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        usage="%(prog)s PATH... [--filter GLOB]... [--output DIR] [OPTION...]\n"
        "       %(prog)s --history JSON [--output DIR] [--format FORMAT...]\n"
        "       %(prog)s --report JSON [--output FILE]\n"
        "       %(prog)s --validation JSON | --measured JSON [--output DIR] [--format FORMAT...]\n"
        "       %(prog)s --tuning JSON | --scaling JSON [--output DIR] [--format FORMAT...]\n"
        "       %(prog)s --slice GDML [OPTION...]\n"
        "       %(prog)s --profile FILE... [OPTION...]\n"
        "       %(prog)s --dose IMAGE... [OPTION...]\n"
        "       %(prog)s --hits FILE | --resolution FILE... | --spectrum FILE [OPTION...]",
        description="Draws throughput, speedup and time by action, writes their tables as CSV and"
        " Markdown, and prints the files' names. Also draws a slice of a geometry, a shower's"
        " profile, a dose, an event's hits, a resolution curve and a spectrum.",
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
        "--filter",
        metavar="GLOB",
        action="append",
        default=[],
        help="only the cases whose problem or whole name matches, such as '*/gpu'; may repeat",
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
        "--validation",
        metavar="JSON",
        help="draw each problem beside Geant4, from what `showerbench validate --json` prints;"
        " - is standard input",
    )
    parser.add_argument(
        "--measured",
        metavar="JSON",
        help="draw each check beside its measurements, from what"
        " `showerbench validate --measured --json` prints; - is standard input",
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
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {version()}")
    for option, command in (("--tuning", "tune"), ("--scaling", "scale")):
        parser.add_argument(
            option,
            metavar="JSON",
            help=f"draw what `showerbench {command}` has stored; - is standard input",
        )
    _add_systems(parser)
    _add_slice(parser)
    _add_profile(parser)
    _add_dose(parser)
    _add_events(parser)
    return parser


def _add_systems(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the figures across systems").add_argument
    add(
        "--modes",
        metavar="MODE",
        nargs="+",
        action="extend",
        help="a panel for each, such as gpu+g4 or gpu,single (default: g4 cpu gpu)",
    )
    add("--events", action="store_true", help="count events, in place of primaries")
    add("--over", metavar="SYSTEM", help="the one that ratios are over (default: the first)")
    add(
        "--watts",
        metavar="SYSTEM/MODE=W",
        type=_watts,
        action="append",
        default=[],
        help="the power of one task, to assume where none was measured; may repeat",
    )


def _watts(text: str) -> tuple[str, float]:
    place, _, number = text.rpartition("=")
    with suppress(ValueError):
        if "/" in place and 0 < float(number) < 1e9:
            return place, float(number)
    raise argparse.ArgumentTypeError(f"expected such as frontier/gpu=280, found {text!r}")


def _add_slice(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a slice of a geometry").add_argument
    add("--slice", metavar="GDML", type=Path, help="draw a plane through this geometry")
    add("--plane", choices=slices.PLANES, help="the horizontal and vertical axes (default: zx)")
    add("--at", metavar="CM", type=float, help="the plane's place on the third axis (default: 0)")
    add(
        "--window",
        metavar=("LEFT", "RIGHT", "BOTTOM", "TOP"),
        type=float,
        nargs=4,
        help="the part to draw, in cm (default: all that the world holds)",
    )
    add("--colour", "--color", choices=slices.COLOURINGS, help="by what (default: material)")
    add("--pixels", metavar="N", type=int, help=f"on the longer side (default: {slices.PIXELS})")
    add("--allow-folder", metavar="DIR", action="append", help="also read GDML files from there")
    add("--engine", metavar="PROGRAM", help="shower-sim, if it is not on PATH or in the checkout")


def _add_profile(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a shower's profile").add_argument
    add(
        "--profile",
        metavar="FILE",
        nargs="+",
        action="extend",
        help="draw the deposits in results of shower-sim (- is standard input), or in its files of"
        " each event's deposits (*.h5, *.csv, *.csv.gz); with ratios to the first, if several",
    )
    add(
        "--along",
        choices=COORDINATES,
        nargs="+",
        action="extend",
        help="the axes, for files of deposits or a dose (default: those of x, y and z that vary)",
    )


def _add_events(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("hits, resolution and spectra").add_argument
    add("--hits", metavar="FILE", type=Path, help="draw one event of this file of deposits")
    add("--event", metavar="N", type=int, help="which (default: the first with a hit)")
    add(
        "--resolution",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        help="draw and fit sigma / mean over energy, from all events of these files of deposits",
    )
    add("--signal", choices=("deposit", "visible"), help="what an event adds up (default: deposit)")
    add("--spectrum", metavar="FILE", type=Path, help="draw this file of crossings, by particle")
    add("--volume", metavar="NAME", help="only the crossings into this one (default: all)")
    add(
        "--bins",
        metavar="N",
        type=int,
        help=f"of energy (default: up to 10 for a resolution, {spectra.BINS} for a spectrum)",
    )


def _add_dose(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a dose").add_argument
    add(
        "--dose",
        metavar="IMAGE",
        type=Path,
        nargs="+",
        action="extend",
        help="draw three slices of the first of these dose images, and depth-dose curves of all",
    )
    add(
        "--through",
        metavar=("X", "Y", "Z"),
        type=float,
        nargs=3,
        help="where the slices and curves meet, in cm (default: the dose's centroid)",
    )
    add(
        "--width",
        metavar="CM",
        type=float,
        help="the side of the square that a curve averages over (default: a tenth of the image)",
    )
