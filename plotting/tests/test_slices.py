from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

import numpy as np
import pytest

from programs import ENGINE, needs_engine
from showerbench_plot import slice_figure, trace_slice
from showerbench_plot.cli import main
from showerbench_plot.slices import OUTSIDE, PLANES
from summaries import AWKWARD, words

pytestmark = needs_engine

CUBE = '<box name="hall" x="100" y="100" z="100" lunit="cm"/>'
SIZE = {"x": 10, "y": 20, "z": 30}
CENTRE = {"x": 1, "y": 2, "z": -3}


def geometry(folder, hall=CUBE, names=("block",)):
    """A lead block for each name, side by side along x."""
    volumes = "".join(
        f'<volume name={quoteattr(name)}><materialref ref="G4_Pb"/><solidref ref="b"/></volume>'
        for name in names
    )
    placements = "".join(
        f"<physvol><volumeref ref={quoteattr(name)}/>"
        f'<position x="{1 + 10 * i}" y="2" z="-3" unit="cm"/></physvol>'
        for i, name in enumerate(names)
    )
    file = folder / "-my detector.gdml"
    file.write_text(
        f'<gdml><solids>{hall}<box name="b" x="10" y="20" z="30" lunit="cm"/></solids><structure>'
        f'{volumes}<volume name="world"><materialref ref="G4_AIR"/><solidref ref="hall"/>'
        f'{placements}</volume></structure><setup name="Default"><world ref="world"/></setup>'
        "</gdml>"
    )
    return file


def middles(plane):
    """The horizontal and the vertical coordinate of each pixel."""
    left, right, bottom, top = plane.window
    rows, columns = plane.pixels.shape
    return np.meshgrid(
        left + (np.arange(columns) + 0.5) * (right - left) / columns,
        bottom + (np.arange(rows) + 0.5) * (top - bottom) / rows,
    )


@pytest.mark.parametrize("axes", PLANES)
def test_each_pixel_has_the_material_at_its_middle(tmp_path, axes):
    plane = trace_slice(geometry(tmp_path), axes, 0, (-60, 20, -20, 20), pixels=80, engine=ENGINE)
    across, up = middles(plane)
    inside = abs(across - CENTRE[axes[0]]) < SIZE[axes[0]] / 2
    inside &= abs(up - CENTRE[axes[1]]) < SIZE[axes[1]] / 2
    assert plane.names == ["G4_AIR", "G4_Pb"]
    assert plane.ambient == "G4_AIR"
    assert np.array_equal(plane.pixels, np.where(across < -50, OUTSIDE, inside))


def test_a_world_that_is_no_box_is_filled_to_its_edge(tmp_path):
    cone = '<cone name="hall" rmax1="90" rmax2="10" z="100" deltaphi="7" lunit="cm"/>'
    file = geometry(tmp_path, cone, names=())
    plane = trace_slice(file, window=(-60, 60, -80, 80), pixels=80, engine=ENGINE)
    z, x = middles(plane)
    assert np.array_equal(plane.pixels != OUTSIDE, (abs(z) < 50) & (abs(x) < 50 - 0.8 * z))


@pytest.mark.parametrize("axes", ["xy", "yx"])
def test_a_boundary_shows_between_volumes_of_one_material(tmp_path, axes):
    file = geometry(tmp_path, names=("a", "b"))
    plane = trace_slice(file, axes, window=(0.5, 10.5, 0.5, 10.5), pixels=10, engine=ENGINE)
    assert np.array_equal(plane.boundaries, middles(plane)[axes.index("x")] == 6)


def test_the_default_window_holds_the_contents(tmp_path):
    plane = trace_slice(geometry(tmp_path), pixels=20, engine=ENGINE)
    assert plane.window == pytest.approx((-18.9, 12.9, -4.3, 6.3))


def test_small_volumes_share_a_colour_and_a_long_window_is_stretched(tmp_path):
    file = geometry(tmp_path, CUBE.replace('x="100"', 'x="400"'), [f"v{i}" for i in range(15)])
    text = words(slice_figure(trace_slice(file, "xy", colour="volume", pixels=90, engine=ENGINE)))
    assert "3 more" in text
    assert "different scales" in text


def test_the_command_finds_the_engine_and_keeps_names_as_text(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(ENGINE.parent))
    file = geometry(tmp_path, names=(AWKWARD,))
    options = ["--colour", "volume", "--at", "-1", "--pixels", "20", "--format", "svg"]
    assert main([f"--slice={file.name}", *options]) == 0
    assert capsys.readouterr() == ("plots/slice.svg\n", "")
    text = "".join(ElementTree.parse("plots/slice.svg").getroot().itertext())
    assert AWKWARD[-20:] in text
    assert "-my detector.gdml at y = -1 cm" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--at", "70"], "the window at y = 70 cm misses the world"),
        (["--at", "nan"], "must lie within"),
        (["--window", "1", "-1", "0", "1"], "each pair in rising order"),
        (["--pixels", "0"], "the pixels must number from 4 to 4000"),
        (["--engine", "absent"], "absent: no such program"),
        (["--slice", "absent.gdml"], "absent.gdml: cannot open the file"),
    ],
)
def test_bad_input_exits_2_with_one_line(tmp_path, capsys, options, message):
    request = ["--slice", str(geometry(tmp_path)), "--engine", str(ENGINE), "--pixels", "8"]
    assert main([*request, "--output", str(tmp_path), *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
