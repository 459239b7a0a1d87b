// The sliders, and the ranking that follows them.

import {
  all,
  card,
  chip,
  computed,
  criteria,
  data,
  element,
  itemButton,
  items,
  one,
  percent,
  state,
  sum,
} from "./elements.js";
import { showChosen } from "./panel.js";
import { showRatings } from "./ratings.js";
import {
  bestFirst,
  pointsOn,
  rankUnder,
  scoreText,
  shownPoints,
  winningRange,
  withWeight,
} from "./scores.js";

function showWeights(order, tied) {
  all(".weight").forEach((row, k) => {
    const { low, high, below, above } = winningRange(k, order);
    const limits = [
      below === undefined ? "" : `Below ${percent(low)}, ${items[below].name} wins.`,
      above === undefined ? "" : `Above ${percent(high)}, ${items[above].name} wins.`,
    ];
    const slider = one("input", row);
    slider.value = 100 * state.weights[k];
    slider.setAttribute("aria-valuetext", percent(state.weights[k]));
    slider.style.setProperty("--low", low);
    slider.style.setProperty("--high", high);
    one(".figure", row).textContent = percent(state.weights[k]);
    const said = limits.join(" ").trim() || "No weight changes the winner.";
    one(".limits", row).textContent = tied ? "First place is shared at this weight." : said;
  });
  all("#sliders h3 span").forEach((total, at) => {
    total.textContent = percent(sum(card.categories[at].places.map((k) => state.weights[k])));
  });
}

function showLeaders(order) {
  const before = state.moved ? rankUnder(card.weights) : computed;
  const top = state.standings[order[0]].score || 1;
  const rows = order.slice(0, card.leaders).map((at) => {
    const row = one("#leaders tbody tr").cloneNode(true);
    const { rank, score } = state.standings[at];
    const rise = (before[at].rank ?? rank) - rank;
    one(".rank", row).textContent = rank;
    one(".rise", row).textContent = rise ? `${rise > 0 ? "▲" : "▼"}${Math.abs(rise)}` : "";
    one("th", row).replaceChildren(itemButton(at), element("small", {}, items[at].hint));
    one(".group", row)?.replaceChildren(chip(items[at].group));
    one(".score", row).textContent = scoreText(score);
    row.classList.toggle("first", rank === 1);
    const shown = shownPoints(
      card.parts.map(({ places }) => places),
      at,
    );
    all(".stack i", row).forEach((segment, part) => {
      segment.style.width = percent(pointsOn(card.parts[part].places, at) / top);
      segment.title = `${card.parts[part].name} ${shown[part]}`;
      segment.firstChild.textContent = shown[part];
    });
    return row;
  });
  one("#leaders tbody").replaceChildren(...rows);
}

/** The whole command that ranks the table under the sliders' weights. */
function command() {
  const typed = criteria.map((_, j) => `${state.typed[card.places.indexOf(j)] ?? 0}%`);
  const weights = typed.map((text, j) => (card.keys ? `${card.keys[j]}=${text}` : text));
  return `${data.command} --weights "${weights}"`;
}

function setWeights(weights) {
  state.moved = weights !== card.weights;
  // Scores follow the percentages as the option spells them, so that the command gives the same.
  state.typed = weights.map((weight) => Number((100 * weight).toPrecision(4)));
  const total = sum(state.typed);
  state.weights = state.moved ? state.typed.map((share) => share / total) : weights;
  state.standings = state.moved ? rankUnder(state.weights) : computed;
  const order = bestFirst(state.standings);
  const first = order.filter((at) => state.standings[at].rank === 1);
  const names = first
    .slice(0, 3)
    .map((at) => items[at].name)
    .join(", ");
  const more = first.length > 3 ? ` and ${first.length - 3} more` : "";
  const winner = first.length === 1 ? `${names} ranks first` : `${names}${more} share first place`;
  document.body.classList.toggle("moved", state.moved);
  one("#status").textContent = state.moved ? `Under your weights, ${winner}.` : "";
  const pieces = command().split(/(?<=,)/);
  one("#option").replaceChildren(...pieces.flatMap((piece) => [piece, element("wbr")]));
  one("#copy").textContent = "Copy the command";
  one("#leaders").hidden = !order.length;
  if (order.length) {
    showWeights(order, first.length > 1);
    showLeaders(order);
  }
  // A long table takes a while to lay out, so it waits until the slider rests.
  clearTimeout(state.waiting);
  if (items.length > 100) state.waiting = setTimeout(showRatings, 300);
  else showRatings();
  showChosen();
}

/** Return a function that tells whether a finger is on the slider but has not moved along it. */
function watchTouches(slider) {
  let start = null;
  const listen = (type, listener) =>
    slider.addEventListener(type, listener, { capture: true, passive: true });
  listen("touchstart", ({ targetTouches: [touch] }) => {
    start = { x: touch.screenX, y: touch.screenY, scrolled: false };
  });
  listen("touchmove", ({ targetTouches: [touch] }) => {
    if (!start || start.scrolled) return;
    const [across, down] = [Math.abs(touch.screenX - start.x), Math.abs(touch.screenY - start.y)];
    if (Math.max(across, down) < 8) return;
    start = across > down ? null : { scrolled: true };
  });
  for (const type of ["touchend", "touchcancel"]) {
    listen(type, () => {
      start = null;
    });
  }
  return () => start !== null;
}

export function startSliders() {
  // The others' proportions are those from before this slider moved, so they survive 100%.
  let [active, basis] = [null, null];
  all(".weight input").forEach((slider, k) => {
    const isScrolling = watchTouches(slider);
    slider.addEventListener("input", () => {
      if (isScrolling()) {
        slider.value = 100 * state.weights[k];
        return;
      }
      if (active !== k) [active, basis] = [k, state.weights];
      setWeights(withWeight(basis, k, slider.value / 100));
    });
  });
  one("#reset").addEventListener("click", () => {
    active = null;
    setWeights(card.weights);
  });
  one("#copy").addEventListener("click", async ({ target }) => {
    getSelection().selectAllChildren(one("#option"));
    try {
      await navigator.clipboard.writeText(command());
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected: copy it now";
    }
  });
  setWeights(card.weights);
}
