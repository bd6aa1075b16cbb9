"""Further variants of misread GDML, and of geometries in which the modes must agree."""

import json
import math

import numpy as np
import pytest

from bench import (
    G4,
    OFFLOAD,
    PROGRAMS,
    agree,
    gdml,
    image,
    in_modes,
    is_near,
    placed,
    volume,
)

CUBE = '<box name="cube" x="40" y="40" z="40"/>'
SHEET = '<box name="sheet" x="40" y="40" z="2"/>'
PART = volume("part", "G4_WATER", "cube")
MIRROR = '<scale name="mirror" z="-1"/>'
ELECTRON_MASS = 0.51099895


def beam(bench, text, events=300, energy=30, **primaries):
    gun = {"particle": "e-", "energy": energy, "position": [0.3, 0.2, -9], "events": events}
    return {"geometry": bench.write("variant.gdml", text), "primaries": {**gun, **primaries}}


def deposit(bench, source, mode="cpu", **changes):
    return bench.tallies(source, mode, **changes)["deposit_by_volume"]["part"]


def lengths(bench, text, x=0):
    """Of the segments along z, from z = -9 cm."""
    rays = bench.write("rays.jsonl", json.dumps({"origin": [x, 0, -9], "direction": [0, 0, 1]}))
    command = [PROGRAMS / "shower-sim", "trace", bench.write("traced.gdml", text), rays]
    return [length for _, length in json.loads(bench.execute(command))["segments"]]


def defining(text, definitions):
    return text.replace("<define/>", f"<define>{definitions}</define>")


def test_a_second_position_keeps_the_coordinates_that_it_omits(bench):
    """Geant4 reads both into one vector, so the cube is at (30, 0, 20) mm."""
    both = '<positionref ref="aside"/><position name="ahead" z="20"/>'
    text = gdml(CUBE, PART, daughters=f'<physvol><volumeref ref="part"/>{both}</physvol>')
    text = defining(text, '<position name="aside" x="30"/>')
    assert lengths(bench, text, x=3) == pytest.approx([9, 4, 6])


def test_a_second_rotation_keeps_the_angles_that_it_omits(bench):
    """A quarter turn about x and then about z stands the box's 6 cm along z."""
    turns = '<rotation name="a" x="pi/2"/><rotation name="b" z="pi/2"/>'
    one_turn = '<rotation name="a" x="pi/2" z="pi/2"/>'
    box = '<box name="cube" x="40" y="60" z="20"/>'
    expected = lengths(bench, gdml(box, PART, daughters=placed("part", more=one_turn)))
    assert expected != pytest.approx([8, 2, 9])
    found = lengths(bench, gdml(box, PART, daughters=placed("part", more=turns)))
    assert found == pytest.approx(expected)


@in_modes("cpu", G4)
def test_a_space_that_ends_a_matrix_is_a_last_entry_of_zero(bench, mode):
    box = '<box name="cube" x="40" y="40" z="m[2,1]"/>'
    text = gdml(box, PART, daughters=placed("part"))
    text = defining(text, '<matrix name="m" coldim="2" values="1 2 40 "/>')
    found = deposit(bench, beam(bench, text), mode)
    plain = deposit(bench, beam(bench, gdml(CUBE, PART, daughters=placed("part"))))
    assert agree(found, plain, 0.01)


def test_a_loop_variable_keeps_its_last_value(bench):
    loop = f'<loop for="i" from="0" to="2" step="1">{placed("part", z="2*i")}</loop>'
    text = gdml(SHEET, volume("part", "G4_Al", "sheet"), daughters=loop + placed("part", z="-2*i"))
    text = defining(text, '<variable name="i" value="0"/>')
    assert lengths(bench, text) == pytest.approx([4.9, 0.2, 3.8, 0.2, 1.8, 0.2, 1.8, 0.2, 5.9])


def test_a_setup_without_a_world_does_not_count(bench):
    text = gdml(CUBE, PART, daughters=placed("part")).replace('"Default"', '"Only"')
    text = text.replace("</gdml>", '<setup name="Default" version="2"/></gdml>')
    assert lengths(bench, text) == pytest.approx([7, 4, 8])


@in_modes()
def test_names_with_0x_and_mirrors_stay_apart(bench, mode):
    names = {
        "a": "a",
        "a_refl": "a_refl",
        "b0x": "b0x",
        "t10x10": "t10x10",
        "t10x20": "t10x20",
        "q0x7f12ab34_refl0x7f12ab99": "q",
    }
    volumes = "".join(volume(name, "G4_WATER", "sheet") for name in names)
    daughters = "".join(placed(name, z=z, more=MIRROR) for z, name in enumerate(names))
    source = beam(bench, gdml(SHEET, volumes, daughters=daughters), energy=100)
    deposits = bench.tallies(source, mode)["deposit_by_volume"]
    assert set(deposits) == {"world", *names.values()}
    assert all(is_near(deposits[name], 0.38, 0.1) for name in names.values())


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY cube SYSTEM "../common/deep/a%20cube.xml">]',
        '[<!ENTITY % shared SYSTEM "../common/entities.dtd"> %shared;]',
    ],
    ids=["escaped-space", "beside-its-declaration"],
)
def test_an_entity_in_an_allowed_folder_is_found(bench, doctype):
    (bench.folder / "common/deep").mkdir(parents=True)
    (bench.folder / "detector").mkdir()
    bench.write("common/deep/a cube.xml", CUBE)
    bench.write("common/deep/cube.xml", CUBE)
    bench.write("common/entities.dtd", '<!ENTITY cube SYSTEM "deep/cube.xml">')
    source = beam(bench, gdml(CUBE, PART, daughters=placed("part")))
    text = f"<!DOCTYPE gdml {doctype}>" + gdml("&cube;", PART, daughters=placed("part"))
    main = bench.write("detector/main.gdml", text)
    found = deposit(bench, source, geometry=main, allow_folders=["common"])
    assert found == deposit(bench, source)


@in_modes(G4, OFFLOAD)
def test_an_element_whose_z_is_not_whole_keeps_its_electrons(bench, mode):
    """The loss follows Z/A, which is 12% less at Z = 3."""
    materials = """<materials><element name="mean" Z="3.4"><atom value="7"/></element>
<material name="mix"><D value="1"/><fraction n="1" ref="mean"/></material></materials>"""
    text = gdml(SHEET, volume("part", "mix", "sheet"), daughters=placed("part"))
    source = beam(bench, text.replace("<materials/>", materials), events=5000)
    assert agree(deposit(bench, source, mode), deposit(bench, source), 0.01)


@in_modes("cpu", OFFLOAD)
def test_a_mesh_of_two_parts_that_touch_is_one_body(bench, mode):
    """Programs for CAD write such meshes, and LDMX has three."""
    faces = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    corners = facets = ""
    for part, low in (("a", -20), ("b", 0)):
        for i in range(8):
            x, y, z = 40 * (i & 1) - 20, 40 * (i >> 1 & 1) - 20, low + 20 * (i >> 2)
            corners += f'<position name="{part}{i}" x="{x}" y="{y}" z="{z}"/>'
        for face in faces:
            vertices = " ".join(f'vertex{n}="{part}{i}"' for n, i in enumerate(face, 1))
            facets += f"<quadrangular {vertices}/>"
    mesh = f'<tessellated name="cube">{facets}</tessellated>'
    text = defining(gdml(mesh, PART, daughters=placed("part")), corners)
    found = deposit(bench, beam(bench, text), mode)
    plain = deposit(bench, beam(bench, gdml(CUBE, PART, daughters=placed("part"))))
    assert agree(found, plain, 0.01)


@in_modes()
def test_a_helix_meets_a_thin_wire_on_its_path(bench, mode):
    """In 1 T, with 10 MeV/c across the field. The wire is of tungsten, 20 µm thick."""
    wire = '<tube name="wire" rmax="0.01" z="190" deltaphi="2*pi"/>'
    part = volume("part", "G4_W", "wire")
    radius = 10 / 2.99792458
    gun = {
        "energy": math.hypot(12.5, ELECTRON_MASS) - ELECTRON_MASS,
        "position": [0, 0, 0],
        "direction": [4, 0, 3],
        "events": 200,
    }
    on_helix = placed("part", radius * math.sin(1), radius * (1 - math.cos(1)))
    source = beam(bench, gdml(wire, part, daughters=on_helix), **gun)
    curved = deposit(bench, source, mode, field=[0, 0, 1])
    straight = deposit(bench, beam(bench, gdml(wire, part, daughters=placed("part", 3)), **gun))
    assert agree(curved, straight, 0.05)


def test_a_plane_of_thin_wires_takes_the_same_in_a_field(bench):
    """Wires of 20 µm, 1 mm apart, meet 2% of a spread beam whether or not it is bent by 7°."""
    wire = '<tube name="wire" rmax="0.01" z="190" deltaphi="2*pi"/>'
    plane = "".join(placed("part", x / 10) for x in range(-40, 41))
    text = gdml(wire, volume("part", "G4_W", "wire"), daughters=plane)
    gun = {"position": [0, -2, 0], "direction": [0, 1, 0], "cone": {"half_angle": 30}}
    source = beam(bench, text, events=30000, energy=50, **gun)
    assert agree(deposit(bench, source, field=[0, 0, 1]), deposit(bench, source), 0.03)


@in_modes(G4, OFFLOAD)
def test_a_mirrored_cone_divided_in_phi_takes_what_the_whole_does(bench, mode):
    shape = 'rmin1="5" rmax1="20" rmin2="10" rmax2="35" z="40" startphi="0.3" deltaphi="5"'
    cones = f'<cone name="whole" {shape}/><cone name="sector" {shape}/>'
    division = (
        '<divisionvol axis="kPhi" number="3" unit="rad"><volumeref ref="part"/></divisionvol>'
    )
    volumes = volume("part", "G4_Al", "sector") + volume("cone", "G4_AIR", "whole", division)
    divided = gdml(cones, volumes, daughters=placed("cone", 1.8, -0.5, more=MIRROR))
    whole = gdml(cones, volumes, daughters=placed("part", 1.8, -0.5, more=MIRROR))
    found = deposit(bench, beam(bench, divided), mode)
    assert agree(found, deposit(bench, beam(bench, whole)), 0.01)


@in_modes(G4, OFFLOAD)
def test_an_assembly_in_two_regions_has_the_cuts_of_each(bench, mode):
    """The second region is mirrored, and its fine cut makes nearly all the secondaries."""
    regions = "".join(
        f"""<auxiliary auxtype="Region" auxvalue="{name}">
<auxiliary auxtype="volume" auxvalue="{name}"/>
<auxiliary auxtype="ecut" auxvalue="{cut}" auxunit="mm"/></auxiliary>"""
        for name, cut in (("coarse", 10), ("fine", 0.01))
    )
    volumes = volume("part", "G4_WATER", "sheet")
    volumes += f'<assembly name="group">{placed("part")}</assembly>'
    for name in ("coarse", "fine"):
        volumes += volume(name, "G4_Galactic", "cube", placed("group"))
    daughters = placed("coarse", z=-3) + placed("fine", z=3, more=MIRROR)
    text = gdml(CUBE + SHEET, volumes, daughters=daughters)
    text = text.replace("<setup", f"<userinfo>{regions}</userinfo><setup")
    source = beam(bench, text, events=1000, energy=10)
    found, expected = (bench.tallies(source, m)["secondaries"]["e-"] for m in (mode, "cpu"))
    assert agree(found, expected, 0.02)


@in_modes(G4, OFFLOAD)
def test_electrons_in_mirrored_voxels_take_what_plain_slabs_do(bench, mode):
    """The file's first 14 mm are bone, which the mirror puts last."""
    bone = "G4_BONE_COMPACT_ICRU"
    labels = bench.write("slabs.mha", image((np.indices((20,) * 3)[0] < 7).astype("uint8"), 2.0))
    phantom = {"volume": "part", "labels": labels, "materials": ["G4_WATER", bone]}
    options = {"events": 1000, "energy": 10}
    text = gdml(CUBE, PART, daughters=placed("part", more=MIRROR))
    found = bench.tallies(beam(bench, text, **options), mode, phantom=phantom)
    solids = CUBE + '<box name="slab" x="40" y="40" z="14"/>'
    volumes = volume("slab", bone, "slab")
    volumes += volume("part", "G4_WATER", "cube", placed("slab", z=1.3))
    plain = bench.tallies(beam(bench, gdml(solids, volumes, daughters=placed("part")), **options))
    for name in phantom["materials"]:
        assert agree(found["deposit_by_material"][name], plain["deposit_by_material"][name], 0.01)
