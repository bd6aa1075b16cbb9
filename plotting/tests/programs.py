"""The built programs, in $BUILD_DIR/bin."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("BUILD_DIR", ROOT / "build")).resolve() / "bin"
ENGINE = PROGRAMS / "shower-sim"

needs_engine = pytest.mark.skipif(not ENGINE.exists(), reason=f"{ENGINE} is not built")
