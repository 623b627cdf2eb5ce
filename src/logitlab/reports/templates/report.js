"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const STEP = 200;

// Show the first few items of a long list, and a button for more. Return a function that picks the items to list.
function fold(list) {
  const button = Object.assign(document.createElement("button"), { className: "more" });
  (list.closest(".scroll") ?? list).after(button);
  let limit = Number(list.dataset.fold);
  let wanted = () => true;
  const show = (most = limit) => {
    let count = 0;
    for (const item of list.children) item.hidden = !wanted(item) || ++count > most;
    button.hidden = count <= most;
    button.textContent = count - most > STEP ? `Show ${STEP} more of ${count}` : `Show all ${count}`;
    return count;
  };
  button.addEventListener("click", () => {
    const next = [...list.children].filter(wanted)[limit];
    limit += STEP;
    show();
    next.querySelector("summary, a, [tabindex]")?.focus({ preventScroll: true });
  });
  addEventListener("beforeprint", () => show(Infinity));
  addEventListener("afterprint", () => show());
  show();
  return (test = wanted) => {
    wanted = test;
    return show();
  };
}

// Sort by a click on a heading. An empty cell comes last either way.
function makeSortable(table, afterSort) {
  const body = table.tBodies[0];
  const headings = all("thead th", table);
  const collator = new Intl.Collator(undefined, { numeric: true });
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      const keyed = [...body.rows].map((row) => {
        const cell = row.cells[column];
        const text = cell.dataset.value ?? cell.textContent.trim();
        const key = cell.matches(".number") ? parseFloat(text) : text;
        return { row, key, empty: key === "" || Number.isNaN(key) };
      });
      const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
      keyed.sort((a, b) => (a.empty || b.empty ? a.empty - b.empty : sign * compare(a.key, b.key)));
      body.replaceChildren();
      for (const { row } of keyed) body.append(row);
      afterSort?.();
    });
  });
}

function makeSearchable(rows, pick) {
  const [search, filter, matches] = ["search", "filter", "matches"].map((id) => document.getElementById(id));
  const texts = new Map(rows.map((row) => [row, plain(all("th, td:not(.number)", row).map((c) => c.textContent).join(" "))]));
  const update = () => {
    const words = plain(search.value).split(/\s+/);
    const tagged = (row) => !filter.value || row.dataset.tags.split(" ").includes(filter.value);
    const count = pick((row) => tagged(row) && words.every((word) => texts.get(row).includes(word)));
    matches.value = count ? `${count} of ${rows.length}` : "Nobody matches";
  };
  search.addEventListener("input", update);
  filter.addEventListener("change", update);
  for (const link of all("[data-filter]")) {
    link.addEventListener("click", () => {
      [search.value, filter.value] = ["", link.dataset.filter];
      update();
    });
  }
  document.querySelector(".controls").hidden = false;
  update();
}

// Name the cell under the pointer or the keyboard's cursor, and lead to its feedback.
function makeExplorable(map, rows) {
  const links = [];
  for (const row of rows) if (row.dataset.rank) links[row.dataset.rank] = row.querySelector("a");
  const strips = all("[data-exercise]", map);
  const readout = document.getElementById("readout");
  const cursor = Object.assign(document.createElement("i"), { className: "cursor" });
  const clamp = (value, list) => Math.max(0, Math.min(value, list.length - 1));
  let [x, y] = [0, 0];
  const moveTo = (column, row) => {
    [x, y] = [clamp(column, links), clamp(row, strips)];
    cursor.style.left = `${(100 * x) / links.length}%`;
    strips[y].append(cursor);
    const path = all("path", strips[y]).find((each) => each.isPointInStroke(new DOMPoint(x + 0.5, 0)));
    const link = links[x].cloneNode(true);
    link.hash = strips[y].dataset.exercise;
    readout.replaceChildren(link, ` · ${strips[y].dataset.exercise} · ${path.dataset.outcome}`);
  };
  const open = () => readout.querySelector("a")?.click();
  strips.forEach((strip, row) => {
    const point = (event) => {
      const box = strip.getBoundingClientRect();
      moveTo(Math.floor(((event.clientX - box.left) / box.width) * links.length), row);
    };
    strip.addEventListener("pointermove", point);
    strip.addEventListener("click", (event) => {
      point(event);
      if (event.pointerType !== "touch") open(); // a finger has no hover, so a tap only names the cell
    });
  });
  map.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (event.key === "Enter") open();
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveTo(x + step[0], y + step[1]);
    cursor.scrollIntoView({ block: "nearest" });
  });
  map.addEventListener("focus", () => moveTo(x, y));
  Object.assign(map, { tabIndex: 0, role: "application", ariaLabel: "Students by exercise. Use the arrow keys." });
  readout.hidden = false;
}

const pickers = new Map(all("[data-fold]").map((list) => [list, fold(list)]));
for (const table of all(".sortable")) makeSortable(table, pickers.get(table.tBodies[0]));
const students = document.querySelector("#students tbody");
if (students) {
  makeSearchable([...students.rows], pickers.get(students));
  for (const map of all(".map")) makeExplorable(map, [...students.rows]);
}
