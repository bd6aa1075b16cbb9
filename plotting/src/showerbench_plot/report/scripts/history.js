// One case on one system: its verdicts, and its rate on each night.

// The verdicts of one night. The newest night's are those of now, with any acceptance.
function verdictsOn(index, past, series, judged) {
  if (judged && index === past.runs.length - 1) {
    return judged.verdicts
      .filter(({ tone }) => tone !== "quiet")
      .map((each) => ({ ...each, bad: each.tone === "bad" }));
  }
  return series.verdicts
    .filter(([first, last]) => first <= index && index <= last)
    .map(([, , aspect, word, bad]) => ({ aspect, word, bad }));
}

// Each night on which the case ran or failed, with what hovering over it says.
function nightsOf(past, series, judged) {
  return past.runs.flatMap((run, index) => {
    const rate = series.rates[index];
    if (rate == null && !series.failed.includes(index)) return [];
    const verdicts = verdictsOn(index, past, series, judged);
    const bad = verdicts.some((each) => each.bad);
    const error =
      series.errors[index] == null ? "" : ` ± ${(series.errors[index] / 100).toFixed(1)}%`;
    const words = verdicts.map(({ aspect, word }) =>
      aspect === "completion" ? word : `${aspect} ${word}`,
    );
    const accepted = past.accepted.filter(
      (each) => each.run === run.name && each.cases.includes(series.name),
    );
    const texts = [
      `${past.name}, ${run.name}`,
      run.commit ? `Commit ${shortCommit(run.commit)}` : "No commit is recorded",
      rate == null ? "No result" : `${number(rate)} ${series.unit}${error}`,
      `${bad ? "Bad" : "Good"}${words.length ? ": " : ""}${words.join(", ")}`,
      ...series.changes.filter((each) => each.run === index).map(describeChange),
      ...accepted.map((each) => `Accepted: ${each.reason}`),
    ];
    return [{ time: run.started ?? index, rate, bad, accepted: accepted.length > 0, texts }];
  });
}

function describeChange({ kind, ratio }) {
  if (kind === "physics") return "The digest changed";
  return ratio == null ? `The ${kind} changed` : `A step in ${kind} of ${percent(ratio)}`;
}

// A failed night has no rate, and is drawn along the bottom.
function nightTraces(nights, name, index) {
  const floor = 0.97 * Math.min(...nights.map((night) => night.rate ?? Infinity));
  const height = (night) => night.rate ?? (Number.isFinite(floor) ? floor : 1);
  const look = (night) =>
    night.rate == null
      ? ["x", "bad", 8]
      : night.accepted
        ? ["triangle-up", "good", 12]
        : night.bad
          ? ["square", "bad", 6]
          : null;
  const x = nights.map((night) => night.time);
  const shared = { x, legendgroup: String(index), name: plain(name) };
  return [
    {
      ...shared,
      y: nights.map((night) => night.rate),
      mode: "lines",
      hoverinfo: "skip",
      line: { color: seriesColour(index), width: 1 },
    },
    {
      ...shared,
      y: nights.map(height),
      mode: "markers",
      showlegend: false,
      text: nights.map((night) => lines(night.texts)),
      hoverinfo: "text",
      marker: {
        symbol: nights.map((night) => look(night)?.[0] ?? "circle"),
        color: nights.map((night) => (look(night) ? colour(look(night)[1]) : seriesColour(index))),
        size: nights.map((night) => look(night)?.[2] ?? (nights.length > 60 ? 3.5 : 7)),
        line: { width: 0 },
        opacity: 1,
      },
    },
  ];
}

function changeLines(past, series) {
  return series.changes.map(({ run, kind, ratio }) => {
    const time = past.runs[run].started ?? run;
    const line = { width: 1, color: colour("muted"), dash: "dot" };
    if (kind === "time")
      Object.assign(line, { color: colour(ratio > 1 ? "bad" : "good"), dash: "solid" });
    return { type: "line", layer: "below", yref: "paper", x0: time, x1: time, y0: 0, y1: 1, line };
  });
}

// The arrows step through the nights, and the text below the chart is read out.
function followKeys(box, nights) {
  let at = nights.length - 1;
  const show = (index) => {
    at = Math.max(0, Math.min(nights.length - 1, index));
    byId("night").textContent = nights[at].texts.join(" · ");
  };
  show(at);
  box.on(
    "plotly_hover",
    ({ points }) => points[0].curveNumber === 1 && show(points[0].pointNumber),
  );
  box.addEventListener("keydown", (event) => {
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      PageUp: -14,
      PageDown: 14,
      Home: -Infinity,
      End: Infinity,
    };
    if (!(event.key in steps) || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(at + steps[event.key]);
    Plotly.Fx.hover(box, [{ curveNumber: 1, pointNumber: at }]);
  });
}

function changesTable(past, series) {
  const shellWord = (text) =>
    /^[\w+.,/][\w+.,/-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  const rows = series.changes.toReversed().map(({ run, previous, kind, ratio, interval }) => {
    const [before, after] = [past.runs[previous], past.runs[run]];
    const canBisect =
      ["time", "physics", "work"].includes(kind) &&
      before.commit &&
      after.commit &&
      before.commit !== after.commit;
    const range =
      canBisect && shellWord(`${before.commit.slice(0, 12)}..${after.commit.slice(0, 12)}`);
    return [
      kind,
      ratio == null
        ? ""
        : `${percent(ratio)}${interval ? ` (${interval.map(percent).join(" to ")})` : ""}`,
      link(
        { view: "versus", a: past.name, runA: before.name, b: past.name, runB: after.name },
        {},
        runLabel(after),
      ),
      canBisect && element("code", {}, `showerbench bisect ${range} ${shellWord(series.name)}`),
    ];
  });
  return (
    rows.length > 0 && [
      element("h3", {}, "Changes"),
      table(["Kind", "Change", "First run with it", "To find the commit"], rows),
    ]
  );
}

function showVerdicts(system, judged, address) {
  const siblings = system.cases
    .filter((each) => each.problem === judged.problem)
    .sort((a, b) => byLane(a.lane, b.lane));
  fill(
    "siblings",
    siblings.map((each, index) =>
      element(
        "a",
        {
          href: addressOf({ ...address, case: each.name }),
          id: `sibling-${index}`,
          class: `badge ${each.state}`,
          "aria-current": each === judged && "true",
        },
        `${SIGNS[each.state]} ${variantOf(each)}`,
      ),
    ),
  );
  const order = ["bad", "remark", "quiet"];
  const verdicts = judged.verdicts.toSorted(
    (a, b) => order.indexOf(a.tone) - order.indexOf(b.tone),
  );
  fill(
    "case-verdicts",
    verdicts.map(({ aspect, word, tone, detail }) =>
      element(
        "li",
        {},
        element(
          "div",
          {},
          element(
            "span",
            { class: `badge ${tone}` },
            aspect === "completion" ? word : `${aspect} ${word}`,
          ),
        ),
        element(
          "div",
          {},
          detail,
          " ",
          aspect === "completion" &&
            judged.failure &&
            link({ view: "failures", at: judged.failure }, {}, "Command and log"),
        ),
      ),
    ),
  );
}

function showHistory({ address, present, past }) {
  const system = named(present, address.system);
  const judged = system && named(system.cases, address.case);
  const own = named(past, address.system);
  const series = own && named(own.cases, address.case);
  for (const id of ["siblings", "case-verdicts", "case-chart", "night", "case-changes"]) fill(id);
  byId("case-title").textContent =
    judged || series ? `${address.case} on ${address.system}` : "This report has no such case";
  byId("others").checked = Boolean(address.others);
  if (judged) showVerdicts(system, judged, address);
  const nights = series ? nightsOf(own, series, judged) : [];
  if (!nights.length) return fill("night", "It has never given a result.");
  fill("case-changes", changesTable(own, series));

  const traces = nightTraces(nights, own.name, address.others ? past.indexOf(own) : 0);
  for (const [index, other] of address.others ? past.entries() : []) {
    const theirs =
      named(other.cases, series.name) ??
      other.cases.find((each) => each.problem === series.problem && each.lane === series.lane);
    if (other === own || !theirs) continue;
    const theirVerdicts = named(named(present, other.name)?.cases ?? [], theirs.name);
    traces.push(...nightTraces(nightsOf(other, theirs, theirVerdicts), other.name, index));
  }
  const box = element("div", {
    tabindex: 0,
    role: "group",
    "aria-label": "The rate on each night. The arrow keys step through them.",
  });
  fill("case-chart", box);
  return drawChart(box, traces, {
    height: isNarrow() ? 280 : 360,
    showlegend: traces.length > 2,
    hovermode: traces.length > 2 ? "closest" : "x",
    hoverdistance: -1,
    shapes: changeLines(own, series),
    xaxis: { hoverformat: "%Y-%m-%d" },
    yaxis: {
      type: traces.length > 2 ? "log" : "linear",
      title: { text: plain(`${series.unit} per task`) },
      minorloglabels: "complete",
    },
  }).then(() => followKeys(box, nights));
}
