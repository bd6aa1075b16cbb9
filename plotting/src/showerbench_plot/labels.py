"""The words and numbers that figures and tables share."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from showerbench_plot.summary import Case, Run, System

MODES = ("cpu", "gpu", "gpu+sync", "mixed", "g4", "cpu+g4", "gpu+g4")


def one_line(text: str) -> str:
    """Turns line breaks and control characters, which XML and tables cannot hold, into spaces."""
    return "".join(character if character.isprintable() else " " for character in text)


def number(value: float) -> str:
    """Three significant figures with no exponent: 0.500, 12.3, 123,000."""
    rounded = float(f"{value:.3g}")
    decimals = max(0, 2 - math.floor(math.log10(rounded))) if rounded else 0
    return f"{rounded:,.{decimals}f}"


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
    return f"{cores(counts)} of {system.cpu.model or 'the CPU'}"


def hardware(run: Run) -> list[str]:
    """The GPUs, and the cores that `cpu` mode used, which may be fewer than the machine has."""
    used = [case.cores for case in run.cases if case.mode == "cpu" and case.cores]
    return [gpus(run.system), cpu(run.system, used or [run.system.cpu.cores])]


def speedup_hardware(run: Run) -> list[str]:
    used = [case.speedup_cores for case in run.cases if case.ok and case.speedup]
    if not used:
        return hardware(run)
    return [gpus(run.system), f"over {cpu(run.system, used)}"]


def run_title(run: Run, runs: Sequence[Run]) -> str:
    """The system's name, with the run's where several runs come from that system."""
    alone = sum(other.system.name == run.system.name for other in runs) == 1
    return run.system.name if alone else f"{run.system.name}, {run.name}"


def in_mode_order(modes: Iterable[str]) -> list[str]:
    present = set(modes)
    return [mode for mode in MODES if mode in present] + sorted(present.difference(MODES))


def modes_of(cases: Iterable[Case]) -> list[str]:
    return in_mode_order(case.mode for case in cases)


def titles_of(cases: Iterable[Case]) -> list[str]:
    return sorted({case.title for case in cases})
