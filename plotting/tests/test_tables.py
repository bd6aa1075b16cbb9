import csv

import pytest

from showerbench_plot import labels, write_tables
from summaries import case, run, unmeasured


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def tables(tmp_path):
    cases = [
        case(rate=123.456789, actions={"compton": 1e-3, "photon_flight": 3e-3}),
        case(mode="gpu", rate=88123.0),
        unmeasured("slabs", "gpu+sync", "timeout", "over 600 s"),
    ]
    write_tables([run(cases)], tmp_path)
    return tmp_path


def test_csv_has_full_precision_and_leaves_the_unmeasured_empty(tables):
    rows = read_csv(tables / "throughput.csv")
    assert [(row["status"], row["primaries_per_s"], row["cores"]) for row in rows] == [
        ("ok", "123.456789", "16"),
        ("ok", "88123.0", "16"),
        ("timeout", "", ""),
    ]


def test_speedups_state_their_cores_and_hardware(tables):
    row = read_csv(tables / "speedup.csv")[0]
    assert (row["speedup"], row["speedup_cores"], row["gpus"]) == ("881.23", "16", "Big Card")
    assert "Big Card, over 16 cores of Fast Chip" in (tables / "speedup.md").read_text("utf-8")


def test_actions_are_shares_and_a_timeout_keeps_its_row(tables):
    rows = read_csv(tables / "actions.csv")
    assert [(row["status"], row["action"], row["share"]) for row in rows] == [
        ("ok", "compton", "0.25"),
        ("ok", "photon_flight", "0.75"),
        ("timeout", "", ""),
    ]
    text = (tables / "actions.md").read_text("utf-8")
    assert "| Problem | Status | compton | photon_flight |" in text
    assert "| slabs | ok | 25.0 | 75.0 |" in text


def test_markdown_has_a_column_for_each_mode_and_explains_failures(tables):
    text = (tables / "throughput.md").read_text("utf-8")
    assert "| slabs | 123.5 ± 2.5 | 88,100 ± 1,800 | timeout |" in text
    assert "| slabs | gpu+sync | timeout | over 600 s |" in text


@pytest.mark.parametrize(
    ("text", "in_csv", "in_markdown"),
    [
        ("=1+1", "'=1+1", "=1+1"),
        ("@SUM(A1)", "'@SUM(A1)", "@SUM(A1)"),
        ("\t-2", "'\t-2", " -2"),
        ("a|b\\", "a|b\\", r"a\|b\\"),
        ("$x$ *y* _z_", "$x$ *y* _z_", r"\$x\$ \*y\* \_z\_"),
        ("<script>&amp;", "<script>&amp;", "&lt;script&gt;&amp;amp;"),
        ('a,"b"\rc\nd', 'a,"b"\rc\nd', 'a,"b" c d'),
    ],
)
def test_text_stays_text(tmp_path, text, in_csv, in_markdown):
    write_tables([run([unmeasured(text, "cpu", "failed", text)], system=text)], tmp_path)
    (row,) = read_csv(tmp_path / "throughput.csv")
    assert row["system"] == row["problem"] == row["message"] == in_csv
    lines = (tmp_path / "throughput.md").read_text("utf-8").splitlines()
    assert f"## {in_markdown}" in lines
    assert f"| {in_markdown} | cpu | failed | {in_markdown} |" in lines


@pytest.mark.parametrize(
    ("value", "text"), [(0.5, "0.500"), (9.996, "10.0"), (123.4, "123"), (407499, "407,000")]
)
def test_numbers_have_three_significant_figures(value, text):
    assert labels.number(value) == text
