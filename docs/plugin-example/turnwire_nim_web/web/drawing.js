// Nim in the browser: the sticks, and a button for each legal move.

import { first, frame, html, remark, sides, svg } from "/static/kit.js";

export const about = ["Take the last stick.", "A button says how many sticks it takes."];

export function draw(view) {
  const { sticks } = first(view.state, "POSITION");
  const stick = (_, index) => svg("rect", { x: 20 * index + 6, width: 8, height: 90, rx: 4, fill: "var(--accent)" });
  const take = (move) => html("button", { onclick: () => view.play(move) }, `Take ${move.data.name}`);
  return frame(
    "nim",
    sides(view, [{ seat: "ONE" }, { seat: "TWO" }]),
    svg(
      "svg",
      { viewBox: "0 0 420 90", role: "img", "aria-label": `${sticks} sticks` },
      Array.from({ length: sticks }, stick),
    ),
    remark(`Sticks left: ${sticks}`),
    html("div", { class: "actions" }, view.moves?.map(take)),
  );
}
