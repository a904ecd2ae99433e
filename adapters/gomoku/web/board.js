// The board, for the drawing and the client alike. `rows[x][y]` is "black", "white" or null.

import { pressable, svg, useStyle } from "/static/kit.js";

await useStyle(new URL("board.css", import.meta.url));

const SIZE = 15;
const GAP = 36;
const NUMBERS = [...Array(SIZE).keys()];
const STARS = [
  [3, 3],
  [3, 11],
  [7, 7],
  [11, 3],
  [11, 11],
];

export const emptyRows = () => NUMBERS.map(() => NUMBERS.map(() => null));

const point = (x, y) => `${y * GAP} ${x * GAP}`;
const at = (x, y) => `translate(${point(x, y)})`;

export const stone = (color) => [
  svg("circle", { class: "stone-shade", cx: 1, cy: 1.8, r: 16.5 }),
  svg("circle", { class: `stone ${color}`, r: 16.5 }),
  svg("path", { class: `stone-shine ${color}`, d: "M-11.5-3A12 12 0 0 1-3-11.5" }),
];

/** The two ends of five or more in a row, if there are any. */
function winningLine(rows) {
  for (const x of NUMBERS) {
    for (const y of NUMBERS) {
      for (const [dx, dy] of [
        [0, 1],
        [1, 0],
        [1, 1],
        [1, -1],
      ]) {
        let length = 0;
        while (rows[x][y] && rows[x + length * dx]?.[y + length * dy] === rows[x][y]) length++;
        if (length >= 5)
          return [
            [x, y],
            [x + (length - 1) * dx, y + (length - 1) * dy],
          ];
      }
    }
  }
  return null;
}

function wood() {
  const end = (SIZE - 1) * GAP;
  return svg(
    "g",
    { "aria-hidden": "true" },
    svg("rect", { class: "wood", x: -38, y: -38, width: end + 66, height: end + 66, rx: 12 }),
    svg("path", { class: "lines", d: NUMBERS.map((n) => `M0 ${n * GAP}H${end}M${n * GAP} 0V${end}`).join("") }),
    svg("rect", { class: "lines rim", width: end, height: end }),
    STARS.map(([x, y]) => svg("circle", { class: "star", transform: at(x, y), r: 4 })),
    NUMBERS.map((n) => [svg("text", { x: n * GAP, y: -27 }, n), svg("text", { x: -27, y: n * GAP }, n)]),
  );
}

/** With `place`, each empty point is a button that calls it with x and y for a stone of `color`. */
export function drawBoard({ rows, last, color, place }) {
  const start = last ?? { x: 7, y: 7 };
  const line = winningLine(rows);

  function intersection(x, y) {
    const [held, isLast] = [rows[x][y], last?.x === x && last?.y === y];
    if (!held && !place) return null;
    const label = `row ${x}, column ${y}${held ? `: ${held}` : ""}${isLast ? ", the last move" : ""}`;
    // Stones are buttons too, so that the arrow keys walk the board square by square.
    const control = place && {
      ...pressable(`${x},${y}`, label, () => held || place(x, y)),
      "aria-disabled": held && "true",
      "data-start": start.x === x && start.y === y,
    };
    return svg(
      "g",
      { transform: at(x, y), role: "img", "aria-label": label, ...control },
      held ? stone(held) : svg("circle", { class: `preview ${color}`, r: 16.5 }),
      isLast && svg("circle", { class: "last", r: 6 }),
      svg("rect", { class: "halo", x: -GAP / 2, y: -GAP / 2, width: GAP, height: GAP }),
    );
  }
  return svg(
    "svg",
    { class: "field goban", viewBox: "-38 -38 570 570", role: "group", "aria-label": "Board", "data-arrows": true },
    wood(),
    NUMBERS.map((x) => NUMBERS.map((y) => intersection(x, y))),
    line && svg("path", { class: "five", d: `M${point(...line[0])}L${point(...line[1])}` }),
  );
}
