// What the views share. Names reach the page only as text nodes and as attributes' values.

const byId = (id) => document.getElementById(id);

// `children` may be texts, elements and lists of those. What is null or false is left out.
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false) made.setAttribute(name, value);
  }
  made.append(...children.flat(2).filter((child) => child != null && child !== false));
  return made;
}

const fill = (id, ...children) =>
  byId(id).replaceChildren(...element("div", {}, ...children).childNodes);

// `figures` is the index of the first column of numbers.
function table(headings, rows, figures = Infinity) {
  const align = (index) => (index >= figures ? "number" : null);
  const cell = (content, index) => element("td", { class: align(index) }, content);
  const heading = (text, index) => element("th", { scope: "col", class: align(index) }, text);
  return element(
    "div",
    { class: "scroll", tabindex: 0 },
    element(
      "table",
      {},
      element("thead", {}, element("tr", {}, headings.map(heading))),
      element(
        "tbody",
        {},
        rows.map((row) => element("tr", {}, row.map(cell))),
      ),
    ),
  );
}

// `choices` are pairs of a value and its text. Returns the value that is then chosen.
function offer(id, choices, wanted) {
  const menu = byId(id);
  menu.replaceChildren(...choices.map(([value, text]) => element("option", { value }, text)));
  if (choices.some(([value]) => value === wanted)) menu.value = wanted;
  return menu.value;
}

function once(make) {
  let made;
  return () => (made ??= make());
}

// The first screen does not wait for the parcels that follow this script.
const isParsed = new Promise((done) => addEventListener("DOMContentLoaded", done));

async function unpack(name) {
  if (name !== "present") await isParsed;
  const text = atob(byId(`${name}-parcel`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; ++index) bytes[index] = text.charCodeAt(index);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).text();
}

const loadPresent = once(() => unpack("present").then(JSON.parse));
const loadPast = once(() => unpack("past").then(JSON.parse));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const distinct = (items) => [...new Set(items)];
const named = (items, name) => items.find((item) => item.name === name);

const MODES = ["cpu", "gpu", "gpu+sync", "mixed", "g4", "cpu+g4", "gpu+g4", "ceiling"];
const modeOrder = (lane) => MODES.indexOf(lane.split(",")[0]);
const byLane = (a, b) => modeOrder(a) - modeOrder(b) || a.localeCompare(b);

const threeFigures = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const number = (value) => threeFigures.format(value);
const percent = (ratio) => `${ratio < 1 ? "−" : "+"}${Math.abs(100 * (ratio - 1)).toFixed(1)}%`;
const countOf = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const shortCommit = (commit) => commit.replace(/^([0-9a-f]{7})[0-9a-f]{5,}/, "$1");
const runLabel = (run) => (run.commit ? `${run.name} (${shortCommit(run.commit)})` : run.name);
