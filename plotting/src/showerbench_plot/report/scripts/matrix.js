// The first screen: problems by systems. A cell shows the worst of its cases, and leads to it.

// From the worst.
const STATES = ["bad", "stale", "unchecked", "good", "unsupported"];
const SIGNS = { bad: "✕", stale: "!", unchecked: "?", good: "✓", unsupported: "–" };

const severity = (cases) => Math.min(...cases.map((each) => STATES.indexOf(each.state)));
const variantOf = (each) => each.name.slice(each.problem.length + 1);

// The cell that was left last, to which the focus comes back.
let lastCell = null;

function matrixCell(system, problem, cases) {
  if (!cases) return element("td");
  const state = STATES[severity(cases)];
  const worst = cases.filter((each) => each.state === state);
  const words = distinct(worst.map((each) => each.word));
  let text = words.length === 1 ? words[0] : state;
  if (worst.length === 1 && state !== "good") text = `${worst[0].lane} ${text}`;
  if (worst.length > 1 && state === "bad") text = worst.map((each) => each.lane).join(" ");
  const detail =
    state === "good"
      ? `${worst.length} good`
      : worst.map((each) => `${variantOf(each)}: ${each.word}`).join(", ");
  const attributes = {
    class: `cell ${state}`,
    tabindex: -1,
    title: detail,
    "aria-label": `${problem} on ${system.name}: ${detail}`,
    "data-cell": JSON.stringify([system.name, problem]),
  };
  return element(
    "td",
    {},
    link(
      { view: "history", system: system.name, case: worst[0].name },
      attributes,
      element("b", {}, SIGNS[state], worst.length > 1 && ` ${worst.length}`),
      element("span", {}, state === "bad" && worst.length > 1 ? `: ${text}` : ` ${text}`),
    ),
  );
}

function systemHeading(system, cases) {
  const bad = cases.filter((each) => each.state === "bad").length;
  const counts = [
    bad && `${bad} bad`,
    system.faults.length && countOf(system.faults.length, "fault"),
  ];
  return element(
    "th",
    { scope: "col", title: [system.hardware, ...system.faults].join("\n") },
    element("span", { class: "name" }, system.name),
    element(
      "small",
      { class: "when" },
      [system.run?.slice(0, 10), system.commit && shortCommit(system.commit)]
        .filter(Boolean)
        .join(" "),
    ),
    element("small", { class: "alarm" }, counts.filter(Boolean).join(", ")),
  );
}

function showCounts(cases, address) {
  fill(
    "counts",
    STATES.map((state) => {
      const count = cases.filter((each) => each.state === state).length;
      const isChosen = address.state === state;
      const href = addressOf({ ...address, state: isChosen ? "" : state });
      return (
        (count > 0 || isChosen) &&
        element(
          "a",
          {
            href,
            id: `count-${state}`,
            class: `badge ${state}`,
            "aria-current": isChosen && "true",
          },
          `${SIGNS[state]} ${count.toLocaleString("en")} ${state}`,
        )
      );
    }),
  );
}

function showMatrix({ address, filter, present }) {
  const systems = present.filter((system) => filter.system(system.name));
  showCounts(
    systems.flatMap((system) => system.cases.filter(filter.case)),
    address,
  );
  const isShown = (each) => filter.case(each) && (!address.state || each.state === address.state);
  const shown = systems.map((system) =>
    system.cases.filter(isShown).sort((a, b) => byLane(a.lane, b.lane)),
  );
  const columns = shown.map((cases) => groupBy(cases, (each) => each.problem));
  // A problem with a bad case comes first. The others keep their places from night to night.
  const problems = [...groupBy(shown.flat(), (each) => each.problem)].sort(
    ([a, inA], [b, inB]) => (severity(inA) > 0) - (severity(inB) > 0) || (a < b ? -1 : 1),
  );
  if (!problems.length) return fill("matrix", element("p", {}, "No case passes the filters."));
  fill(
    "matrix",
    element(
      "table",
      { "aria-label": "Problems by systems", style: `--systems: ${systems.length}` },
      element(
        "thead",
        {},
        element(
          "tr",
          {},
          element("th", { scope: "col" }, "Problem"),
          systems.map((system, index) => systemHeading(system, shown[index])),
        ),
      ),
      element(
        "tbody",
        {},
        problems.map(([problem]) =>
          element(
            "tr",
            {},
            element(
              "th",
              { scope: "row" },
              problem.split(/(?=\+)/).map((part) => [part, element("wbr")]),
            ),
            systems.map((system, index) =>
              matrixCell(system, problem, columns[index].get(problem)),
            ),
          ),
        ),
      ),
    ),
  );
  const cells = [...byId("matrix").querySelectorAll(".cell")];
  const first = cells.find((cell) => cell.dataset.cell === lastCell) ?? cells[0];
  first.tabIndex = 0;
  return first;
}

// The matrix is one stop for the Tab key, and the arrows move within it.
byId("matrix").addEventListener("keydown", (event) => {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[
    event.key
  ];
  const place = event.target.closest("td");
  if (!step || !place || event.altKey || event.metaKey) return;
  event.preventDefault();
  const rows = place.closest("tbody").rows;
  let [row, column] = [place.parentElement.sectionRowIndex, place.cellIndex];
  while (rows[(row += step[0])]?.cells[(column += step[1])]) {
    const next = rows[row].cells[column].querySelector(".cell");
    if (next) return next.focus();
  }
});

byId("matrix").addEventListener("focusin", (event) => {
  if (!event.target.matches(".cell")) return;
  for (const cell of byId("matrix").querySelectorAll('.cell[tabindex="0"]')) cell.tabIndex = -1;
  event.target.tabIndex = 0;
  lastCell = event.target.dataset.cell;
});
