// The panel for one chosen item or two, and the choosing of them.

import {
  all,
  card,
  chip,
  criteria,
  data,
  element,
  groups,
  itemButton,
  items,
  one,
  percent,
  state,
  sum,
} from "./elements.js";
import {
  asPoints,
  estimated,
  pointGaps,
  pointsOn,
  scoreText,
  settled,
  shownPoints,
} from "./scores.js";

function grid(headings, rows) {
  const cell = (tag, content) => element(tag, {}, ...[content].flat());
  const line = ([first, ...rest], tag) =>
    element("tr", {}, cell("th", first), ...rest.map((content) => cell(tag, content)));
  const head = element("thead", {}, line(headings, "th"));
  return element("table", {}, head, element("tbody", {}, ...rows.map((row) => line(row, "td"))));
}

function fact(label, ...content) {
  return element("p", {}, element("b", {}, `${label} `), ...content);
}

function place(at) {
  const { rank, score } = state.standings[at];
  const among = (state.moved ? items.length : data.total).toLocaleString("en");
  if (!rank) return "none";
  return data.soleAmount ? `${rank} of ${among}` : `${rank} of ${among}, score ${scoreText(score)}`;
}

function memberships(at) {
  const line = ([k, grade]) =>
    element("span", { className: "grade" }, chip(k), ` ${percent(grade, 0)} ${groups[k].label}`);
  return items[at].grades?.map(line) ?? [chip()];
}

function describe(at) {
  const { name, cells, texts, nearest, beaten, kept } = items[at];
  const shown =
    card && state.standings[at].rank
      ? shownPoints(
          card.places.map((_, k) => [k]),
          at,
        )
      : [];
  const points = (j) => shown[card.places.indexOf(j)] ?? "";
  const rows = criteria.map((each, j) => [each.name, cells[j], ...(card ? [points(j)] : [])]);
  const alike = items.length < data.total ? "Most like it on this page" : "Most like it";
  return [
    element("h2", {}, name),
    one("#leaders") && fact("Rank", place(at)),
    groups.length > 0 && fact("Belongs to", ...memberships(at)),
    kept !== undefined && fact("Kept its group", `in ${percent(kept, 0)} of resamples`),
    nearest?.length > 0 && fact(alike, ...nearest.flatMap((other) => [itemButton(other), " "])),
    beaten && fact("Matched or beaten on every criterion by", beaten),
    grid(
      ["Criterion", "Cell", ...(card ? ["Points"] : [])],
      [...rows, ...data.texts.map((heading, j) => [heading, texts[j]])],
    ),
    element("p", { className: "aside" }, "Choose a second item to compare the two."),
  ];
}

/** How far one item is ahead of another, by their scores as they are shown. */
function margin(a, b) {
  const [digits, unit] = data.inPoints ? [1, " points"] : [4, ""];
  const lead = scoreText(state.standings[a].score) - scoreText(state.standings[b].score);
  return (lead ? lead.toFixed(digits) : `less than ${(10 ** -digits).toFixed(digits)}`) + unit;
}

function compare(pair) {
  const ranked = pair.every((at) => state.standings[at].rank);
  const [a, b] = ranked
    ? [...pair].sort((x, y) => state.standings[x].rank - state.standings[y].rank)
    : pair;
  const [first, second] = [items[a], items[b]];
  let title = `${first.name} and ${second.name}`;
  if (ranked) {
    const tied = state.standings[a].rank === state.standings[b].rank;
    const how = data.soleAmount ? `on ${data.soleAmount}` : `by ${margin(a, b)}`;
    title = tied ? `${title} tie` : `${first.name} leads ${second.name} ${how}`;
  }
  const headings = ["Criterion", first.name, second.name];
  const cells = (j) => [criteria[j].name, first.cells[j], second.cells[j]];
  const belong = groups.length ? [["Group", chip(first.group), chip(second.group)]] : [];
  if (!(card && ranked)) {
    const rows = criteria.map((_, j) => cells(j));
    return [element("h2", {}, title), grid(headings, [...rows, ...belong])];
  }
  const scores = [a, b].map((at) => state.standings[at].score);
  const exact = card.places.map((_, k) => pointsOn([k], a) - pointsOn([k], b));
  const widest = [...exact.keys()].sort((x, y) =>
    settled(1000 * (Math.abs(exact[y]) - Math.abs(exact[x]))),
  );
  const gaps = pointGaps(a, b);
  const figure = (places) => {
    const gap = sum(places.map((k) => gaps[k]));
    const [className, sign] = gap > 0 ? ["gain", "+"] : gap < 0 ? ["loss", "−"] : ["", ""];
    const mark = estimated(places, a) || estimated(places, b);
    return element("span", { className }, mark + sign + asPoints(Math.abs(gap)));
  };
  const rows = widest.map((k) => [...cells(card.places[k]), figure([k])]);
  const totals = card.categories.map(({ name, places }) => [name, figure(places)]);
  const total = ["Score", ...scores.map(scoreText), figure(widest)];
  const points = `Points for ${first.name}`;
  return [
    element("h2", {}, title),
    totals.length > 0 && grid(["Category", points], totals),
    grid([...headings, points], [...rows, total, ...belong]),
  ];
}

export function showChosen() {
  const { chosen } = state;
  const content = chosen.length === 2 ? compare(chosen) : chosen.flatMap(describe);
  one("#chosen").hidden = !chosen.length;
  document.body.classList.toggle("choosing", chosen.length > 0);
  one("#chosen div").replaceChildren(...content.filter(Boolean));
  markChosen();
}

export function markChosen() {
  for (const each of all("[data-item]")) {
    const pressed = state.chosen.includes(Number(each.dataset.item));
    each.classList.toggle("picked", pressed);
    if (each.type) each.setAttribute("aria-pressed", pressed);
  }
}

/** Show the chosen items, and keep what was pressed in its place on the screen, clear of the panel. */
function showBeside(opener) {
  const panel = one("#chosen");
  const before = opener.getBoundingClientRect().top;
  showChosen();
  panel.scrollTop = 0;
  scrollBy(0, opener.getBoundingClientRect().top - before);
  const [box, cover] = [opener, panel].map((each) => each.getBoundingClientRect());
  if (!panel.hidden && cover.left < box.right) scrollBy(0, Math.max(box.bottom - cover.top + 4, 0));
}

function choose(at, opener) {
  const others = state.chosen.filter((other) => other !== at);
  // A third choice takes the second's place, so that one item can be held against many.
  state.chosen = others.length < state.chosen.length ? others : [...others.slice(0, 1), at];
  if (!opener.closest("#chosen")) state.opener = opener;
  showBeside(state.opener);
  (state.chosen.length ? one("#chosen") : state.opener).focus({ preventScroll: true });
}

/** A press on the map chooses the nearest dot, since dots lie closer together than a finger is wide. */
function startMap(map, places) {
  const svg = (tag) => document.createElementNS(map.namespaceURI, tag);
  const title = map.appendChild(svg("title"));
  const spots = places.map(([at, cx, cy]) => {
    // A dot whose item the page does not list has no ring, but must not open its neighbor.
    if (at === null) return { cx, cy };
    const ring = map.appendChild(svg("circle"));
    const attributes = { cx, cy, r: places.length > 100 ? 3.5 : 8, class: "spot", "data-item": at };
    for (const [name, value] of Object.entries(attributes)) ring.setAttribute(name, value);
    return { at, cx, cy, ring };
  });
  const nearest = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
    const distances = spots.map(({ cx, cy }) => Math.hypot(cx - x, cy - y));
    const least = Math.min(14, ...distances);
    const found = spots.filter(({ ring }, k) => ring && distances[k] === least);
    // Of items at the very same place, each press takes the next.
    return found[(found.findIndex(({ at }) => at === state.chosen.at(-1)) + 1) % found.length];
  };
  const point = (spot) => {
    one(".near", map)?.classList.remove("near");
    spot?.ring.classList.add("near");
    title.textContent = spot ? items[spot.at].name : "";
  };
  map.addEventListener("mousemove", (event) => point(nearest(event)));
  map.addEventListener("mouseleave", () => point());
  map.addEventListener("click", (event) => {
    const spot = nearest(event);
    if (spot) choose(spot.at, map);
  });
}

export function startChoosing() {
  const panel = one("#chosen");
  const close = () => {
    state.chosen = [];
    showBeside(state.opener);
    state.opener.focus({ preventScroll: true });
  };
  document.addEventListener("click", ({ target }) => {
    if (target.matches("button.item")) choose(Number(target.dataset.item), target);
  });
  one("#close").addEventListener("click", close);
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && state.chosen.length) close();
  });
  // Tabbing out of the panel at either end returns to the name that opened it.
  panel.addEventListener("keydown", (event) => {
    const ends = event.shiftKey ? [panel, one("#close")] : [all("button", panel).at(-1)];
    if (event.key !== "Tab" || !ends.includes(event.target) || !state.opener.type) return;
    event.preventDefault();
    state.opener.focus();
  });
  for (const [size, places] of Object.entries(data.spots)) startMap(one(`#map .${size}`), places);
  for (const name of all("#leaders [data-at]")) name.replaceWith(itemButton(name.dataset.at));
}
