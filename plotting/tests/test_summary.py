import json

import pytest

from showerbench_plot import InputError
from showerbench_plot.summary import read_summary
from summaries import case, run, summary


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_figures_and_passes_over_unknown_keys(tmp_path, encoding):
    document = summary([case(rate=250.0, watts=300)], system="Zürich") | {"later": [1]}
    path = tmp_path / "summary.json"
    path.write_text(json.dumps(document, ensure_ascii=False), encoding=encoding)
    loaded = read_summary(path)
    assert loaded.system.name == "Zürich"
    assert loaded.cases[0].primaries_per_s == 250
    assert loaded.cases[0].speedup is None


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"format": 2}, "format 2 is newer than format 1"),
        ({"format": "one"}, 'format: expected 1, found "one"'),
        ([], 'no "format" key'),
        ({"format": 1}, "run: Field required"),
        (summary([]), "cases: the run has none"),
        (summary([case(), case()]), "cases[1]: slabs in mode cpu repeats cases[0]"),
        (summary([case(rate=-1.0)]), "cases[0].events_per_s: Input should be greater than 0"),
        (summary([case(speedup=float("nan"))]), "cases[0].speedup: Input should be a finite"),
        (summary([case(actions={"compton": "slow"})]), "cases[0].actions.compton: "),
    ],
)
def test_bad_summary_names_file_place_and_cause(tmp_path, document, message):
    path = tmp_path / "summary.json"
    path.write_text(json.dumps(document))
    with pytest.raises(InputError) as error:
        read_summary(path)
    assert str(error.value).startswith(f"{path}: {message}")


def test_file_cut_short_names_the_line(tmp_path):
    path = tmp_path / "summary.json"
    path.write_text('{\n  "format": 1,\n  "run": ')
    with pytest.raises(InputError, match=r"summary\.json:3:10: not JSON"):
        read_summary(path)


def test_title_holds_choices_that_are_not_the_default():
    cases = run([case(), case(navigator="surfaces", precision="single")]).cases
    assert [each.title for each in cases] == ["slabs", "slabs (surfaces, single)"]
