import gzip
import json
import subprocess

import pandas as pd
import pytest

from programs import ENGINE, ROOT, needs_engine
from showerbench_plot import load_profiles, profile_figure
from showerbench_plot.cli import main
from showerbench_plot.figures.profiles import ratio_of
from summaries import AWKWARD, words

HEADER = "event,event_number,volume,copy,copies,touchable,x,y,z,deposit\n"


def result(file, volumes):
    tallies = {name: {"mean": mean, "sem": mean / 10} for name, mean in volumes.items()}
    file.write_text(json.dumps({"format": 1, "per_primary": {"deposit_by_volume": tallies}}))
    return file


def deposits(file, rows):
    """Each row is an event, a z and a deposit."""
    text = HEADER + "".join(f'{e},0,"a,b",7,/7,{z},3,4,{z},{energy}\n' for e, z, energy in rows)
    file.write_bytes(gzip.compress(text.encode()) if file.suffix == ".gz" else text.encode())
    return file


def test_numbered_volumes_are_layers_in_the_order_of_their_numbers(tmp_path):
    volumes = {"gap_10": 3, "gap_2": 2, "gap_1": 1, "world": 0}
    volumes |= {f"ecal2_L{i}a": 10 for i in range(3)}
    lead, gap = load_profiles([result(tmp_path / "a.json", volumes)])
    assert (lead.title, gap.title) == ("ecal2_LNa", "gap_N")
    assert list(gap.deposits["mean"].items()) == [(1, 1), (2, 2), (10, 3)]


def test_other_volumes_are_ranked_by_name_as_text(tmp_path):
    file = result(tmp_path / "_$a$.json", {"pipe": 1, AWKWARD: 5, "layer1": 2, "world": 0})
    (profile,) = load_profiles([file])
    assert list(profile.deposits.index) == [AWKWARD, "layer1", "pipe"]
    assert main(["--profile", str(file), "--format", "svg", "--output", str(tmp_path)]) == 0
    drawn = (tmp_path / "profile.svg").read_text()
    assert "&lt;/script&gt; $x$" in drawn
    assert "_$a$.json" in drawn
    assert pd.read_csv(tmp_path / "profile.csv")["place"][0] == "'" + AWKWARD


def test_weights_count_and_so_do_empty_events_at_the_end(tmp_path):
    rows = ["0,0,a,7,/7,0,3,4,1,6,1", "1,1,a,7,/7,0,3,4,1,2,3", "2,2,,,,,,,,0,4"]
    (tmp_path / "a.csv").write_text("\n".join([HEADER.strip() + ",weight", *rows]))
    (profile,) = load_profiles([tmp_path / "a.csv"])
    assert profile.deposits["mean"].to_dict() == {1: 1.5}
    squares = (1 * 4.5) ** 2 + (3 * 0.5) ** 2 + (4 * 1.5) ** 2
    assert profile.deposits["sem"][1] == pytest.approx((squares * 3 / 2) ** 0.5 / 8)


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
def test_an_event_with_no_row_at_a_place_counts_as_zero(tmp_path, name):
    file = deposits(tmp_path / name, [(0, 1, 2), (0, 1, 4), (2, 1, 3), (2, 5, 9)])
    (profile,) = load_profiles([file])
    expected = pd.DataFrame({1: [6, 0, 3], 5: [0, 0, 9]})
    assert list(profile.deposits.index) == [1, 5]
    assert list(profile.deposits["mean"]) == pytest.approx(list(expected.mean()))
    assert list(profile.deposits["sem"]) == pytest.approx(list(expected.sem()))
    radial, by_copy = load_profiles([file], ["r", "copy"])
    assert radial.deposits["mean"].to_dict() == {5: 6}
    assert by_copy.deposits["mean"].to_dict() == {7: 6}


def test_many_places_share_bins_across_files_and_lose_no_energy(tmp_path):
    wide = deposits(tmp_path / "a.csv", [(0, z, 1) for z in range(1001)])
    first, second = load_profiles([wide, deposits(tmp_path / "b.csv", [(0, 12, 1)])])
    assert len(first.deposits) == 100
    assert first.deposits["mean"].sum() == 1001
    assert list(second.deposits.index) == [first.deposits.index[1]] == [15]


def test_a_ratio_has_both_errors_and_no_value_over_zero():
    reference = pd.DataFrame({"mean": [10, 0, 5], "sem": [0.3, 0, 1]})
    ratio = ratio_of(pd.DataFrame({"mean": [20, 1], "sem": [0.8, 1]}), reference)
    assert list(ratio.iloc[0]) == pytest.approx([2, 0.1])
    assert ratio["mean"][1:].isna().all()


def test_several_sources_get_a_ratio_panel(tmp_path):
    files = [
        result(tmp_path / f"{scale}.json", {f"gap{i}": scale * (i + 1) for i in range(3)})
        for scale in (2, 3)
    ]
    assert len(profile_figure(load_profiles(files[:1])).axes) == 1
    figure = profile_figure(load_profiles(files))
    assert list(figure.axes[1].containers[0].lines[0].get_ydata()) == [1.5] * 3
    assert "2.json" in words(figure.legends[0])


@needs_engine
@pytest.mark.parametrize("name", ["a.csv", "a.h5"])
def test_the_engines_two_outputs_give_one_deposit(tmp_path, name):
    beam = {"particle": "e-", "energy": 100, "position": [0, 0, -20], "direction": [0, 0, 1]}
    request = {
        "geometry": str(ROOT / "problems/geometry/silicon-tungsten-pads.gdml"),
        "primaries": beam | {"per_event": 1, "events": 5},
        "deposits": str(tmp_path / name),
        "run": {"threads": 1},
    }
    with (tmp_path / "a.json").open("w") as output:
        command = [ENGINE, "run", "-"]
        subprocess.run(command, input=json.dumps(request).encode(), stdout=output, check=True)
    volumes, depth, pads = load_profiles([tmp_path / "a.json", tmp_path / name], ["z", "copy"])
    assert pads.deposits["mean"].idxmax() in (31, 32)
    assert depth.deposits["mean"].sum() == pytest.approx(volumes.deposits["mean"]["pad"])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "not a file of deposits"),
        ("a.csv", "a,b\n1,2\n", "not a file of deposits"),
        ("a.csv", HEADER, "no volume has a deposit"),
        ("a.csv", HEADER + "0,0,a,0,/,0,1,2", "row 1 lacks a number"),
        ("a.csv.gz", HEADER, "Not a gzipped file"),
        ("a.json", '{"format": 1}', "per_primary: Field required"),
    ],
)
def test_bad_input_exits_2_with_one_line(tmp_path, capsys, name, text, message):
    (tmp_path / name).write_text(text)
    assert main(["--profile", str(tmp_path / name), "--output", str(tmp_path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{name}: {message}" in line
