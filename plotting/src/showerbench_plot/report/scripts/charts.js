// Charts, drawn by plotly.js in the page's colours.

const loadLibrary = once(async () => {
  document.head.append(element("script", {}, await unpack("library")));
});

// The library reads some tags in a text.
const plain = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
const lines = (texts) => texts.filter(Boolean).map(plain).join("<br>");

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
const seriesColour = (index) => colour(`series-${index % 10}`);
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x"];
const isNarrow = () => matchMedia("(max-width: 40rem)").matches;

function clearCharts() {
  for (const chart of document.querySelectorAll(".js-plotly-plot")) {
    Plotly.purge(chart);
    chart.remove();
  }
}

// `box` must be in the page, for its width.
function drawChart(box, traces, { xaxis, yaxis, ...layout }) {
  const axis = {
    gridcolor: colour("line"),
    linecolor: colour("line"),
    zeroline: false,
    automargin: true,
  };
  box.style.height = `${layout.height}px`;
  return Plotly.newPlot(
    box,
    traces,
    {
      paper_bgcolor: colour("card"),
      plot_bgcolor: colour("card"),
      font: { color: colour("text"), family: "system-ui, sans-serif", size: isNarrow() ? 10 : 12 },
      margin: { l: 8, r: 12, t: 8, b: 8 },
      hovermode: "closest",
      hoverlabel: {
        align: "left",
        bgcolor: colour("card"),
        bordercolor: colour("muted"),
        font: { color: colour("text") },
      },
      legend: {
        orientation: "h",
        x: 0,
        y: 1,
        yref: "container",
        yanchor: "top",
        traceorder: "normal",
      },
      dragmode: isNarrow() ? false : "zoom", // On a phone, a drag scrolls the page.
      xaxis: { ...axis, ...xaxis },
      yaxis: { ...axis, ...yaxis },
      ...layout,
    },
    { displayModeBar: false, responsive: true, showTips: false },
  );
}

// An axis with a row for each name, from the top.
function rowAxis(names) {
  const label = (name) => (isNarrow() && name.length > 20 ? name.replace("+", "\n+") : name);
  return {
    tickvals: names.map((_, index) => index),
    ticktext: names.map((name) => lines(label(name).split("\n"))),
    range: [names.length - 0.5, -0.5],
    showgrid: false,
  };
}

// Each series has a name, an index for its look, and points with a row, a value and a text.
function drawDots(box, series, title, reference) {
  const rows = distinct(series.flatMap(({ points }) => points.map((point) => point.row))).sort();
  const values = series.flatMap(({ points }) => points.map((point) => point.value));
  const ends = [Math.min, Math.max].map((end) =>
    Math.log10(end(...values, reference ?? values[0])),
  );
  const margin = Math.max(0.02, 0.06 * (ends[1] - ends[0]));
  const traces = series.map(({ name, index, points }, lane) => ({
    name: plain(name),
    mode: "markers",
    x: points.map((point) => point.value),
    y: points.map((point) => rows.indexOf(point.row) + 0.8 * ((lane + 0.5) / series.length - 0.5)),
    text: points.map((point) => point.text),
    hoverinfo: "text",
    marker: { size: 8, color: seriesColour(index), symbol: SYMBOLS[index % SYMBOLS.length] },
  }));
  const shapes = rows.flatMap((_, row) =>
    row % 2
      ? [
          {
            type: "rect",
            layer: "below",
            xref: "paper",
            x0: 0,
            x1: 1,
            y0: row - 0.5,
            y1: row + 0.5,
            fillcolor: colour("muted"),
            opacity: 0.1,
            line: { width: 0 },
          },
        ]
      : [],
  );
  if (reference) {
    const line = { color: colour("muted"), width: 1, dash: "dash" };
    shapes.push({ type: "line", yref: "paper", x0: reference, x1: reference, y0: 0, y1: 1, line });
  }
  return drawChart(box, traces, {
    height: 110 + rows.length * Math.max(28, Math.min(48, 7 * series.length)),
    showlegend: true,
    shapes,
    xaxis: {
      type: "log",
      side: "top",
      title: { text: plain(title) },
      range: [ends[0] - margin, ends[1] + margin],
      minorloglabels: "complete",
      ...(isNarrow() && ends[1] - ends[0] > 1.5 && { dtick: 1 }),
    },
    yaxis: rowAxis(rows),
  });
}
