"""Chooses cases by name, as the harness's --filter does."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from showerbench.errors import InputError
from showerbench_plot.summary import CaseKey, Run


def is_chosen(case: CaseKey, filters: Sequence[str]) -> bool:
    """Whether a glob matches the case's problem or whole name. With no globs, every case is."""
    whole = ",".join([f"{case.problem}/{case.mode}", *case.choices()])
    return not filters or any(
        glob == name or fnmatchcase(name, glob)
        for glob in filters
        for name in (case.problem, whole)
    )


def choose_cases(runs: Sequence[Run], filters: Sequence[str]) -> list[Run]:
    """The runs that have chosen cases, with only those. Raises InputError for a glob with none."""
    for glob in filters:
        if not any(is_chosen(case, [glob]) for run in runs for case in run.cases):
            raise InputError(f"--filter {glob}: it matches no problem and no case")
    narrowed = (
        run.model_copy(
            update={
                part: tuple(case for case in getattr(run, part) if is_chosen(case, filters))
                for part in ("finished", "pending")
            }
        )
        for run in runs
    )
    return [run for run in narrowed if run.cases]
