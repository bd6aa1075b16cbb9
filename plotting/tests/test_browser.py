"""The report, opened from a file in Chromium."""

import json
from urllib.parse import parse_qsl, urlencode

import pytest

from browser import CHROMIUM, open_tab
from nights import change, history, judged, night, report, series, store_failure, verdict
from showerbench_plot import load_report, write_report
from summaries import AWKWARD, case, unmeasured

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is absent, or is a snap")

MARKUP = f"{AWKWARD} <b>&lt;"
VIEWS = ["overview", "history", "versus", "figures", "tables", "failures"]


def awkward_system(results):
    rows = [case("a", rate=1200.0), unmeasured(AWKWARD, "cpu", "failed", AWKWARD)]
    rows += [case("b", rate=0.25), case("c", rate=95.0), case(MARKUP, rate=0.5)]
    accepted = [{"run": night(1)["run"], "reason": MARKUP, "cases": ["a/cpu"]}]
    past = history([series(row, 3, [change(1, ratio=1.1)]) for row in rows], accepted, MARKUP)
    past["systems"][0]["cases"][0]["primaries_per_s"] = [1000.0, 1100.0, 1200.0]
    past["systems"][0]["cases"][0]["verdicts"] = [[1, 1, "time", "slower", True]]
    cases = [judged(row) for row in rows]
    cases[2] = judged(rows[2], time=verdict("input-changed"))
    texts = {"faults": [AWKWARD], "warnings": [AWKWARD], "hardware": AWKWARD, "commit": AWKWARD}
    document, folder = report(results, rows, cases, past, MARKUP, **texts)
    store_failure(folder / f"cases/{AWKWARD}/cpu.json", [AWKWARD], {AWKWARD: 1}, AWKWARD)
    return document


def stale_system(results):
    rows = [case("a", rate=2400.0), case("a", "gpu"), case("c"), case("x-rays", primary="photon")]
    past = history([series(row, 1) for row in rows], system="beta")
    for each, rate in zip(past["systems"][0]["cases"], (2400.0, 1.0, None, 1.0), strict=True):
        each["primaries_per_s"] = [rate]
    return report(results, rows, past=past, system="beta", stale=True, faults=["too old"])[0]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    results = tmp_path_factory.mktemp("results")
    document, other = awkward_system(results), stale_system(results)
    for part in ("check", "history"):
        document[part]["systems"] += other[part]["systems"]
    (results / "data.json").write_text(json.dumps(document))
    assert write_report(load_report(results / "data.json"), results / "report.html") == []
    return results / "report.html"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with open_tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture
def tab(browser, page):
    """Whatever a test does, the page has no error and asks for nothing from outside."""
    yield browser
    assert browser.seen("Runtime.exceptionThrown", "Log.entryAdded") == []
    asked = {each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")}
    assert {each for each in asked if not each.startswith("data:")} == {page.as_uri()}


def texts(tab, selector):
    found = f"document.querySelectorAll({json.dumps(selector)})"
    return tab.evaluate(f"[...{found}].filter(e => e.checkVisibility()).map(e => e.textContent)")


def matrix(tab):
    return tab.evaluate(
        "[...document.querySelector('#matrix tbody').rows]"
        ".map(row => [...row.cells].map(cell => cell.textContent))"
    )


def address(tab):
    return dict(parse_qsl(tab.evaluate("location.hash")[1:]))


def go(tab, **keys):
    tab.evaluate(f"location.hash = {json.dumps(urlencode(keys))}")
    tab.settle()


def test_first_screen_shows_what_is_bad_stale_or_unchecked(tab, page):
    tab.visit(page)
    assert matrix(tab) == [
        [AWKWARD, "✕ cpu failed", ""],
        [MARKUP, "✓ good", ""],
        ["a", "✓ good", "! 2 stale"],
        ["b", "? cpu input-changed", ""],
        ["c", "✓ good", "! cpu stale"],
        ["x-rays", "", "! cpu stale"],
    ]
    assert texts(tab, "#counts a") == ["✕ 1 bad", "! 4 stale", "? 1 unchecked", "✓ 3 good"]


def test_a_click_gives_the_history_and_hovering_tells_of_a_night(tab, page):
    tab.visit(page)
    tab.click("#matrix tbody tr:nth-child(3) a")
    assert texts(tab, "#case-title") == [f"a/cpu on {MARKUP}"]
    tab.hover("#case-chart .point:nth-child(2)")
    assert texts(tab, ".hovertext .line") == [
        f"{MARKUP}, {night(1)['run']}",
        f"Commit {night(1)['commit'][:7]}",
        "1,100 primaries/s",
        "Bad: time slower",
        "A step in time of +10.0%",
        f"Accepted: {MARKUP}",
    ]
    tab.click("#case-changes a")
    row = texts(tab, "#versus-table tbody tr:nth-child(3) td")
    assert row == ["a/cpu", "primaries/s", "1,000", "1,100", "1.10", ""]


def test_the_keyboard_reaches_a_night_and_comes_back(tab, page):
    tab.visit(page)
    tab.press("/", *["Tab"] * 7, "ArrowDown", "ArrowDown", "ArrowRight", "ArrowLeft", "Enter")
    assert address(tab) == {"view": "history", "system": MARKUP, "case": "a/cpu"}
    tab.press("Tab", "Tab", "Home", "ArrowRight")
    assert "1,100 primaries/s · Bad: time slower" in texts(tab, "#night")[0]
    tab.press("Escape")
    assert tab.evaluate("document.activeElement.ariaLabel") == f"a on {MARKUP}: 1 good"


def test_filters_are_kept_in_the_address_and_hold_in_every_view(tab, page):
    tab.visit(page)
    tab.press("/", "x", "*")
    tab.click("#count-stale")
    kept = tab.evaluate("location.hash")
    assert address(tab) == {"problem": "x*", "state": "stale"}
    tab.visit(page, address=kept)
    assert matrix(tab) == [["x-rays", "", "! cpu stale"]]
    tab.click("nav a[data-view=tables]")
    tab.click("#verdicts summary")
    assert texts(tab, "#verdicts td:nth-child(2)") == ["x-rays/cpu"]
    tab.evaluate("history.back()")
    tab.settle()
    assert texts(tab, "#matrix tbody th") == ["x-rays"]


def test_two_systems_stand_side_by_side_and_on_one_axis(tab, page):
    tab.visit(page, address="#view=versus")
    assert texts(tab, "#versus-table td") == ["a/cpu", "primaries/s", "1,200", "2,400", "2.00", ""]
    assert texts(tab, ".mean b") == ["2.00"]
    go(tab, view="figures", mode="cpu")
    assert texts(tab, ".xtitle") == ["showers/s per task", "photons/s per task"]
    assert texts(tab, ".ytick") == [MARKUP, "a", "b", "c", "x-rays"]
    assert texts(tab, ".legendtext") == [MARKUP, "beta", "beta"]
    assert texts(tab, "#figure-gaps li") == [f"{MARKUP}, failed: {AWKWARD}"]


def test_tables_sort_by_number_and_names_stay_text(tab, page):
    tab.visit(page, address="#" + urlencode({"only": MARKUP}))
    assert texts(tab, "#systems .findings strong") == [f"{AWKWARD}/cpu"]
    tab.click("#systems .facts a")
    assert texts(tab, "#failures pre")[-1] == AWKWARD
    tab.click("nav a[data-view=tables]")
    tab.click("#accepted summary")
    assert texts(tab, "#accepted td:last-child") == [MARKUP]
    tab.click("#throughput summary")
    for expected in (["0.250", "0.500", "95.0", "1,200"], ["1,200", "95.0", "0.500", "0.250"]):
        tab.click("#throughput th:nth-child(5)")
        assert texts(tab, "#throughput td:nth-child(5)") == [*expected, ""]
    assert tab.evaluate("document.querySelectorAll('main script').length") == 0


def test_each_view_fits_a_phone_and_is_dark_in_dark_mode(tab, page):
    tab.visit(page, width=360, scheme="dark")
    for view in VIEWS:
        go(tab, view=view, system=MARKUP, case="a/cpu")
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        tab.settle()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, view
        grounds = tab.evaluate(
            "[...document.querySelectorAll('body, .card, .main-svg:first-child')]"
            ".map(e => Math.max(...getComputedStyle(e).backgroundColor.match(/\\d+/g)))"
        )
        assert max(grounds) < 64, view
