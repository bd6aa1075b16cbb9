"""Builds the histories and verdicts that the tests read."""

import hashlib
import json
import random
from datetime import date, timedelta

from summaries import case, store, summary

_KEYS = ("problem", "mode", "engine", "navigator", "precision")


def night(index):
    day = date(2026, 1, 1) + timedelta(index)
    commit = hashlib.sha1(str(index).encode()).hexdigest()
    return {"run": f"{day}T020000Z", "started": f"{day}T02:00:00Z", "commit": commit}


def identity(row):
    known = {key: (case() | row)[key] for key in _KEYS}
    return known | {"name": f"{row['problem']}/{row['mode']}"}


def change(run, kind="time", ratio=None):
    interval = ratio and [ratio - 0.02, ratio + 0.02]
    return {"run": run, "previous": run - 1, "kind": kind, "ratio": ratio, "interval": interval}


def series(row, count, changes=(), failed=()):
    """The history of a summary's case, with 2% noise."""
    generator = random.Random(f"{row['problem']}/{row['mode']}")
    level, rates = row["primaries_per_s"] or 100.0, []
    for index in range(count):
        for each in changes:
            level /= each["ratio"] if each["run"] == index and each["ratio"] else 1
        rates.append(None if index in failed else level * generator.gauss(1, 0.02))
    return identity(row) | {"primaries_per_s": rates, "failed": [*failed], "changes": [*changes]}


def history(cases, accepted=(), system="alpha"):
    runs = [night(index) for index in range(len(cases[0]["primaries_per_s"]))]
    one = {"system": system, "runs": runs, "accepted": [*accepted], "cases": cases}
    return {"format": 1, "systems": [one]}


def verdict(word, bad=False, **details):
    empty = dict.fromkeys(["message", "ratio", "interval", "baseline", "since"])
    return {"verdict": word, "bad": bad} | empty | details


def judged(row, **verdicts):
    quiet = {
        "completion": verdict(row["status"], row["status"] != "ok", message=row["message"]),
        "physics": verdict("identical"),
        "time": verdict("unchanged"),
        "memory": verdict("unchanged"),
    }
    verdicts = quiet | verdicts
    return identity(row) | verdicts | {"bad": any(each["bad"] for each in verdicts.values())}


def report(results, rows, cases=None, past=None, system="alpha", **details):
    """Stores a run of those rows, and returns the data of its report and the run's folder."""
    past = past or history([series(row, 5) for row in rows], system=system)
    newest = past["systems"][0]["runs"][-1]
    folder = store(results, summary(rows, system, newest["run"]))
    cases = cases or [judged(row) for row in rows]
    bad = any(each["bad"] for each in cases) or bool(details.get("faults"))
    one = newest | {"system": system, "folder": str(folder), "bad": bad, "cases": cases} | details
    check = {"format": 1, "bad": bad, "systems": [one]}
    return {"format": 1, "check": check, "history": past}, folder


def store_failure(file, command=("shower-sim", "-"), given=None, log="it broke"):
    file.parent.mkdir(parents=True, exist_ok=True)
    process = {"command": command, "input": given, "log": log}
    file.write_text(json.dumps({"format": 1, "failed_process": process}))
