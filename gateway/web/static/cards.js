// Playing cards. A card is a rank and a suit, as in 10H; the jack is J or 11.

import { html, svg } from "./kit.js";

const SUITS = {
  C: [
    "clubs",
    "M0-10a4.7 4.7 0 0 1 3.9 7.300A4.7 4.7 0 1 1 1 3.800Q1.2 8 3.6 10h-7.200Q-1.2 8-1 3.800A4.7 4.7 0 1 1-3.9-2.700A4.7 4.7 0 0 1 0-10Z",
  ],
  D: ["diamonds", "M0-10.500Q3.5-4.5 8.2 0Q3.5 4.5 0 10.500Q-3.5 4.5-8.2 0Q-3.5-4.5 0-10.500Z"],
  H: ["hearts", "M0 10C-3 5-9.5 1-9.5-4C-9.5-10-2-11 0-5C2-11 9.5-10 9.5-4C9.5 1 3 5 0 10Z"],
  S: [
    "spades",
    "M0-10.500C3-6 9-2.5 9 2C9 6.5 3.5 7.5 1 4Q1.3 8 3.6 10h-7.200Q-1.3 8-1 4C-3.5 7.5-9 6.5-9 2C-9-2.5-3-6 0-10.500Z",
  ],
};
const LETTERS = { 11: "J", 12: "Q", 13: "K", 14: "A" };
const RANKS = { J: "jack", Q: "queen", K: "king", A: "ace" };

const rankOf = (card) => LETTERS[card.slice(0, -1)] ?? card.slice(0, -1);

export const cardName = (card) => `${RANKS[rankOf(card)] ?? rankOf(card)} of ${SUITS[card.at(-1)][0]}`;

const outline = (attributes) => svg("rect", { x: 0.5, y: 0.5, width: 59, height: 83, rx: 6, ...attributes });

/** Any card, 60 by 84. */
export const blankCard = (label, ...art) =>
  svg(
    "svg",
    { class: "card-face", viewBox: "0 0 60 84", role: "img", "aria-label": label },
    outline({ class: "paper" }),
    art,
  );

export function cardFace(card) {
  const [rank, suit] = [rankOf(card), card.at(-1)];
  const pip = (transform) => svg("path", { d: SUITS[suit][1], transform });
  const narrow = rank === "10" && { textLength: 20, lengthAdjust: "spacingAndGlyphs" };
  return blankCard(
    cardName(card),
    svg(
      "g",
      { fill: "DH".includes(suit) ? "#c8202f" : "#1d2129" },
      svg("text", { x: 12.5, y: 14, "font-size": 19, "font-weight": 700, ...narrow }, rank),
      pip("translate(12.5 33) scale(0.72)"),
      pip("translate(37 59) scale(1.65)"),
    ),
  );
}

export const cardBack = (color = "#35508f") =>
  blankCard(
    "hidden card",
    svg("rect", { x: 4, y: 4, width: 52, height: 76, rx: 3.5, fill: color }),
    svg("path", {
      d: "M30 14 48 42 30 70 12 42ZM30 27 39.5 42 30 57 20.5 42Z",
      fill: "none",
      stroke: "#fff7",
      "stroke-width": 1.5,
    }),
  );

/** Where a card will lie. */
export const cardGap = () =>
  svg("svg", { class: "card-face gap", viewBox: "0 0 60 84", "aria-hidden": "true" }, outline());

/** `control` has the attributes that make it a button. */
export const card = (face, control) => html(control ? "button" : "div", { class: "card", ...control }, face);

export const cardRow = (label, kind, cards) =>
  html("div", { class: `cards ${kind}`, role: "group", "aria-label": label, "data-arrows": true }, cards);
