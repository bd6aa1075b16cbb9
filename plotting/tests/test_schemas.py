"""The JSON Schemas, against the files that ship and against the programs in $BUILD_DIR/bin."""

import copy
import json
import os
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from programs import PROGRAMS, ROOT, needs_programs, run
from validators import SCHEMAS, load, validator

GEOMETRY = str(ROOT / "problems/geometry/testem15.gdml")
ABSENT = object()
KIND_OF_FOLDER = {"cases": "case", "profiles": "profile", "scaling": "scaling", "tuning": "tuning"}


def save(file, document):
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(document))
    return file


def validate_results(folder):
    """Returns the kinds of file that it found."""
    kinds = set()
    for file in folder.rglob("*.json"):
        kind = KIND_OF_FOLDER.get(file.parents[1].name, file.stem)
        validator(kind).validate(load(file))
        kinds.add(kind)
    return kinds


def changed(document, place, value):
    """A copy with `value` at a place such as "gpus.0.name"."""
    document = parent = copy.deepcopy(document)
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("."))
    for step in steps:
        parent = parent[step]
    if value is ABSENT:
        del parent[last]
    else:
        parent[last] = value
    return document


BEAM = {"particle": "e-", "energy": 10, "per_event": 1}
INPUT = {"geometry": GEOMETRY, "primaries": BEAM, "physics": {}, "run": {"threads": 1}}
PROBLEM = {"format": 1, "geometry": GEOMETRY, "digest_primaries": 2, "input": {"primaries": BEAM}}
OUTSIDE_FILE = {"file": "a.gdml", "source": "a colleague", "sha256": "aB" * 32}
EVENT_FILE = {"file": "top.hepmc3", "events": 2, "primaries": 9}
LAPTOP = {"format": 1, "name": "laptop", "cpu": {"model": "any", "cores": 1}, "modes": ["cpu"]}
CLUSTER = {
    "format": 1,
    "name": "cluster",
    "description": "Every key",
    "cpu": {"model": "any", "cores": 64},
    "gpus": [{"name": "any", "memory_bytes": 1 << 30}],
    "modes": ["cpu", "gpu"],
    "navigators": ["solids", "surfaces"],
    "precisions": ["single"],
    "instances": "per-gpu",
    "bind": "cores",
    "launcher": "slurm",
    "slurm": {
        "account": "m1",
        "partition": "night",
        "qos": "low",
        "constraint": "a&b",
        "gpus": 4,
        "time": "1:00:00",
        "options": ["--exclusive"],
    },
    "modules": ["cuda/13"],
    "environment": {"A": "text", "_b2": 2},
    "engines": [
        {"adapter": "shower-sim"},
        {
            "name": "other",
            "adapter": "celer-sim",
            "program": "celer-sim",
            "arguments": ["-v"],
            "environment": {"A": 1},
            "modes": ["gpu"],
            "navigator": "vecgeom",
            "precision": "single",
            "input": {"seed": 2},
        },
    ],
}


def verdicts(*, good, bad):
    return pytest.mark.parametrize(
        ("place", "value", "is_good"),
        [(*change, True) for change in good] + [(*change, False) for change in bad],
    )


@pytest.mark.parametrize("file", SCHEMAS, ids=lambda file: file.name)
def test_schema_follows_the_draft(file):
    Draft202012Validator.check_schema(load(file))


@pytest.mark.parametrize("kind", ["problem", "system"])
def test_shipped_files_are_valid(kind):
    files = list((ROOT / f"{kind}s").glob("*.json"))
    assert files
    for file in files:
        validator(kind).validate(load(file))


def test_shipped_results_are_valid():
    assert validate_results(ROOT / "results") >= {"summary", "sizes", *KIND_OF_FOLDER.values()}


def test_stored_digests_are_valid():
    validator("digests").validate(load(ROOT / "problems/digests/stored.json"))


def test_shipped_validation_files_are_valid():
    folder = ROOT / "problems/validation"
    problems = list(folder.glob("*.json"))
    assert len(problems) >= 15
    for file in problems:
        validator("validation-problem").validate(load(file))
    for file in folder.glob("geant4/*.json"):
        validator("validation-reference").validate(load(file))


@needs_programs
@pytest.mark.parametrize("events", [1, 3])
def test_result_and_its_input_are_valid(tmp_path, events):
    file = save(tmp_path / "in.json", changed(INPUT, "primaries.events", events))
    result = json.loads(run(tmp_path, "shower-sim", "run", file))
    validator("engine-result").validate(result)
    validator("engine-input").validate(result["input"])


@needs_programs
def test_detected_system_is_valid(tmp_path):
    run(tmp_path, "showerbench", "system", "detect", "--output", "here.json")
    validator("system").validate(load(tmp_path / "here.json"))


@needs_programs
def test_every_kind_of_stored_file_is_valid(tmp_path):
    save(tmp_path / "problems/good.json", PROBLEM)
    save(tmp_path / "problems/failing.json", changed(PROBLEM, "input.primaries.energy", -1))
    save(tmp_path / "problems/missing.json", changed(PROBLEM, "geometry", OUTSIDE_FILE))
    places = ["--problems", "problems", "--system", save(tmp_path / "laptop.json", LAPTOP)]
    measure = ["run", *places, "--precision", "double", "--repeats", "2", "--seconds", "0.01"]

    run(tmp_path, "showerbench", *measure, status=1)
    (first,) = tmp_path.glob("results/laptop/*/summary.json")
    summary = load(first)
    assert [row["status"] for row in summary["cases"]] == ["failed", "ok", "missing"]
    # A baseline that is out of reach makes the next run a suspect, whatever the machine's noise.
    save(first, changed(summary, "cases.1.rates", [1e12, 1e12]))
    run(tmp_path, "showerbench", *measure, status=1)
    run(
        tmp_path, "showerbench", "confirm", *places, "--previous", PROGRAMS / "shower-sim", status=1
    )
    run(tmp_path, "showerbench", "accept", "results/laptop", "--filter", "good", "--reason", "new")

    kinds = validate_results(tmp_path / "results")
    assert kinds == {"summary", "case", "sizes", "confirmations", "accepted", "standing"}


@needs_programs
@pytest.mark.parametrize("machine", ["perlmutter", "frontier", "failed"])
def test_imported_run_is_valid(tmp_path, machine):
    data = os.environ.get("SHOWERBENCH_DATA")
    if not data or not (folder := Path(data, "upstream", machine).resolve()).is_dir():
        pytest.skip(f"SHOWERBENCH_DATA has no upstream/{machine}")
    run(tmp_path, "showerbench", "import", "celeritas", folder)
    assert validate_results(tmp_path / "results") == {"summary", "case"}


@needs_programs
@verdicts(
    good=[
        ("physics", None),
        ("physics.list", "basic"),
        ("physics.rayleigh", False),
        ("physics.rayleigh", True),
        ("dose", {"size": [1, 1, 1], "cells": [1, 2, 3], "curve": "y"}),
        ("primaries.rotation", {"axis": [0, 0, 1], "arc": -1, "views": 3}),
        ("physics.range_cut", 1e10),
        ("primaries.particle", ["e+", "gamma"]),
        ("primaries.energy", 0.001),
        ("primaries.direction", [0, 1e-9, 0]),
        ("primaries.direction", "isotropic"),
        ("primaries.events", 2.0),
        ("field", [0, 0, -1000]),
        ("seed", 2**64 - 1),
        ("run.mode", None),
        ("run.precision", "single"),
    ],
    bad=[
        ("colour", 1),
        ("geometry", ""),
        ("geometry", None),
        ("phantom", {}),
        ("dose", {"size": [1, 1, 1], "cells": [1, 2, 0]}),
        ("primaries.cone", {"half_angle": [1, 90]}),
        ("primaries", ABSENT),
        ("primaries.enrgy", 1),
        ("primaries.file", "events.hepmc3"),
        ("primaries.particle", "mu-"),
        ("primaries.particle", []),
        ("primaries.energy", 0.0009),
        ("primaries.energy", 1.1e6),
        ("primaries.energy", "10"),
        ("primaries.position", [0, 0]),
        ("primaries.direction", [0, 0, 0]),
        ("primaries.direction", "up"),
        ("primaries.per_event", 0),
        ("primaries.events", 1.5),
        ("field", [0, 0, 1001]),
        ("physics.list", "exact"),
        ("physics.mcs", True),
        ("physics.msc", 1),
        ("physics.range_cut", 0),
        ("seed", -1),
        ("seed", 2**64),
        ("run.thread", 1),
        ("run.mode", "geant4"),
        ("run.threads", 4097),
        ("run.device", 1024),
        ("run.precision", "half"),
        ("run.navigator", "orange"),
        ("run.track_slots", 0),
        ("run.primary_batch", 0),
        ("run.secondary_factor", 1001),
        ("run.streams", 65),
    ],
)
def test_engine_and_schema_agree_on_an_input(tmp_path, place, value, is_good):
    document = changed(INPUT, place, value)
    file = save(tmp_path / "in.json", document)
    run(tmp_path, "shower-sim", "run", file, status=0 if is_good else 2)
    assert validator("engine-input").is_valid(document) == is_good


@needs_programs
@verdicts(
    good=[
        ("format", 2),
        ("input.physics", {"list": "basic"}),
        ("description", None),
        ("suites", ["quick", "full"]),
        ("geometry", OUTSIDE_FILE),
        ("digest_primaries", 1e6),
        ("max_lost_tracks", 0.5),
        ("input.run", None),
        ("quick_with_geant4", True),
        ("event_file", None),
    ],
    bad=[
        ("colour", 1),
        ("format", 3),
        ("input.physics", {"list": "exact"}),
        ("format", ABSENT),
        ("description", 1),
        ("suites", ["slow"]),
        ("geometry", ABSENT),
        ("geometry", changed(OUTSIDE_FILE, "sha256", "ab")),
        ("geometry", changed(OUTSIDE_FILE, "source", ABSENT)),
        ("geometry", changed(OUTSIDE_FILE, "url", "there")),
        ("digest_primaries", 0),
        ("digest_primaries", 1_000_001),
        ("max_lost_tracks", 0),
        ("quick_with_geant4", "yes"),
        ("event_file", EVENT_FILE),
        ("input.primaries", ABSENT),
        ("input.geometry", GEOMETRY),
        ("input.run", {}),
        ("input.primaries.events", 1),
        ("input.primaries.per_event", ABSENT),
        ("input.primaries.per_event", None),
    ],
)
def test_harness_and_schema_agree_on_a_problem(tmp_path, place, value, is_good):
    document = changed(PROBLEM, place, value)
    save(tmp_path / "problems/one.json", document)
    run(tmp_path, "showerbench", "list", "--problems", "problems", status=0 if is_good else 2)
    assert validator("problem").is_valid(document) == is_good


@needs_programs
@verdicts(
    good=[("event_file", EVENT_FILE | OUTSIDE_FILE), ("input.primaries", None)],
    bad=[
        ("event_file.events", ABSENT),
        ("event_file.primaries", 0),
        ("event_file.source", "a colleague"),
        ("event_file.passes", 2),
    ],
)
def test_harness_and_schema_agree_on_an_event_file(tmp_path, place, value, is_good):
    document = changed(PROBLEM | {"event_file": EVENT_FILE, "input": {}}, place, value)
    save(tmp_path / "problems/one.json", document)
    run(tmp_path, "showerbench", "list", "--problems", "problems", status=0 if is_good else 2)
    assert validator("problem").is_valid(document) == is_good


@needs_programs
@verdicts(
    good=[
        ("profiles", ["layer_*"]),
        ("profiles", None),
        ("input.seed", 7),
        ("beams", {"fast": {"energy": 20}}),
        ("tolerance", 0.02),
    ],
    bad=[
        ("format", 2),
        ("beams", {}),
        ("beams", {"fast": 20}),
        ("tolerance", 2),
        ("input.physics", {"list": "basic"}),
        ("suites", ["full"]),
        ("profiles", "layer_*"),
        ("primaries.geant4", ABSENT),
        ("primaries.engine", 0),
        ("primaries.both", 1),
        ("input.primaries.energy", ABSENT),
        ("input.primaries.per_event", 1),
        ("input.deposits", "hits.csv"),
        ("input.physics", {"cross_section_scale": {"phot": 2}}),
    ],
)
def test_harness_and_schema_agree_on_a_validation_problem(tmp_path, place, value, is_good):
    """A good one is skipped for want of its geometry, and so nothing passes."""
    trial = {
        "format": 1,
        "geometry": OUTSIDE_FILE,
        "input": {"primaries": changed(BEAM, "per_event", ABSENT)},
        "primaries": {"engine": 100, "geant4": 100},
    }
    document = changed(trial, place, value)
    save(tmp_path / "trials/one.json", document)
    status = 1 if is_good else 2
    output = run(tmp_path, "showerbench", "validate", "--problems=trials", "--json", status=status)
    assert validator("validation-problem").is_valid(document) == is_good
    assert not is_good or validator("validation").is_valid(json.loads(output))


@needs_programs
@verdicts(
    good=[
        ("name", '<script> "=1+1"'),
        ("modes", None),
        ("modes", ["g4", "cpu+g4", "gpu+g4"]),
        ("instances", 2),
        ("bind", "none"),
        ("launcher", ABSENT),
        ("slurm.gpus", "a100:4"),
        ("slurm.qos", None),
        ("engines.0.program", "bin/shower-sim"),
    ],
    bad=[
        ("colour", 1),
        ("name", ""),
        ("name", ".hidden"),
        ("name", "a/b"),
        ("name", "n" * 121),
        ("cpu", ABSENT),
        ("cpu.cores", 0),
        ("cpu.sockets", 2),
        ("gpus", []),
        ("gpus", ABSENT),
        ("gpus.0.name", ABSENT),
        ("gpus.0.memory", 1),
        ("modes", []),
        ("modes", ["cpu", "cpu"]),
        ("modes", ["geant4"]),
        ("precisions", []),
        ("precisions", ["half"]),
        ("navigators", ["solids", "solids"]),
        ("instances", 0),
        ("instances", "per-core"),
        ("bind", True),
        ("launcher", "pbs"),
        ("slurm.nodes", 2),
        ("slurm.account", ""),
        ("slurm.account", 'a"b'),
        ("slurm.time", 1.5),
        ("slurm.gpus", -1),
        ("slurm.options", ["-N2"]),
        ("slurm.options", ["--a\n--b"]),
        ("slurm.options", [2]),
        ("modules", "cuda"),
        ("modules", ["a\0b"]),
        ("environment.2nd", "a"),
        ("environment.A", True),
        ("environment.A", None),
        ("engines.0.adapter", "geant4"),
        ("engines.0.options", []),
        ("engines.1.name", "n" * 65),
        ("engines.1.program", ABSENT),
        ("engines.1.program", None),
        ("engines.1.navigator", "a/b"),
        ("engines.1.input", []),
    ],
)
def test_harness_and_schema_agree_on_a_system(tmp_path, place, value, is_good):
    document = changed(CLUSTER, place, value)
    file = save(tmp_path / "cluster.json", document)
    run(tmp_path, "showerbench", "list", "--system", file, status=0 if is_good else 2)
    assert validator("system").is_valid(document) == is_good


@needs_programs
@verdicts(
    good=[("later", 1), ("system.later", 1), ("cases.0.later", 1), ("cases.0.speedup", None)],
    bad=[
        ("format", 2),
        ("started", "yesterday"),
        ("repeats", 0),
        ("detected.cpu", ABSENT),
        ("pending", [{"problem": "testem15"}]),
        ("cases.0.status", "fine"),
        ("cases.0.mode", "../cpu"),
        ("cases.0.primaries_per_s", 0),
        ("cases.0.rates", ["fast"]),
    ],
)
def test_harness_and_schema_agree_on_a_summary(tmp_path, place, value, is_good):
    document = changed(load(min(ROOT.glob("results/h200/*/summary.json"))), place, value)
    file = save(tmp_path / "summary.json", document)
    run(tmp_path, "showerbench", "show", file, status=0 if is_good else 2)
    assert validator("summary").is_valid(document) == is_good
