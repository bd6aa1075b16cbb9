"""`shower-sim run --mpi` and `showerbench scale` under Open MPI, on this machine alone."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from programs import PROGRAMS, ROOT, needs_programs
from validators import load, validator

MODULE = PROGRAMS / "shower-mpi.so"
MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none"]
GUN = {"particle": ["e-", "e+", "gamma"], "energy": 50, "position": [-22, 0, 0]}
INPUT = {
    "geometry": "testem3-flat.gdml",
    "primaries": {**GUN, "direction": [1, 0, 0], "per_event": 7, "events": 43},
}
EXACT = ("digest", "per_primary", "primaries", "events", "steps", "worst_energy_imbalance")

pytestmark = [
    needs_programs,
    pytest.mark.skipif(
        not (MODULE.exists() and shutil.which("ompi_info")), reason="there is no Open MPI"
    ),
]


@pytest.fixture(scope="module")
def folder():
    """Open MPI does not run as root, so the programs are where any user can run them."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        for file in (
            *(PROGRAMS / "shower-sim", PROGRAMS / "showerbench", MODULE),
            ROOT / "problems/geometry/testem3-flat.gdml",
            ROOT / "engine/fuzz/seeds/events/three.hepmc",
        ):
            shutil.copy(file, name)
        yield Path(name)


def start(folder, *command):
    local = {"pml": "ob1", "btl": "self,vader", "oob_tcp_if_include": "lo", "ras": "^slurm"}
    return subprocess.Popen(
        command,
        cwd=folder,
        env={
            **os.environ,
            **{f"OMPI_MCA_{name}": value for name, value in local.items()},
            **dict.fromkeys(("HOME", "TMPDIR"), str(folder)),
        },
        user="nobody" if os.geteuid() == 0 else None,
        text=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    )


def finish(process, text="", status=0):
    try:
        output, messages = process.communicate(text, timeout=60)
    finally:
        process.terminate()
    assert process.returncode == status, messages
    return messages if status else json.loads(output)


def simulate(folder, ranks, document, status=0):
    command = ["./shower-sim", "run", "-"]
    if ranks:
        command = [*MPIRUN, "-n", str(ranks), *command, "--mpi"]
    return finish(start(folder, *command), json.dumps(document), status)


def test_one_two_and_five_ranks_give_the_result_of_one_process(folder):
    alone = simulate(folder, 0, INPUT)
    assert alone["events_by_rank"] is None
    for shares in ([43], [22, 21], [9, 9, 9, 8, 8]):
        result = simulate(folder, len(shares), INPUT)
        validator("engine-result").validate(result)
        assert result["events_by_rank"] == shares
        assert [result[key] for key in EXACT] == [alone[key] for key in EXACT]


def test_ranks_add_up_their_dose(folder):
    dose = {"size": [40, 40, 40], "cells": [5, 1, 1], "curve": "x"}
    alone, shared = (simulate(folder, ranks, {**INPUT, "dose": dose}) for ranks in (0, 3))
    assert shared["digest"] == alone["digest"]
    planes = [result["per_primary"]["depth_dose"] for result in (alone, shared)]
    for one, other in zip(*planes, strict=True):
        assert one["mean"] == other["mean"] > 0
    assert 0.5 < planes[0][0]["sem"] / planes[1][0]["sem"] < 2


@pytest.mark.parametrize(
    "primaries", [{**INPUT["primaries"], "events": 2}, {"file": "three.hepmc", "passes": 4}]
)
def test_ranks_write_the_deposits_of_one_process(folder, primaries):
    found = []
    for ranks in (0, 3):
        deposits = {"file": f"{ranks}.csv", "volumes": ["gap_*"]}
        result = simulate(folder, ranks, {**INPUT, "primaries": primaries, "deposits": deposits})
        found.append([(folder / deposits["file"]).read_text(), *(result[key] for key in EXACT)])
    assert found[0] == found[1]
    assert "\n1," in found[0][0]


def test_bad_input_is_named_once(folder):
    messages = simulate(folder, 2, {**INPUT, "sede": 1}, status=2)
    assert messages.count('unknown key "sede"') == 1


def test_rank_that_dies_ends_the_others(folder):
    endless = {**INPUT, "primaries": {**INPUT["primaries"], "events": 10**10}}
    (folder / "endless.json").write_text(json.dumps(endless))
    # Rank 1 gets a second of processor time, and is then killed by the kernel.
    command = ["./shower-sim", "run", "--mpi", "endless.json"]
    both = [*MPIRUN, "-n", "1", *command, ":", "-n", "1", "prlimit", "--cpu=1:1", *command]
    assert "rank 1" in finish(start(folder, *both), status=128 + signal.SIGKILL)


def test_program_runs_without_the_module(folder):
    (folder / "bare").mkdir()
    shutil.copy(folder / "shower-sim", folder / "bare")
    text = json.dumps(INPUT)
    assert finish(start(folder, "bare/shower-sim", "run", "-"), text)["events"] == 43
    refusal = finish(start(folder, "bare/shower-sim", "run", "--mpi", "-"), text, status=2)
    assert "MPI is not available" in refusal
    assert "libmpi" not in subprocess.check_output(["ldd", folder / "shower-sim"], text=True)


def test_harness_scales_over_ranks(folder):
    problem = {"format": 1, "geometry": INPUT["geometry"], "digest_primaries": 4}
    (folder / "problems").mkdir()
    shutil.copy(folder / INPUT["geometry"], folder / "problems")
    problem["input"] = {"primaries": {**GUN, "direction": [1, 0, 0], "per_event": 1}}
    (folder / "problems/slabs.json").write_text(json.dumps(problem))
    options = "--problems problems --ranks 1,2 --kind strong --repeats 1 --seconds 0.02 --json"
    scaling = finish(start(folder, "./showerbench", "scale", "slabs/cpu", *options.split()))
    assert [load(file) for file in folder.glob("results/*/scaling/slabs/cpu.json")] == [scaling]
    one, two = scaling["series"][0]["points"]
    assert (two["workers"], two["digest"]) == (2, one["digest"])
    assert two["reduction_seconds"] > 0
