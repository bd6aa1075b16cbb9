// The newest runs of all systems on one axis, in one mode.

const QUANTITIES = {
  task: { text: "Rate per task", axis: (primary) => `${primary}s/s per task` },
  node: { text: "Rate per node", axis: (primary) => `${primary}s/s per node` },
  energy: { text: "Per watt-hour", axis: (primary) => `${primary}s per watt-hour` },
  speedup: { text: "Speedup over cpu mode" },
  speedup_g4: { text: "Speedup over Geant4" },
  speedup_double: { text: "Speedup over double precision" },
  speedup_solids: { text: "Speedup over the solids navigator" },
  actions: { text: "Time by action" },
};

const hasQuantity = (each, name) =>
  name === "actions" ? Object.keys(each.actions).length > 0 : name in each.figures;

function figureBox(title) {
  const box = element("div");
  byId("figure-charts").append(element("h3", {}, title), box);
  return box;
}

function drawActions({ system, cases }, lane) {
  const timed = cases
    .filter((each) => hasQuantity(each, "actions"))
    .sort((a, b) => (a.problem < b.problem ? -1 : 1));
  if (!timed.length) return null;
  const shareOf = (each, names) =>
    100 *
    names.reduce(
      (sum, name) => sum + (Object.hasOwn(each.actions, name) ? each.actions[name] : 0),
      0,
    );
  const total = (name) => timed.reduce((sum, each) => sum + shareOf(each, [name]), 0);
  const actions = distinct(timed.flatMap((each) => Object.keys(each.actions))).sort(
    (a, b) => total(b) - total(a),
  );
  const bars = actions.slice(0, 10).map((name, index) => [name, [name], seriesColour(index)]);
  if (actions.length > 10)
    bars.push([`${actions.length - 10} more`, actions.slice(10), colour("line")]);
  return drawChart(
    figureBox(`${system.name}, ${lane}`),
    bars.map(([name, names, color]) => ({
      type: "bar",
      orientation: "h",
      name: plain(name),
      x: timed.map((each) => shareOf(each, names)),
      y: timed.map((_, row) => row),
      hovertext: timed.map((each) =>
        lines([each.name, `${name}: ${shareOf(each, names).toFixed(1)}%`]),
      ),
      hoverinfo: "text",
      marker: { color },
    })),
    {
      barmode: "stack",
      height: (isNarrow() ? 400 : 140) + 24 * timed.length,
      xaxis: {
        side: "top",
        title: { text: "Share of the time (%)" },
        range: [0, 100],
      },
      yaxis: rowAxis(timed.map((each) => each.problem)),
    },
  );
}

// Showers, photons and iterations each have an axis of their own. Speedups share one.
function drawQuantity(runs, name, lane) {
  const { text, axis } = QUANTITIES[name];
  const kindOf = (each) => (axis ? each.primary : "");
  const kinds = distinct(
    runs.flatMap(({ cases }) => cases.filter((each) => name in each.figures).map(kindOf)),
  );
  return kinds
    .sort()
    .reverse()
    .map((kind) => {
      const title =
        axis?.(kind) ??
        text + (name === "speedup" && lane.includes("single") ? " in single precision" : "");
      const series = runs
        .map(({ system, index, cases }) => ({
          name: system.name,
          index,
          points: cases
            .filter((each) => name in each.figures && kindOf(each) === kind)
            .map((each) => ({
              row: each.problem,
              value: each.figures[name],
              text: lines([
                system.name,
                each.name,
                `${number(each.figures[name])} ${axis?.(kind) ?? "times"}`,
                name === "energy" && `Power of the ${each.power}`,
              ]),
            })),
        }))
        .filter(({ points }) => points.length);
      return drawDots(
        figureBox(`${title[0].toUpperCase()}${title.slice(1)}, in ${lane}`),
        series,
        title,
        axis ? null : 1,
      );
    });
}

function describeGaps(runs, name) {
  return runs.flatMap(({ system, cases }) => {
    const gaps = [
      ...groupBy(
        cases.filter((each) => each.status !== "ok"),
        (each) => each.status,
      ),
    ].map(
      ([status, own]) => `${system.name}, ${status}: ${own.map((each) => each.problem).join(", ")}`,
    );
    return cases.some((each) => hasQuantity(each, name))
      ? gaps
      : [`${system.name}: not measured`, ...gaps];
  });
}

function showFigures({ address, filter, present }) {
  const all = present.flatMap((system) => system.measured);
  const offered = Object.entries(QUANTITIES).filter(([name]) =>
    all.some((each) => hasQuantity(each, name)),
  );
  const name = offer(
    "quantity",
    offered.map(([key, { text }]) => [key, text]),
    address.quantity,
  );
  const lanes = distinct(
    all.filter((each) => hasQuantity(each, name)).map((each) => each.lane),
  ).sort(byLane);
  const lane = address.mode ?? ["gpu", "gpu+sync"].find((each) => lanes.includes(each)) ?? lanes[0];
  const runs = present
    .map((system, index) => {
      const chosen = system.measured.filter(
        (each) => each.lane === lane && filter.problem(each.problem),
      );
      return {
        system,
        index,
        cases: [...groupBy(chosen, (each) => each.problem).values()].map(([usual]) => usual),
      };
    })
    .filter(({ system }) => filter.system(system.name));
  fill(
    "figure-modes",
    lanes.map((each, index) =>
      element(
        "a",
        {
          href: addressOf({ ...address, mode: each }),
          id: `lane-${index}`,
          class: "badge quiet",
          "aria-current": each === lane && "true",
        },
        each,
      ),
    ),
  );
  fill("figure-charts");
  fill(
    "figure-gaps",
    describeGaps(runs, name).map((text) => element("li", {}, text)),
  );
  if (!name) return fill("figure-charts", "Nothing was measured.");
  return Promise.all(
    name === "actions" ? runs.map((run) => drawActions(run, lane)) : drawQuantity(runs, name, lane),
  );
}
