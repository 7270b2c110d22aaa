// Sorts and searches the table of students. Laying out rows is what costs time, so only the first
// few hundred matches are shown until all are asked for.
const table = document.getElementById("students");
const search = document.getElementById("search");
const showAll = document.getElementById("all");
const collator = new Intl.Collator(undefined, { numeric: true });
const rows = [...table.tBodies[0].rows].map((row) => {
  const cells = [...row.cells].map((cell) => cell.textContent);
  return { row, cells, text: fold(cells.join(" ")) };
});
let limit = 300;

function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function show() {
  const words = fold(search.value).split(/\s+/);
  const found = rows.filter(({ text }) => words.every((word) => text.includes(word)));
  const shown = found.slice(0, limit);
  table.tBodies[0].replaceChildren(...shown.map(({ row }) => row));
  document.getElementById("shown").textContent = `${shown.length} of ${rows.length}`;
  showAll.hidden = shown.length === found.length;
}

function sortBy(heading) {
  const column = heading.cellIndex;
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  const score = ({ cells }) => (isNaN(cells[column]) ? -1 : Number(cells[column]));
  const byText = (a, b) => collator.compare(a.cells[column], b.cells[column]);
  const compare = heading.classList.contains("number") ? (a, b) => score(a) - score(b) : byText;
  rows.sort((a, b) => direction * compare(a, b));
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  show();
}

function lift() {
  limit = Infinity;
  show();
}

for (const heading of table.tHead.rows[0].cells) heading.onclick = () => sortBy(heading);
search.oninput = show;
showAll.onclick = window.onbeforeprint = lift;
show();
