"""Runs the built programs, in $BUILD_DIR/bin, on a copy of the inputs in data/."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

DATA = Path(__file__).parent / "data"
PROGRAMS = Path(os.environ.get("BUILD_DIR", DATA.parents[2] / "build")).resolve() / "bin"
GRAY_GRAMS_PER_MEV = 1.602176634e-10

needs_geant4 = pytest.mark.skipif(not (PROGRAMS / "shower-g4").exists(), reason="no shower-g4")
G4 = pytest.param("g4", marks=needs_geant4)
OFFLOAD = pytest.param("cpu+g4", marks=needs_geant4)


def in_modes(*modes):
    return pytest.mark.parametrize("mode", modes or ("cpu", G4, OFFLOAD))


def agree(one, other, share=0.0):
    """Two tallies, within four errors and a share of their value."""
    error = np.hypot(one["sem"], other["sem"])
    return abs(one["mean"] - other["mean"]) <= 4 * error + share * abs(other["mean"])


def is_near(tally, value, share=0.0):
    return agree(tally, {"mean": value, "sem": 0}, share)


def gdml(solids, volumes, world="G4_Galactic", daughters="", side=20):
    """A cubic world, with lengths in cm."""
    return f"""<gdml><define/><materials/>
<solids><box name="hall" lunit="cm" x="{side}" y="{side}" z="{side}"/>{solids}</solids>
<structure>{volumes}{volume("world", world, "hall", daughters)}</structure>
<setup name="Default" version="1.0"><world ref="world"/></setup></gdml>"""


def volume(name, material, solid, daughters=""):
    refs = f'<materialref ref="{material}"/><solidref ref="{solid}"/>'
    return f'<volume name="{name}">{refs}{daughters}</volume>'


def placed(name, x=0, y=0, z=0, more=""):
    position = f'<position name="at {name} {x} {y} {z}" unit="cm" x="{x}" y="{y}" z="{z}"/>'
    return f'<physvol><volumeref ref="{name}"/>{position}{more}</physvol>'


def image(values, mm=5.0, matrix="1 0 0 0 1 0 0 0 1", **header):
    """`values` is by the file's z, y and x. The image's centre is at the origin."""
    kinds = {"uint8": "UCHAR", "int16": "SHORT", "uint16": "USHORT", "float32": "FLOAT"}
    counts = np.array(values.shape[::-1])
    first = (1 - counts) * mm / 2 @ np.array(matrix.split(), float).reshape(3, 3)
    header = {
        "NDims": 3,
        "TransformMatrix": matrix,
        "Offset": " ".join(map(str, first)),
        "ElementSpacing": f"{mm} {mm} {mm}",
        "DimSize": " ".join(map(str, counts)),
        "ElementType": f"MET_{kinds[values.dtype.name]}",
        **header,
        "ElementDataFile": "LOCAL",
    }
    return (
        "".join(f"{key} = {value}\n" for key, value in header.items()).encode() + values.tobytes()
    )


def hepmc(events, weights=None, names=None):
    """Each event is a list of photons' energies. They fly from the origin along z."""
    lines = ["HepMC::Version 3.02.05", "HepMC::Asciiv3-START_EVENT_LISTING"]
    if names:
        lines.append("W " + "\\|".join(names))
    for number, energies in enumerate(events):
        lines += [f"E {number} {min(len(energies), 1)} {len(energies) + 1}", "U MEV CM"]
        if weights is not None:
            lines.append(f"W {weights[number]}")
        lines.append("P 1 0 2212 0 0 1 938.3 938.3 4")
        lines += [f"P {i} 1 22 0 0 {e} {e} 0 1" for i, e in enumerate(energies, 2)]
    return "\n".join([*lines, "HepMC::Asciiv3-END_EVENT_LISTING", ""])


class Bench:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(DATA / "runs", folder, dirs_exist_ok=True)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def command(self, source, mode="cpu", **changes):
        """`source` names an input, or is one. A change to `primaries` is merged into it."""
        if isinstance(source, str):
            source = json.loads((self.folder / f"{source}.json").read_text())
        document = {**source, **changes, "run": {"mode": mode, **changes.get("run", {})}}
        document["run"].setdefault("threads", 1)
        document["primaries"] = {**source.get("primaries", {}), **changes.get("primaries", {})}
        name = self.write("input.json", json.dumps(document))
        return [PROGRAMS / ("shower-g4" if "g4" in mode else "shower-sim"), "run", name]

    def execute(self, command, status=0, **options):
        process = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, **options
        )
        assert process.returncode == status, process.stderr
        self.messages = process.stderr
        return process.stdout

    def run(self, source, mode="cpu", **changes):
        return json.loads(self.execute(self.command(source, mode, **changes)))

    def tallies(self, source, mode="cpu", **changes):
        return self.run(source, mode, **changes)["per_primary"]

    def refusal(self, source, mode="cpu", **changes):
        assert self.execute(self.command(source, mode, **changes), status=2) == ""
        (line,) = self.messages.splitlines()
        return line

    def files(self):
        return {file.name: file.read_bytes() for file in self.folder.iterdir() if file.is_file()}
