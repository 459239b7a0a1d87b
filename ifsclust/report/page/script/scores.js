// Scores and ranks under any weights.

import { card, data, everyItem, items, state, sum } from "./elements.js";

const dot = (weights, at) => card.values[at].reduce((total, x, k) => total + x * weights[k], 0);
const counts = (weights, at) => weights.some((w, k) => w > 0 && !card.blanks[at].includes(k));
export const pointsOn = (places, at) =>
  sum(places.map((k) => state.weights[k] * card.values[at][k]));

export const estimated = (places, at) =>
  places.some((k) => card.blanks[at].includes(k)) ? "~" : "";

// Points are shown in tenths, rounded as in points.py so that the parts add up to their total.
export const settled = (number) => Number(number.toFixed(6));
const tenths = (score) => Math.floor(settled(1000 * score) + 0.5);
export const asPoints = (count) => (count / 10).toFixed(1);
export const scoreText = (score) => (data.inPoints ? asPoints(tenths(score)) : score.toFixed(4));

/** The parts in tenths that add up to `total`, by the largest remainder method. */
function apportioned(parts, total) {
  const exact = parts.map((part) => settled(1000 * part));
  const whole = exact.map(Math.floor);
  const remainder = (k) => settled(exact[k] - whole[k]);
  const order = [...parts.keys()].sort((a, b) => remainder(b) - remainder(a));
  for (const k of order.slice(0, Math.max(total - sum(whole), 0))) whole[k] += 1;
  return whole;
}

/** By criterion, one item's points less another's, in tenths that add up to the gap shown. */
export function pointGaps(a, b) {
  const [first, second] = [a, b].map((at) => {
    const exact = card.places.map((_, k) => pointsOn([k], at));
    return { exact, shown: apportioned(exact, tenths(state.standings[at].score)) };
  });
  const exact = first.exact.map((points, k) => points - second.exact[k]);
  const shown = first.shown.map((points, k) => points - second.shown[k]);
  // The points as shown are the ones to subtract, unless their rounding alone would give a lead.
  const faithful = shown.every((gap, k) => !gap || gap * settled(1000 * exact[k]) > 0);
  return faithful ? shown : apportioned(exact, sum(shown));
}

/** An item's points on each list of criteria, as shown. */
export function shownPoints(parts, at) {
  const exact = parts.map((places) => pointsOn(places, at));
  const shown = apportioned(exact, tenths(state.standings[at].score));
  return shown.map((count, part) => estimated(parts[part], at) + asPoints(count));
}

/** Each listed item's score and rank. Scores that differ by rounding alone share a rank. */
export function rankUnder(weights) {
  const found = everyItem.map((at) => (counts(weights, at) ? { score: dot(weights, at) } : {}));
  const scored = found.filter((each) => "score" in each).sort((a, b) => b.score - a.score);
  scored.forEach((each, place) => {
    const above = scored[place - 1];
    each.rank = above && above.score - each.score <= card.rounding ? above.rank : place + 1;
  });
  return found;
}

export function bestFirst(ranked) {
  const scored = everyItem.filter((at) => ranked[at].rank);
  return scored.sort((a, b) => ranked[a].rank - ranked[b].rank || items[a].row - items[b].row);
}

/** The weights with criterion k at `share`, and the others in the proportions of `basis`. */
export function withWeight(basis, k, share) {
  const others = [basis, card.weights, basis.map(() => 1)]
    .map((weights) => weights.map((weight, j) => (j === k ? 0 : weight)))
    .find((weights) => sum(weights) > 0);
  if (!others) return [1];
  const rest = (1 - share) / sum(others);
  return others.map((weight, j) => (j === k ? share : weight * rest));
}

/** The weights of criterion k at which the winner stays first. Scores are linear in it. */
export function winningRange(k, order) {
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
