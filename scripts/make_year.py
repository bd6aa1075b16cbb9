#!/usr/bin/env python3
"""Makes up nightly results of several systems, to try `report`, `check` and `prune` on.

The files have the layout and about the size of real ones. A case's file is the same from night to
night until its digest changes, and is then a hard link, so `du --count-links` gives the real size.
The digests change four times. One problem gets faster, and one slower, which is accepted. At the
end the first system has a slowdown, a crash and wrong physics, and the last of several is stale.
"""

import argparse
import hashlib
import json
import math
import random
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# By the rate that each has over cpu mode.
VARIANTS = {
    **{"cpu": 1.0, "gpu": 40.0, "gpu+sync": 36.0, "g4": 0.08, "cpu+g4": 0.9, "gpu+g4": 30.0},
    **{"cpu,single": 0.9, "gpu,single": 55.0, "cpu,surfaces": 0.8, "gpu,surfaces": 30.0},
}
ACTIONS = {"charged_interior": 0.4, "charged_boundary": 0.3, "photon_flight": 0.2, "compton": 0.1}
REPEATS = 5
PER_EVENT = 1300
PRIMARIES = 100_000


def hashed(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def document(content: Json) -> str:
    """As long as the harness's indented text, and ten times as fast to make."""
    return json.dumps({"format": 1} | content, separators=(",\n   ", ": "))


@dataclass(frozen=True)
class Case:
    system: int
    problem: int
    variant: str

    @property
    def key(self) -> Json:
        mode, _, variation = self.variant.partition(",")
        return {
            "problem": f"detector-{self.problem:02}{'+field' * (self.problem % 2)}+msc",
            "mode": mode,
            "engine": "shower-sim",
            "navigator": "surfaces" if variation == "surfaces" else "solids",
            "precision": "single" if variation == "single" else "double",
        }

    @property
    def name(self) -> str:
        return f"{self.key['problem']}/{self.variant}"

    def rate(self, when: float) -> float:
        """`when` runs from 0 to 1 through the year."""
        card = 1.6**self.system if "gpu" in self.variant else 1.2**self.system
        rate = 400 * (1 + 7 * self.problem % 11) * card * VARIANTS[self.variant]
        rate *= 1.2 if self.problem == 0 and when >= 0.3 else 1
        rate /= 1.15 if self.problem == 1 and when >= 0.5 else 1
        return rate / (1.25 if self.has_fault("gpu", 0, when) else 1)

    def has_fault(self, variant: str, problem: int, when: float) -> bool:
        return (self.system, self.variant, self.problem) == (0, variant, problem) and when >= 0.9

    def version(self, when: float) -> tuple[int, bool]:
        """Of its physics, and whether that is wrong."""
        return min(int(5 * when), 4), self.has_fault("gpu,single", 1, when)

    def digest(self, when: float) -> str | None:
        if self.variant == "g4":
            return None
        family = "+g4" in self.variant, "surfaces" in self.variant
        own = self if "single" in self.variant else None
        return hashed(self.problem, family, own, self.version(when))[:16]


def case_file(case: Case, when: float, facts: Json) -> Json:
    """One problem in twelve has the 3,000 volumes of a whole detector."""
    if facts["status"] != "ok":
        process = {"command": ["shower-sim", "run", "-"], "input": {"seed": 1}, "log": "Aborted\n"}
        rest = {"per_event": PER_EVENT, "warm_up": [], "repeats": [], "failed_process": process}
        return facts | rest
    generator = random.Random(hashed(case, case.version(when)))
    scale = 1.05 if case.version(when)[1] else 1

    def tally(mean: float) -> Json:
        sem = 0.002 * mean * generator.uniform(0.95, 1.05)
        return {"mean": scale * generator.gauss(mean, 0.0005 * mean), "sem": sem}

    volumes = range(3000 if case.problem % 12 == 11 else 100)
    tallies = {
        "total_deposit": tally(9800),
        "deposit_by_material": {"lead": tally(7700), "argon": tally(2100)},
        "deposit_by_volume": {f"volume_of_the_detector_{i}": tally(1 + i % 97) for i in volumes},
    }
    sample = {"primaries": PRIMARIES, "transport_seconds": PRIMARIES / case.rate(when)}
    sample |= {"wall_seconds": 3.3}
    repeat = sample | {"digest": case.digest(when)}
    gun = {"particle": "gamma" if case.problem % 12 == 5 else "e-"}
    return facts | {
        "per_event": PER_EVENT,
        "digest_run": repeat | {"primaries": 16},
        "warm_up": [repeat],
        "repeats": [repeat] * REPEATS,
        "engine_result": {
            "input": {"primaries": gun},
            "primaries": PRIMARIES,
            "per_primary": tallies,
            "system": {},
        },
    }


def figures(case: Case, when: float, generator: random.Random) -> Json:
    """The part of a summary's row that only a measured case has."""
    level = case.rate(when) * generator.gauss(1, 0.005)
    rates = [level * generator.gauss(1, 0.01) for _ in range(REPEATS)]
    rate = sum(rates) / REPEATS
    sem = math.sqrt(sum((each - rate) ** 2 for each in rates) / (REPEATS - 1) / REPEATS)
    on_gpu, events = "gpu" in case.variant, rate / PER_EVENT
    watts = generator.gauss(300 + 50 * case.system, 3)
    clocks = ("clock_mhz", "least_clock_mhz", "top_clock_mhz", "memory_clock_mhz")
    energy: Json = {"gpu_watts": watts, "cpu_watts": None, "celsius": 52.0, "throttling": []}
    energy |= {"other_users": 0, "disturbed": False, "disturbance": None}
    row = {
        "digest": case.digest(when),
        "digest_primaries": 16,
        "primary": "photon" if case.problem % 12 == 5 else "shower",
        "primaries": PRIMARIES,
        "cores": 1 if on_gpu else 16,
        "instances": 1,
        "instructions": None,
        "rates": rates,
        "primaries_per_s": rate,
        "primaries_per_s_sem": sem,
        "events_per_s": events,
        "node_primaries_per_s": rate,
        "node_events_per_s": events,
        "host_peak_bytes": 140_000_000 + generator.randrange(1_000_000),
        "device_peak_bytes": 5_700_000_000 if on_gpu else None,
        "energy": energy | dict.fromkeys(clocks, 1980.0) if on_gpu else None,
        "events_per_wh": 3600 * events / watts if on_gpu else None,
        "actions": {a: s / rate for a, s in ACTIONS.items()} if "sync" in case.variant else None,
    }
    mode, comma, variation = case.variant.partition(",")
    bases = {
        "speedup": f"cpu{comma}{variation}",
        "speedup_g4": "g4",
        "speedup_double": mode if variation == "single" else None,
        "speedup_solids": mode if variation == "surfaces" else None,
    }
    for key, base in bases.items():
        factor = rate / Case(case.system, case.problem, base).rate(when) if base else None
        row |= {key: factor, f"{key}_sem": factor and factor * sem / rate}
        row[f"{key}_cores"] = base and 16
    return row


def header(system: int, night: int, started: datetime) -> Json:
    card = {"name": f"Made-up card {system + 1}", "memory_bytes": 80 << 30}
    hardware = {"cpu": {"model": "Made-up CPU", "cores": 16}, "gpus": [card]}
    build = {"version": "0.1.0", "commit": hashed(night)[:40], "dirty": False}
    engine: Json = {"name": "shower-sim", "adapter": "shower-sim", "build": build}
    return {
        "run": f"{started:%Y-%m-%dT%H%M%S}Z",
        "started": f"{started:%Y-%m-%dT%H:%M:%S}Z",
        "suite": "full",
        "nightly": True,
        "repeats": REPEATS,
        "seconds_per_repeat": 3,
        "system": hardware | {"name": f"node-{system + 1}"},
        "detected": hardware,
        "build": build,
        "engines": [engine | {"sha256": hashed(system, night), "geant4": "11.4.2"}],
        "pending": [],
    }


def write_system(results: Path, system: int, problems: int, nights: int, is_stale: bool) -> None:
    generator = random.Random(system)
    today = datetime.now(timezone.utc).replace(hour=0, minute=0, second=0)
    cases = [Case(system, problem, variant) for problem in range(problems) for variant in VARIANTS]
    written: dict[tuple[Case, object], Path] = {}
    folder = results / f"node-{system + 1}"
    accepted: list[Json] = []
    for night in range(nights - 3 if is_stale else nights):
        when = (night + 1) / nights
        summary = header(system, night, today - timedelta(nights - 1 - night))
        run = folder / summary["run"]
        rows = []
        for case in cases:
            fails = case.has_fault("cpu+g4", 0, when)
            facts: Json = case.key | {"status": "failed" if fails else "ok", "settings": {}}
            facts |= {"message": "signal 6 (Aborted)" if fails else None}
            facts |= {"input_sha256": hashed(case.problem)}
            name = f"cases/{case.name}.json"
            rows.append(facts | {"file": name} | ({} if fails else figures(case, when, generator)))
            file = run / name
            if case.variant == "cpu":
                file.parent.mkdir(parents=True)
            if (first := written.setdefault((case, (case.version(when), fails)), file)) == file:
                file.write_text(document(case_file(case, when, facts)))
            else:
                file.hardlink_to(first)
        (run / "summary.json").write_text(document(summary | {"cases": rows}))
        if not accepted and when >= 0.52:
            names = [case.name for case in cases if case.problem == 1]
            accepted = [{"run": run.name, "date": summary["started"], "cases": names}]
            accepted[0]["reason"] = "Finer steps near edges"
    (folder / "accepted.json").write_text(document({"accepted": accepted}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--systems", type=int, default=6)
    parser.add_argument("--problems", type=int, default=24, help=f"of {len(VARIANTS)} cases each")
    parser.add_argument("--nights", type=int, default=365)
    options = parser.parse_args()
    if options.results.exists():
        parser.error(f"{options.results} exists, and made-up results must not mix with real ones")
    for system in range(options.systems):
        is_stale = 0 < system == options.systems - 1
        write_system(options.results, system, options.problems, options.nights, is_stale)


if __name__ == "__main__":
    main()
