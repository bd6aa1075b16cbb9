"""The report, opened from a file in Chromium."""

import json

import pytest

from browser import CHROMIUM, open_tab
from nights import change, history, night, report, series, store_failure
from showerbench_plot import load_report, write_report
from summaries import AWKWARD, case, unmeasured

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is absent, or is a snap")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    results = tmp_path_factory.mktemp("results")
    rows = [case("a", rate=1200.0), unmeasured(AWKWARD, "cpu", "failed", AWKWARD)]
    rows += [case("b", rate=0.25), case("c", rate=95.0), case("d", rate=0.5)]
    accepted = [{"run": night(1)["run"], "reason": AWKWARD, "cases": [AWKWARD]}]
    past = history([series(row, 3, [change(1, ratio=1.1)]) for row in rows], accepted, AWKWARD)
    texts = {"faults": [AWKWARD], "warnings": [AWKWARD], "hardware": AWKWARD, "commit": AWKWARD}
    document, folder = report(results, rows, past=past, system=AWKWARD, **texts)
    store_failure(folder / f"cases/{AWKWARD}/cpu.json", [AWKWARD], {AWKWARD: 1}, AWKWARD)
    (results / "data.json").write_text(json.dumps(document))
    assert write_report(load_report(results / "data.json"), results / "report.html") == []
    return results / "report.html"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with open_tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def texts(tab, selector):
    return tab.evaluate(f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)")


def test_page_loads_whole_with_no_error_and_no_outside_request(tab, page):
    tab.visit(page)
    assert tab.evaluate("[...document.images].map(image => image.naturalWidth)") == [1400] * 3
    assert tab.seen("Runtime.exceptionThrown", "Log.entryAdded") == []
    addresses = [each["request"]["url"] for each in tab.seen("Network.requestWillBeSent")]
    assert [each for each in addresses if not each.startswith("data:")] == [page.as_uri()]


def test_click_sorts_by_number_with_empty_cells_last(tab, page):
    tab.visit(page)
    tab.click("#throughput summary")
    for expected in (["0.250", "0.500", "95.0", "1,200"], ["1,200", "95.0", "0.500", "0.250"]):
        tab.click("#throughput th:nth-child(5)")
        assert texts(tab, "#throughput td:nth-child(5)") == [*expected, ""]
    assert tab.seen("Runtime.exceptionThrown") == []


def test_names_stay_text(tab, page):
    tab.visit(page)
    assert tab.evaluate("document.scripts.length") == 1
    assert texts(tab, ".findings strong") == [f"{AWKWARD}/cpu"]
    assert texts(tab, "#failures pre")[-1] == AWKWARD
    assert texts(tab, "#accepted td:last-child") == [AWKWARD]
    assert tab.evaluate("document.querySelector('#verdicts td.bad').title") == AWKWARD


def test_narrow_window_does_not_scroll_sideways(tab, page):
    tab.visit(page, width=360)
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
