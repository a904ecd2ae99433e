// Fish and squids, each around its own centre.

import { svg } from "/static/kit.js";

export const WEIGHTS = { S: 1, M: 2, L: 3 };
const SCALES = { S: 0.7, M: 0.86, L: 1.04 };

// ONE is round and looks right; TWO is pointed and looks left.
const SHAPES = {
  ONE: {
    fins: "M-11 0-22-11Q-18 0-22 11ZM-7-10Q-5-21 8-13ZM-5 11Q-3 19 5 13Z",
    body: "M-15 0C-9-19 19-18 21 1L13 4 19.5 7C12 18-9 17-15 0Z",
  },
  TWO: {
    fins: "M-10 0-23-12-18 0-23 12ZM-5-8-10-20 7-12ZM-5 8-10 20 7 12Z",
    body: "M-16 0Q-6-13 4-14Q14-11 23 1L13 3 19 6.5Q11 13 4 14Q-6 13-16 0Z",
  },
};

export function fish(team, size) {
  const scale = SCALES[size] ?? 0.9;
  const facing = team === "ONE" ? 1 : -1;
  return svg(
    "g",
    { class: `fish ${team}` },
    svg(
      "g",
      { transform: `scale(${facing * scale} ${scale})` },
      svg("path", { class: "fins", d: SHAPES[team].fins }),
      svg("path", { class: "body", d: SHAPES[team].body }),
      svg("circle", { class: "eye", cx: 11.5, cy: -4, r: 3.2 }),
      svg("circle", { class: "pupil", cx: 12.2, cy: -4, r: 1.6 }),
    ),
    size && svg("text", { x: -facing * scale, "font-size": 6 + 10 * scale }, WEIGHTS[size]),
  );
}

export const squid = () =>
  svg(
    "g",
    { class: "squid" },
    svg("path", { class: "arms", d: "M-8 3Q-11 14-18 11M-3 5Q-3 17-9 18M3 5Q3 17 9 18M8 3Q11 14 18 11" }),
    svg("path", { d: "M-11 5C-20-26 20-26 11 5Q0 10-11 5Z" }),
    [-5, 5].map((cx) => [
      svg("circle", { class: "eye", cx, cy: -3, r: 3.4 }),
      svg("circle", { class: "pupil", cx, cy: -2.4, r: 1.7 }),
    ]),
  );
