// The 21 pieces. A shape is a list of [x, y], sorted, with its box at 0, 0.

import { svg } from "/static/kit.js";

const PICTURES = {
  MONO: "#",
  DOMINO: "##",
  TRIO_L: "#/##",
  TRIO_I: "#/#/#",
  TETRO_O: "##/##",
  TETRO_T: "###/ #",
  TETRO_I: "#/#/#/#",
  TETRO_L: "#/#/##",
  TETRO_Z: "##/ ##",
  PENTO_L: "#/#/#/##",
  PENTO_T: "###/ #/ #",
  PENTO_V: "#/#/###",
  PENTO_S: " ###/##",
  PENTO_Z: "##/ #/ ##",
  PENTO_I: "#/#/#/#/#",
  PENTO_P: "##/##/#",
  PENTO_W: "#/##/ ##",
  PENTO_U: "# #/###",
  PENTO_R: "  #/###/ #",
  PENTO_X: " #/###/ #",
  PENTO_Y: " #/##/ #/ #",
};

// Each colour has a sign of its own.
const SIGNS = {
  BLUE: "M3.4 5a1.6 1.6 0 1 0 3.2 0a1.6 1.6 0 1 0-3.2 0",
  YELLOW: "M5 3 7 6.6H3Z",
  RED: "M5 2.8 7.2 5 5 7.2 2.8 5Z",
  GREEN: "M4.4 3h1.2v1.4H7v1.2H5.6V7H4.4V5.6H3V4.4h1.4Z",
};

export const CELL = 10;

export function normal(cells) {
  const [left, top] = [0, 1].map((axis) => Math.min(...cells.map((cell) => cell[axis])));
  return cells.map(([x, y]) => [x - left, y - top]).sort((a, b) => a[1] - b[1] || a[0] - b[0]);
}

export const shapeOf = (kind) =>
  PICTURES[kind].split("/").flatMap((row, y) => [...row].flatMap((mark, x) => (mark === "#" ? [[x, y]] : [])));

export const extent = (shape) => [0, 1].map((axis) => 1 + Math.max(...shape.map((cell) => cell[axis])));
export const turned = (shape) => normal(shape.map(([x, y]) => [-y, x]));
export const flipped = (shape) => normal(shape.map(([x, y]) => [-x, y]));
export const cellsOf = ({ xs, ys }) => xs.map((x, index) => [x, ys[index]]);

export const squares = (color, cells) =>
  cells.map(([x, y]) =>
    svg(
      "g",
      { class: `square ${color}`, transform: `translate(${x * CELL} ${y * CELL})` },
      svg("rect", { x: 0.3, y: 0.3, width: 9.4, height: 9.4, rx: 1.4 }),
      svg("path", { d: SIGNS[color] }),
    ),
  );

/** The line around some squares. */
export function contour(cells) {
  const has = (x, y) => cells.some((cell) => cell[0] === x && cell[1] === y);
  const edge = (x, y, way) => `M${x * CELL} ${y * CELL}${way}${CELL}`;
  const edges = cells.flatMap(([x, y]) => [
    !has(x, y - 1) && edge(x, y, "h"),
    !has(x, y + 1) && edge(x, y + 1, "h"),
    !has(x - 1, y) && edge(x, y, "v"),
    !has(x + 1, y) && edge(x + 1, y, "v"),
  ]);
  return svg("path", { class: "contour", d: edges.filter(Boolean).join("") });
}

/** A piece in the middle of five by five squares. */
export function portrait(color, shape) {
  const [x, y] = extent(shape).map((length) => ((length - 5) * CELL) / 2);
  return svg("svg", { viewBox: `${x} ${y} ${5 * CELL} ${5 * CELL}`, "aria-hidden": "true" }, squares(color, shape));
}

/** A piece at 5 pixels a square, standing upright. */
export function miniature(color, kind) {
  const lying = shapeOf(kind);
  const shape = extent(lying)[0] > extent(lying)[1] ? turned(lying) : lying;
  const [width, height] = extent(shape).map((length) => 5 * length);
  const d = shape.map(([x, y]) => `M${5 * x} ${5 * y}h4.5v4.5h-4.5Z`).join("");
  return svg("svg", { class: `miniature ${color}`, width, height }, svg("path", { d }));
}
