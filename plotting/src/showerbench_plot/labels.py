"""The words and numbers that figures and tables share."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from showerbench_plot.summary import Baseline, Case, CaseKey, Run, System

MODES = ("cpu", "gpu", "gpu+sync", "mixed", "g4", "cpu+g4", "gpu+g4")


def one_line(text: str) -> str:
    """Turns line breaks and control characters, which XML and tables cannot hold, into spaces."""
    return "".join(character if character.isprintable() else " " for character in text)


def shortened(name: str, width: int) -> str:
    """Keeps the end of a long name, since paths and volumes' names begin alike."""
    return one_line(name if len(name) <= width else f"\N{HORIZONTAL ELLIPSIS}{name[1 - width :]}")


def number(value: float) -> str:
    """Three significant figures with no exponent: 0.500, 12.3, 123,000."""
    rounded = float(f"{value:.3g}")
    decimals = max(0, 2 - math.floor(math.log10(rounded))) if rounded else 0
    return f"{rounded:,.{decimals}f}"


def tick(value: float) -> str:
    """A short number for an axis: 0.5, 20k, 1.25M."""
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{prefix}"
    return f"{value:g}"


def with_error(value: float, error: float | None) -> str:
    """Rounds both to the error's second significant figure: 88,120 ± 350."""
    if not error:
        return number(value)
    place = 1 - math.floor(math.log10(error))
    return " ± ".join(f"{round(part, place):,.{max(0, place)}f}" for part in (value, error))


def cores(counts: Iterable[int | None]) -> str:
    """'1 core', '16 cores', or '8 or 16 cores' where the cases differ."""
    known = sorted({count for count in counts if count})
    if not known:
        return "an unstated number of cores"
    return " or ".join(map(str, known)) + (" core" if known == [1] else " cores")


def gpus(system: System) -> str:
    counts = Counter(gpu.name for gpu in system.gpus)
    names = [name if count == 1 else f"{count} x {name}" for name, count in counts.items()]
    return ", ".join(names) or "no GPU"


def cpu(system: System, counts: Iterable[int | None]) -> str:
    model = system.cpu.model
    return f"{cores(counts)} of {model if model and model != 'unknown' else 'the CPU'}"


def hardware(run: Run) -> list[str]:
    """A task's GPUs, and the cores that `cpu` mode gave it, which may not be all the machine's."""
    tasks = max(case.tasks for case in run.cases)
    used = [
        case.cores for case in run.simulations or run.cases if case.mode == "cpu" and case.cores
    ]
    share = (run.system.cpu.cores or 0) // tasks
    if tasks > 1 and run.system.gpus:
        cards = "1 x " + " or ".join(dict.fromkeys(gpu.name for gpu in run.system.gpus))
    else:
        cards = gpus(run.system)
    return [cards, cpu(run.system, used or [share])]


def speedup_hardware(run: Run, over: Baseline) -> list[str]:
    used = [speedup.cores for case in run.cases if (speedup := case.speedup_over(over))]
    if not used or over.axis != "mode":
        return hardware(run)
    return [hardware(run)[0], f"over {cpu(run.system, used)}"]


def division(cases: Iterable[Case]) -> list[str]:
    """A line that says how the node was divided, if it was."""
    counts = sorted({case.tasks for case in cases if case.ok})
    if counts in ([], [1]):
        return []
    return [f"per task, of {' or '.join(map(str, counts))} on the node"]


def engines(run: Run, cases: Iterable[Case]) -> str:
    """'shower-sim 0.1.0', or 'celer-g4, celer-sim 0.5.1' for two of one version."""
    by_version: dict[str | None, list[str]] = {}
    for name in sorted({case.engine for case in cases}):
        by_version.setdefault(run.version_of(name), []).append(name)
    return "; ".join(
        f"{', '.join(names)} {version or ''}".strip() for version, names in by_version.items()
    )


def percent(ratio: float) -> str:
    """A ratio as a change: +5.2%, -31%."""
    change = 100 * (ratio - 1)
    return f"{change:+,.{1 if abs(change) < 9.95 else 0}f}%".replace("-", "\N{MINUS SIGN}")


def percent_range(interval: tuple[float, float] | None) -> str:
    return " to ".join(map(percent, interval)) if interval else ""


def short_commit(commit: str) -> str:
    """Cuts a hash to the seven digits that git shows, and keeps a suffix such as -dirty."""
    return re.sub(r"^([0-9a-f]{7})[0-9a-f]{5,}", r"\1", commit)


def run_title(run: Run, runs: Sequence[Run]) -> str:
    """The system's name, with the run's where several runs come from that system."""
    alone = sum(other.system.name == run.system.name for other in runs) == 1
    return run.system.name if alone else f"{run.system.name}, {run.name}"


def in_mode_order(modes: Iterable[str]) -> list[str]:
    present = set(modes)
    return [mode for mode in MODES if mode in present] + sorted(present.difference(MODES))


def modes_of(cases: Iterable[CaseKey]) -> list[str]:
    return in_mode_order(case.mode for case in cases)


def titles_of(cases: Iterable[Case]) -> list[str]:
    return sorted({case.title for case in cases})
