// What the page adds where scripts run: sliders, search, sort, and a panel for chosen items.
// Users' text reaches the page through text nodes only.

const data = JSON.parse(document.getElementById("data").textContent);
const { items, criteria, groups, card } = data;
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(3)}`;
const everyItem = items.map((_, at) => at);

const state = { weights: card?.weights, moved: false, chosen: [], sort: null, falling: false };
const computed = items.map(({ rank, score }) => ({ rank, score }));
let standings = computed;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function chip(k) {
  if (k === undefined) return element("span", { className: "chip" }, "none");
  return element("span", { className: `chip g${k}`, title: groups[k].label }, groups[k].name);
}

function itemButton(at) {
  const button = element("button", { type: "button", className: "item" }, items[at].name);
  button.dataset.item = at;
  return button;
}

// Scores

const dot = (weights, at) => card.values[at].reduce((total, x, k) => total + x * weights[k], 0);
const counts = (weights, at) => weights.some((w, k) => w > 0 && !card.blanks[at].includes(k));
const pointsOn = (places, at) => sum(places.map((k) => state.weights[k] * card.values[at][k]));

/** Each listed item's score and rank. Scores that differ by rounding alone share a rank. */
function rankUnder(weights) {
  const found = everyItem.map((at) => (counts(weights, at) ? { score: dot(weights, at) } : {}));
  const scored = found.filter((each) => "score" in each).sort((a, b) => b.score - a.score);
  scored.forEach((each, place) => {
    const above = scored[place - 1];
    each.rank = above && above.score - each.score <= card.rounding ? above.rank : place + 1;
  });
  return found;
}

function bestFirst(ranked) {
  const scored = everyItem.filter((at) => ranked[at].rank);
  return scored.sort((a, b) => ranked[a].rank - ranked[b].rank || items[a].row - items[b].row);
}

/** The weights with criterion k at `share`, and the others in the proportions of `basis`. */
function withWeight(basis, k, share) {
  const others = [basis, card.weights, basis.map(() => 1)]
    .map((weights) => weights.map((weight, j) => (j === k ? 0 : weight)))
    .find((weights) => sum(weights) > 0);
  if (!others) return [1];
  const rest = (1 - share) / sum(others);
  return others.map((weight, j) => (j === k ? share : weight * rest));
}

/** The weights of criterion k at which the winner stays first. Scores are linear in it. */
function winningRange(k, order) {
  const [none, winner] = [withWeight(state.weights, k, 0), order[0]];
  const [range, base] = [{ low: 0, high: 1 }, dot(none, winner)];
  for (const rival of order.slice(1)) {
    const start = base - dot(none, rival);
    const end = card.values[winner][k] - card.values[rival][k];
    const meet = start / (start - end);
    if (start < -card.rounding && meet > range.low) {
      Object.assign(range, { low: meet, below: rival });
    } else if (end < -card.rounding && meet < range.high) {
      Object.assign(range, { high: Math.max(meet, 0), above: rival });
    }
  }
  return range;
}

// The sliders and the ranking

function showWeights(order) {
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
    one(".limits", row).textContent = limits.join(" ").trim() || "No weight changes the winner.";
  });
  all("#sliders h3 span").forEach((total, at) => {
    total.textContent = percent(sum(card.categories[at].places.map((k) => state.weights[k])));
  });
}

function showLeaders(order) {
  const before = state.moved ? rankUnder(card.weights) : computed;
  const top = standings[order[0]].score || 1;
  const rows = order.slice(0, card.leaders).map((at) => {
    const row = one("#leaders tbody tr").cloneNode(true);
    const { rank, score } = standings[at];
    const rise = (before[at].rank ?? rank) - rank;
    one(".rank", row).textContent = rank;
    one(".rise", row).textContent = rise ? `${rise > 0 ? "▲" : "▼"}${Math.abs(rise)}` : "";
    one("th", row).replaceChildren(itemButton(at), element("small", {}, items[at].hint));
    one(".group", row)?.replaceChildren(chip(items[at].group));
    one(".score", row).textContent = score.toFixed(3);
    all(".stack i", row).forEach((segment, part) => {
      const points = pointsOn(card.parts[part].places, at);
      segment.style.width = percent(points / top);
      segment.title = `${card.parts[part].name} ${points.toFixed(3)}`;
      segment.firstChild.textContent = points.toFixed(2);
    });
    return row;
  });
  one("#leaders tbody").replaceChildren(...rows);
}

function weightsOption() {
  const typed = criteria.map((_, j) => `${state.typed[card.places.indexOf(j)] ?? 0}%`);
  return `--weights "${typed.map((text, j) => (card.keys ? `${card.keys[j]}=${text}` : text))}"`;
}

function setWeights(weights) {
  state.moved = weights !== card.weights;
  // Scores follow the percentages as the option spells them, so that the command gives the same.
  state.typed = weights.map((weight) => Number((100 * weight).toPrecision(4)));
  const total = sum(state.typed);
  state.weights = state.moved ? state.typed.map((share) => share / total) : weights;
  standings = state.moved ? rankUnder(state.weights) : computed;
  const order = bestFirst(standings);
  const first = order.filter((at) => standings[at].rank === 1);
  const winner =
    first.length === 1 ? `${items[first[0]].name} ranks` : `${first.length} items rank`;
  document.body.classList.toggle("moved", state.moved);
  one("#status").textContent = state.moved ? `Under your weights, ${winner} first.` : "";
  const pieces = weightsOption().split(/(?<=,)/);
  one("#option").replaceChildren(...pieces.flatMap((piece) => [piece, element("wbr")]));
  one("#copy").textContent = "Copy";
  one("#leaders").hidden = !order.length;
  if (order.length) {
    showWeights(order);
    showLeaders(order);
  }
  // A long table takes a while to lay out, so it waits until the slider rests.
  clearTimeout(state.waiting);
  if (items.length > 100) state.waiting = setTimeout(showRatings, 300);
  else showRatings();
  showChosen();
}

function startSliders() {
  // The others' proportions are those from before this slider moved, so they survive 100%.
  let [active, basis] = [null, null];
  all(".weight input").forEach((slider, k) => {
    slider.addEventListener("input", () => {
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
      await navigator.clipboard.writeText(weightsOption());
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected: copy it now";
    }
  });
  setWeights(card.weights);
}

// The table of ratings

const ratingRows = all("#ratings tr[data-at]");
const bands = new Map(all("#ratings .band").map((band) => [band.dataset.group, band]));
// Without accents or thousands marks, and with a space on each side of every number.
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|(?<=\d),(?=\d{3})/gu, "")
    .replace(/\d+(\.\d+)?/g, " $& ")
    .replace(/\s+/g, " ")
    .toLowerCase();
const searched = items.map(({ name, cells, texts, group }) =>
  folded([name, ...cells, ...texts, ...Object.values(groups[group] ?? {})].join("\n")),
);
const collator = new Intl.Collator(undefined, { numeric: true });
const SORT_KEYS = {
  name: (at) => items[at].name,
  rank: (at) => standings[at].rank,
  score: (at) => standings[at].score,
  fit: (at) => items[at].grades?.[0]?.[1],
  group: (at) => [...bands.keys()].indexOf(`${items[at].group ?? -1}`),
};

function comparing(key, sign = 1) {
  const value = SORT_KEYS[key] ?? ((at) => criteria[key].order[at] ?? undefined);
  return (a, b) => {
    const [x, y] = [value(a), value(b)];
    if (x === undefined || y === undefined) return (x === undefined) - (y === undefined);
    return sign * (key === "name" ? collator.compare(x, y) : x - y);
  };
}

function showRatings() {
  const wanted = one("#search").value.trim();
  const words = wanted.split(/\s+/).map((word) => folded(word).trimEnd());
  const [key, byRank] = [state.sort ?? "group", comparing("rank")];
  const byKey = comparing(key, state.falling ? -1 : 1);
  const found = everyItem.filter((at) => words.every((word) => searched[at].includes(word)));
  const rows = new Set();
  for (const at of found.sort((a, b) => byKey(a, b) || byRank(a, b))) {
    if (key === "group" && bands.size) rows.add(bands.get(`${items[at].group ?? -1}`));
    rows.add(ratingRows[at]);
    if (!card) continue;
    one(".rank", ratingRows[at]).textContent = standings[at].rank ?? "–";
    one(".score", ratingRows[at]).textContent = standings[at].score?.toFixed(3) ?? "–";
  }
  one("#ratings tbody").replaceChildren(...rows);
  markChosen();
  one("#ratings").classList.toggle("arranged", Boolean(wanted || state.sort));
  one("#found").textContent = wanted ? `${found.length} of ${items.length} match` : "";
}

function startRatings() {
  one("#search").addEventListener("input", showRatings);
  for (const row of ratingRows) one("th span", row).replaceWith(itemButton(row.dataset.at));
  for (const heading of all("#ratings [data-sort]")) {
    const { sort } = heading.dataset;
    heading.append(element("button", { type: "button" }, ...heading.childNodes));
    heading.addEventListener("click", () => {
      const risesFirst = ["name", "rank", "group"].includes(sort) || "cost" in heading.dataset;
      state.falling = state.sort === sort ? !state.falling : !risesFirst;
      state.sort = sort;
      one("#ratings [aria-sort]")?.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", state.falling ? "descending" : "ascending");
      showRatings();
    });
  }
}

// One chosen item, or two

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
  const { rank, score } = standings[at];
  const among = (state.moved ? items.length : data.total).toLocaleString("en");
  return rank ? `${rank} of ${among}, score ${score.toFixed(3)}` : "none";
}

function memberships(at) {
  const line = ([k, grade]) =>
    element("span", { className: "grade" }, chip(k), ` ${percent(grade, 0)} ${groups[k].label}`);
  return items[at].grades?.map(line) ?? [chip()];
}

function describe(at) {
  const { name, cells, texts, nearest, beaten, kept } = items[at];
  const points = (j) => {
    const k = card.places.indexOf(j);
    const estimated = card.blanks[at].includes(k) ? "~" : "";
    return k < 0 || !standings[at].rank ? "" : estimated + pointsOn([k], at).toFixed(3);
  };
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

function compare(pair) {
  const ranked = pair.every((at) => standings[at].rank);
  const [a, b] = ranked ? [...pair].sort((x, y) => standings[x].rank - standings[y].rank) : pair;
  const [first, second] = [items[a], items[b]];
  let title = `${first.name} and ${second.name}`;
  if (ranked) {
    const lead = standings[a].score - standings[b].score;
    const by = lead < 0.001 ? lead.toPrecision(1) : lead.toFixed(3);
    const tied = standings[a].rank === standings[b].rank;
    title = tied ? `${title} tie` : `${first.name} leads ${second.name} by ${by}`;
  }
  const headings = ["Criterion", first.name, second.name];
  const cells = (j) => [criteria[j].name, first.cells[j], second.cells[j]];
  const belong = groups.length ? [["Group", chip(first.group), chip(second.group)]] : [];
  if (!(card && ranked)) {
    const rows = criteria.map((_, j) => cells(j));
    return [element("h2", {}, title), grid(headings, [...rows, ...belong])];
  }
  const gap = (places) => pointsOn(places, a) - pointsOn(places, b);
  const figure = (points) => {
    const className = Math.abs(points) <= card.rounding ? "" : points > 0 ? "gain" : "loss";
    return element("span", { className }, className ? signed(points) : "0");
  };
  const widest = card.places
    .map((_, k) => k)
    .sort((x, y) => Math.abs(gap([y])) - Math.abs(gap([x])));
  const rows = widest.map((k) => [...cells(card.places[k]), figure(gap([k]))]);
  const totals = card.categories.map(({ name, places }) => [name, figure(gap(places))]);
  const points = `Points for ${first.name}`;
  return [
    element("h2", {}, title),
    totals.length > 0 && grid(["Category", points], totals),
    grid([...headings, points], [...rows, ...belong]),
  ];
}

function showChosen() {
  const { chosen } = state;
  const content = chosen.length === 2 ? compare(chosen) : chosen.flatMap(describe);
  one("#chosen").hidden = !chosen.length;
  one("#chosen div").replaceChildren(...content.filter(Boolean));
  markChosen();
}

function markChosen() {
  for (const each of all("[data-item]")) {
    const pressed = state.chosen.includes(Number(each.dataset.item));
    each.classList.toggle("picked", pressed);
    if (each.type) each.setAttribute("aria-pressed", pressed);
  }
}

function startChoosing() {
  let opener = null;
  const close = () => {
    state.chosen = [];
    showChosen();
    opener?.focus({ preventScroll: true });
  };
  document.addEventListener("click", ({ target, detail }) => {
    if (!target.dataset?.item) return;
    const at = Number(target.dataset.item);
    const others = state.chosen.filter((other) => other !== at);
    // A third choice takes the second's place, so that one item can be held against many.
    state.chosen = others.length < state.chosen.length ? others : [...others.slice(0, 1), at];
    const inPanel = Boolean(target.closest("#chosen"));
    if (!inPanel) opener = target;
    showChosen();
    if (inPanel && !detail) one("#close").focus();
  });
  one("#close").addEventListener("click", close);
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && state.chosen.length) close();
  });
  for (const [size, spots] of Object.entries(data.spots)) {
    const map = one(`#map .${size}`);
    for (const [at, cx, cy] of spots) {
      const [spot, title] = ["circle", "title"].map((tag) =>
        document.createElementNS(map.namespaceURI, tag),
      );
      const attributes = {
        cx,
        cy,
        r: spots.length > 100 ? 3.5 : 8,
        class: "spot",
        "data-item": at,
      };
      for (const [name, value] of Object.entries(attributes)) spot.setAttribute(name, value);
      title.append(items[at].name);
      spot.append(title);
      map.append(spot);
    }
  }
  for (const name of all("#leaders [data-at]")) name.replaceWith(itemButton(name.dataset.at));
}

startRatings();
startChoosing();
if (card) startSliders();
document.body.classList.add("live");
