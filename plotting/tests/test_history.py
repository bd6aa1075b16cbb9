import csv
import json
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest

from nights import change, history, night, series
from showerbench_plot import History, InputError, history_figure, load_history
from summaries import AWKWARD, MODES, case, words


def draw(*arguments):
    return history_figure(History.model_validate(history(*arguments)))


def marks(axes, label):
    return [x for line in axes.lines if line.get_label() == label for x in line.get_xdata()]


def test_changes_are_labelled_and_only_one_of_time_has_a_size():
    changes = [change(4, ratio=1.12), change(7, "hardware", 0.5), change(9, "input")]
    (axes,) = draw([series(case(), 12, changes)]).axes
    commits = [night(run)["commit"][:7] for run in (4, 7, 9)]
    assert [text.get_text() for text in axes.texts] == [
        f"{commits[0]} time +12%",
        f"{commits[1]} hardware",
        f"{commits[2]} input",
    ]
    medians, strokes = (collection.get_segments() for collection in axes.collections)
    assert [stroke[0, 0] for stroke in strokes] == [3.5, 6.5, 8.5]
    assert [median[0, 1] for median in medians] == pytest.approx([100, 89, 179, 179], rel=0.05)


def test_failed_and_accepted_runs_are_marked_on_their_cases():
    accepted = [
        {
            "run": night(3)["run"],
            "reason": "new model",
            "cases": [series(case(mode="gpu"), 5)["name"]],
        }
    ]
    cpu, gpu = draw([series(case(mode="gpu"), 5), series(case(), 5, failed=[1, 4])], accepted).axes
    assert (marks(cpu, "failed"), marks(cpu, "accepted")) == ([1, 4], [])
    assert (marks(gpu, "failed"), marks(gpu, "accepted")) == ([], [3])


@pytest.mark.parametrize("problem", ["a", "sort<int[4]>"])
def test_an_acceptance_names_its_cases_exactly(problem):
    accepted = [{"run": night(3)["run"], "reason": "", "cases": [f"{problem}/cpu"]}]
    single = series(case(problem, precision="single"), 5) | {"name": f"{problem}/cpu,single"}
    figure = draw([series(case(problem), 5), single], accepted)
    assert sorted(marks(axes, "accepted") for axes in figure.axes) == [[], [3]]


def test_empty_histories_and_benchmarks_say_what_they_are():
    assert "No history to show" in words(history_figure(History(systems=())))
    assert "no result" in words(draw([series(case(), 2, failed=[0, 1])]))
    text = words(draw([series(case("Sort/8", navigator="none", precision="none"), 2)]))
    assert "iterations/s" in text
    assert "showers/s" not in text


@pytest.mark.parametrize("count", [1, 2, 5, 1000])
def test_nothing_overlaps_or_is_cut_off(count):
    changes = [change(run, ratio=1.1) for run in range(max(1, count - 4), count)]
    problem = "testem3-composite+field+msc"
    figure = draw([series(case(problem, mode, 2e5), count, changes) for mode in MODES])
    figure.draw_without_rendering()
    boxes = [artist.get_tightbbox() for artist in [*figure.axes, *figure.legends, *figure.texts]]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    texts = [*figure.axes[0].texts, *figure.axes[0].get_xticklabels(minor=True)]
    for group in (boxes, [text.get_window_extent() for text in texts]):
        assert not any(first.overlaps(second) for first, second in combinations(group, 2))


def test_command_reads_a_pipe_and_keeps_names_as_text(tmp_path):
    document = history([series(case(AWKWARD), 5, [change(3, ratio=1.25)])], system=AWKWARD)
    command = [sys.executable, "-m", "showerbench_plot", "--history", "-", "--format", "svg"]
    done = subprocess.run(
        command, input=json.dumps(document), cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.split() == [f"plots/history.{end}" for end in ("svg", "csv", "md")]
    drawing = ElementTree.parse(tmp_path / "plots/history.svg")
    assert AWKWARD in [element.text for element in drawing.iterfind(".//{*}text")]
    (row,) = csv.DictReader((tmp_path / "plots/history.csv").read_text("utf-8").splitlines())
    assert row["system"] == row["problem"] == f"'{AWKWARD}"
    assert (row["commit"], row["previous_run"]) == (night(3)["commit"], night(2)["run"])
    assert (row["ratio"], row["ratio_low"], row["ratio_high"]) == ("1.25", "1.23", "1.27")
    text = (tmp_path / "plots/history.md").read_text("utf-8")
    assert "| time | +25% | +23% to +27% |" in text
    assert "<script>" not in text


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"primaries_per_s": [1.0]}, "systems[0]: cases[1] has 1 rates for 3 runs"),
        ({"failed": [3]}, "systems[0]: cases[1] names the run at index 3, of 3 runs"),
        ({"changes": [change(7)]}, "systems[0]: cases[1] names the run at index 7"),
        ({"failed": [-1]}, "systems[0].cases[1].failed[0]: Input should be greater"),
    ],
)
def test_bad_history_names_file_place_and_cause(tmp_path, damage, message):
    path = tmp_path / "history.json"
    path.write_text(json.dumps(history([series(case(), 3), series(case("b"), 3) | damage])))
    with pytest.raises(InputError) as error:
        load_history(path)
    assert str(error.value).startswith(f"{path}: {message}")
