"""The manual: its tutorials' commands, its links, and the pages that the engine prints."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from programs import PROGRAMS, ROOT, needs_programs, run

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*/*.md")]


def follow(page, folder):
    """Runs a tutorial's commands. Returns what they print, and the blocks of text that it shows."""
    text = (ROOT / "docs/start" / page).read_text()
    for name in ("problems", "engine", ".geant4"):
        (folder / name).symlink_to(ROOT / name)
    (folder / "build").symlink_to(PROGRAMS.parent)
    path = os.pathsep.join([str(PROGRAMS), str(Path(sys.executable).parent), os.environ["PATH"]])
    script = "".join(
        code if language == "sh" else f"python - <<'END'\n{code}END\n"
        for language, code in re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
    )
    process = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout, re.findall(r"```text\n(.*?)```", text, re.DOTALL)


@needs_programs
@pytest.mark.parametrize(("page", "figure"), [("first-run", "profile"), ("your-detector", "slice")])
def test_a_simulation_prints_what_its_page_shows(page, figure, tmp_path):
    output, shown = follow(f"{page}.md", tmp_path)
    assert shown[-1] in output
    assert (tmp_path / f"plots/{figure}.png").exists()


@needs_programs
def test_twenty_lines_give_a_resolution(tmp_path):
    output, shown = follow("energy-resolution.md", tmp_path)
    assert shown[-1] in output
    assert (tmp_path / "resolution.png").exists()
    text = (ROOT / "docs/start/energy-resolution.md").read_text()
    (code,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(code.splitlines()) <= 20


@needs_programs
def test_the_example_of_the_python_guide_runs(tmp_path):
    assert "'mean'" in follow("../guides/python.md", tmp_path)[0]


def test_pip_and_the_manual_name_packages_that_the_scripts_install():
    line = re.compile(r"sudo apt-get install (.*)")
    (named,) = line.findall((ROOT / "pyproject.toml").read_text())
    assert named in line.findall((ROOT / "docs/guides/building.md").read_text())
    assert set(named.split()) <= set((ROOT / "scripts/install-dependencies").read_text().split())


@needs_programs
def test_two_nights_are_judged(tmp_path):
    output, _ = follow("nightly-job.md", tmp_path)
    assert "identical" in output
    assert (tmp_path / "report.html").exists()


@pytest.mark.skipif(
    not (PROGRAMS / "shower-g4").exists() or not (ROOT / ".geant4").exists(),
    reason="needs the Geant4 of scripts/install-geant4",
)
def test_the_geant4_example_builds_and_runs(tmp_path):
    output, _ = follow("your-geant4-program.md", tmp_path)
    deposits = [float(line.split()[2]) for line in output.splitlines() if line.startswith("layer")]
    assert len(deposits) == 20
    assert 20 < sum(deposits) < 500


@needs_programs
@pytest.mark.parametrize(
    ("options", "file"),
    [([], "docs/reference/input.md"), (["--schema"], "schemas/engine-input.schema.json")],
)
def test_a_printed_file_is_current(options, file, tmp_path):
    assert run(tmp_path, "shower-sim", "keys", *options) == (ROOT / file).read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
