"""All systems on one axis: a panel for each mode, a row for each problem, a lane for each run."""

from collections import Counter
from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure

from showerbench.errors import InputError
from showerbench_plot import labels
from showerbench_plot.figures import dots, layout, style
from showerbench_plot.figures.variants import Variant
from showerbench_plot.quantities import Measurement, baseline_caveat
from showerbench_plot.summary import PHOTON, SHOWER
from showerbench_plot.systems import QUANTITIES, RATES, SPEEDUPS, Entry, Systems

_AXES = {"task": "{}/s per task", "node": "{}/s per node", "energy": "{} per watt-hour"}
_MODES = {"g4": "Geant4 alone", "cpu": "CPU", "gpu": "GPU"}
_OTHER_INPUT = "\N{DOUBLE DAGGER}"


def drawable(systems: Systems) -> Iterator[tuple[str, str]]:
    """Each quantity and primary of which something was measured."""
    for quantity in QUANTITIES:
        for primary in (SHOWER, PHOTON) if quantity in RATES else (SHOWER,):
            if _entries(systems, quantity, primary):
                yield quantity, primary


@style.paper_style()
def systems_figure(systems: Systems, quantity: str = "task", primary: str = SHOWER) -> Figure:
    """`quantity` is task, node, energy, speedup or speedup_g4. A speedup takes every primary."""
    if quantity not in QUANTITIES:
        raise InputError(f"quantity: expected one of {', '.join(QUANTITIES)}, found {quantity!r}")
    entries = _entries(systems, quantity, primary)
    if not entries:
        return layout.notice_figure("Nothing to show", ["It was measured in no shared problem."])
    unusual = unusual_entries(systems)
    shown = {entry.title for entry in entries}
    marks = {title: style.system_mark(i) for i, title in enumerate(systems.runs) if title in shown}
    panels = []
    for lane in systems.lanes:
        lanes: dict[tuple[str, str], dots.Lane] = {}
        for entry in (entry for entry in entries if entry.case.lane == lane):
            problem = entry.case.problem
            row = f"{problem} {_OTHER_INPUT}" if systems.has_other_inputs(problem) else problem
            variant = Variant(row, fill="none" if id(entry) in unusual else "full")
            lanes[row, entry.title] = [(variant, systems.read(entry, quantity))]
        if lanes:
            panels.append(dots.Panel(layout.Heading(lane_title(lane), []), lanes, marks))

    legend = {title: describe_run(systems, title) for title in marks}
    if quantity in SPEEDUPS:
        figure = dots.dot_chart(panels, f"Speedup over {SPEEDUPS[quantity].title}", 1, legend)
    else:
        counted = "Events" if systems.events else f"{primary.capitalize()}s"
        figure = dots.dot_chart(panels, _AXES[quantity].format(counted), None, legend)
    notes = [] if quantity == "energy" else [dots.footnote(panels)]
    if hollow := sorted({unusual[id(entry)] for entry in entries if id(entry) in unusual}):
        notes.append(f"Hollow: {'; '.join(hollow)}.")
    notes += _caveats(systems, quantity, entries)
    layout.draw_footnote(figure, " ".join(filter(None, notes)))
    return figure


def lane_title(lane: str) -> str:
    mode, *variations = lane.split(",")
    return ", ".join([_MODES.get(mode, mode), *variations]).replace("single", "single precision")


def describe_run(systems: Systems, title: str) -> str:
    """Its engines, and the hardware of one task."""
    run = systems.runs[title]
    cases = [entry.case for entry in systems.entries if entry.title == title]
    card, cores = labels.hardware(run)
    parts = [labels.engines(run, cases), card.removeprefix("1 x "), cores]
    if (tasks := max(case.tasks for case in cases)) > 1:
        parts.append(f"{tasks} such tasks a node")
    return f"{title}: {'; '.join(parts)}"


def unusual_entries(systems: Systems) -> dict[int, str]:
    """By their ids, those whose engine or navigator is not their run's commonest in that lane."""
    kinds: dict[tuple[str, str], Counter[tuple[str, str]]] = {}
    for entry in systems.entries:
        case = entry.case
        kinds.setdefault((entry.title, case.lane), Counter())[case.engine, case.navigator] += 1
    return {
        id(entry): f"{entry.title} with {entry.case.engine} and {entry.case.navigator}"
        for entry in systems.entries
        if kinds[entry.title, entry.case.lane].most_common(1)[0][0]
        != (entry.case.engine, entry.case.navigator)
    }


def _entries(systems: Systems, quantity: str, primary: str) -> list[Entry]:
    """Less the lanes with no value and, in energy, the runs with none."""
    entries = [
        entry
        for entry in systems.entries
        if (
            entry.case.mode not in ("g4", SPEEDUPS[quantity].value)
            if quantity in SPEEDUPS
            else systems.primary_of(entry.case.problem) == primary
        )
    ]
    valued = [each for each in entries if isinstance(systems.read(each, quantity), Measurement)]
    lanes = {entry.case.lane for entry in valued}
    titles = {entry.title for entry in (valued if quantity == "energy" else entries)}
    return [entry for entry in entries if entry.case.lane in lanes and entry.title in titles]


def _caveats(systems: Systems, quantity: str, entries: Sequence[Entry]) -> Iterator[str]:
    if quantity in SPEEDUPS:
        yield "Each speedup is over the cores of that system's task."
        yield baseline_caveat((entry.case for entry in entries), SPEEDUPS[quantity])
    if quantity == "energy":
        yield from _power_notes(systems, entries)
    if any(systems.has_other_inputs(entry.case.problem) for entry in entries):
        yield f"{_OTHER_INPUT} The systems ran different inputs."
    places = {(entry.case.problem, entry.case.lane) for entry in entries}
    if len(entries) < len(places) * len({entry.title for entry in entries}):
        yield "A system with no mark did not run that case."


def _power_notes(systems: Systems, entries: Sequence[Entry]) -> Iterator[str]:
    read = {
        f"{entry.title}'s {entry.case.energy.covers}"
        for entry in entries
        if entry.case.events_per_wh and entry.case.energy
    }
    if read:
        yield f"The power was read from {', '.join(sorted(read))}."
    assumed = {
        f"{watts:g} W for {entry.title} in {entry.case.lane} mode"
        for entry in entries
        if (watts := systems.assumed_watts(entry))
    }
    if assumed:
        yield f"* Not measured, but assumed for one task: {', '.join(sorted(assumed))}."
    if absent := [title for title in systems.runs if all(e.title != title for e in entries)]:
        yield f"No power was measured on {', '.join(absent)}."
