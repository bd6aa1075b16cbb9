"""Tells apart the cases of a panel that share a problem and a mode."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.typing import FillStyleType

from showerbench_plot import labels
from showerbench_plot.summary import CHOICES, Case

_FILLS: dict[FillStyleType, str] = {"full": "●", "none": "○", "left": "◐", "bottom": "◒"}


@dataclass(frozen=True)
class Variant:
    row: str
    name: str = ""  # Empty in a panel whose lanes are not shared.
    fill: FillStyleType = "full"


def variants_of(cases: Sequence[Case]) -> tuple[dict[tuple[str, ...], Variant], list[str]]:
    """Each case's variant, by its key, and the lines of the heading that explain them."""
    by_mode = [[case for case in cases if case.mode == mode] for mode in labels.modes_of(cases)]
    varying = [
        choice
        for choice in CHOICES
        if any(len({getattr(case, choice) for case in group}) > 1 for group in by_mode)
    ]
    lines = [
        f"{choice}: {', '.join(words)}"
        for choice in ("navigator", "precision")
        if choice not in varying
        and (words := sorted({word for case in cases for word in case.choices((choice,))}))
    ]

    names = {case.key: " ".join(getattr(case, choice) for choice in varying) for case in cases}
    names_by_mode = [{names[case.key] for case in group} for group in by_mode]
    rivals = sorted({name for group in names_by_mode if len(group) > 1 for name in group})
    if not rivals:
        return {case.key: Variant(case.problem) for case in cases}, lines
    if len(rivals) > len(_FILLS):
        return {case.key: Variant(case.title) for case in cases}, lines

    fills = dict(zip(rivals, _FILLS, strict=False))
    fills |= dict.fromkeys(sorted(set(names.values()).difference(rivals)), "full")
    key = [
        f"{symbol} {', '.join(name for name in fills if fills[name] == fill)}"
        for fill, symbol in _FILLS.items()
        if fill in fills.values()
    ]
    variants = {
        case.key: Variant(case.problem, names[case.key], fills[names[case.key]]) for case in cases
    }
    return variants, ["  ".join(key), *lines]
