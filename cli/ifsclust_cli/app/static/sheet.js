// On the sheet, a drag chooses cells, a click opens a line, and arrow keys move along the headings.

const CELL = ".sheet tbody td";
let anchor = null;
let dragged = false;

const rowOf = (cell) => cell.parentElement.cells[0];
const columnOf = (cell) => cell.closest("table").rows[0].cells[cell.cellIndex];
const nameOf = (heading) => heading.querySelector("i").textContent;

function mark(inside) {
  for (const cell of document.querySelectorAll(CELL)) cell.classList.toggle("marked", inside(cell));
}

function offer(area) {
  const form = document.querySelector("#choosing");
  form.hidden = false;
  if (area) {
    form.elements.area.value = area;
    form.elements.area.dispatchEvent(new Event("input", { bubbles: true }));
  }
  form.querySelector(area ? "button" : "#area").focus();
}

document.addEventListener("mousedown", (event) => {
  anchor = event.button === 0 ? event.target.closest(CELL) : null;
  dragged = false;
});

document.addEventListener("mouseover", (event) => {
  const corner = anchor && event.target.closest(CELL);
  if (!corner || (corner === anchor && !dragged)) return;
  dragged = true;
  const between = (place, cell) =>
    (place(cell) - place(anchor)) * (place(cell) - place(corner)) <= 0;
  const [down, across] = [(cell) => cell.parentElement.rowIndex, (cell) => cell.cellIndex];
  mark((cell) => between(down, cell) && between(across, cell));
});

document.addEventListener("mouseup", () => {
  if (dragged) {
    const cells = [...document.querySelectorAll(".marked")];
    offer([cells[0], cells.at(-1)].map((x) => nameOf(columnOf(x)) + nameOf(rowOf(x))).join(":"));
  } else if (anchor) {
    // A click on a value opens its criterion, and a click on an item's name opens the item.
    const lines = [columnOf(anchor), rowOf(anchor)];
    const ranked = [".plain[data-field]", ".plain", ".outside", "*"];
    const line = ranked.flatMap((kind) => lines.filter((each) => each.matches(kind)))[0];
    const special = lines.filter((each) => !each.matches(".plain, .names, .criteria, .outside"));
    (special[0] ?? line).querySelector("a").click();
  }
  [anchor, dragged] = [null, false];
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "type-area") offer("");
});

document.addEventListener("reset", ({ target }) => {
  if (target.id !== "choosing") return;
  target.hidden = true;
  mark(() => false);
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const part = step && event.target.closest(".sheet thead, .sheet tbody");
  if (!part) return;
  event.preventDefault();
  const headings = [...part.querySelectorAll("a")];
  headings[headings.indexOf(event.target) + step]?.focus();
});
