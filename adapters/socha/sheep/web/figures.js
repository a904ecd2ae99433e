// The things on the meadow, each around its own centre.

import { svg } from "/static/kit.js";
import { at, polar } from "./map.js";

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

const circle = (kind, [cx, cy], r) => svg("circle", { class: kind, cx, cy, r });
const rosette = (kind, count, distance, r) =>
  Array.from({ length: count }, (_, index) => circle(kind, polar(distance, (360 * index) / count - 90), r));

/** Red is round and blue is square. */
export const plate = (color, r, kind = "plate") =>
  svg("rect", {
    class: `${kind} ${color}`,
    x: -r,
    y: -r,
    width: 2 * r,
    height: 2 * r,
    rx: color === "RED" ? r : r / 3.5,
  });

export const sheep = (color) => [
  plate(color, 21),
  rosette("wool", 8, 10, 6),
  circle("wool", [0, 0], 11),
  svg("path", { class: "face", d: "M-5-5Q-14-5-13 0Q-8 1-5.5-1Q-6 11 0 11T5.5-1Q8 1 13 0Q14-5 5-5Q0-8-5-5Z" }),
  [-2.4, 2.4].map((x) => circle("wool", [x, 0.5], 1.2)),
];

export const dog = () => [
  svg("path", { class: "fur", d: "M-11-12Q0-18 11-12L10 6Q0 22-10 6Z" }),
  svg("path", { class: "face", d: "M-8-14Q-22-13-17 5Q-9 2-8-14ZM8-14Q22-13 17 5Q9 2 8-14Z" }),
  svg("ellipse", { class: "wool", cy: 7, rx: 6, ry: 6.5 }),
  [
    [-4.5, -4, 1.8],
    [4.5, -4, 1.8],
    [0, 4.5, 2.8],
  ].map(([x, y, r]) => circle("face", [x, y], r)),
];

const flower = () => [rosette("petal", 5, 5.2, 3.9), circle("pollen", [0, 0], 3.2)];

const mushroom = () => [
  svg("path", { class: "stem", d: "M-3.5 0h7l1 11h-9Z" }),
  svg("path", { class: "cap", d: "M-12 2C-12-15 12-15 12 2Z" }),
  [
    [-5, -2.5],
    [1, -6.5],
    [6, -1.5],
  ].map((place) => circle("wool", place, 1.7)),
];

export function flowers(amount) {
  if (amount < 0) return mushroom();
  if (amount === 1) return flower();
  const places = Array.from({ length: Math.min(amount, 5) }, (_, index) =>
    polar(8, (360 * index) / Math.min(amount, 5) - 45),
  );
  return places.map((place) => svg("g", { transform: `${at(place)} scale(0.9)` }, flower()));
}

/** A sheep with all that it carries, and an arrow towards its home. */
export function flock({ owner, dog: itsDog, flowers: carried }, captured, heading) {
  const badge = (place, ...art) => svg("g", { class: "badge", transform: at(place) }, art);
  return [
    svg("path", {
      class: `heading ${owner}`,
      d: owner === "RED" ? "M18-10 35 0 18 10Z" : "M18-13 41 0 18 13Z",
      transform: `rotate(${heading})`,
    }),
    sheep(owner),
    captured > 0 &&
      badge([17, -17], plate(owner === "RED" ? "BLUE" : "RED", 10), svg("text", { class: "captured" }, captured)),
    carried ? badge([17, 17], rosette("pollen", 6, 7, 5), circle("pollen", [0, 0], 8), svg("text", {}, carried)) : null,
    itsDog &&
      badge(
        [-17, 17],
        itsDog === "ACTIVE" ? star() : circle("kennel", [0, 0], 12),
        svg("g", { transform: "scale(0.6)" }, dog()),
      ),
  ];
}

const star = () =>
  svg("polygon", {
    class: "alert",
    points: Array.from({ length: 20 }, (_, index) => polar(index % 2 ? 12 : 18, 18 * index)).join(" "),
  });

export const die = (value) => [
  svg("rect", { class: "die", x: -25, y: -25, width: 50, height: 50, rx: 10 }),
  PIPS[value].map((pip) => circle("face", [13 * ((pip % 3) - 1), 13 * (Math.floor(pip / 3) - 1)], 4.6)),
];
