// Gomoku: choose an empty point.

import { each, first, frame, remark, sides } from "/static/kit.js";
import { drawBoard, stone } from "./board.js";

const COLORS = { B: "black", W: "white" };

export const about = [
  "Black and white take turns to place a stone, black first. Five or more in a row win: across, down or diagonally. " +
    "A full board is a draw.",
  "The numbers at the edges count rows and columns from 0. A player who runs out of time loses only the turn.",
];

export function draw(view) {
  const rows = each(view.state, "ROW").map(({ cells }) => [...cells].map((cell) => COLORS[cell] ?? null));
  const last = first(view.state, "LAST");
  const place = view.moves && ((x, y) => view.play({ type: "MOVE", data: { x, y } }));

  function standing(color) {
    const count = rows.flat().filter((held) => held === color).length;
    return { seat: color, mark: stone(color), note: `${count} stone${count === 1 ? "" : "s"}` };
  }
  return frame(
    "gomoku",
    sides(view, Object.values(COLORS).map(standing)),
    drawBoard({ rows, last, color: view.seat, place }),
    remark(last && `Last stone: row ${last.x}, column ${last.y}.`, place && "Choose an empty point."),
  );
}
