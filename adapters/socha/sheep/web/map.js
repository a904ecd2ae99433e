// Where the 65 nodes lie: a ring, four spokes, and a home in each corner.

import { svg } from "/static/kit.js";

const RING = 312;
const HOME = 402;
export const HOME_RADIUS = 57;

// Clockwise from the top left: the ring's node there, the first one after it, and the home behind it.
const CORNERS = [
  { corner: 4, next: 25, home: 61, name: "top left" },
  { corner: 2, next: 34, home: 62, name: "top right" },
  { corner: 3, next: 43, home: 63, name: "bottom right" },
  { corner: 1, next: 52, home: 64, name: "bottom left" },
];

export function polar(radius, degrees) {
  const angle = (degrees * Math.PI) / 180;
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

export const PLACES = new Map([[0, [0, 0]]]);
export const HOMES = new Map(CORNERS.map(({ home, name }) => [home, name]));

CORNERS.forEach(({ corner, next, home }, quarter) => {
  const angle = 225 + 90 * quarter;
  PLACES.set(corner, polar(RING, angle)).set(home, polar(HOME, angle));
  for (let step = 0; step < 9; step++) PLACES.set(next + step, polar(RING, angle + 9 * (step + 1)));
  for (let step = 0; step < 5; step++) PLACES.set(5 * corner + step, polar((RING * (step + 1)) / 6, angle));
});

export const at = ([x, y]) => `translate(${x.toFixed(1)} ${y.toFixed(1)})`;

const tree = (place) =>
  svg(
    "g",
    { class: "bush", transform: at(place) },
    [
      [-15, 5, 17],
      [14, 6, 16],
      [0, -9, 19],
    ].map(([cx, cy, r]) => svg("circle", { cx, cy, r })),
  );

export const meadow = () => [
  svg("rect", { class: "meadow", x: -350, y: -350, width: 700, height: 700, rx: 22 }),
  svg("path", { class: "pond", d: "M140-20C150-70 225-70 238-25S250 55 200 58 130 30 140-20Z" }),
  [
    [-215, -45],
    [-160, 5],
    [-220, 55],
  ].map(tree),
  svg("circle", { class: "trail", r: RING }),
  [
    [61, 63],
    [62, 64],
  ].map(([from, to]) => svg("path", { class: "trail", d: `M${PLACES.get(from)}L${PLACES.get(to)}` })),
];
