// Two runs side by side, of one system or of two. Cases meet as they do in `showerbench versus`.

// `back` counts from the newest run, for when the address names none.
function chooseSide(letter, past, name, runName, back) {
  const system = named(
    past,
    offer(
      `system-${letter}`,
      past.map((each) => [each.name, each.name]),
      name,
    ),
  );
  const usual = system.runs.at(-1 - back(system)) ?? system.runs[0];
  const choices = system.runs.toReversed().map((run) => [run.name, runLabel(run)]);
  const run = named(
    system.runs,
    offer(`run-${letter}`, choices, named(system.runs, runName) ? runName : usual.name),
  );
  const index = system.runs.indexOf(run);
  const cases = system.cases
    .filter((each) => each.rates[index] != null || each.failed.includes(index))
    .map((each) => ({
      ...each,
      rate: each.rates[index],
      error: each.errors[index],
      input: each.inputs.findLast(([from]) => from <= index)?.[1],
    }));
  return { system, run, cases };
}

function meetings(a, b, filter) {
  const [inA, inB] = [a, b].map((side) =>
    groupBy(side.cases.filter(filter.case), (each) => JSON.stringify([each.problem, each.lane])),
  );
  return [...inA]
    .flatMap(([key, own]) => {
      const theirs = inB.get(key);
      if (!theirs) return [];
      const same = own.map((each) => [each, named(theirs, each.name)]).filter(([, other]) => other);
      return (same.length ? same : [[own[0], theirs[0]]]).map(([first, second]) => {
        const isChecked = !a.run.imported && !b.run.imported && first.engine === second.engine;
        let reason =
          isChecked && first.input && second.input && first.input !== second.input
            ? "other input"
            : null;
        if (first.rate == null || second.rate == null) reason = "failed";
        return { first, second, reason, ratio: reason ? null : second.rate / first.rate };
      });
    })
    .sort(
      (x, y) =>
        x.first.problem.localeCompare(y.first.problem) || byLane(x.first.lane, y.first.lane),
    );
}

const geometricMean = (pairs) =>
  Math.exp(pairs.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / pairs.length);

function showVersus({ address, filter, past }) {
  const systems = past.filter((each) => each.runs.length);
  for (const id of ["versus-means", "versus-chart", "versus-table"]) fill(id);
  if (!systems.length) return fill("versus-means", "There is no run.");
  const nameA = address.a ?? address.only ?? systems[0].name;
  const nameB =
    address.b ?? address.only ?? (systems.find((each) => each.name !== nameA) ?? systems[0]).name;
  const b = chooseSide("b", systems, nameB, address.runB, () => 0);
  const a = chooseSide("a", systems, nameA, address.runA, (system) =>
    system === b.system ? 1 : 0,
  );
  const pairs = meetings(a, b, filter);
  const measured = pairs.filter(({ ratio }) => ratio);
  if (!pairs.length)
    return fill("versus-means", "These runs share no case that passes the filters.");

  const rate = (side, each) =>
    link(
      { view: "history", system: side.system.name, case: each.name },
      { title: each.name },
      each.rate == null ? "failed" : number(each.rate),
    );
  fill(
    "versus-table",
    table(
      ["Case", "Unit", "A", "B", "B over A", "Standard error"],
      pairs.map(({ first, second, ratio, reason }) => [
        first.name === second.name ? first.name : `${first.problem}/${first.lane}`,
        first.unit === "primaries/s" ? second.unit : first.unit,
        rate(a, first),
        rate(b, second),
        reason ?? number(ratio),
        ratio && first.error != null && second.error != null
          ? `${(Math.hypot(first.error, second.error) / 100).toFixed(1)}%`
          : "",
      ]),
      2,
    ),
  );
  if (!measured.length) return;

  const lanes = [...groupBy(measured, ({ first }) => first.lane)].sort(([x], [y]) => byLane(x, y));
  const hasRivals = measured.some(({ first, second }) => first.name !== second.name);
  fill(
    "versus-means",
    element(
      "p",
      { class: "mean" },
      "B has ",
      element("b", {}, number(geometricMean(measured))),
      ` times the rate of A: the geometric mean of ${countOf(measured.length, "case")}, for one task.`,
    ),
    element(
      "p",
      { class: "chips" },
      lanes.map(([lane, own]) =>
        element("span", { class: "badge quiet" }, `${lane} ${number(geometricMean(own))}`),
      ),
    ),
    hasRivals &&
      element(
        "p",
        { class: "facts" },
        "Cases of different engines meet by name, with no check of their inputs.",
      ),
  );
  const box = element("div");
  fill("versus-chart", box);
  return drawDots(
    box,
    lanes.map(([lane, own], index) => ({
      name: lane,
      index,
      points: own.map(({ first, second, ratio }) => ({
        row: first.problem,
        value: ratio,
        text: lines([
          first.name,
          `A: ${number(first.rate)}`,
          `B: ${number(second.rate)}`,
          `B over A: ${number(ratio)}`,
        ]),
      })),
    })),
    "B over A",
    1,
  );
}
