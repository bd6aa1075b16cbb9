import csv
import subprocess
import sys

import pytest

from showerbench_plot.cli import main
from summaries import case, store, summary

TABLES = ["csv", "md"]


def files(extensions):
    names = ("throughput", "speedup", "actions")
    return {f"{name}.{extension}" for name in names for extension in extensions}


def test_default_is_every_format_in_plots(tmp_path):
    store(tmp_path / "results", summary())
    command = [sys.executable, "-m", "showerbench_plot", "results"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert set(done.stdout.split()) == {f"plots/{f}" for f in files(["png", "svg", "pdf", *TABLES])}
    for extension, start in [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]:
        assert (tmp_path / "plots" / f"speedup.{extension}").read_bytes().startswith(start)


def test_chosen_formats_are_written_the_same_each_time(tmp_path):
    folder = store(tmp_path, summary())
    contents = []
    for output in (tmp_path / "first" / "nested", tmp_path / "second"):
        assert main([str(folder), "--format", "svg", "pdf", "--output", str(output)]) == 0
        contents.append({file.name: file.read_bytes() for file in output.iterdir()})
    assert contents[0].keys() == files(["svg", "pdf", *TABLES])
    assert contents[0] == contents[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "absent: No such file or directory"),
        (["alpha", "--output", "taken"], "taken: cannot write the output: File exists"),
        (["alpha", "--filter", "*/g4"], "--filter */g4: it matches no problem and no case"),
    ],
)
def test_bad_input_exits_2_with_one_line(tmp_path, monkeypatch, capsys, arguments, message):
    store(tmp_path, summary())
    (tmp_path / "taken").touch()
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    assert capsys.readouterr() == ("", f"showerbench-plot: {message}\n")
    assert not (tmp_path / "plots").exists()


@pytest.mark.parametrize(
    ("filters", "rates"),
    [
        (["*/gpu"], [2, 4]),
        (["slabs"], [1, 2, 3]),
        (["slabs/gpu*"], [2, 3]),
        (["*,single", "a[1]"], [3, 4]),
    ],
)
def test_filters_choose_the_cases(tmp_path, filters, rates):
    cases = [
        case("slabs", "cpu", 1.0),
        case("slabs", "gpu", 2.0),
        case("slabs", "gpu", 3.0, precision="single"),
        case("a[1]", "gpu", 4.0),
    ]
    store(tmp_path / "results", summary(cases))
    store(tmp_path / "results", summary([case("other")], system="beta"))
    options = [f"--filter={glob}" for glob in filters]
    assert main([str(tmp_path / "results"), "-o", str(tmp_path), "--format", "svg", *options]) == 0
    with (tmp_path / "throughput.csv").open() as table:
        assert sorted(float(row["primaries_per_s"]) for row in csv.DictReader(table)) == rates
