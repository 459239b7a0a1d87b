// The page's data, its state, and the making of elements.
// Users' text reaches the page through text nodes only.

export const data = JSON.parse(document.getElementById("data").textContent);
export const { items, criteria, groups, card } = data;
export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const percent = (share, digits = 1) => `${(100 * share + 1e-9).toFixed(digits)}%`;
export const everyItem = items.map((_, at) => at);

export const computed = items.map(({ rank, score }) => ({ rank, score }));
export const state = {
  weights: card?.weights,
  standings: computed,
  moved: false,
  chosen: [],
  sort: null,
};

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function chip(k) {
  if (k === undefined) return element("span", { className: "chip" }, "none");
  return element("span", { className: `chip g${k}`, title: groups[k].label }, groups[k].name);
}

export function itemButton(at) {
  const button = element("button", { type: "button", className: "item" }, items[at].name);
  button.dataset.item = at;
  return button;
}

/** Say above a scrolling box that more columns or rows lie beyond its edges. */
export function showOverflow(box) {
  const note = element("p", { className: "beyond", ariaHidden: "true" });
  const update = () => {
    const right = box.scrollWidth - box.clientWidth - box.scrollLeft > 2 && "More columns →";
    const below = box.scrollHeight - box.clientHeight - box.scrollTop > 2 && "More rows ↓";
    // The line stays while the box can scroll at all, so that the page does not jump.
    note.hidden = !(right || below || box.scrollLeft || box.scrollTop);
    note.textContent = [right, below].filter(Boolean).join(" · ") || "\u00a0";
  };
  box.before(note);
  box.addEventListener("scroll", update);
  const sizes = new ResizeObserver(() => requestAnimationFrame(update));
  for (const each of [box, box.firstElementChild]) sizes.observe(each);
  update();
}
