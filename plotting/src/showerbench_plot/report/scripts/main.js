// Shows what the address says, and keeps the controls' choices in it.

const VIEWS = {
  overview: { show: showMatrix },
  history: { show: showHistory, hasPast: true, hasCharts: true },
  versus: { show: showVersus, hasPast: true, hasCharts: true },
  figures: { show: showFigures, hasCharts: true },
};

function showControls(address, view, present) {
  const lanes = distinct(present.flatMap((system) => system.cases.map((each) => each.lane))).sort(
    byLane,
  );
  offer("only", [["", "All systems"], ...present.map(({ name }) => [name, name])], address.only);
  offer("mode", [["", "All modes"], ...lanes.map((lane) => [lane, lane])], address.mode);
  if (document.activeElement !== byId("problem")) byId("problem").value = address.problem ?? "";
  byId("filters").hidden = view.id === "history";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.href = addressWithFilters({ view: tab.dataset.view });
    tab.setAttribute("aria-current", tab.dataset.view === view.id ? "page" : "false");
  }
  for (const section of document.querySelectorAll(".view")) section.hidden = section !== view;
}

// What the page was written with: findings, tables' rows, studies and failures.
function filterWritten(view, filter) {
  for (const part of view.querySelectorAll("[data-system]")) {
    part.hidden =
      !filter.system(part.dataset.system) ||
      ("problem" in part.dataset && !filter.case(part.dataset));
  }
}

let shownView = null;

async function show() {
  const address = readAddress();
  const view =
    [...document.querySelectorAll(".view")].find(({ id }) => id === address.view) ??
    byId("overview");
  const { show: showView, hasPast, hasCharts } = VIEWS[view.id] ?? {};
  const [present, past] = await Promise.all([
    loadPresent(),
    hasPast && loadPast(),
    hasCharts && loadLibrary(),
  ]);
  const filter = makeFilter(address);
  const focused = document.activeElement.id;
  clearCharts();
  showControls(address, view, present);
  filterWritten(view, filter);
  const start = await showView?.({ address, filter, present, past });
  if (shownView && view !== shownView) {
    scrollTo(0, 0);
    (start instanceof Element ? start : view.querySelector("h2")).focus();
  } else if (focused) {
    byId(focused)?.focus(); // It may have been made anew.
  }
  shownView = view;
  if (address.at) byId(address.at)?.scrollIntoView();
}

// One at a time, so that a slow view cannot replace a later one.
let showing = Promise.resolve();

function refresh() {
  const main = document.querySelector("main");
  main.setAttribute("aria-busy", "true");
  const own = (showing = showing
    .then(show)
    .catch(reportError)
    .then(() => {
      if (showing === own) main.setAttribute("aria-busy", "false");
    }));
}

// Typing adds no step to the browser's history.
document.addEventListener("input", ({ target }) => {
  const address = readAddress();
  if (target.closest("#versus")) {
    for (const menu of byId("versus").querySelectorAll("select")) address[menu.name] = menu.value;
    if (target.dataset.resets) delete address[target.dataset.resets];
  }
  address[target.name] = target.type === "checkbox" ? target.checked && "1" : target.value;
  history[target.type === "search" ? "replaceState" : "pushState"](null, "", addressOf(address));
  refresh();
});

// The links that the page was written with do not know the filters.
document.addEventListener("click", ({ target }) => {
  const written = target.closest("a.onward");
  if (written)
    written.href = addressWithFilters(
      Object.fromEntries(new URLSearchParams(written.hash.slice(1))),
    );
});

// The long tables are written as markup that is parsed only here. Its names are escaped.
byId("tables")?.addEventListener(
  "toggle",
  ({ target }) => {
    const folded = target.querySelector("noscript");
    if (folded) folded.outerHTML = folded.textContent;
    filterWritten(target, makeFilter(readAddress()));
  },
  true,
);

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input[type=search], select")) return;
  if (event.key === "Escape") location.hash = addressWithFilters({});
  if (event.key === "/" && !byId("filters").hidden) {
    event.preventDefault();
    byId("problem").focus();
  }
});

addEventListener("hashchange", refresh);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
refresh();
