// A player's name, sign and score.

import { html, svg } from "./dom.js";

export const plate = ({ seat, name, mark, score, note, isMine, hasWon, isToMove }) =>
  html(
    "div",
    { class: `side${hasWon ? " winner" : isToMove ? " to-move" : ""}`, "data-seat": seat },
    mark && svg("svg", { viewBox: "-20 -20 40 40", "aria-hidden": "true" }, mark),
    html(
      "div",
      {},
      html("span", { class: "who" }, html("b", { dir: "auto" }, name), isMine && html("small", {}, "you")),
      html("small", { class: "note" }, note),
    ),
    score != null && html("span", { class: "score" }, score),
    (hasWon || isToMove) && html("span", { class: "role" }, hasWon ? "Winner" : "To move"),
  );
