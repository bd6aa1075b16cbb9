import pytest

from bench import PROGRAMS, Bench


@pytest.fixture
def bench(tmp_path):
    if not (PROGRAMS / "shower-sim").exists():
        pytest.skip(f"shower-sim is not built in {PROGRAMS}")
    return Bench(tmp_path)
