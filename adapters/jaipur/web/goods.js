// The cards and tokens. Each good has a picture and a name besides its colour.

import { blankCard } from "/static/cards.js";
import { svg } from "/static/kit.js";

// The solid part of a picture, and the lines on it, in a box from -20 to 20.
const GOODS = {
  d: ["diamond", "M-10-14h20l9 11L0 18-19-3Z", "M-19-3h38M-10-14-7-3 0 18 7-3 10-14M-7-3 0-14 7-3"],
  g: ["gold", "M-20 14-16 2h12l3.5 12ZM.5 14 4 2h12l4 12ZM-10 0-6-12H6L10 0Z", "M-14 6h7M6 6h7M-4-8h7"],
  s: ["silver", "M-13-17h26Q13 1 2.5 4v8L10 16v2h-20v-2l7.5-4V4Q-13 1-13-17Z", "M-12-11h24M-7-7Q-6-2-2-.5"],
  p: [
    "spice",
    "M-19 3h38Q17 15 7 16v2H-7v-2Q-17 15-19 3ZM-15 1Q-6-8 0-18Q6-8 15 1Z",
    "M-13 8h26M0-9v.5M-5-3v.5M4-4v.5",
  ],
  h: [
    "cloth",
    "M-17-15Q-8-20 0-15T17-15V15Q8 20 0 15T-17 15Z",
    "M-17-8Q-8-13 0-8T17-8M-17 8Q-8 3 0 8T17 8M-11-2l2 1M-1 0l2 .5M9 2l2-.5",
  ],
  l: [
    "leather",
    "M-5-19H5Q7-11 16-15L18-9Q9-2 12 6L18 12 14 17Q6 12 0 19Q-6 12-14 17L-18 12-12 6Q-9-2-18-9L-16-15Q-7-11-5-19Z",
    "M0-11v3M0-4v3M0 3v3M0 10v2",
  ],
  c: [
    "camel",
    "M-18 18V3Q-20-4-14-6Q-8-19-1-7Q3-2 7-4Q9-6 9-13Q10-18 15-17L21-14v3l-6 1Q16 3 6 6V18H3L1 7H-11L-15 18Z",
    "M14-14v.1M-13-4v5H-3v-5",
  ],
};

export const nameOf = (good) => GOODS[good][0];

export const picture = (good, transform) =>
  svg(
    "g",
    { class: `picture good-${good}`, transform },
    svg("path", { d: GOODS[good][1] }),
    svg("path", { class: "detail", d: GOODS[good][2] }),
  );

export const goodCard = (good) =>
  blankCard(
    nameOf(good),
    svg("rect", { class: `tint good-${good}`, x: 3.5, y: 3.5, width: 53, height: 62, rx: 3.5 }),
    picture(good, "translate(30 35) scale(1.1)"),
    svg("text", { class: "name", x: 30, y: 74 }, nameOf(good)),
  );

/** A pile of tokens with `words` on the top one. */
export function pile(kind, words, height) {
  const coin = (index) => svg("circle", { cy: 2 * index, r: 17 });
  const under = Array.from({ length: Math.min(height, 4) }, (_, index) => coin(index)).reverse();
  return svg(
    "svg",
    { class: `coins ${kind}${height ? "" : " empty"}`, viewBox: "-19 -19 38 44", "aria-hidden": "true" },
    height ? [under, svg("circle", { class: "milling", r: 13.5 }), svg("text", {}, words)] : coin(0),
  );
}

export const seal = (isWon) =>
  svg(
    "svg",
    { class: `seal${isWon ? " won" : ""}`, viewBox: "-12 -12 24 24" },
    svg("circle", { r: 10.5 }),
    isWon && svg("path", { d: "M0-7 2-2.3 7-2 3.2 1.3 4.3 6.2 0 3.6-4.3 6.2-3.2 1.3-7-2-2-2.3Z" }),
  );

/** Such as "2 gold, 1 camel". */
export function listOf(cards) {
  const counts = [...new Set(cards)].map((good) => [cards.filter((other) => other === good).length, good]);
  return counts
    .map(([count, good]) => `${count} ${nameOf(good)}${count > 1 && "dc".includes(good) ? "s" : ""}`)
    .join(", ");
}
