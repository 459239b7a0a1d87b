// Searching and sorting the table of ratings.

import {
  all,
  card,
  criteria,
  element,
  everyItem,
  groups,
  itemButton,
  items,
  one,
  state,
} from "./elements.js";
import { markChosen } from "./panel.js";
import { scoreText } from "./scores.js";

const ratingRows = all("#ratings tr[data-at]");
const bands = new Map(all("#ratings .band").map((band) => [band.dataset.group, band]));
// Text for matching: lower case, with no accents or thousands marks, and spaces around numbers.
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|(?<=\d),(?=\d{3})/gu, "")
    .replace(/\d+(\.\d+)?/g, " $& ")
    .replace(/\s+/g, " ")
    .toLowerCase();
const searched = items.map(({ name, cells, texts, group }) => ({
  name: folded(name).trim(),
  about: [name, ...texts].map(folded).join("\n"),
  fields: [name, ...texts, ...cells, ...Object.values(groups[group] ?? {})].map(folded),
}));
const collator = new Intl.Collator(undefined, { numeric: true });
const SORT_KEYS = {
  name: (at) => items[at].name,
  rank: (at) => state.standings[at].rank,
  score: (at) => state.standings[at].score,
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

/** How well each item matches a search: 0 is its very name, and undefined is no match. */
function closeness(wanted) {
  const phrase = folded(wanted).trim();
  const words = wanted.split(/\s+/).map((word) => folded(word).trimEnd());
  const startsWord = (field) =>
    field
      .split(phrase)
      .slice(0, -1)
      .some((before) => !/[a-z\d.]$/.test(before));
  const close = searched.map(({ name, fields }) => {
    if (name === phrase) return 0;
    if (startsWord(name)) return 1;
    return fields.some(startsWord) ? 2 : undefined;
  });
  if (words.length > 1 && close.some((each) => each !== undefined)) return close;
  // The words may match separately in a name and its descriptions, but not in ratings, where
  // "very good" would then match "very bad" beside "good".
  const holdsAll = (at) => words.every((word) => searched[at].about.includes(word));
  return close.map((each, at) => each ?? (holdsAll(at) ? 3 : undefined));
}

/** What a search found, with the excluded items whose names match it. */
function searchNote(wanted, count) {
  const phrase = folded(wanted).trim();
  const out = all("#excluded li").map((line) => line.textContent);
  const named = (line) => folded(line.slice(0, line.lastIndexOf(": "))).trim();
  const listed = searched.some(({ name }) => name === phrase);
  const matches = listed ? [] : out.filter((line) => named(line).includes(phrase));
  matches.sort((a, b) => named(a).length - named(b).length);
  const more = matches.length > 3 ? `; and ${matches.length - 3} more` : "";
  const excluded = matches.length ? `. Excluded: ${matches.slice(0, 3).join("; ")}${more}` : "";
  return `${count} of ${items.length} match${excluded}`;
}

export function showRatings() {
  const wanted = one("#search").value.trim();
  const close = wanted ? closeness(wanted) : everyItem.map(() => 0);
  const [key, byRank] = [state.sort ?? (wanted ? "match" : "group"), comparing("rank")];
  const byMatch = (a, b) => close[a] - close[b];
  const byKey = key === "match" ? byMatch : comparing(key, state.falling ? -1 : 1);
  const found = everyItem.filter((at) => close[at] !== undefined);
  const rows = new Set();
  for (const at of found.sort((a, b) => byKey(a, b) || byRank(a, b))) {
    if (key === "group" && bands.size) rows.add(bands.get(`${items[at].group ?? -1}`));
    rows.add(ratingRows[at]);
    if (!card) continue;
    one(".rank", ratingRows[at]).textContent = state.standings[at].rank ?? "–";
    one(".score", ratingRows[at]).textContent = state.standings[at].rank
      ? scoreText(state.standings[at].score)
      : "–";
  }
  one("#ratings tbody").replaceChildren(...rows);
  markChosen();
  one("#ratings").classList.toggle("arranged", Boolean(wanted || state.sort));
  one("#found").textContent = wanted && searchNote(wanted, found.length);
  one("#filtered").textContent =
    wanted &&
    `Only the ${found.length} of ${items.length} items that match “${wanted}” are listed.`;
}

export function startRatings() {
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
