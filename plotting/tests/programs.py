"""The built programs, in $BUILD_DIR/bin."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("BUILD_DIR", ROOT / "build")).resolve() / "bin"
OLDER = ROOT / "plotting/tests/older"  # A run from before summaries had all of today's keys.
ENGINE = PROGRAMS / "shower-sim"

needs_engine = pytest.mark.skipif(not ENGINE.exists(), reason=f"{ENGINE} is not built")
needs_programs = pytest.mark.skipif(
    not all((PROGRAMS / name).exists() for name in ("shower-sim", "showerbench")),
    reason=f"shower-sim and showerbench are not built in {PROGRAMS}",
)
needs_harness = pytest.mark.skipif(
    not (PROGRAMS / "showerbench").exists(), reason=f"showerbench is not built in {PROGRAMS}"
)


def make_year(results, systems, problems, nights):
    sizes = [f"--systems={systems}", f"--problems={problems}", f"--nights={nights}"]
    subprocess.run([sys.executable, ROOT / "scripts/make_year.py", results, *sizes], check=True)


def run(folder, program, *arguments, status=0):
    # With a TMPDIR of its own, the harness does not wait for another that is measuring.
    process = subprocess.run(
        [PROGRAMS / program, *arguments],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert process.returncode == status, process.stderr
    return process.stdout
