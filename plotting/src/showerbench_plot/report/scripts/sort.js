// A click on a heading sorts by its column, and a second click reverses. Empty cells go last.
const collator = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const compare = heading.classList.contains("number")
    ? (a, b) => Number(a.dataset.value) - Number(b.dataset.value)
    : (a, b) => collator.compare(a.textContent, b.textContent);
  const body = heading.closest("table").tBodies[0];
  const rows = Array.from(body.rows).sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
    if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
    return sign * compare(a, b);
  });
  body.append(...rows);
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".rows th");
  if (heading) sortBy(heading);
});
