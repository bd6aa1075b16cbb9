"""Made-up nights of several machines: `showerbench prune`, and sharing them through git."""

import base64
import fcntl
import gzip
import json
import os
import re
import shutil
import subprocess

import pytest

from programs import OLDER, ROOT, make_year, needs_harness, run
from showerbench_plot import load_runs
from validators import load, validator

pytestmark = needs_harness

NIGHTS = 40
SYSTEMS = ["node-1", "node-2", "node-3"]


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    results = tmp_path_factory.mktemp("year") / "results"
    make_year(results, len(SYSTEMS), 2, NIGHTS)
    return results


def files_in(folder):
    return {file: file.stat().st_size for file in folder.rglob("*") if file.is_file()}


def all_that_is_told(folder):
    """The verdicts, the history, an old run, and each night's verdicts as the report has them."""
    check = json.loads(run(folder, "showerbench", "check", "--max-age=inf", "--json", status=1))
    first = min((folder / "results/node-1").glob("2*"))
    run(folder, "showerbench", "report")
    (parcel,) = re.findall('id="past-parcel">(.*?)<', (folder / "report.html").read_text("utf-8"))
    return [
        check,
        run(folder, "showerbench", "history", "--json"),
        run(folder, "showerbench", "show", first, "--json"),
        load_runs([first]),
        json.loads(gzip.decompress(base64.b64decode(parcel))),
    ]


def test_pruning_shrinks_old_runs_and_changes_nothing_that_is_told(nights, tmp_path):
    results = shutil.copytree(nights, tmp_path / "results")
    runs = sorted((results / "node-1").glob("2*"))
    (runs[1] / "cases/notes.txt").write_text("the user's own")
    whole, before = files_in(results), all_that_is_told(tmp_path)
    assert sum(each["bad"] for each in before[0]["systems"][0]["cases"]) == 3
    (slowed,) = (each for each in before[-1][0]["cases"] if each["name"] == "detector-00+msc/gpu")
    assert [35, NIGHTS - 1, "time", "slower-unconfirmed", True] in slowed["verdicts"]

    def prune(*options):
        arguments = ["prune", "results", "--keep=2", "--json", *options]
        return json.loads(run(tmp_path, "showerbench", *arguments))["systems"]

    foretold = prune("--dry-run")
    assert files_in(results) == whole
    assert prune() == foretold
    assert foretold[0]["pruned"] == NIGHTS - 2
    assert foretold[0]["bytes_after"] == sum(files_in(results / "node-1").values())
    assert foretold[0]["bytes_after"] < foretold[0]["bytes_before"] / 4
    assert all_that_is_told(tmp_path) == before
    assert [each["pruned"] for each in prune()] == [0, 0, 0]

    assert all(files_in(kept).items() <= whole.items() for kept in runs[-2:])
    assert len(files_in(runs[-2])) == 21
    assert {file.name for file in files_in(runs[1])} == {
        "notes.txt",
        "pruned.json",
        "summary.json.gz",
    }
    validator("pruned").validate(load(runs[1] / "pruned.json"))


def test_an_older_summary_gets_what_only_its_cases_files_had(tmp_path):
    results = shutil.copytree(OLDER, tmp_path / "results")
    (before,) = load_runs([results])
    run(tmp_path, "showerbench", "prune", "results", "--keep=0")
    (summary,) = results.glob("*/*/summary.json.gz")
    shutil.rmtree(summary.parent / "cases")
    assert load_runs([results]) == [before]
    rows = json.loads(gzip.decompress(summary.read_bytes()))["cases"]
    assert all(row["digest_primaries"] for row in rows if row["digest"])


def test_a_run_that_is_damaged_in_use_or_linked_is_left_as_it_is(nights, tmp_path):
    system = shutil.copytree(nights / "node-2", tmp_path / "node-2")
    damaged, in_use, linked, other = sorted(system.glob("2*"))[3:7]
    (damaged / "summary.json").write_text("{")
    (system / "release").symlink_to(linked)
    before = [files_in(each) for each in (damaged, in_use, linked)]
    lock = os.open(in_use, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    run(tmp_path, "showerbench", "prune", system, "--keep=1")
    os.close(lock)
    assert [files_in(each) for each in (damaged, in_use, linked)] == before
    assert (other / "pruned.json").exists()


def test_three_machines_share_one_repository(nights, tmp_path, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")

    def git(*arguments):
        done = subprocess.run(["git", *arguments], cwd=tmp_path, capture_output=True, check=True)
        return done.stdout

    def share_at_once():
        script = ROOT / "scripts/examples/share-results"
        pushes = [subprocess.Popen([script, name, name], cwd=tmp_path) for name in SYSTEMS]
        assert [push.wait(120) for push in pushes] == [0, 0, 0]

    git("init", "--bare", "shared.git")
    for name in SYSTEMS:
        git("clone", "shared.git", name)
    for index in range(3):
        for name in SYSTEMS:
            night = sorted((nights / name).glob("2*"))[index]
            shutil.copytree(night, tmp_path / name / name / night.name)
            run(tmp_path, "showerbench", "prune", name, "--system", name, "--keep=1")
        accepting = ["--system=node-2", "--filter=*", "--reason=new", "--max-age=inf"]
        run(tmp_path, "showerbench", "accept", "node-2", *accepting)
        share_at_once()
    share_at_once()

    assert len({git("-C", name, "rev-parse", "HEAD") for name in SYSTEMS}) == 1
    assert [git("-C", name, "status", "--porcelain") for name in SYSTEMS] == [b""] * 3
    history = json.loads(run(tmp_path, "showerbench", "history", "node-3", "--all", "--json"))
    assert [len(system["runs"]) for system in history["systems"]] == [3, 3, 3]
    run(tmp_path, "showerbench", "check", "node-1", "--all", "--max-age=inf")
