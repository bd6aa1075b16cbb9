// The address after "#" holds the view, its choices and the filters, so that it can be passed on.

const FILTERS = ["problem", "only", "mode", "state"];

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

const addressOf = (keys) =>
  `#${new URLSearchParams(Object.entries(keys).filter(([, value]) => value))}`;

// Of another view, with the present filters.
function addressWithFilters(keys) {
  const present = readAddress();
  return addressOf({ ...keys, ...Object.fromEntries(FILTERS.map((key) => [key, present[key]])) });
}

const link = (keys, attributes, ...children) =>
  element("a", { href: addressWithFilters(keys), ...attributes }, ...children);

// Text matches any part of a name. With a * or a ?, it is a glob on the whole name.
function problemMatcher(pattern) {
  if (!/[*?]/.test(pattern)) return (name) => name.toLowerCase().includes(pattern.toLowerCase());
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replace(/\*+/g, ".*")
    .replace(/\?/g, ".");
  const expression = new RegExp(`^${source}$`, "i");
  return (name) => name === pattern || expression.test(name);
}

function makeFilter(address) {
  const hasProblem = problemMatcher((address.problem ?? "").trim());
  return {
    system: (name) => !address.only || name === address.only,
    problem: hasProblem,
    case: ({ problem, lane }) => hasProblem(problem) && (!address.mode || lane === address.mode),
  };
}
