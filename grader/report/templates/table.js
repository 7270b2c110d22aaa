// Sorts and searches the table of students. Laying out rows is what costs time, so only the first
// few hundred matches are shown until all are asked for. The address holds the filter, the
// order and what has been opened or closed, so that Back finds them.
const table = document.getElementById("students");
const search = document.getElementById("search");
const look = document.getElementById("look");
const showAll = document.getElementById("all");
const headings = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });
const rows = [...table.tBodies[0].rows].map((row) => {
  const cells = [...row.cells].map((cell) => cell.textContent);
  return { row, cells, text: fold(cells.join(" ")) };
});
const state = new URLSearchParams(location.hash.slice(1));

function sorted() {
  const heading = headings[state.get("sort")];
  const direction = state.has("down") ? -1 : 1;
  for (const one of headings) one.ariaSort = one !== heading ? null : direction > 0 ? "ascending" : "descending";
  if (!heading) return rows;
  const column = heading.cellIndex;
  const score = ({ cells }) => (isNaN(parseFloat(cells[column])) ? -1 : parseFloat(cells[column]));
  const byText = (a, b) => collator.compare(a.cells[column], b.cells[column]);
  const compare = heading.classList.contains("number") ? (a, b) => score(a) - score(b) : byText;
  return [...rows].sort((a, b) => direction * compare(a, b));
}

function show(limit = state.has("all") ? Infinity : 300) {
  search.value = state.get("find") ?? "";
  look.checked = state.has("look");
  const words = fold(search.value).split(/\s+/);
  const found = sorted().filter(
    ({ row, text }) => words.every((word) => text.includes(word)) && (!look.checked || "look" in row.dataset),
  );
  const shown = found.slice(0, limit);
  table.tBodies[0].replaceChildren(...shown.map(({ row }) => row));
  document.getElementById("shown").textContent = `${shown.length} of ${rows.length}`;
  showAll.hidden = shown.length === found.length;
}

function choose(changes) {
  for (const [key, value] of Object.entries(changes)) value ? state.set(key, value) : state.delete(key);
  show();
  history.replaceState(null, "", `#${state}`);
}

for (const heading of headings)
  heading.onclick = () => choose({ sort: `${heading.cellIndex}`, down: heading.ariaSort === "ascending" });
search.oninput = () => choose({ find: search.value });
look.onchange = () => choose({ look: look.checked });
showAll.onclick = () => choose({ all: true });

const boxes = [...document.querySelectorAll("details")];
const openAtFirst = boxes.map((box) => box.open);
for (const at of state.get("toggled")?.split("-") ?? []) if (boxes[at]) boxes[at].open = !openAtFirst[at];

let folded = [];
function rememberBoxes() {
  if (folded.length) return; // They are open only to be printed.
  const toggled = [...boxes.keys()].filter((at) => boxes[at].open !== openAtFirst[at]).join("-");
  if (toggled === (state.get("toggled") ?? "")) return;
  toggled ? state.set("toggled", toggled) : state.delete("toggled");
  history.replaceState(null, "", `#${state}`);
}
document.addEventListener("toggle", rememberBoxes, true);

window.onbeforeprint = () => {
  folded = document.querySelectorAll("details:not([open])");
  for (const one of folded) one.open = true;
  show(Infinity);
};
window.onafterprint = () => {
  for (const one of folded) one.open = false;
  folded = [];
  show();
};
show();
