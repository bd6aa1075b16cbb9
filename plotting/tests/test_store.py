import pytest

from showerbench_plot import InputError, load_runs
from summaries import store, summary


@pytest.fixture
def results(tmp_path):
    for system, name in [("beta", "2026-03"), ("alpha", "2026-02"), ("alpha", "2026-01")]:
        store(tmp_path, summary(system=system, name=name))
    (tmp_path / "alpha" / "2026-04-with-no-summary").mkdir()
    return tmp_path


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["."], ["alpha/2026-02", "beta/2026-03"]),
        (["alpha"], ["alpha/2026-02"]),
        (["alpha/2026-01"], ["alpha/2026-01"]),
        (["alpha/2026-01/summary.json"], ["alpha/2026-01"]),
        (["beta", "alpha/2026-01", "."], ["beta/2026-03", "alpha/2026-01", "alpha/2026-02"]),
    ],
)
def test_paths_name_runs(results, monkeypatch, paths, expected):
    monkeypatch.chdir(results)
    assert [f"{run.system.name}/{run.name}" for run in load_runs(paths)] == expected


def test_folder_with_no_run_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no summary\.json here"):
        load_runs([tmp_path])
