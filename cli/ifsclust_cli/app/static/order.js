// The criteria are put in order by dragging, or with the arrows beside each.

let held = null;

function move(entry, other) {
  const follows = entry.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
  other.insertAdjacentElement(follows ? "afterend" : "beforebegin", entry);
  entry.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("dragstart", (event) => {
  held = event.target.closest?.("#order li");
  if (held) event.dataTransfer.setData("application/x-criterion", "");
});

document.addEventListener("dragover", (event) => {
  const other = held && event.target.closest("#order li");
  if (!other) return;
  event.preventDefault();
  if (other !== held) move(held, other);
});

document.addEventListener("dragend", () => {
  held = null;
});

document.addEventListener("click", ({ target }) => {
  const entry = target.dataset.move && target.closest("li");
  const other = target.dataset.move < 0 ? entry.previousElementSibling : entry?.nextElementSibling;
  if (!other) return;
  move(entry, other);
  target.focus();
});
