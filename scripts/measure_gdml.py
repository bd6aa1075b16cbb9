#!/usr/bin/env python3
"""Measures what large geometries, and files past each limit, cost shower-sim.

Usage: scripts/measure_gdml.py SHOWER_SIM growth|gdml|map|events [NAME...]
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, repeat
from pathlib import Path

# In pieces, so that this process stays small: a child's peak memory starts from its parent's.
Text = Iterable[str]

MEBIBYTE = 1 << 20
BARE = '<physvol><volumeref ref="v0"/></physvol>'
CELL = '<volume name="v0"><materialref ref="G4_Pb"/><solidref ref="cell"/></volume>'


def gdml(
    defines: Text = (), solids: Text = (), volumes: Text = (), world: Text = (), doctype: str = ""
) -> Iterator[str]:
    yield f'{doctype}<gdml><define><variable name="i" value="0"/>'
    yield from defines
    yield '</define><solids><box name="hall" x="1e5" y="1e5" z="1e5"/>'
    yield '<box name="cell" x="1" y="1" z="1"/>'
    yield from solids
    yield f"</solids><structure>{CELL}"
    yield from volumes
    yield from volume("world", "hall", world)
    yield '</structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>'


def volume(name: str, solid: str, daughters: Text = ()) -> Iterator[str]:
    yield f'<volume name="{name}"><materialref ref="G4_Pb"/><solidref ref="{solid}"/>'
    yield from daughters
    yield "</volume>\n"


def place(name: str, x: float = 0, y: float = 0, z: float = 0) -> str:
    return f'<physvol><volumeref ref="{name}"/><position x="{x}" y="{y}" z="{z}"/></physvol>\n'


def on_grid(name: str, index: int) -> str:
    return place(name, index % 100, index // 100 % 100, index // 10_000)


def loop(passes: int, body: str) -> list[str]:
    return [f'<loop for="i" from="1" to="{passes}" step="1">{body}</loop>']


def replica(count: int, axis: str = "x") -> list[str]:
    return [
        f'<replicavol number="{count}"><volumeref ref="v0"/><replicate_along_axis>'
        f'<direction {axis}="1"/><width value="1e5/{count}"/></replicate_along_axis></replicavol>'
    ]


def flat(count: int) -> Text:
    return gdml(world=(on_grid("v0", i) for i in range(count)))


def deep(count: int, levels: int = 50) -> Text:
    """Each level holds the one before, and beside it its share of the cells."""

    def level(n: int) -> Text:
        cells = (place("v0", 200 * n - 50, i % 150, i // 150) for i in range(count // levels))
        return volume(f"v{n}", f"s{n}", chain([place(f"v{n - 1}")], cells))

    numbers = range(1, levels + 1)
    return gdml(
        solids=(f'<box name="s{n}" x="{400 * n}" y="400" z="400"/>' for n in numbers),
        volumes=chain.from_iterable(map(level, numbers)),
        world=[place(f"v{levels}")],
    )


def distinct(count: int) -> Text:
    numbers = range(1, count + 1)
    return gdml(
        solids=(
            f'<tube name="s{i}" rmax="0.5" z="{1 - i / 1e7}" deltaphi="7"/>\n' for i in numbers
        ),
        volumes=chain.from_iterable(volume(f"v{i}", f"s{i}") for i in numbers),
        world=(on_grid(f"v{i}", i) for i in numbers),
    )


def nested(levels: int, copies: int, tag: str = "volume") -> Text:
    content = '<materialref ref="G4_Pb"/><solidref ref="cell"/>' if tag == "volume" else ""
    return gdml(
        volumes=(
            f'<{tag} name="v{n + 1}">{content}{place(f"v{n}") * copies}</{tag}>'
            for n in range(levels)
        ),
        world=[place(f"v{levels}")],
    )


def unions(levels: int, doubling: bool, users: int = 1) -> Text:
    def union(n: int) -> str:
        first = f"u{n - 1}" if n else "cell"
        second = first if doubling else "cell"
        return f'<union name="u{n}"><first ref="{first}"/><second ref="{second}"/></union>'

    last = union(levels - 1).replace(f"u{levels - 1}", "w[i]")
    return gdml(
        solids=chain(map(union, range(levels - 1)), loop(users, last)),
        volumes=loop(users, "".join(volume("w[i]", "w[i]"))),
        world=loop(users, place("w[i]")),
    )


def saws(teeth: int, sections: int) -> Text:
    """Extrusions whose every tooth lies beside every other."""
    corners = [(teeth, -1), (0, -1), *((i, i % 2) for i in range(teeth + 1))]
    outline = "".join(f'<twoDimVertex x="{x}" y="{y}"/>' for x, y in corners)
    planes = "".join(f'<section zPosition="{z}"/>' for z in range(sections))
    return gdml(solids=loop(1000, f'<xtru name="x[i]">{outline}{planes}</xtru>'))


def entities(levels: int) -> Text:
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    return gdml(defines=[f"&e{levels};"], doctype=f'<!DOCTYPE gdml [<!ENTITY e0 " ">{laughs}]>')


def spaces(mebibytes: int) -> Text:
    return repeat(" " * MEBIBYTE, mebibytes)


def long_sums() -> Text:
    """Each loop is within the limit on size, but not the two together."""
    return gdml(defines=2 * loop(2600, f'<constant name="c[i]" value="{"1+" * 50_000}1"/>'))


def every_kind() -> Text:
    """Near several limits at once, and past the last that is checked."""
    return gdml(
        defines=loop(520_000, '<position name="p[i]"/>'),
        solids=loop(260_000, '<orb name="b[i]" r="1"/>'),
        volumes=loop(260_000, "".join(volume("w[i]", "b[i]"))),
        world=loop(260_000, BARE.replace("v0", "w[i]") * 10) + replica(3_000_000),
    )


GROWTH: dict[str, Callable[[], Text]] = {
    f"{layout.__name__}, {count:,}": partial(layout, count)
    for layout in (flat, deep, distinct)
    for count in (10_000, 100_000, 1_000_000)
    if layout is not distinct or count < 1_000_000
}

PAST_LIMITS: dict[str, Callable[[], Text]] = {
    "file size": lambda: gdml(defines=spaces(1024)),
    "XML elements": lambda: gdml(defines=repeat("<a/>" * 1000, 16_001)),
    "XML nesting": lambda: gdml(defines=repeat("<a>" * 1000, 10_000)),
    "length of a tag": lambda: gdml(defines=chain(['<a b="'], spaces(200), ['"/>'])),
    "entities": lambda: entities(12),
    "number of entities": lambda: entities(2000),
    "kinds of element": lambda: gdml(defines=(f"<a{i}/>" for i in range(10**6))),
    "inclusions": lambda: gdml(
        defines=repeat("&e;", 20_000), doctype='<!DOCTYPE gdml [<!ENTITY e SYSTEM "blank">]>'
    ),
    "expression nesting": lambda: gdml(defines=[f'<constant name="c" value="{"(" * 10**6}"/>']),
    "one loop": lambda: gdml(world=loop(2 * 10**9, BARE)),
    "nested loops": lambda: gdml(world=loop(10_000, loop(10_000, BARE)[0])),
    "expressions in a loop": long_sums,
    "definitions": lambda: gdml(defines=loop(1_100_000, '<position name="p[i]"/>')),
    "faulty definitions": lambda: gdml(solids=loop(10**6, '<box name="b[i]"/>')),
    "definitions of each kind": every_kind,
    "solids": lambda: gdml(solids=loop(1_100_000, '<orb name="b[i]" r="1"/>')),
    "volumes": lambda: gdml(
        volumes=loop(1_100_000, "".join(volume("w[i]", "cell"))),
        world=loop(1_100_000, BARE.replace("v0", "w[i]")),
    ),
    "placements written out": lambda: gdml(world=repeat(BARE * 1000, 4001)),
    "placements by a replica": lambda: gdml(world=replica(2 * 10**9)),
    "placements by assemblies": lambda: nested(30, 10, "assembly"),
    "distinct slices": lambda: gdml(world=replica(3_000_000, "rho")),
    "volume nesting": lambda: nested(100_000, 1),
    "bits of a path": lambda: gdml(
        volumes=chain.from_iterable(
            volume(f"v{n + 1}", "cell", loop(130_000, BARE.replace("v0", f"v{n}")))
            for n in range(30)
        ),
        world=[place("v30")],
    ),
    "faces": lambda: saws(200, 200),
    "pairs of edges": lambda: saws(2000, 2),
    "boolean nesting": lambda: unions(100_000, doubling=False),
    "primitives in a boolean": lambda: unions(100, doubling=True),
    "primitives in all booleans": lambda: unions(15, doubling=True, users=1000),
}

MAP_HEADER = "x y z Bx By Bz\n"
MAP_ROW = " ".join(6 * ["1.234567e-01"]) + "\n"
PAST_MAP_LIMITS: dict[str, Callable[[], Text]] = {
    "nodes": lambda: chain([MAP_HEADER], repeat(MAP_ROW * 1000, 4501)),
    "lines": lambda: chain([MAP_HEADER], repeat("\n" * 1000, 100_000)),
    "size": lambda: chain([MAP_HEADER], repeat("#" + " a" * 500 + "\n", 500_000)),
    "length of a line": lambda: spaces(1024),
    "grid": lambda: chain([MAP_HEADER], (f"{i} {i} {i} 0 0 1\n" for i in range(4_000_000))),
}

EVENT = "HepMC::Asciiv3-START_EVENT_LISTING\nE 0 1 500000\n"
PARTICLE = "P {} 0 22 " + 5 * "1.2345678901234567e+00 " + "1\n"
PAST_EVENT_LIMITS: dict[str, Callable[[], Text]] = {
    "particles": lambda: chain([EVENT], map(PARTICLE.format, range(1, 500_002))),
    "lines": lambda: chain([EVENT], repeat("A 0 a b\n" * 1000, 10_000)),
    "size": lambda: chain([EVENT], repeat("A" + " a" * 500 + "\n", 500_000)),
    "incoming particles": lambda: chain([EVENT], repeat(f"V -1 0 [{'1,' * 100_000}1]\n", 1500)),
    "length of a line": lambda: chain([EVENT], spaces(1024)),
}

BEAM = {"particle": "e-", "energy": 0.01, "direction": [0, 0, 1]}
Request = dict[str, object]
# Where an input names the file, and the cases.
KINDS: dict[str, tuple[Request, dict[str, Callable[[], Text]]]] = {
    "growth": ({"geometry": "a.gz"}, GROWTH),
    "gdml": ({"geometry": "a.gz"}, PAST_LIMITS),
    "map": ({"field": {"map": "a.gz"}}, PAST_MAP_LIMITS),
    "events": ({"primaries": {"file": "a.gz"}}, PAST_EVENT_LIMITS),
}


def measure(program: str, request: Request, text: Text) -> str:
    """Runs one primary of 10 keV with the file. Gives the cells of a row."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with gzip.open(folder / "a.gz", "wt", compresslevel=1) as file:
            size = sum(map(file.write, text))
        (folder / "blank").write_text(" ")
        (folder / "plain.gdml").write_text("".join(gdml()))
        plain = {"geometry": "plain.gdml", "primaries": BEAM, "run": {"threads": 1}}
        (folder / "in.json").write_text(json.dumps(plain | request))
        start = time.monotonic()
        with (folder / "messages").open("w") as messages:
            command = [program, "run", "in.json"]
            child = subprocess.Popen(
                command, cwd=folder, stdout=subprocess.DEVNULL, stderr=messages
            )
            _, status, usage = os.wait4(child.pid, 0)
        wall = time.monotonic() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        refusal = (folder / "messages").read_text().rpartition(": ")[2].strip()
    outcome = f"exit {child.returncode}: {refusal}" if child.returncode else "runs"
    cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    return f"{size / 1e6:.1f} | {cpu:.2f} | {wall:.2f} | {peak:.0f} | {outcome}"


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[2] not in KINDS:
        sys.exit(__doc__)
    program, starts = str(Path(sys.argv[1]).resolve()), tuple(sys.argv[3:])
    request, cases = KINDS[sys.argv[2]]
    print("| Case | File (MB) | CPU (s) | Wall (s) | Peak (MB) | Outcome |")
    print("|---|--:|--:|--:|--:|---|")
    for name, make in cases.items():
        if name.startswith(starts or ""):
            print(f"| {name} | {measure(program, request, make())} |", flush=True)


if __name__ == "__main__":
    main()
