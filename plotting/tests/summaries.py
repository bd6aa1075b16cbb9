"""Builds the summaries that the tests read, and reads the figures that they draw."""

import json
from pathlib import Path

from matplotlib.text import Text

from showerbench_plot import Run

MODES = ("cpu", "gpu", "gpu+sync", "mixed")
AWKWARD = '=1+1 <script>a("\'")</script> $x$'


def case(problem="slabs", mode="cpu", rate=100.0, **changes):
    """A case that ran, on a system whose 16 cores give 100 showers/s."""
    measured = {
        "problem": problem,
        "engine": "shower-sim",
        "mode": mode,
        "navigator": "solids",
        "precision": "double",
        "status": "ok",
        "message": None,
        "cores": 16,
        "events_per_s": rate / 1300,
        "primaries_per_s": rate,
        "primaries_per_s_sem": rate / 50,
        "digest": "00ff",
        "actions": {"compton": 1e-3, "photon_flight": 3e-3} if mode == "gpu+sync" else None,
    }
    if mode != "cpu":
        measured |= {"speedup": rate / 100, "speedup_sem": rate / 2000, "speedup_cores": 16}
    return measured | changes


def unmeasured(problem, mode, status, message=None):
    empty = dict.fromkeys(case(mode="gpu").keys() - {"engine", "navigator", "precision"})
    return empty | {"problem": problem, "mode": mode, "status": status, "message": message}


def summary(cases=None, system="alpha", name="2026-01-02T030405Z", gpus=("Big Card",)):
    return {
        "format": 1,
        "run": name,
        "started": "2026-01-02T03:04:05Z",
        "suite": "full",
        "system": {
            "name": system,
            "cpu": {"model": "Fast Chip", "cores": 64},
            "gpus": [{"name": gpu, "memory_bytes": 80 << 30} for gpu in gpus],
        },
        "cases": [case(), case(mode="gpu", rate=5000.0)] if cases is None else cases,
    }


def run(*arguments, **keywords):
    return Run.model_validate(summary(*arguments, **keywords))


def store(results: Path, document) -> Path:
    """Saves a summary as the harness does, and returns the run's folder."""
    folder = results / document["system"]["name"] / document["run"]
    folder.mkdir(parents=True)
    (folder / "summary.json").write_text(json.dumps(document))
    return folder


def words(artist):
    return " ".join(" ".join(text.get_text() for text in artist.findobj(Text)).split())


def rows(axes):
    return [label.get_text() for label in axes.get_yticklabels()]
