import html
import io
import json
import re
from pathlib import Path

import pytest

from nights import judged, night, report, store_failure, verdict
from showerbench_plot.cli import main
from summaries import case, unmeasured

CRASHED = unmeasured("tubes", "cpu", "failed", "ended with SIGSEGV")
NOTHING = {
    "format": 1,
    "check": {"format": 1, "bad": False, "systems": []},
    "history": {"format": 1, "systems": []},
}


@pytest.fixture
def pipe(tmp_path, monkeypatch):
    """Runs the command on a document, and returns its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(document, *options):
        monkeypatch.setattr(
            "sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(document).encode()))
        )
        return main(["--report", "-", *options])

    return run


def section(name):
    page = Path("report.html").read_text("utf-8")
    (markup,) = re.findall(f'<section [^>]*id="{name}"[^>]*>(.*?)</section>', page, re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_good_night_is_short(tmp_path, pipe, capsys):
    document, _ = report(tmp_path, [case(), case(mode="gpu")])
    assert pipe(document) == 0
    assert capsys.readouterr() == ("report.html\n", "")
    assert "<h1>Good: nothing is wrong in 2 cases</h1>" in Path("report.html").read_text("utf-8")
    run, commit = night(4)["run"], night(4)["commit"][:7]
    assert section("systems") == f"alpha good Run {run} Commit {commit} 2 cases"


def test_bad_night_says_what_broke_by_how_much_and_since_when(tmp_path, pipe):
    slower = verdict("sluggish", True, ratio=1.25, interval=[1.2, 1.3], since=night(3))
    cases = [judged(case(), time=slower, memory=verdict("smaller")), judged(CRASHED)]
    rows = [case(), CRASHED | {"file": "cases/elsewhere.json"}]
    document, folder = report(tmp_path, rows, cases, faults=["stale"], warnings=["odd file"])
    store_failure(folder / "cases/elsewhere.json", ["sim", "a b"], {"seed": 7}, "last words")
    assert pipe(document) == 0
    assert "<h1>Bad: 2 of 2 cases, and 1 fault</h1>" in Path("report.html").read_text("utf-8")
    assert section("systems").endswith(
        "Fault: stale Warning: odd file 2 bad verdicts"
        " sluggish slabs/cpu time +25% (95%: +20% to +30%)"
        f" Since {night(3)['run']} ({night(3)['commit'][:7]})"
        " failed tubes/cpu ended with SIGSEGV Command and log"
        " Remarks: 1 smaller smaller slabs/cpu memory"
    )
    assert section("failures").endswith("""Command sim 'a b' Input { "seed": 7 } Log last words""")


def test_damaged_summary_is_named_and_the_rest_is_reported(tmp_path, pipe, capsys):
    document, folder = report(tmp_path, [case(), CRASHED])
    store_failure(folder / "cases/tubes/cpu.json")
    (folder / "summary.json").write_text('{"format": 1,')
    assert pipe(document) == 0
    damage = f"alpha/{folder.name}/summary.json:1:14: not JSON"
    assert damage in capsys.readouterr().err
    assert damage in section("systems")
    assert "Log it broke" in section("failures")
    assert "All verdicts 2 rows" in section("tables")
    assert str(tmp_path) not in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("file", "damage"),
    [(None, "cases/tubes/cpu.json: No such file"), ("../other.json", "outside the run's folder")],
)
def test_case_file_that_cannot_be_read_is_named(tmp_path, pipe, capsys, file, damage):
    document, folder = report(tmp_path, [CRASHED | {"file": file}])
    store_failure(folder.parent / "other.json")
    assert pipe(document) == 0
    assert damage in capsys.readouterr().err
    assert damage in section("failures")


def test_system_with_no_run_is_reported_from_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    system = {"system": "idle", "run": None, "folder": None, "bad": True, "faults": ["never ran"]}
    document = NOTHING | {"check": {"format": 1, "bad": True, "systems": [system]}}
    Path("data.json").write_text(json.dumps(document))
    assert main(["--report", "data.json"]) == 0
    assert section("systems") == "idle bad No run 0 cases Fault: never ran"


@pytest.mark.parametrize(
    ("document", "output", "message"),
    [
        ({"format": 1}, "report.html", "standard input: check: Field required"),
        (NOTHING, ".", ".: not a file"),
        (NOTHING, "report.html/page.html", "report.html/page.html: cannot write the output"),
    ],
)
def test_bad_input_exits_2_and_keeps_the_old_page(pipe, capsys, document, output, message):
    Path("report.html").write_text("old")
    assert pipe(document, "--output", output) == 2
    assert capsys.readouterr().err.startswith(f"showerbench-plot: {message}")
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"report.html": "old"}


@pytest.mark.parametrize(
    "arguments", [[], ["results", "--report", "-"], ["--report", "-", "--format", "svg"]]
)
def test_options_that_do_not_go_together_exit_2(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
