// Blokus: the board, and the pieces that each colour has left.

import { each, first, frame, html, remark, sides, svg, useStyle } from "/static/kit.js";
import { CELL, cellsOf, contour, miniature, squares } from "./pieces.js";
import { Placing, SIZE } from "./placing.js";

await useStyle(new URL("drawing.css", import.meta.url));

export const about = [
  "Cover more squares with your two colours than the other team does with theirs, in at most 24 rounds.",
  "A colour starts at the edge. Each later piece must touch that colour corner to corner, and never along a " +
    "side.",
  "A colour scores 1 for each square laid, 15 more for laying all its pieces, and another 5 if the single " +
    "square came last. A team's score is the sum of its colours.",
];

const COLORS = { B: "BLUE", Y: "YELLOW", R: "RED", G: "GREEN" };

// The keys work wherever the focus is, so they need the newest drawing.
let pressKey = null;
addEventListener("keydown", (event) => pressKey?.(event));

function drawBoard(rows, last) {
  const numbers = [...Array(SIZE).keys()];
  const holes = numbers.flatMap((y) => numbers.map((x) => `M${x * CELL + 0.4} ${y * CELL + 0.4}h9.2v9.2h-9.2Z`));
  const laid = rows.map(({ y, cells }) =>
    [...cells].map((mark, x) => mark in COLORS && squares(COLORS[mark], [[x, y]])),
  );
  const label = `Board with ${laid.flat().filter(Boolean).length} squares covered`;
  return svg(
    "svg",
    { class: "field", viewBox: "-8 -8 211 211", role: "img", "aria-label": label },
    svg("rect", { class: "base", x: -8, y: -8, width: 211, height: 211, rx: 5 }),
    svg("path", { class: "holes", d: holes.join("") }),
    numbers.map((n) => [
      svg("text", { class: "number", x: (n + 0.5) * CELL, y: -3.7 }, n),
      svg("text", { class: "number", x: -3.9, y: (n + 0.5) * CELL }, n),
    ]),
    svg("g", { class: "laid" }, laid),
    last?.xs?.length > 0 && svg("g", { class: "last" }, contour(cellsOf(last))),
  );
}

function rack({ color, score, inGame, pieces = [] }, isToMove, tray) {
  const news = isToMove ? "to move" : !pieces.length ? "all laid" : inGame ? `${pieces.length} left` : "out";
  const sign = svg("svg", { viewBox: `0 0 ${CELL} ${CELL}`, "aria-hidden": "true" }, squares(color, [[0, 0]]));
  const miniatures = () =>
    html(
      "div",
      { class: "pieces", role: "img", "aria-label": pieces.join(", ") || "no pieces" },
      pieces.map((kind) => miniature(color, kind)),
    );
  return html(
    "div",
    {
      class: `rack${isToMove ? " to-move" : ""}${tray ? " open" : ""}${inGame ? "" : " out"}`,
      role: "group",
      "aria-label": color,
    },
    html("header", {}, sign, html("b", {}, color), html("small", {}, news), html("span", {}, score)),
    tray || miniatures(),
  );
}

export function draw(view) {
  const { state } = view;
  const [turn, last, colors] = [first(state, "TURN"), first(state, "LAST"), each(state, "COLOR")];
  const board = drawBoard(each(state, "ROW"), last);
  const placing = view.moves && new Placing(view, turn.color);
  placing?.attach(board);

  function standing({ team, score }) {
    const own = colors.filter((color) => color.team === team).map(({ color }) => color);
    const mark = svg(
      "g",
      { transform: "scale(1.8) translate(-10 -10)" },
      own.map((color, index) => squares(color, [[index, index]])),
    );
    return { seat: team, score, mark, note: own.join(", ").toLowerCase() };
  }
  const racks = colors.map((color) => {
    const isToMove = !view.isOver && !view.sent && color.color === turn.color;
    return rack(color, isToMove, isToMove && placing?.tray(color.pieces ?? []));
  });
  const happened = !last
    ? `Each colour starts with ${turn.startPiece}, at the edge.`
    : `Round ${turn.round}. ${last.color} ${last.skip ? "skipped" : `laid ${last.kind}`}.`;
  pressKey = (event) => board.isConnected && placing?.press(event, board);
  return frame(
    "blokus",
    sides(view, each(state, "TEAM").map(standing)),
    html(
      "div",
      { class: "layout" },
      html("div", {}, board, remark(happened, placing?.advice)),
      html("div", { class: "racks" }, racks),
    ),
  );
}
