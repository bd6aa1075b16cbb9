"""The examples in docs/reference/plots.md, on the shipped results."""

import json
import re

import pytest

from nights import history, report, series
from programs import PROGRAMS, ROOT, needs_programs, run
from summaries import case, store, summary

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/reference/plots.md").read_text(), re.DOTALL
)


@needs_programs
@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(PROGRAMS), prepend=":")
    (tmp_path / "results").symlink_to(ROOT / "results")
    store(tmp_path / "their-results", summary([case("testem15", "gpu")]))
    (tmp_path / "detector.gdml").symlink_to(ROOT / "problems/geometry/solenoid-collider.gdml")
    (tmp_path / "history.json").write_text(json.dumps(history([series(case(), 3)])))
    (tmp_path / "report.json").write_text(json.dumps(report(tmp_path / "other", [case()])[0]))
    gun = {"particle": "e-", "energy": 100, "position": [-22, 0, 0], "direction": [1, 0, 0]}
    geometry = str(ROOT / "problems/geometry/testem3-flat.gdml")
    request = {"geometry": geometry, "primaries": gun}
    if "hits.h5" in example:
        gun |= {"energy": {"uniform": [50, 100]}, "events": 20}
        request["deposits"] = {"file": "hits.h5", "volumes": "absorber_*"}
        request["crossings"] = {"file": "screen.h5", "volumes": "gap_3"}
    (tmp_path / "in.json").write_text(json.dumps(request))
    for name in ("reference.json", "new.json"):
        (tmp_path / name).write_text(run(tmp_path, "shower-sim", "run", "in.json"))
    exec(example, {})
    assert list(tmp_path.glob("*.pdf"))
